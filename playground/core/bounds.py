"""A rectangle of the plane, in axis units."""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Array


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @classmethod
    def around(cls, points: Array, margin: float = 0.1) -> "Bounds":
        """The box round the finite points, widened on each side by a share of its size. It is never flat."""
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            return cls(-5, 5, -5, 5)
        low, high = points.min(axis=0), points.max(axis=0)
        span, size = high - low, np.maximum(np.abs(low), np.abs(high))
        flat = span <= np.maximum(1e-12 * size, 1e-35)
        fallback = span[~flat].max() if not flat.all() else 10.0
        reach = np.where(flat, np.maximum(fallback, 1e-6 * size), span) * (0.5 + margin)
        middle = low / 2 + high / 2
        (left, bottom), (right, top) = (middle - reach).tolist(), (middle + reach).tolist()
        return cls(left, right, bottom, top)

    def scaled(self, across: float, up: float, about: tuple[float, float] | None = None) -> "Bounds":
        x, y = about or self.centre
        left, right = (x + (edge - x) * across for edge in (self.left, self.right))
        bottom, top = (y + (edge - y) * up for edge in (self.bottom, self.top))
        return Bounds(left, right, bottom, top)

    def shifted(self, across: float, up: float) -> "Bounds":
        return Bounds(self.left + across, self.right + across, self.bottom + up, self.top + up)

    def with_aspect(self, width: float, height: float) -> "Bounds":
        """Grown along one axis, so that a unit is equally long both ways on a plot of this size."""
        stretch = (width / height) / (self.width / self.height)
        return self.scaled(max(stretch, 1), max(1 / stretch, 1))

    def contains(self, points: Array) -> Array:
        x, y = np.asarray(points).T
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)
