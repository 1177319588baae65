"""How mixed a set of points is, worked out from sums over them so that every cut can be scored at once."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from playground.core import Array

_TINY = 1e-300


class Criterion(Protocol):
    """What growing a tree needs to know of its targets, be they classes or numbers."""

    def terms(self, targets: Array, weights: Array) -> Array:
        """(sums, m): what each weighted target adds to the sums of its node."""

    def merit(self, sums: Array) -> Array:
        """Minus weight × impurity, give or take an amount that is the same for every cut of a node."""


@dataclass(frozen=True)
class Gini:
    """1 − Σp². Its sums are the weights of the classes."""

    classes: int
    name = "Gini"

    def terms(self, targets: Array, weights: Array) -> Array:
        return (targets == np.arange(self.classes)[:, None]) * weights

    def merit(self, sums: Array) -> Array:
        return (sums * sums).sum(axis=0) / (sums.sum(axis=0) + _TINY)

    def impurity(self, sums: Array) -> Array:
        return 1 - self.merit(sums) / sums.sum(axis=0)


class Entropy(Gini):
    """−Σp log₂ p, from the same sums."""

    name = "Entropy"

    def merit(self, sums: Array) -> Array:
        weight = sums.sum(axis=0)
        return (sums * np.log2(sums + _TINY)).sum(axis=0) - weight * np.log2(weight + _TINY)

    def impurity(self, sums: Array) -> Array:
        return -self.merit(sums) / sums.sum(axis=0)


def gain(criterion: Gini, left: Array, right: Array) -> Array:
    """A node's impurity less the weighted mean of its two parts'. It is exactly 0 where only rounding is left."""
    whole = left + right
    fall = (criterion.merit(left) + criterion.merit(right) - criterion.merit(whole)) / whole.sum(axis=0)
    return np.where(fall > 1e-13, fall, 0.0)
