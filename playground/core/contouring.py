"""The lines and polygons at a level of a grid's values. The grid may be uneven, and NaN hides a cell."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from playground.core.arrays import Array


class Tracer:
    def __init__(self, xs: Array, ys: Array, values: Array) -> None:
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        # contour_generator goes through masked arrays, which takes longer than the tracing.
        x, y, finite = np.empty(values.shape), np.empty(values.shape), np.isfinite(values)
        x[:], y[:] = xs, ys[:, None]
        hidden: Any = None if finite.all() else ~finite
        self._generator: Any = SerialContourGenerator(
            x, y, values, hidden, corner_mask=True, line_type=LineType.ChunkCombinedNan,
            fill_type=FillType.ChunkCombinedOffset, quad_as_tri=False, z_interp=ZInterp.Linear,
        )  # fmt: skip

    def lines(self, level: float) -> Array:
        ((points,),) = self._generator.lines(level)
        return np.empty((0, 2)) if points is None else points

    def above(self, level: float) -> Array:
        (points,), (offsets,) = self._generator.filled(level, np.inf)
        return np.empty((0, 2)) if points is None else np.insert(points, offsets[1:-1].astype(int), np.nan, axis=0)


def areas_above(xs: Array, ys: Array, values: Array, levels: Iterable[float]) -> Iterator[Array]:
    """For each level that the values exceed somewhere, the polygons in which they do."""
    return filter(len, map(Tracer(xs, ys, values).above, levels))
