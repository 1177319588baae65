"""The SVM's scores on a grid. Each kernel is made of x parts times y parts, so a plane is one matrix product."""

import numpy as np

from playground.algorithms.classify.svm.fit import SVM
from playground.algorithms.families.smo.gram import RbfGram
from playground.algorithms.families.smo.optimum import support, weights
from playground.core import Array


def field(model: SVM, xs: Array, ys: Array) -> Array:
    planes = np.empty((max(len(model.machines), 2), len(ys), len(xs)))
    for m, plane in zip(model.machines, planes[-len(model.machines) :], strict=True):
        K = m.K
        if isinstance(K, RbfGram):
            sv, b = support(m), m.b
            up, across = K.k(ys[:, None], K.X[sv, 1:]) * (m.alpha * m.y)[sv], K.k(K.X[sv, :1], xs[:, None])
        else:
            w = weights(m)
            (up, across), b = K.k.grid_factors(xs - K.origin[0], ys - K.origin[1], w), m.b - K.mean @ w
        # As one more term of the product, b needs no pass of its own.
        np.matmul(np.c_[up, np.full(len(ys), b)], np.vstack([across, np.ones(len(xs))]), out=plane)
    if len(model.machines) == 1:
        np.negative(planes[1], out=planes[0])
    return np.moveaxis(planes, 0, -1)
