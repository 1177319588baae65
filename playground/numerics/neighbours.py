"""The exact nearest points to many positions at once.

The positions are cut into regions, and those into small patches. Each drops the points that k others beat all over it,
so that only a few candidates are left to be measured from every position.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.core import Array
from playground.numerics.work import Work

PATCH = 16
"""A patch has up to this many positions, or twice as many where they far outnumber the points."""
BLOCK = 25_000
"""About this many distances are held at once, so that they stay in the processor's cache."""
REGION = 1_000_000
"""A region is cut up while its patches times its candidates are more than this."""
PADDING = 10_000
"""Measuring this many needless distances costs as much as starting another block."""
FAR = 1e150
"""Where the point lies that pads the shorter lists of candidates. Its square is still finite."""
ROUNDING = 4e-15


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
    """It must have at least as many points as it is asked for."""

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
        """As `nearest`, for a block's queries in one row."""
        patches, positions, width = block.costs.shape
        costs, columns = smallest(block.costs.reshape(-1, width), k)
        columns += width * np.arange(patches).repeat(positions)[:, None]
        return self.distances(costs), block.candidates.take(columns)

    def distances(self, costs: Array) -> Array:
        return np.sqrt(costs) if self.norm == 2 else costs

    def blocks(self, positions: Array, k: int, labels: Array | None = None) -> Iterator[Block]:
        """Every position is in one.

        A vote can give the points' `labels`. Then a patch whose candidates all have the same keeps just any k of them.
        """
        if not len(positions):
            return
        at, everyone = self._axes(positions), np.arange(len(self.points))
        points = np.full((2 + (self.heights is not None), len(everyone) + 1), FAR)
        points[:2, :-1] = self._axes(self.points)
        if self.heights is not None:
            points[2, :-1] = self.heights
        if len(positions) == 1 or len(positions) * len(everyone) <= 2 * BLOCK:
            costs = self._costs(at[:, None, :, None], points[:, :-1])
            yield Block(np.arange(len(positions))[None], everyone[None], costs)
            return

        useful = _without_spare_copies(self.points, k) if self.heights is None else everyone
        size = PATCH * (2 if len(positions) > 2 * len(useful) else 1)
        for patches, rows in self._regions(at, points, _patches(at, size), useful, k):
            kept, counts = self._within_reach(at.take(patches.T, axis=1), points.take(rows, axis=1), k)
            kept, starts = rows.take(kept), counts.cumsum() - counts
            if labels is not None:
                own = labels.take(kept)
                counts[np.minimum.reduceat(own, starts) == np.maximum.reduceat(own, starts)] = k
            for batch in _batches(counts, patches.shape[1]):
                places = np.arange(counts[batch[0]])
                candidates = kept.take(starts[batch, None] + places, mode="clip")
                np.putmask(candidates, places >= counts[batch, None], len(everyone))
                near, step = points.take(candidates, axis=1)[:, :, None], 1 + 2 * BLOCK // candidates.size
                for start in range(0, patches.shape[1], step):  # Only a very crowded patch takes several.
                    queries = patches[batch, start : start + step]
                    yield Block(queries, candidates, self._costs(at.take(queries, axis=1)[..., None], near))

    def _axes(self, points: Array) -> Array:
        """(2, n). In the plane, Chebyshev's distance is Manhattan's along the diagonals."""
        if self.norm != np.inf:
            return np.ascontiguousarray(points.T)
        x, y = (points - self.points[0]).T  # A large offset would be rounded in the sums.
        return np.array([x + y, x - y]) / 2

    def _costs(self, at: Array, near: Array) -> Array:
        """Both have their axes first, and the rest is broadcast."""
        size = np.square if self.norm == 2 else np.abs
        costs, up = near[0] - at[0], near[1] - at[1]
        size(costs, out=costs)
        costs += size(up, out=up)
        if len(near) > 2:
            (np.maximum if self.norm == np.inf else np.add)(costs, size(near[2]), out=costs)
        return costs

    def _regions(self, at: Array, points: Array, patches: Array, rows: Array, k: int) -> Iterator[tuple[Array, Array]]:
        """Runs of the patches, each with the rows of its candidates."""
        if len(patches) == 1 or len(patches) * len(rows) <= REGION:
            yield patches, rows
            return
        near = points.take(rows, axis=1)
        for part in np.split(patches, min(4, len(patches))):
            running = self._in_the_running(at.take(part.ravel(), axis=1), near, k)
            yield from self._regions(at, points, part, rows[running], k)

    def _in_the_running(self, spots: Array, near: Array, k: int) -> Array:
        """Whether each point may be among the k nearest somewhere in the box around the spots.

        It bounds how far a point's cost, less that of the nearest, can sway from its value at the box's middle. Points
        that lie together sway together, so this thins even a distant huddle, which the triangle inequality cannot.
        """
        low, high = spots.min(axis=1, keepdims=True), spots.max(axis=1, keepdims=True)
        middle = (low + high) / 2
        half, costs = np.maximum(high - middle, middle - low), self._costs(middle, near)
        best = near[:2, costs.argmin(), None]
        if self.norm == 2:
            sway = 2 * half[:, 0] @ np.abs(near[:2] - best)
        elif self.norm == 1 or self.heights is None:
            sway = 2 * np.minimum(np.abs(near[:2].clip(low, high) - best.clip(low, high)), half).sum(axis=0)
        else:
            sway = half.sum()
        return costs - sway <= (1 + ROUNDING) * kth_smallest(costs + sway, k)

    def _within_reach(self, spots: Array, near: Array, k: int) -> tuple[Array, Array]:
        """For (2, positions, patches) spots: the candidates of one patch after another, and how many each has.

        By the triangle inequality, none is further from the middle than its k-th nearest plus the patch's diameter.
        """
        middles = (spots.min(axis=1) + spots.max(axis=1)) / 2
        diameters = 2 * self.distances(self._costs(middles, spots).max(axis=0))
        width, found, errors = near.shape[1], [], np.zeros(len(diameters))
        if self.norm == 2:
            # |a − b|² = |a|² − 2a·b + |b|² is one quick product, whose rounding grows with |a|².
            origin = middles[:, len(diameters) // 2, None]
            a, b = middles - origin, np.vstack([near[:2] - origin, near[2:]])
            left = np.vstack([-2 * a, (a * a).sum(axis=0), np.ones(len(diameters))]).T
            right, errors = np.vstack([b[:2], np.ones(width), (b * b).sum(axis=0)]), 4 * ROUNDING * left[:, 2]
        # It would blur a huddle, so the patches in one are measured exactly.
        needs_exact = errors > diameters**2 if self.norm == 2 else np.ones(len(diameters), dtype=bool)
        size = 1 + 2 * BLOCK // width
        for start in range(0, len(diameters), size):
            part = slice(start, start + size)
            if needs_exact[part].any():
                costs, errors[part] = self._costs(middles[:, part, None], near), 0
            else:
                costs = left[part] @ right
            reach = (self.distances(_at_least_kth(costs, k) + errors[part]) + diameters[part]) * (1 + 4 * ROUNDING)
            limit = reach**2 + errors[part] if self.norm == 2 else reach
            found.append(start * width + np.flatnonzero(costs <= limit[:, None]))
        kept, starts = np.concatenate(found), width * np.arange(len(diameters) + 1)
        counts = np.diff(kept.searchsorted(starts))
        return kept - starts[:-1].repeat(counts), counts


def kth_smallest(values: Array, k: int) -> Array:
    """Along the last axis."""
    if k == 1:
        return values.min(axis=-1)
    # NumPy sorts short rows faster than it partitions them.
    return (np.sort(values) if values.shape[-1] <= 256 else np.partition(values, k - 1))[..., k - 1]


def smallest(values: Array, k: int) -> tuple[Array, Array]:
    """The k smallest of each row in rising order, and their columns."""
    rows = np.arange(len(values))[:, None]
    starts = values.shape[1] * rows
    if k == 1:
        places = starts + values.argmin(axis=1, keepdims=True)
    else:
        places = np.flatnonzero(values <= kth_smallest(values, k)[:, None])
        is_tied = len(places) > k * len(values)
        places = starts + values.argpartition(k - 1)[:, :k] if is_tied else places.reshape(-1, k)
        places = places.take(k * rows + values.take(places).argsort(kind="stable" if k < 16 else None))
    return values.take(places), places - starts


def _at_least_kth(values: Array, k: int) -> Array:
    """Each row's k-th smallest or a little more, found among the least of each of many groups."""
    width = values.shape[1]
    groups = max(32, 4 * k, width // 16)
    if k > 1 and width >= 3 * groups:
        values = values[:, : width - width % groups].reshape(len(values), -1, groups).min(axis=1)
    return kth_smallest(values, k)


def _patches(at: Array, size: int) -> Array:
    """(a power of two, up to `size`) rows of positions that lie close together, as the leaves of a k-d tree."""
    total = at.shape[1]
    leaves = 1 << ((total - 1) // size).bit_length()
    padded = leaves * -(-total // leaves)
    rows = (np.arange(padded, dtype=np.int64) * total // padded).astype(np.intp)[None]
    while len(rows) < leaves:
        x, y = spots = at.take(rows, axis=1)
        width, height = np.ptp(spots, axis=2, keepdims=True)
        order = np.where(width > height, x, y).argsort()
        order += rows.shape[1] * np.arange(len(rows))[:, None]
        # The last cut is in two, which leaves the patches nearly square.
        rows = rows.take(order).reshape(min(4 * len(rows), max(leaves // 2, 2 * len(rows))), -1)
    return rows


def _batches(counts: Array, positions: int) -> Iterator[Array]:
    """Patches with much the same counts of candidates, the largest first, so that little of a block is padding."""
    order = np.argsort(-counts)
    while len(order):
        width = int(counts[order[0]])
        padding = positions * (width - counts[order[: 1 + BLOCK // (positions * width)]]).cumsum()
        size = padding.searchsorted(PADDING)
        yield order[:size]
        order = order[size:]


def _without_spare_copies(points: Array, k: int) -> Array:
    """The rows, but only k at any one spot. Copies tie, so none of them would ever be dropped."""
    x = np.sort(points[:, 0])
    if not (x[k:] == x[:-k]).any():
        return np.arange(len(points))
    order = np.lexsort(points.T)
    return np.sort(np.r_[order[:k], order[k:][(points[order[k:]] != points[order[:-k]]).any(axis=1)]])
