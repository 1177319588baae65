"""Binary trees that cut the plane along its axes, and what they answer at points and on grids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core import Array, Bounds

PAIRS_AT_ONCE = 1 << 16
"""How many (tree, point) pairs descend together: enough to keep NumPy busy, few enough to stay in the cache."""


@dataclass(frozen=True, eq=False)
class Trees:
    """One tree or many, with a row for each node.

    A point goes to `child` if its coordinate on `axis` is at most `threshold`, and otherwise to `child + 1`.
    A leaf is its own child and has an infinite threshold, so a point that has arrived stays there.
    """

    roots: Array
    axis: Array
    threshold: Array
    child: Array
    value: Array
    """What each node knows of its training points: the weight of each class, say, or just the winner."""

    def pruned(self, size: int) -> "Trees":
        """A copy of the trees as they were when they had this many nodes."""
        split = self.child[:size] < size
        threshold = np.where(split, self.threshold[:size], np.inf)
        child = np.where(split, self.child[:size], np.arange(size))
        return Trees(self.roots, self.axis[:size].copy(), threshold, child, self.value[:size].copy())

    def voting(self) -> "Trees":
        """The same trees, with each node's heaviest class as its value."""
        return replace(self, value=self.value.argmax(axis=1).astype(np.int8))

    def only(self, trees: slice) -> "Trees":
        return replace(self, roots=self.roots[trees])

    def is_leaf(self, nodes: Array | int | slice = slice(None)) -> Array:
        return self.threshold[nodes] == np.inf

    def parents(self) -> Array:
        """Each node's parent. A root is its own."""
        parents, splits = np.arange(len(self.axis)), np.flatnonzero(~self.is_leaf())
        parents[self.child[splits]] = parents[self.child[splits] + 1] = splits
        return parents

    def descend(self, nodes: Array, points: Array, rows: Array) -> Array:
        """The leaf that each of these rows of `points` reaches from its own starting node."""
        coordinates, offsets = points.ravel(), 2 * rows
        leaves, places = np.empty_like(nodes), np.arange(len(nodes))
        while len(nodes):
            # Weeding out the points that have arrived costs more than letting them idle for a few levels.
            for _ in range(4):
                nodes = self.child[nodes] + (coordinates[offsets + self.axis[nodes]] > self.threshold[nodes])
            leaves[places] = nodes
            going = np.flatnonzero(~self.is_leaf(nodes))
            nodes, offsets, places = nodes[going], offsets[going], places[going]
        return leaves

    def leaves_at(self, points: Array) -> Array:
        """(trees, m) leaves."""
        rows = np.tile(np.arange(len(points)), len(self.roots))
        return self.descend(self.roots.repeat(len(points)), points, rows).reshape(len(self.roots), len(points))

    def path(self, point: Array) -> list[int]:
        """The nodes that a point visits in the first tree, from the root to its leaf."""
        nodes = [int(self.roots[0])]
        while not self.is_leaf(node := nodes[-1]):
            nodes.append(int(self.child[node] + (point[self.axis[node]] > self.threshold[node])))
        return nodes

    def boxes(self, bounds: Bounds) -> tuple[Array, Array]:
        """The nodes that reach into the bounds, and the (m, 4) left, right, bottom and top of their part of it."""
        _, nodes, boxes = map(np.concatenate, zip(*self._levels(np.array(bounds, float), self.threshold), strict=True))
        return nodes, boxes

    def boxes_round(self, point: Array, bounds: Bounds) -> Array:
        """(trees, 4): the leaf that holds a point in each tree. Its open sides end at the bounds."""
        nodes, boxes = self.roots.copy(), np.tile(np.array(bounds, float), (len(self.roots), 1))
        while len(going := np.flatnonzero(~self.is_leaf(nodes))):
            axes, thresholds = self.axis[nodes[going]], self.threshold[nodes[going]]
            beyond = point[axes] > thresholds
            boxes[going, 2 * axes + ~beyond] = thresholds
            nodes[going] = self.child[nodes[going]] + beyond
        return boxes

    def windows(self, xs: Array, ys: Array) -> tuple[Array, Array, Array]:
        """For each leaf that holds a node of a grid: its tree, itself, and the ends of its columns and its rows."""
        edges = np.zeros(len(self.axis), dtype=int)
        for axis, ticks in enumerate((xs, ys)):
            splits = np.flatnonzero((self.axis == axis) & ~self.is_leaf())
            edges[splits] = np.searchsorted(ticks, self.threshold[splits], side="right")
        whole = np.array([0, len(xs), 0, len(ys)])
        owners, nodes, boxes = map(np.concatenate, zip(*self._levels(whole, edges), strict=True))
        leaves = np.flatnonzero(self.is_leaf(nodes))
        return owners[leaves], nodes[leaves], boxes.take(leaves, axis=0)

    def _levels(self, whole: Array, edges: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Cut a box at each split's edge, a level at a time, and drop the parts that are empty."""
        owners, nodes, boxes = np.arange(len(self.roots)), self.roots, np.tile(whole, (len(self.roots), 1))
        while len(nodes):
            yield owners, nodes, boxes
            splits = np.flatnonzero(~self.is_leaf(nodes))
            parents, halves = nodes[splits], boxes.take(splits.repeat(2), axis=0)
            ends, low = halves.ravel(), 8 * np.arange(len(splits)) + 2 * self.axis[parents]
            ends[low + 1] = np.minimum(ends[low + 1], edges[parents])
            ends[low + 4] = np.maximum(ends[low + 4], edges[parents])
            kept = np.flatnonzero((halves[:, 0] < halves[:, 1]) & (halves[:, 2] < halves[:, 3]))
            owners, nodes = owners[splits[kept >> 1]], self.child[parents[kept >> 1]] + (kept & 1)
            boxes = halves.take(kept, axis=0)


def joined(parts: Sequence[Trees]) -> Trees:
    """All the trees, in order, as one table."""
    sizes = np.array([len(part.axis) for part in parts])
    shifts = sizes.cumsum() - sizes
    roots, axis, threshold, child, value = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("roots", "axis", "threshold", "child", "value")
    )
    roots += shifts.repeat([len(part.roots) for part in parts])
    return Trees(roots, axis, threshold, child + shifts.repeat(sizes), value)


