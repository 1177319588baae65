"""From axis units to logical pixels, and paths cut down to what shows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Array, Bounds
from playground.draw.rect import Pixel, Rect

FAR = 1e7
"""A painter may overflow or hang on coordinates that are much further out than this."""


@dataclass(frozen=True)
class Plot:
    """A rectangle of the figure and the part of the plane that it shows."""

    rect: Rect
    bounds: Bounds
    """On a logarithmic axis, these are the logarithms."""
    x_log: bool = False
    y_log: bool = False

    def to_pixels(self, xy: ArrayLike) -> Array:
        pixels = np.array(xy, dtype=float)
        with np.errstate(all="ignore"):
            for axis in (0,) * self.x_log + (1,) * self.y_log:
                pixels[..., axis] = np.log10(np.maximum(pixels[..., axis], 1e-300))
            # NumPy is slow over many rows of two, so those go a column at a time.
            for columns in (0, 1) if pixels.size > 400 else (...,):
                values, (low, scale, start) = (
                    pixels if columns is ... else pixels[..., columns],
                    self._mapping[2 if columns is ... else columns],
                )
                values -= low
                values *= scale
                values += start
        return np.minimum(np.maximum(pixels, -FAR, out=pixels), FAR, out=pixels)

    @cached_property
    def _mapping(self) -> list[tuple[Any, ...]]:
        """What to subtract, multiply by and add: for x, for y, and for both at once."""
        rect, bounds = self.rect, self.bounds
        scales = (rect.width / bounds.width, -rect.height / bounds.height)
        both = np.array([(bounds.left, bounds.bottom), scales, (rect.left, rect.bottom)], dtype=float)
        return [*map(tuple, both.T.tolist()), tuple(both)]

    def to_data(self, position: Pixel) -> tuple[float, float]:
        x = self.bounds.left + (float(position[0]) - self.rect.left) / self.rect.width * self.bounds.width
        y = self.bounds.bottom + (self.rect.bottom - float(position[1])) / self.rect.height * self.bounds.height
        return 10 ** min(x, 300) if self.x_log else x, 10 ** min(y, 300) if self.y_log else y

    def shows(self, pixels: Array, margin: float = 0) -> Array:
        box = self.rect.grown(margin)
        return Bounds(box.left, box.right, box.top, box.bottom).contains(pixels)


def flattened(xy: Array) -> Array:
    """Paths as one (m, 2) array, with a NaN row between them."""
    if xy.ndim == 2:
        return xy
    return np.concatenate([xy, np.full((len(xy), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def unbroken(xy: Array) -> list[Array]:
    """The paths of two or more vertices that lie between the NaN rows."""
    xy = flattened(xy)
    breaks = [-1, *np.isnan(xy[:, 0] + xy[:, 1]).nonzero()[0].tolist(), len(xy)]
    return [xy[start + 1 : end] for start, end in pairwise(breaks) if end - start > 2]


def as_segments(xy: Array) -> Array:
    """(m, 2, 2) starts and ends."""
    xy = flattened(xy)
    pairs = np.stack([xy[:-1], xy[1:]], axis=1)
    return pairs[~np.isnan(pairs).any(axis=(1, 2))]


def clipped(xy: Array, box: Rect) -> Array:
    """The parts of the paths that are inside the box. A painter would dash all the rest too, which can take minutes."""
    low, high = np.array([box.left, box.top]), np.array([box.right, box.bottom])
    xy = flattened(xy)
    if not ((xy < low) | (xy > high)).any():
        return xy
    starts, ends = as_segments(xy).transpose(1, 0, 2)
    moves = np.where(ends == starts, 1e-12, ends - starts)
    crossings = np.stack([(low - starts) / moves, (high - starts) / moves])
    enter, leave = np.maximum(crossings.min(axis=0).max(axis=1), 0), np.minimum(crossings.max(axis=0).min(axis=1), 1)
    kept = enter < leave
    firsts = (starts + enter[:, None] * moves)[kept]
    lasts = np.where(leave[:, None] < 1, starts + leave[:, None] * moves, ends)[kept]
    rows = np.stack([np.full_like(firsts, np.nan), firsts, lasts], axis=1)
    wanted = np.ones((len(rows), 3), dtype=bool)
    wanted[1:, :2] = (firsts[1:] != lasts[:-1]).any(axis=1)[:, None]
    return rows[wanted]


def simplified(path: Array, tolerance: float = 0.08) -> Array:
    """The path without the vertices that are within a small part of a pixel of their neighbours' chord."""
    if len(path) < 60:
        return path
    vertices = np.ascontiguousarray(path).view(complex)[:, 0]
    for _ in range(4):
        chord, offset = vertices[2::2] - vertices[:-2:2], vertices[1:-1:2] - vertices[:-2:2]
        length, turned = np.abs(chord), offset * chord.conj()
        keep = np.ones(len(vertices), dtype=bool)
        keep[1:-1:2] = (np.abs(turned.imag) > tolerance * length) | (turned.real <= 0) | (turned.real > length**2)
        vertices = vertices[keep]
        if len(vertices) > 0.8 * len(keep) or len(vertices) < 30:
            break
    return vertices.view(float).reshape(-1, 2)


def ring_within(ring: Array, box: Rect) -> Array:
    """The part of a shape that is inside the box, cut against each of its edges in turn."""
    for axis, edge, inwards in ((0, box.left, 1), (0, box.right, -1), (1, box.top, 1), (1, box.bottom, -1)):
        if (depth := inwards * (ring[:, axis] - edge)).min(initial=0) < 0:
            ahead, next_depth = np.roll(ring, -1, axis=0), np.roll(depth, -1)
            crosses = (depth < 0) != (next_depth < 0)
            share = depth / np.where(crosses, depth - next_depth, 1)
            ring = np.stack([ring, ring + share[:, None] * (ahead - ring)], axis=1)[np.c_[depth >= 0, crosses]]
    return ring
