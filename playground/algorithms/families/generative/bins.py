"""An axis cut into bins."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.core import Array, Bounds, Dataset


@dataclass(frozen=True)
class Bins:
    """A bin holds its lower edge. The first and the last go on without end, so that every value has a bin."""

    edges: Array

    @classmethod
    def equal(cls, data: Dataset, size: int) -> tuple["Bins", "Bins"]:
        """Bins of equal width from the smallest value to the largest, along x and along y. A category is one bin."""
        across, up = (
            cls(np.arange(len(scale) + 1) - 0.5 if isinstance(scale, tuple) else np.linspace(low, high, size + 1))
            for scale, low, high in zip(data.scales, *_extent(data.points), strict=True)
        )
        return across, up

    @classmethod
    def split(cls, points: Array, thresholds: Array) -> tuple["Bins", "Bins"]:
        """Up to the threshold and above it, along x and along y."""
        low, high = _extent(points)
        room = (high - low) / 10
        cuts = np.nextafter(thresholds, np.inf)
        edges = np.c_[np.minimum(low, cuts - room), cuts, np.maximum(high, cuts + room)]
        return cls(edges[0]), cls(edges[1])

    def __len__(self) -> int:
        return len(self.edges) - 1

    def index(self, values: Array) -> Array:
        return np.searchsorted(self.edges[1:-1], values, side="right")

    def within(self, low: float, high: float) -> Array:
        """The edges as they appear in a window on the axis. A bin outside it has no width."""
        return np.clip(np.r_[low, self.edges[1:-1], high], low, high)

    def anywhere_in(self, bins: Array, rng: Generator) -> Array:
        """A random value in each of these bins."""
        return self.edges[bins] + np.diff(self.edges)[bins] * rng.random(len(bins))


def _extent(points: Array) -> tuple[Array, Array]:
    """The lower and upper corners of the points, pulled apart along an axis where they have one value."""
    low, high = points.min(axis=0), points.max(axis=0)
    box, flat = Bounds.around(np.array([low, high]), margin=0), low == high
    return np.where(flat, (box.left, box.bottom), low), np.where(flat, (box.right, box.top), high)
