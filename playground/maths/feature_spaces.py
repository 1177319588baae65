"""The training points as a kernel sees them. A function in the space is given by its `weights`."""

import math
from collections.abc import Generator
from typing import TypeAlias

import numpy as np

from playground.core import Array
from playground.numerics.kernels import Polynomial, Rbf

MAX_RANK = 1200
"""Beyond this many features, a Newton step takes too long to be of use."""


class RbfSpace:
    """It has infinitely many features, so a function's weights are its coefficients αy, one a point."""

    def __init__(self, points: Array, sigma: float) -> None:
        self.points, self.kernel = points, Rbf(sigma)
        self.diagonal = np.ones(len(points))

    def row(self, index: int) -> Array:
        return self.kernel(self.points[index : index + 1], self.points)[0]

    def weights(self, coefficients: Array) -> Array:
        return coefficients

    def values(self, weights: Array, points: Array) -> Array:
        used = np.flatnonzero(weights)
        return self.kernel.sums(points, self.points[used], weights[used])

    def field(self, weights: Array, xs: Array, ys: Array, out: Array) -> None:
        used = np.flatnonzero(weights)
        self.kernel.field(xs, ys, self.points[used], weights[used], out)

    def rank(self) -> int:
        """Roughly how many features matter: about a dozen for each square of side 2σ that holds a point."""
        cells = np.floor((self.points - self.points.min(axis=0)) / (2 * self.kernel.sigma))
        return min(len(self.points), 40 + 12 * len(set(map(tuple, cells.tolist()))))

    def factor(self, cost: float) -> Generator[None, None, Array | None]:
        error = min(max(1e-4 / (cost * len(self.points)), 1e-14), 1e-8)
        return self.kernel.factor(self.points, error, MAX_RANK)


class PolynomialSpace:
    """Its few features are written out, and centred: with a free intercept, that changes only the rounding.

    Degree 1 is the linear kernel, whose answer does not depend on the origin either.
    """

    def __init__(self, points: Array, degree: int) -> None:
        self.points, self.kernel = points, Polynomial(degree)
        self.origin = points.mean(axis=0) if degree == 1 else np.zeros(2)
        features = self.kernel.features(points - self.origin)
        self.mean = features.mean(axis=0)
        self.features = features - self.mean
        self.diagonal = (self.features**2).sum(axis=1)

    def row(self, index: int) -> Array:
        return self.features @ self.features[index]

    def weights(self, coefficients: Array) -> Array:
        return coefficients @ self.features

    def values(self, weights: Array, points: Array) -> Array:
        return (self.kernel.features(points - self.origin) - self.mean) @ weights

    def field(self, weights: Array, xs: Array, ys: Array, out: Array) -> None:
        self.kernel.field(xs - self.origin[0], ys - self.origin[1], weights, out)
        out -= self.mean @ weights

    def rank(self) -> int:
        return self.features.shape[1]

    def factor(self, cost: float) -> Generator[None, None, Array | None]:
        yield None
        return self.features


Space: TypeAlias = RbfSpace | PolynomialSpace


def powers_lose_precision(points: Array, degree: int) -> bool:
    """Whether the highest powers overflow, or are too large for their variation between points to survive rounding."""
    for size, span in zip(np.abs(points).max(axis=0).tolist(), np.ptp(points, axis=0).tolist(), strict=True):
        if degree > 1 and size > 1:
            lost = degree * math.log10(size / max(span, 1)) if span else 0
            if lost > 10 or degree * math.log10(size) > 50:
                return True
    return False
