"""The way from axis units to standard units, in which each axis has mean 0 and deviation 1, and back."""

from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array


@dataclass(frozen=True)
class Units:
    """Without arguments, these are the axis units themselves."""

    centre: tuple[float, float] = (0.0, 0.0)
    deviation: tuple[float, float] = (1.0, 1.0)

    @classmethod
    def standard_for(cls, points: Array) -> "Units":
        """An axis along which the points do not spread is only centred."""
        if not len(points):
            return cls()
        deviation = points.std(axis=0)
        spreads = deviation > 1e-14 * np.abs(points).max(axis=0)
        return cls(tuple(points.mean(axis=0).tolist()), tuple(np.where(spreads, deviation, 1).tolist()))

    def measured(self, places: Array) -> Array:
        """Places in axis units, (..., 2), in these units."""
        return places if self == AXIS_UNITS else (np.asarray(places) - self.centre) / self.deviation

    def on_axes(self, places: Array) -> Array:
        """The way back."""
        return places if self == AXIS_UNITS else np.asarray(places) * self.deviation + self.centre

    def measured_grid(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        return (xs - self.centre[0]) / self.deviation[0], (ys - self.centre[1]) / self.deviation[1]

    def grid_on_axes(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        return xs * self.deviation[0] + self.centre[0], ys * self.deviation[1] + self.centre[1]


AXIS_UNITS = Units()