def vote_shares(trees: Trees, says: Array, classes: int, points: Array) -> Array:
    """(m, classes) shares of the vote, in which each tree gives its say to its leaf's class."""
    says, shares = _exactly_summable(says), np.empty((len(points), classes))
    stride = max(1, PAIRS_AT_ONCE // len(says))
    for start in range(0, len(points), stride):
        part = points[start : start + stride]
        cells = trees.value[trees.leaves_at(part)] + classes * np.arange(len(part))
        votes = np.bincount(cells.ravel(), says.repeat(len(part)), classes * len(part))
        shares[start : start + stride] = votes.reshape(-1, classes) / says.sum()
    return shares


def vote_field(trees: Trees, says: Array, classes: int, xs: Array, ys: Array) -> Array:
    """`vote_shares` on a grid."""
    says = _exactly_summable(says)
    owners, leaves, windows = trees.windows(xs, ys)
    blocks, widths, heights = _summed(windows, says[owners], trees.value[leaves].astype(int), classes)
    blocks /= says.sum()
    return _spread(blocks, widths, heights)


def leaf_field(tree: Trees, answers: Array, xs: Array, ys: Array) -> Array:
    """The row of `answers` for the leaf of one tree at each node of a grid."""
    _, leaves, windows = tree.windows(xs, ys)
    blocks, widths, heights = _summed(windows, leaves, np.zeros_like(leaves), 1)
    return _spread(answers.T.take(blocks[0].astype(int), axis=1), widths, heights)


def _exactly_summable(says: Array) -> Array:
    """Whole numbers in proportion. They add up the same in any order, so a tied vote is tied all over its region."""
    return np.round(says / says.max() * 2.0**36)


def _summed(windows: Array, amounts: Array, planes: Array, depth: int) -> tuple[Array, Array, Array]:
    """Add an amount all over each window of its plane: mark the four corners, then sum along both axes.

    Columns and rows that no edge separates are merged into blocks, whose widths and heights are returned too.
    """
    (left, right), widths = _merged(windows[:, :2].T)
    (bottom, top), heights = _merged(windows[:, 2:].T)
    shape = (depth, len(heights) + 1, len(widths) + 1)
    bottom, top = ((planes * shape[1] + row) * shape[2] for row in (bottom, top))
    corners = np.concatenate([bottom + left, top + right, bottom + right, top + left])
    sums = np.bincount(corners, np.concatenate([amounts, amounts, -amounts, -amounts]), np.prod(shape)).reshape(shape)
    sums.cumsum(axis=2, out=sums)
    # Adding row to row is several times faster than a cumulative sum down the columns.
    for below, row in zip(sums.swapaxes(0, 1), sums.swapaxes(0, 1)[1:], strict=False):
        row += below
    return sums[:, :-1, :-1], widths, heights


def _merged(ends: Array) -> tuple[Array, Array]:
    used = np.bincount(ends.ravel()) > 0
    return (used.cumsum() - 1)[ends], np.diff(np.flatnonzero(used))


def _spread(blocks: Array, widths: Array, heights: Array) -> Array:
    columns = np.arange(len(widths)).repeat(widths)
    return np.moveaxis(blocks.take(columns, axis=2).repeat(heights, axis=1), 0, -1)
