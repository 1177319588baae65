"""The automatic C, ε and σ. They come from the Gaussian process that suits the points, whose kernel is the same."""

from typing import Any

import numpy as np

from playground.algorithms.families.smo import degree_of, require_accurate_powers
from playground.algorithms.families.smoothness.evidence import likeliest_scales
from playground.core import STANDARDISE, Array, CannotFit, Dataset
from playground.numerics.distances import rounded, spread
from playground.numerics.kernels import Polynomial

HIGHEST_C = 1e30
MOST_COST = 10
"""In deviations of y. With RBF, more buys little and takes many more steps."""
THINNEST = 0.02
"""In deviations of y. A thinner tube would make nearly every point a support vector."""


def plain_cost(data: Dataset, params: Any) -> float:
    return rounded(min(max(_needed_cost(data, params), 1 / HIGHEST_C), HIGHEST_C))


def require_usable_x(data: Dataset, params: Any) -> None:
    if params.kernel != "rbf" and np.abs(data.x).max() < 1 and _needed_cost(data, params) > HIGHEST_C:
        problem = "x is so small that no C is large enough for this kernel to shape the curve."
        raise CannotFit(f"{problem} Standardise the axes.", STANDARDISE)
    require_accurate_powers(data.x[:, None], degree_of(params))


def _needed_cost(data: Dataset, params: Any) -> float:
    """A C at which points can pull the curve as far as y spreads, in every direction that the kernel has."""
    cost = spread(data.y)
    if params.kernel == "linear":
        cost /= spread(data.x) ** 2
    elif params.kernel == "polynomial":
        cost /= min(_weakest_feature(data.x, params.degree), 1) ** 2
    return cost


def _weakest_feature(x: Array, degree: int) -> float:
    """The deviation of the polynomial kernel's features, in the direction in which it is least."""
    distinct = np.unique(x)
    if len(distinct) < 2:
        return 1.0
    features = Polynomial(degree).features(distinct[:: 1 + len(distinct) // 200, None])[:, 1:]
    deviations = np.linalg.svd(features - features.mean(axis=0), compute_uv=False)[: len(features) - 1]
    return max(float(deviations[-1]) / len(features) ** 0.5, 1e-100)


def usual_cost(data: Dataset, params: Any) -> float:
    """A point that misses by the noise s pulls on a Gaussian process of amplitude a with the force a²/s."""
    if params.kernel != "rbf":
        return plain_cost(data, params)
    scales = likeliest_scales(data)
    return rounded(min(scales.amplitude**2 / scales.noise, MOST_COST * spread(data.y)))


def usual_epsilon(data: Dataset, params: Any) -> float:
    return rounded(max(0.8 * likeliest_scales(data).noise, THINNEST * spread(data.y)))


def usual_sigma(data: Dataset, params: Any) -> float:
    return rounded(likeliest_scales(data).length if params.kernel == "rbf" else spread(data.x) / 2)
