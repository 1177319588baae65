"""Polynomials in one variable, held in u = (x − m)/s so that degree 14 works on x near 2,000.

Copies gather from here, so the code is kept to 79 columns.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Array, CannotFit, Offer

MAX_DEGREE = 14
RANK_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class Polynomial:
    """Σ coefficients[j] · uʲ, where u = (x − centre)/scale."""

    coefficients: Array
    centre: float = 0.0
    scale: float = 1.0

    def __call__(self, x: ArrayLike) -> Array:
        u = (np.asarray(x, dtype=float) - self.centre) / self.scale
        value = np.full(u.shape, self.coefficients[-1])
        with np.errstate(over="ignore"):
            for coefficient in self.coefficients[-2::-1]:
                value *= u
                value += coefficient
        return value

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def about(self, centre: float, scale: float) -> "Polynomial":
        """The same function, in powers of (x − centre)/scale."""
        with np.errstate(over="ignore", invalid="ignore"):
            offset = (centre - self.centre) / self.scale
            change = expansion(offset, scale / self.scale, self.degree)
            coefficients = np.nan_to_num(change @ self.coefficients)
        return Polynomial(coefficients, centre, scale)

    @property
    def in_axis_units(self) -> Array:
        """The coefficients of 1, x, x², …"""
        return self.about(0.0, 1.0).coefficients


@cache
def _binomials(degree: int) -> Array:
    each = range(degree + 1)
    return np.array([[math.comb(j, i) for j in each] for i in each], float)


def expansion(offset: float, factor: float, degree: int) -> Array:
    """Column j holds (offset + factor · u)ʲ, in powers of u."""
    power = np.arange(degree + 1)
    offsets = float(offset) ** np.maximum(power - power[:, None], 0)
    return _binomials(degree) * offsets * float(factor) ** power[:, None]


def powers(u: Array, degree: int) -> Array:
    """The columns 1, u, u², …, which level off before they could overflow."""
    limit = 1e200 ** (1 / max(degree, 1))
    return np.vander(np.clip(u, -limit, limit), degree + 1, increasing=True)


def centre_and_scale(x: Array) -> tuple[float, float]:
    """The mean and the standard deviation. Equal values have the scale 1."""
    if np.ptp(x) == 0:
        return float(x[0]), 1.0
    return float(x.mean()), float(x.std()) or 1.0


def require_finite_powers(x: Array, degree: int) -> None:
    """A diverging step's cost goes as a feature⁴, and must stay finite."""
    largest = float(np.abs(x).max())
    if largest and degree * abs(math.log10(largest)) > 55:
        cause = "The plain powers of x are too extreme to compute with"
        raise CannotFit(
            f"{cause} at degree {degree}. Standardise, or lower it.",
            Offer("Standardise", params={"standardise": True}),
        )


class Orthonormal:
    """Mixtures of 1, x, x², … that are orthonormal at the data's x.

    They make the same curves as the plain powers, with far less rounding.
    There are no more of them than there are distinct x.
    """

    def __init__(self, x: Array, degree: int) -> None:
        self.degree, self.distinct = degree, len(np.unique(x))
        self.centre, self.scale = centre_and_scale(x)
        U = powers(self.u(x), min(degree, self.distinct - 1))
        lengths = np.linalg.norm(U, axis=0)
        lengths[lengths == 0] = 1
        left, sizes, right = np.linalg.svd(U / lengths, full_matrices=False)
        self.rank = rank = int((sizes > RANK_TOLERANCE * sizes[0]).sum())
        self.columns: Array = left[:, :rank]  # their values at the data's x
        self.mixtures = np.zeros((degree + 1, rank))
        mixtures = right[:rank].T / sizes[:rank] / lengths[:, None]
        self.mixtures[: len(lengths)] = mixtures

    def u(self, x: Array) -> Array:
        return (x - self.centre) / self.scale

    def coefficients(self, weights: Array, offset: float) -> Array:
        """Those of 1, u, u², … in the curve offset + columns @ weights."""
        coefficients = self.mixtures @ weights
        coefficients[0] += offset
        return coefficients

    @property
    def unique(self) -> bool:
        """Whether values at the data's x settle every coefficient."""
        return self.rank > self.degree


class Basis(Orthonormal):
    """The same, with its curves as `Polynomial`s."""

    def polynomial(self, weights: Array, offset: float = 0.0) -> Polynomial:
        """The polynomial whose values are offset + columns @ weights."""
        coefficients = self.coefficients(weights, offset)
        return Polynomial(coefficients, self.centre, self.scale)

    def least_squares(self, y: Array) -> Polynomial:
        level = centre_and_scale(y)[0]
        return self.polynomial(self.columns.T @ (y - level), level)
