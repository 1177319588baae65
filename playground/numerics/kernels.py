"""Kernels. Points are rows: (n, 2) in the plane, (n, 1) on a line."""

import itertools
import math
from collections.abc import Generator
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
        return _exp(exponents)

    def _exponents(self, values: Array, others: Array) -> Array:
        gaps = np.subtract.outer(values, others)
        gaps *= gaps
        gaps *= -0.5 / self.sigma**2
        return gaps

    def sums(self, points: Array, centres: Array, coefficients: Array) -> Array:
        """Σ cᵢ k(centreᵢ, x) at each point, in blocks that stay in the processor's cache."""
        block = max(1, 32_768 // max(len(centres), 1))
        starts = range(0, max(len(points), 1), block)
        return np.concatenate([self(points[start : start + block], centres) @ coefficients for start in starts])

    def field(self, xs: Array, ys: Array, centres: Array, coefficients: Array, out: Array) -> None:
        """`sums` on a grid. The kernel is an x part times a y part, so this is one matrix product."""
        across, up = _exp(self._exponents(centres[:, 0], xs)), _exp(self._exponents(ys, centres[:, 1]))
        np.matmul(up * coefficients, across, out=out)

    def factor(self, points: Array, error: float, max_rank: int) -> Generator[None, None, Array | None]:
        """Features F with F Fᵀ within `error` of the kernel matrix, by pivoted Cholesky. None if too many."""
        columns = np.empty((min(max_rank, len(points)), len(points)))
        unexplained = np.ones(len(points))
        for rank in range(len(columns)):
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


def _exp(exponents: Array) -> Array:
    return np.exp(np.maximum(exponents, _LOWEST_EXPONENT, out=exponents), out=exponents)


@dataclass(frozen=True)
class Polynomial:
    """k(x, z) = (1 + x·z)ᵈ"""

    degree: int

    def __call__(self, points: Array, others: Array) -> Array:
        return (1 + points @ others.T) ** self.degree

    def sums(self, points: Array, centres: Array, coefficients: Array) -> Array:
        """Σ cᵢ k(centreᵢ, x) at each point, by way of the few features instead of the many centres."""
        return self.features(points) @ (coefficients @ self.features(centres))

    def features(self, points: Array) -> Array:
        """φ with φ(x)·φ(z) = k(x, z): the monomials, weighted by the roots of the multinomial coefficients."""
        powers, roots = _monomials(self.degree, points.shape[1])
        features = np.tile(roots, (len(points), 1))
        for values, exponents in zip(points.T, powers.T, strict=True):
            features *= self._powers(values)[:, exponents]
        return features

    def field(self, xs: Array, ys: Array, weights: Array, out: Array) -> None:
        """w·φ on a grid, as powers of y × coefficients × powers of x."""
        powers, roots = _monomials(self.degree, 2)
        coefficients = np.zeros((self.degree + 1, self.degree + 1))
        coefficients[powers[:, 1], powers[:, 0]] = weights * roots
        np.matmul(self._powers(ys) @ coefficients, self._powers(xs).T, out=out)

    def _powers(self, values: Array) -> Array:
        return np.vander(values, self.degree + 1, increasing=True)


@cache
def _monomials(degree: int, dimensions: int) -> tuple[Array, Array]:
    """The exponents of 1, x, y, x², xy, y², … and the weight of each."""
    every = itertools.product(range(degree, -1, -1), repeat=dimensions)
    powers = sorted((each for each in every if sum(each) <= degree), key=sum)
    ways = [math.factorial(degree) / math.prod(map(math.factorial, (*each, degree - sum(each)))) for each in powers]
    return np.array(powers), np.sqrt(ways)
