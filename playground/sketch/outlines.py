"""Filled contours, for shading that has to stay a vector."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from playground.core import Array


def areas_above(xs: Array, ys: Array, values: Array, levels: Iterable[float]) -> Iterator[Array]:
    """For each level that the grid's values exceed somewhere, the polygons in which they do. NaN hides a cell."""
    from contourpy import contour_generator

    tracer: Any = contour_generator(xs, ys, np.ma.masked_invalid(values), fill_type="ChunkCombinedOffset")
    for level in levels:
        (corners,), (offsets,) = tracer.filled(level, np.inf)
        if corners is not None:
            yield np.insert(corners, offsets[1:-1].astype(int), np.nan, axis=0)
