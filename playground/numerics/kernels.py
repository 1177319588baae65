"""Kernels. Points are rows: (n, 2) in the plane, (n, 1) on a line."""

import itertools
import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cache

import numpy as np

from playground.core import Array

_LOWEST_EXPONENT = -300.0
"""Two such factors still multiply to a normal number. Arithmetic on subnormal ones is many times slower."""


@dataclass(frozen=True)
class Rbf:
    """k(x, z) = exp(−‖x − z‖² / 2σ²)"""

    sigma: float

    def __call__(self, points: Array, others: Array) -> Array:
        """(len(points), len(others))"""
        exponents = self._exponents(points[:, 0], others[:, 0])
        for axis in range(1, points.shape[1]):
            exponents += self._exponents(points[:, axis], others[:, axis])
        return np.exp(np.maximum(exponents, _LOWEST_EXPONENT, out=exponents), out=exponents)

    def rows(self, points: Array) -> Callable[[int], Array]:
        """The kernel matrix, a row at a time, with little overhead for each."""
        # NumPy takes an array of no dimensions faster than it does a number.
        (x, *other_axes), scale = np.ascontiguousarray(points.T), np.array(-0.5 / self.sigma**2)
        underflows = scale * np.square(np.ptp(points, axis=0)).sum() < _LOWEST_EXPONENT

        def row(i: int) -> Array:
            across = x - x[i, ...]
            across *= across
            across *= scale
            for y in other_axes:
                up = y - y[i, ...]
                up *= up
                up *= scale
                across += up
            return np.exp(np.maximum(across, _LOWEST_EXPONENT, out=across) if underflows else across, out=across)

        return row

    def _exponents(self, values: Array, others: Array) -> Array:
        gaps = np.subtract.outer(values, others)
        gaps *= gaps
        gaps *= -0.5 / self.sigma**2
        return gaps

    def factor(self, points: Array, error: float, max_rank: int) -> Generator[None, None, Array | None]:
        """Features F with F Fᵀ within `error` of the kernel matrix, by pivoted Cholesky. None if too many."""
        columns = np.empty((32, len(points)))
        unexplained = np.ones(len(points))
        for rank in range(min(max_rank, len(points))):
            if rank == len(columns):
                columns = np.pad(columns, ((0, rank // 2), (0, 0)))
            pivot = int(unexplained.argmax())
            row = self(points[pivot : pivot + 1], points)[0] - columns[:rank, pivot] @ columns[:rank]
            columns[rank] = row / math.sqrt(unexplained[pivot])
            unexplained -= columns[rank] ** 2
            unexplained[pivot] = 0
            if unexplained.max() <= error:
                return columns[: rank + 1].T
            if rank % 16 == 15:
                yield None
        return None


@dataclass(frozen=True)
class Polynomial:
    """k(x, z) = (1 + x·z)ᵈ"""

    degree: int

    def __call__(self, points: Array, others: Array) -> Array:
        return (1 + points @ others.T) ** self.degree

    def features(self, points: Array) -> Array:
        """φ with φ(x)·φ(z) = k(x, z): the monomials, weighted by the roots of the multinomial coefficients."""
        powers, roots = _monomials(self.degree, points.shape[1])
        features = np.tile(roots, (len(points), 1))
        for values, exponents in zip(points.T, powers.T, strict=True):
            features *= self._powers(values)[:, exponents]
        return features

    def grid_factors(self, xs: Array, ys: Array, weights: Array) -> tuple[Array, Array]:
        """Two matrices whose product is w·φ on a grid: powers of y × coefficients, and powers of x."""
        powers, roots = _monomials(self.degree, 2)
        coefficients = np.zeros((self.degree + 1, self.degree + 1))
        coefficients[powers[:, 1], powers[:, 0]] = weights * roots
        return self._powers(ys) @ coefficients, self._powers(xs).T

    def _powers(self, values: Array) -> Array:
        return np.vander(values, self.degree + 1, increasing=True)


@cache
def _monomials(degree: int, dimensions: int) -> tuple[Array, Array]:
    """The exponents of 1, x, y, x², xy, y², … and the weight of each."""
    every = itertools.product(range(degree, -1, -1), repeat=dimensions)
    powers = sorted((each for each in every if sum(each) <= degree), key=sum)
    ways = [math.factorial(degree) / math.prod(map(math.factorial, (*each, degree - sum(each)))) for each in powers]
    return np.array(powers), np.sqrt(ways)
