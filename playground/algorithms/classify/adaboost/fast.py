"""AdaBoost's vote on a grid."""

from playground.algorithms.classify.adaboost.fit import Ensemble
from playground.algorithms.families.trees.grids import vote_field
from playground.algorithms.families.trees.table import joined
from playground.core import Array


def field(model: Ensemble, xs: Array, ys: Array) -> Array:
    return vote_field(joined(model.trees), model.whole_alphas(), model.K, xs, ys)
