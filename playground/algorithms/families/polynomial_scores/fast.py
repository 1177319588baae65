"""The scores on a grid."""

import numpy as np

from playground.algorithms.families.polynomial_scores.fit import PolynomialScores
from playground.core import Array


def linear_field(model: PolynomialScores, xs: Array, ys: Array) -> Array:
    return np.moveaxis(model.phi.planes(model.theta, xs, ys), 0, -1)
