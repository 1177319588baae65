"""One tree or many in a table, with what pictures and fast fits ask of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.algorithms.families.trees.fit import Nodes
from playground.core import Array, Bounds
from playground.core.view import in_blocks

PAIRS_AT_ONCE = 1 << 16
"""How many (tree, point) pairs descend together: enough to keep NumPy busy, few enough to stay in the cache."""


@dataclass(frozen=True, eq=False)
class Trees(Nodes):
    """A leaf is its own child and has an infinite threshold, so a point that has arrived stays there."""

    roots: Array

    def pruned(self, size: int) -> "Trees":
        """A copy of the trees as they were when they had this many nodes."""
        split = self.child[:size] < size
        threshold = np.where(split, self.threshold[:size], np.inf)
        child = np.where(split, self.child[:size], np.arange(size))
        return Trees(self.axis[:size].copy(), threshold, child, self.value[:size].copy(), self.roots)

    def voting(self) -> "Trees":
        """The same trees, with each node's heaviest class as its value."""
        return replace(self, value=self.value.argmax(axis=1).astype(np.int8))

    def each(self) -> list["Trees"]:
        """The trees one by one. They still share the table."""
        return [Trees(self.axis, self.threshold, self.child, self.value, root) for root in self.roots[:, None]]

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

    def predict(self, points: Array) -> Array:
        """The value of each point's leaf in the first tree."""
        if len(self.axis) == 3 and self.child[0] == 1:  # a stump
            return self.value[1 + (points[:, self.axis[0]] > self.threshold[0])]
        return self.value[self.leaves_at(points)[0]]

    def votes(self, points: Array) -> Array:
        """(m, trees): the value of each point's leaf in every tree."""
        return in_blocks(lambda part: self.value[self.leaves_at(part).T], points, PAIRS_AT_ONCE // len(self.roots))

    def path(self, point: Array) -> list[int]:
        """The nodes that a point visits in the first tree, from the root to its leaf."""
        nodes = [int(self.roots[0])]
        while not self.is_leaf(node := nodes[-1]):
            nodes.append(int(self.child[node] + (point[self.axis[node]] > self.threshold[node])))
        return nodes

    def path_to(self, node: int) -> list[int]:
        """The nodes from a root down to this one."""
        parents, path = self.parents(), [node]
        while parents[path[-1]] != path[-1]:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def reaching(self, node: int, points: Array) -> Array:
        """The mask of the points that pass through a node."""
        inside = np.ones(len(points), dtype=bool)
        for above, below in pairwise(self.path_to(node)):
            inside &= (points[:, self.axis[above]] <= self.threshold[above]) == (below == self.child[above])
        return inside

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


def table(nodes: Nodes) -> Trees:
    if isinstance(nodes, Trees):
        return nodes
    return Trees(nodes.axis, nodes.threshold, nodes.child, nodes.value, np.zeros(1, int))


def joined(parts: Sequence[Nodes]) -> Trees:
    """All the trees, in order, as one table. A table that several of them share is copied once."""
    tables = {id(part.child): part for part in parts}
    sizes = np.array([len(each.axis) for each in tables.values()])
    shifts = dict(zip(tables, sizes.cumsum() - sizes, strict=True))
    columns = [(each.axis, each.threshold, each.child, each.value) for each in tables.values()]
    axis, threshold, child, value = map(np.concatenate, zip(*columns, strict=True))
    roots = np.array([root + shifts[id(part.child)] for part in parts for root in table(part).roots.tolist()])
    return Trees(axis, threshold, child + np.repeat(list(shifts.values()), sizes), value, roots)
