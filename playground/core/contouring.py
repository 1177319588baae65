"""The lines and polygons at a level of a grid's values. The grid may be uneven."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from playground.core.arrays import Array


class Tracer:
    def __init__(self, xs: Array, ys: Array, values: Array) -> None:
        from contourpy import contour_generator

        self._generator: Any = contour_generator(
            xs, ys, values, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset"
        )

    def lines(self, level: float) -> Array:
        ((points,),) = self._generator.lines(level)
        return np.empty((0, 2)) if points is None else points

    def above(self, level: float) -> Array:
        (points,), (offsets,) = self._generator.filled(level, np.inf)
        return np.empty((0, 2)) if points is None else np.insert(points, offsets[1:-1].astype(int), np.nan, axis=0)


def areas_above(xs: Array, ys: Array, values: Array, levels: Iterable[float]) -> Iterator[Array]:
    """For each level that the values exceed somewhere, the polygons in which they do. NaN hides a cell."""
    return filter(len, map(Tracer(xs, ys, np.ma.masked_invalid(values)).above, levels))
