"""The widths that the points suggest for the prior and for the noise."""

import math
from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.basis import Basis
from playground.algorithms.regress.bayesian_linear.features import Features
from playground.core import Dataset
from playground.numerics.distances import rounded, spread

WIDTHS_TRIED = 24


def usual_noise(data: Dataset, params: Any) -> float:
    """The scatter about the least-squares curve, if there are points to spare for measuring it."""
    if (spare := len(data) - params.degree - 1) < 3:
        return rounded(spread(data.y) / 4)
    misses = data.y - Basis(data.x, params.degree).least_squares(data.y)(data.x)
    return rounded(max(math.sqrt(misses @ misses / spare), spread(data.y) / 50))


def usual_prior(data: Dataset, params: Any) -> float:
    """The τ with the most evidence, from the spread of y up to the largest weight of least squares."""
    if not len(data):
        return 1.0
    phi = Features.of(data, params.degree, params.standardise)
    sigma, least = usual_noise(data, params), spread(data.y)
    y, size = data.y - phi.level, params.degree + 1
    weights = Basis(data.x, params.degree).least_squares(y).about(phi.centre, phi.scale).coefficients
    taus = np.geomspace(least, np.clip(np.abs(weights).max(), least, 1e30), WIDTHS_TRIED)
    # With the prior as further rows, R's diagonal holds the posterior's determinant, and then the misfit.
    rows = np.linalg.qr(np.c_[phi(data.x), y] / sigma, mode="r")
    stacked = np.array([np.r_[rows, np.eye(size, size + 1) / tau] for tau in taus])
    diagonals = np.abs(np.diagonal(np.linalg.qr(stacked, mode="r"), axis1=1, axis2=2))
    surprise = diagonals[:, -1] ** 2 / 2 + np.log(taus[:, None] * diagonals[:, :-1]).sum(axis=1)
    return min(rounded(float(taus[surprise.argmin()])), 1e30)
