"""The exact nearest points to many positions at once.

The positions are cut into patches, and those into smaller ones. Each patch inherits its parent's candidates, and drops
those that k others beat all over it. Only the few that are left are measured from every position.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.core import Array
from playground.numerics.work import Work

PATCH = 16
"""The smallest patches have up to this many positions."""
BLOCK = 40_000
"""About this many distances are held at once, so that they stay in the processor's cache."""
FAR = 1e150
"""Where the point lies that pads the shorter lists of candidates. Its square is still finite."""
ROUNDING = 1 + 4e-15
FEW_PASSES = 8


class Block(NamedTuple):
    """Patches of positions, each with candidates among which are the k nearest to all of its positions."""

    queries: Array
    """(patches, positions) rows. A few are repeated."""
    candidates: Array
    """(patches, candidates) rows of the points, padded with one past the last."""
    costs: Array
    """(patches, positions, candidates) distances, squared if they are Euclidean."""


@dataclass(frozen=True)
class Search:
    points: Array
    norm: float = 2
    """1, 2 or infinity."""
    heights: Array | None = None
    """How far each point is off the plane, in which all the positions lie."""

    def nearest(self, positions: Array, k: int) -> tuple[Array, Array]:
        """(m, k) distances in rising order, and the rows of the points that they are to."""
        distances, rows = np.empty((len(positions), k)), np.empty((len(positions), k), dtype=np.intp)
        for block in self.blocks(positions, k):
            queries = block.queries.ravel()
            distances[queries], rows[queries] = self.nearest_in(block, k)
        return distances, rows

    def to_kth(self, positions: Array, k: int) -> Work[Array]:
        """The distance to each position's k-th nearest point."""
        costs = np.empty(len(positions))
        for block in self.blocks(positions, k):
            costs[block.queries] = kth_smallest(block.costs, k)
            yield None
        return self.distances(costs)

    def nearest_in(self, block: Block, k: int) -> tuple[Array, Array]:
        """The same for a block's queries, flattened. It uses up the block's costs."""
        patches, positions, width = block.costs.shape
        costs, columns = smallest(block.costs.reshape(-1, width), k)
        columns += width * np.arange(patches).repeat(positions)[:, None]
        return self.distances(costs), block.candidates.take(columns)

    def distances(self, costs: Array) -> Array:
        return np.sqrt(costs) if self.norm == 2 else costs

    def blocks(self, positions: Array, k: int) -> Iterator[Block]:
        """Every position is in one. There must be at least k points."""
        if not len(positions):
            return
        at, everyone = self._axes(positions), np.arange(len(self.points))
        if len(positions) <= PATCH or len(positions) * len(everyone) <= 2 * BLOCK:
            queries = np.arange(len(positions))[None, None]
        else:
            queries, everyone = _patches(at)[None], _without_spare_copies(self.points, self.heights, k)
        points = np.full((2 + (self.heights is not None), len(self.points) + 1), FAR)
        points[:2, :-1] = self._axes(self.points)
        if self.heights is not None:
            points[2, :-1] = self.heights
        yield from self._narrowed(at, points, queries, everyone[None], k)

    def _axes(self, points: Array) -> Array:
        """(2, n). In the plane, Chebyshev's distance is Manhattan's along the diagonals."""
        if self.norm != np.inf:
            return np.ascontiguousarray(points.T)
        x, y = (points - self.points[0]).T  # A large offset would be rounded in the sums.
        return np.array([x + y, x - y]) / 2

    def _narrowed(self, at: Array, points: Array, queries: Array, candidates: Array, k: int) -> Iterator[Block]:
        """`queries` are (patches, smallest patches in each, positions), and `candidates` have a row for each patch."""
        (patches, leaves, size), width = queries.shape, candidates.shape[1]
        near = points.take(candidates, axis=1)[:, :, None]
        if leaves == 1 or width <= 1.2 * k + 8:
            queries, step = queries.reshape(patches, -1), max(1, 2 * BLOCK // candidates.size)
            for start in range(0, leaves * size, step):
                some = queries[:, start : start + step]
                yield Block(some, candidates, self._costs(at.take(some, axis=1)[..., None], near))
            return

        parts = min(leaves, 16 if patches == 1 and 8 * width <= BLOCK else 4)
        queries = queries.reshape(patches * parts, -1, size)
        spots = at.take(queries.reshape(patches * parts, -1).T, axis=1)
        low, high = (corner.reshape(2, patches, parts, 1) for corner in (spots.min(axis=1), spots.max(axis=1)))
        patch, column = np.divmod(np.flatnonzero(self._in_the_running(low, high, near, k)), width)
        kept, counts = candidates.take(patch // parts * width + column), np.bincount(patch)
        starts = counts.cumsum() - counts
        del near, spots, patch, column
        for batch in _batches(counts, size if leaves == parts else 4):
            places = np.arange(counts[batch[0]])
            lists = kept.take(starts[batch, None] + places, mode="clip")
            lists[places >= counts[batch, None]] = len(self.points)
            yield from self._narrowed(at, points, queries[batch], lists, k)

    def _costs(self, at: Array, near: Array) -> Array:
        size = np.square if self.norm == 2 else np.abs
        costs, up = near[0] - at[0], near[1] - at[1]
        size(costs, out=costs)
        costs += size(up, out=up)
        if self.heights is not None:
            (np.maximum if self.norm == np.inf else np.add)(costs, size(near[2]), out=costs)
        return costs

    def _in_the_running(self, low: Array, high: Array, near: Array, k: int) -> Array:
        """(patches, parts, candidates): whether each may be among the k nearest somewhere in each part's box.

        It bounds how far a candidate's cost, less that of the nearest, can sway from its value at the box's middle.
        Points close together sway together, so even a distant huddle is thinned, as the triangle inequality would not.
        """
        middle = (low + high) / 2
        half, costs = np.maximum(high - middle, middle - low), self._costs(middle, near)
        if self.norm == np.inf and self.heights is not None:
            sway = half[0] + half[1]
        else:
            best = near[:2, np.arange(len(costs))[:, None], 0, costs.argmin(axis=2), None]
            if self.norm == 2:
                gaps = near[:2] - best
                gaps *= 2 * half
                np.abs(gaps, out=gaps)
            else:
                gaps = 2 * np.minimum(np.abs(near[:2].clip(low, high) - best.clip(low, high)), half)
            sway = np.add(gaps[0], gaps[1], out=gaps[0])
        worst = costs + sway
        costs -= sway
        return costs <= ROUNDING * kth_smallest(worst, k)[..., None]


def kth_smallest(values: Array, k: int) -> Array:
    """Along the last axis, which it may reorder."""
    if k == 1:
        return values.min(axis=-1)
    values.partition(k - 1)
    return values[..., k - 1]


def smallest(values: Array, k: int) -> tuple[Array, Array]:
    """The k smallest of each row in rising order, and their columns. It may overwrite the values."""
    starts, flat = values.shape[1] * np.arange(len(values)), values.reshape(-1)
    if k > FEW_PASSES:
        places = values.argpartition(k - 1)[:, :k] + starts[:, None]
        places = places.take(flat.take(places).argsort() + k * np.arange(len(values))[:, None])
        return flat.take(places), places - starts[:, None]
    found, columns = np.empty((k, len(values))), np.empty((k, len(values)), dtype=np.intp)
    for rank in range(k):
        places = flat.reshape(values.shape).argmin(axis=1, out=columns[rank]) + starts
        found[rank], flat[places] = flat[places], np.inf
    return found.T, columns.T


def _patches(at: Array) -> Array:
    """(a power of two, up to PATCH) rows of positions that lie close together, as the leaves of a k-d tree."""
    total = at.shape[1]
    leaves = 1 << ((total - 1) // PATCH).bit_length()
    padded = leaves * -(-total // leaves)
    rows = (np.arange(padded, dtype=np.int64) * total // padded).astype(np.intp)[None]
    while len(rows) < leaves:
        x, y = spots = at.take(rows, axis=1)
        width, height = np.ptp(spots, axis=2, keepdims=True)
        order = np.where(width > height, x, y).argsort()
        order += rows.shape[1] * np.arange(len(rows))[:, None]
        rows = rows.take(order).reshape(min(4 * len(rows), leaves), -1)
    return rows


def _batches(counts: Array, uses: int) -> Iterator[Array]:
    """Rows with much the same counts, the largest first, so that little of a block is padding."""
    order, start = np.argsort(-counts), 0
    while start < len(order):
        size = max(1, BLOCK // (uses * int(counts[order[start]])))
        yield order[start : start + size]
        start += size


def _without_spare_copies(points: Array, heights: Array | None, k: int) -> Array:
    """The rows, but only k at any one spot. Copies tie, so none of them would ever be dropped."""
    x = np.sort(points[:, 0])
    if heights is not None or not (x[k:] == x[:-k]).any():
        return np.arange(len(points))
    order = np.lexsort(points.T)
    return np.sort(np.r_[order[:k], order[k:][(points[order[k:]] != points[order[:-k]]).any(axis=1)]])
