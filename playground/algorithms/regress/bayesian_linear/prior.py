"""Where the prior stands, and the widths that the points suggest for it and for the noise."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.basis import Basis, Polynomial, centre_and_scale, expansion, powers
from playground.core import Array, Dataset
from playground.numerics.distances import rounded, spread

WIDTHS_TRIED = 24


@dataclass(frozen=True)
class Features:
    """φ(x) = (1, z, z², …), where z = (x − centre)/scale. The prior's mean is the line y = level."""

    degree: int
    centre: float = 0.0
    scale: float = 1.0
    level: float = 0.0

    @classmethod
    def of(cls, data: Dataset, params: Any) -> "Features":
        """Scaled by the range, and not by the deviation, so that no power of a stray x is huge."""
        if not (params.standardise and len(data)):
            return cls(params.degree)
        low, high = float(data.x.min()), float(data.x.max())
        return cls(params.degree, (low + high) / 2, (high - low) / 2 or 1.0, centre_and_scale(data.y)[0])

    def __call__(self, x: Array) -> Array:
        return powers((x - self.centre) / self.scale, self.degree)

    @property
    def prior_mean(self) -> Array:
        return np.r_[self.level, np.zeros(self.degree)]

    def polynomial(self, theta: Array) -> Polynomial:
        """θᵀφ(x)"""
        return Polynomial(theta, self.centre, self.scale)

    def covariance_in_axis_units(self, S: Array) -> Array:
        """Of the coefficients of 1, x, x², …, given that of θ."""
        with np.errstate(over="ignore", invalid="ignore"):
            change = expansion(-self.centre / self.scale, 1 / self.scale, self.degree)
            return np.nan_to_num(change @ S @ change.T)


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
    phi, sigma, least = Features.of(data, params), usual_noise(data, params), spread(data.y)
    y, size = data.y - phi.level, params.degree + 1
    weights = Basis(data.x, params.degree).least_squares(y).about(phi.centre, phi.scale).coefficients
    taus = np.geomspace(least, np.clip(np.abs(weights).max(), least, 1e30), WIDTHS_TRIED)
    # With the prior as further rows, R's diagonal holds the posterior's determinant, and then the misfit.
    rows = np.linalg.qr(np.c_[phi(data.x), y] / sigma, mode="r")
    stacked = np.array([np.r_[rows, np.eye(size, size + 1) / tau] for tau in taus])
    diagonals = np.abs(np.diagonal(np.linalg.qr(stacked, mode="r"), axis1=1, axis2=2))
    surprise = diagonals[:, -1] ** 2 / 2 + np.log(taus[:, None] * diagonals[:, :-1]).sum(axis=1)
    return min(rounded(float(taus[surprise.argmin()])), 1e30)
