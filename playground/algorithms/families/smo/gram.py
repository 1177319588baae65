"""The kernel matrix K, in rows that are remembered, and a machine that uses it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.algorithms.families.smo.fit import Machine
from playground.algorithms.families.smo.interior_point import Solution
from playground.core import Array
from playground.core.view import in_blocks
from playground.numerics.kernels import Polynomial, Rbf

MAX_STEPS = 200_000
CACHED_NUMBERS = 4_000_000
BLOCK = 512
AT_ONCE = 30_000
"""Kernel values that are worked out together, so that they stay in the processor's cache."""
MAX_RANK = 1200
"""Beyond this many features, a Newton step takes too long to be of use."""


class _Rows:
    LEAST_PATIENCE = 250

    def __init__(self, X: Array, row: Callable[[int], Array], diagonal: Array, rank: int, copies: int) -> None:
        """X is so many `copies` of the same points, one after the other. `row` covers only the first."""
        self.X, self.diagonal, self.points = X, diagonal, X[: len(X) // copies]
        self.least_eta = floor = 1e-14 * float(diagonal.max()) + 1e-290
        remembered = lru_cache(CACHED_NUMBERS // len(X))
        self.short_row = row = remembered(row)
        diagonal, floors = diagonal[: len(self.points)], np.full(len(self.points), floor)
        doubled = None if np.ptp(diagonal) else 2 * diagonal

        def distances(i: int) -> Array:
            squares = (K := row(i)) + K
            np.subtract(diagonal + diagonal[i] if doubled is None else doubled, squares, squares)
            return np.sqrt(np.maximum(squares, floors, out=squares), squares)

        self.short_distances = remembered(distances)
        # So many SMO steps cost about as much as solving by Newton's method instead.
        steps = self.LEAST_PATIENCE + int(rank * len(X) * (rank + 150) / (12 * (len(X) + 1500)))
        self.patience = min(steps, MAX_STEPS // 4)

    def row(self, i: int) -> Array:
        return self.repeated(self.short_row(i % len(self.points)))

    def repeated(self, values: Array) -> Array:
        """From a value for each point to one for each row of X."""
        return values if len(values) == len(self.X) else np.concatenate([values] * (len(self.X) // len(values)))


class RbfGram(_Rows):
    LEAST_PATIENCE = 330
    """Newton's method must first find this kernel's features."""

    def __init__(self, X: Array, sigma: float, copies: int) -> None:
        self.k = k = Rbf(sigma)
        X, size = np.asfortranarray(X), len(X) // copies
        # About a dozen features matter for each square of side 2σ that holds a point. On a line, a third as many.
        squares = np.floor((X[:size] - X.min(axis=0)) / (2 * sigma)).T
        occupied = 1 + np.count_nonzero(np.diff(squares[:, np.lexsort(squares)]).any(axis=0))
        rank = (40 + 12 * int(occupied)) // (3 if X.shape[1] == 1 else 1)
        super().__init__(X, k.rows(X[:size]), np.ones(len(X)), min(len(X), rank), copies)

    def sums(self, Z: Array, signed: Array) -> Array:
        signed = signed.reshape(-1, len(self.points)).sum(axis=0)
        held, weights = self.points[signed != 0], signed[signed != 0]
        return in_blocks(lambda part: self.k(part, held) @ weights, Z, 1 + AT_ONCE // max(len(held), 1))

    def own_sums(self, signed: Array) -> Array:
        return self.repeated(self.sums(self.points, signed))

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        """The features of each point, once."""
        return self.k.factor(self.points, min(max(1e-4 / (C * len(self.X)), 1e-14), 1e-8), MAX_RANK)


class PolynomialGram(_Rows):
    """Its few features φ are written out, and centred: with a free intercept, that changes only the rounding.

    Degree 1 is the linear kernel, whose answer does not depend on the origin either.
    """

    def __init__(self, X: Array, degree: int, copies: int) -> None:
        self.k, self.origin = Polynomial(degree), X.mean(axis=0) if degree == 1 else np.zeros(X.shape[1])
        self.mean = self.k.features(X - self.origin).mean(axis=0)
        self.features = features = self.phi(X)
        once = features[: len(X) // copies]
        super().__init__(X, lambda i: once @ once[i], (features**2).sum(axis=1), features.shape[1], copies)

    def phi(self, Z: Array) -> Array:
        return self.k.features(Z - self.origin) - self.mean

    def sums(self, Z: Array, signed: Array) -> Array:
        return self.phi(Z) @ (signed @ self.features)

    def own_sums(self, signed: Array) -> Array:
        return self.sums(self.X, signed)

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        yield None
        return self.features[: len(self.points)]


@dataclass(frozen=True, kw_only=True)
class FastMachine(Machine):
    gram: RbfGram | PolynomialGram
    total: float
    """Σᵢ αᵢyᵢ, which no step changes."""
    newton: Solution | None = None
    """If Newton's method finished it."""

    def K(self, i: int) -> Array:
        return self.gram.row(i)

    def kernel_sum(self, Z: Array) -> Array:
        if isinstance(self.gram, PolynomialGram):
            return self.gram.phi(Z) @ self.weights
        return self.gram.sums(Z, self.signed)

    @property
    def signed(self) -> Array:
        """αy, or zeros if the terms cancel: what is then left is rounding noise, and not a boundary."""
        terms = float(self.alpha @ self.gram.diagonal) / self.unit
        cancel = not self.total and terms > 1e-6 and np.ptp(self.t + self.E) < 1e-8 * min(terms, 1) * self.unit
        return self.alpha * self.y * (not cancel)

    @property
    def weights(self) -> Array:
        """w = Σᵢ αᵢyᵢ φ(xᵢ), for a linear or polynomial kernel."""
        assert isinstance(self.gram, PolynomialGram)
        signed = self.signed
        return self.newton.weights if self.newton and signed.any() else signed @ self.gram.features
