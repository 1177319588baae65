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
MAX_RANK = 1200
"""Beyond this many features, a Newton step takes too long to be of use."""


class _Rows:
    LEAST_PATIENCE = 250

    def __init__(self, X: Array, row: Callable[[int], Array], diagonal: Array, rank: int) -> None:
        self.X, self.diagonal = X, diagonal
        self.least_eta = floor = 1e-14 * float(diagonal.max()) + 1e-290
        remembered = lru_cache(CACHED_NUMBERS // len(X))
        self.row = row = remembered(row)

        def distances(i: int) -> Array:
            squares = row(i) * -2
            squares += diagonal + diagonal[i]
            return np.sqrt(np.maximum(squares, floor, out=squares), out=squares)

        self.distances = remembered(distances)
        # So many SMO steps cost about as much as solving by Newton's method instead.
        steps = self.LEAST_PATIENCE + int(rank * len(X) * (rank + 150) / (12 * (len(X) + 1500)))
        self.patience = min(steps, MAX_STEPS // 4)


class RbfGram(_Rows):
    LEAST_PATIENCE = 330
    """Newton's method must first find this kernel's features."""

    def __init__(self, X: Array, sigma: float) -> None:
        self.k = k = Rbf(sigma)
        X = np.asfortranarray(X)
        # About a dozen features matter for each square of side 2σ that holds a point. On a line, a third as many.
        squares = set(zip(*np.floor((X - X.min(axis=0)) / (2 * sigma)).T.tolist(), strict=True))
        rank = (40 + 12 * len(squares)) // (3 if X.shape[1] == 1 else 1)
        super().__init__(X, k.rows(X), np.ones(len(X)), min(len(X), rank))

    def sums(self, Z: Array, signed: Array) -> Array:
        sv = np.flatnonzero(signed)
        return in_blocks(lambda part: self.k(part, self.X[sv]) @ signed[sv], Z, BLOCK)

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        return self.k.factor(self.X, min(max(1e-4 / (C * len(self.X)), 1e-14), 1e-8), MAX_RANK)


class PolynomialGram(_Rows):
    """Its few features φ are written out, and centred: with a free intercept, that changes only the rounding.

    Degree 1 is the linear kernel, whose answer does not depend on the origin either.
    """

    def __init__(self, X: Array, degree: int) -> None:
        self.k, self.origin = Polynomial(degree), X.mean(axis=0) if degree == 1 else np.zeros(X.shape[1])
        self.mean = self.k.features(X - self.origin).mean(axis=0)
        self.features = features = self.phi(X)
        super().__init__(X, lambda i: features @ features[i], (features**2).sum(axis=1), features.shape[1])

    def phi(self, Z: Array) -> Array:
        return self.k.features(Z - self.origin) - self.mean

    def sums(self, Z: Array, signed: Array) -> Array:
        return self.phi(Z) @ (signed @ self.features)

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        yield None
        return self.features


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
