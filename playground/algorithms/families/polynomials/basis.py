"""Polynomials in one variable, held in u = (x − m)/s so that degree 14 works on x near 2,000."""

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
            change = expansion((centre - self.centre) / self.scale, scale / self.scale, self.degree)
            return Polynomial(np.nan_to_num(change @ self.coefficients), centre, scale)

    @property
    def in_axis_units(self) -> Array:
        """The coefficients of 1, x, x², …"""
        return self.about(0.0, 1.0).coefficients


@cache
def _binomials(degree: int) -> Array:
    return np.array([[math.comb(j, i) for j in range(degree + 1)] for i in range(degree + 1)], dtype=float)


def expansion(offset: float, factor: float, degree: int) -> Array:
    """Column j holds the coefficients of (offset + factor · u)ʲ, in powers of u."""
    power = np.arange(degree + 1)
    return _binomials(degree) * float(offset) ** np.maximum(power - power[:, None], 0) * float(factor) ** power[:, None]


def powers(u: Array, degree: int) -> Array:
    """The columns 1, u, u², …, which level off before they could overflow."""
    limit = 1e200 ** (1 / max(degree, 1))
    return np.vander(np.clip(u, -limit, limit), degree + 1, increasing=True)


def centre_and_scale(x: Array) -> tuple[float, float]:
    """The mean and the population deviation. Equal values have the scale 1, not their mean's rounding error."""
    return (float(x.mean()), float(x.std()) or 1.0) if np.ptp(x) else (float(x[0]), 1.0)


def require_finite_powers(x: Array, degree: int) -> None:
    """A diverging step's cost goes as the fourth power of the features, and must still be a float."""
    largest = float(np.abs(x).max())
    if largest and degree * abs(math.log10(largest)) > 55:
        raise CannotFit(
            f"The plain powers of x are too extreme to compute with at degree {degree}. Standardise, or lower it.",
            Offer("Standardise", params={"standardise": True}),
        )


class Basis:
    """Polynomials up to a degree, whose values at the data's x are orthonormal columns.

    With too few distinct x there are fewer than degree + 1 of them, and the highest powers are left out.
    """

    def __init__(self, x: Array, degree: int) -> None:
        self.degree = degree
        self.distinct = len(np.unique(x))
        self.centre, self.scale = centre_and_scale(x)
        U = powers((x - self.centre) / self.scale, min(degree, self.distinct - 1))
        lengths = np.linalg.norm(U, axis=0)
        lengths[lengths == 0] = 1
        left, sizes, right = np.linalg.svd(U / lengths, full_matrices=False)
        self.rank = int((sizes > RANK_TOLERANCE * sizes[0]).sum())
        self.columns: Array = left[:, : self.rank]
        self._to_powers = np.zeros((degree + 1, self.rank))
        self._to_powers[: len(lengths)] = right[: self.rank].T / sizes[: self.rank] / lengths[:, None]

    @property
    def unique(self) -> bool:
        """Whether values at the data's x settle every coefficient."""
        return self.rank > self.degree

    def polynomial(self, weights: Array, offset: float = 0.0) -> Polynomial:
        """The polynomial whose values are offset + columns @ weights."""
        coefficients = self._to_powers @ weights
        coefficients[0] += offset
        return Polynomial(coefficients, self.centre, self.scale)

    def least_squares(self, y: Array) -> Polynomial:
        level = centre_and_scale(y)[0]
        return self.polynomial(self.columns.T @ (y - level), level)
