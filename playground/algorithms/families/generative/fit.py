"""Bayes' rule on log p(c) + log p(x | c), a class's mean, and bins."""

from dataclasses import dataclass

import numpy as np

from playground.core import Array, Bounds, Dataset
from playground.numerics import softmax

UNDECIDED = -1
TIE = 1e-11  # logs this close differ only by rounding


def posterior(log_joint: Array) -> Array:
    """p(c | x) = p(c) p(x | c) / Σⱼ p(j) p(x | j). 0 / 0 is shared out."""
    best = log_joint.max(axis=-1, keepdims=True)
    gaps = log_joint - np.where(best > -np.inf, best, 0)
    is_best = log_joint >= best - TIE  # these get exactly equal shares
    return softmax(np.where(is_best, 0, gaps))


def most_probable(log_joint: Array) -> Array:
    """argmax p(c) p(x | c): the first of equals, or none if all are 0."""
    best = log_joint.max(axis=-1)
    first = (log_joint >= best[..., None] - TIE).argmax(axis=-1)
    return np.where(best > -np.inf, first, UNDECIDED)


def log(p: Array) -> Array:
    """log p, with log 0 = −∞"""
    with np.errstate(divide="ignore"):
        return np.log(p)


def mean(X: Array) -> Array:
    """μ = (1/n) Σᵢ xᵢ, taken from x₁ so that equal points give it exactly"""
    return X[0] + (X - X[0]).mean(axis=0)


@dataclass(frozen=True)
class Bins:
    """A bin holds its lower edge. The outer two go on without end."""

    edges: Array

    def __len__(self) -> int:
        return len(self.edges) - 1

    def index(self, x: Array) -> Array:
        """The bin that each value falls in."""
        return np.searchsorted(self.edges[1:-1], x, side="right")


def equal_bins(data: Dataset, size: int) -> list[Bins]:
    """For x and for y, bins of equal width that span the points."""
    low, high = extent(data.points)
    bins = []
    for j, scale in enumerate(data.scales):
        if isinstance(scale, tuple):  # categories, which stand at 0, 1, 2…
            bins.append(Bins(np.arange(len(scale) + 1) - 0.5))
        else:
            bins.append(Bins(np.linspace(low[j], high[j], size + 1)))
    return bins


def two_bins(X: Array, thresholds: Array) -> list[Bins]:
    """For x and for y, one bin up to the threshold and one above it."""
    cuts = np.nextafter(thresholds, np.inf)  # the very next number up
    low, high = extent(X)
    room = (high - low) / 10  # so that neither bin is drawn without width
    low, high = np.minimum(low, cuts - room), np.maximum(high, cuts + room)
    return [Bins(edges) for edges in np.column_stack([low, cuts, high])]


def extent(X: Array) -> tuple[Array, Array]:
    """Each axis's least and greatest value, pulled apart if they are equal."""
    low, high = X.min(axis=0), X.max(axis=0)
    left, right, bottom, top = Bounds.around(np.array([low, high]), margin=0)
    flat = low == high
    low = np.where(flat, (left, bottom), low)
    return low, np.where(flat, (right, top), high)
