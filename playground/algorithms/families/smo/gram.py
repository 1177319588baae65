"""The kernel matrix K, a row at a time: SMO never looks at most of them."""

from collections.abc import Callable, Generator
from functools import lru_cache

import numpy as np

from playground.algorithms.families.smo import require_accurate_powers
from playground.core import Array
from playground.numerics.kernels import Polynomial, Rbf

MAX_STEPS = 200_000
CACHED_NUMBERS = 4_000_000
MAX_RANK = 1200
"""Beyond this many features, a Newton step takes too long to be of use."""


def gram(X: Array, kernel: str, sigma: float, degree: int) -> "Gram":
    if kernel == "rbf":
        return RbfGram(X, sigma)
    return PolynomialGram(X, degree if kernel == "polynomial" else 1)


class _Rows:
    def __init__(self, X: Array, row: Callable[[int], Array], diagonal: Array, rank: int) -> None:
        self.X, self.diagonal = X, diagonal
        self.least_eta = floor = max(1e-14 * float(diagonal.max()), 1e-290)
        remembered = lru_cache(CACHED_NUMBERS // len(X))
        self._row = row = remembered(row)

        def distances(i: int) -> Array:
            squares = row(i) * -2
            squares += diagonal + diagonal[i]
            return np.sqrt(np.maximum(squares, floor, out=squares), out=squares)

        self.distances = remembered(distances)
        # So many SMO steps cost about as much as solving by Newton's method instead.
        self.patience = min(250 + int(rank * len(X) * (rank + 150) / (12 * (len(X) + 1500))), MAX_STEPS // 4)

    def __getitem__(self, i: int) -> Array:
        return self._row(i)


class RbfGram(_Rows):
    def __init__(self, X: Array, sigma: float) -> None:
        self.k = k = Rbf(sigma)
        X = np.asfortranarray(X)
        # About a dozen features matter for each square of side 2σ that holds a point. On a line, a third as many.
        squares = set(zip(*np.floor((X - X.min(axis=0)) / (2 * sigma)).T.tolist(), strict=True))
        rank = (40 + 12 * len(squares)) // (3 if X.shape[1] == 1 else 1)
        super().__init__(X, k.rows(X), np.ones(len(X)), min(len(X), rank))

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        return self.k.factor(self.X, min(max(1e-4 / (C * len(self.X)), 1e-14), 1e-8), MAX_RANK)


class PolynomialGram(_Rows):
    """Its few features φ are written out, and centred: with a free intercept, that changes only the rounding.

    Degree 1 is the linear kernel, whose answer does not depend on the origin either.
    """

    def __init__(self, X: Array, degree: int) -> None:
        require_accurate_powers(X, degree)
        self.k, self.origin = Polynomial(degree), X.mean(axis=0) if degree == 1 else np.zeros(X.shape[1])
        self.mean = self.k.features(X - self.origin).mean(axis=0)
        self.features = features = self.phi(X)
        super().__init__(X, lambda i: features @ features[i], (features**2).sum(axis=1), features.shape[1])

    def phi(self, Z: Array) -> Array:
        return self.k.features(Z - self.origin) - self.mean

    def factor(self, C: float) -> Generator[None, None, Array | None]:
        yield None
        return self.features


Gram = RbfGram | PolynomialGram
