"""Bayes by counting on a grid."""

from playground.algorithms.classify.bayes.fit import Bayes
from playground.algorithms.families.generative.fit import posterior
from playground.core import Array


def field(model: Bayes, xs: Array, ys: Array) -> Array:
    return posterior(model.log_joint()).take(model.across.index(xs), axis=1).take(model.up.index(ys), axis=0)
