"""The score on a grid. The kernel is an x part times a y part, so the grid is one matrix product."""

from playground.algorithms.density.one_class_svm.fit import Enclosure
from playground.core import Array


def field(model: Enclosure, xs: Array, ys: Array) -> Array:
    K, alpha = model.machine.K, model.machine.alpha
    X = K.X[alpha > 0]
    return ((K.k(ys[:, None], X[:, 1:]) * alpha[alpha > 0]) @ K.k(X[:, :1], xs[:, None]))[..., None]
