"""Grows the trees of `fit.py` faster: all the leaves of many trees at once, a level at a time.

Within a stretch of neighbours that share a target, a cut's merit is convex, so the best cut is at an end of such a
stretch (Fayyad and Irani, 1992). Only those ends are scored.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.algorithms.families.trees.fit import halfway
from playground.algorithms.families.trees.table import Trees
from playground.core import Array
from playground.core.draws import scrambled

EITHER_SIDE = np.array([-1, 0])


@dataclass(frozen=True)
class Gini:
    """1 − Σp², worked out from sums over a node's points so that every cut can be scored at once."""

    classes: int

    def terms(self, targets: Array, weights: Array) -> Array:
        """(sums, m): what each weighted target adds to the sums of its node."""
        return (targets == np.arange(self.classes)[:, None]) * weights

    def merit(self, sums: Array) -> Array:
        """Minus weight × impurity, give or take an amount that is the same for every cut of a node."""
        return (sums * sums).sum(axis=0) / (sums.sum(axis=0) + 1e-300)


class SortedPoints:
    """The points in order of x, then again in order of y. A place is an index into that list of 2n."""

    def __init__(self, points: Array, targets: Array) -> None:
        self.size = len(points)
        self.coordinates = np.sort(points.T.copy()).ravel()
        same = self.coordinates[1:] == self.coordinates[:-1]
        self.has_ties = bool(same.any())
        # A stable sort is several times slower, and only ties need it.
        order = np.argsort(points.T, kind="stable" if self.has_ties else None)
        self.rows = order.ravel()
        self.targets = targets[self.rows]
        places = np.empty_like(order)
        places[0, order[0]], places[1, order[1]] = np.arange(2 * self.size).reshape(2, -1)
        self.twins = np.concatenate([places[1, order[0]], places[0, order[1]]])
        """The same point's place along the other axis."""
        tied = np.append(same, False) | np.append(False, same)
        # No cut can part tied points, so each is a stretch of its own, with a possible cut on either side of the tie.
        kinds = self.targets if targets.dtype.kind == "i" else np.unique(self.targets, return_inverse=True)[1]
        self.kinds = np.where(tied, -1 - np.arange(2 * self.size), kinds).astype(np.int32)
        """Neighbours of one kind form a stretch."""


class Stretches(NamedTuple):
    """The points of the open leaves, sorted along each axis that is tried: a lane for each leaf and axis."""

    slots: Array
    edges: Array
    """Where each stretch starts among the slots, and where the last one ends."""
    lanes: Array
    """The first stretch of each lane, and the number of stretches."""
    targets: Array
    terms: Array


class Cuts(NamedTuple):
    """The best cut of each open leaf that can be cut."""

    leaves: Array
    """Indices among the open leaves."""
    after: Array
    """The last stretch before the cut."""
    stretches: Stretches


class Grower:
    """One tree for each row of `weights`, in which a point of weight 0 takes no part.

    With `seeds`, one for each tree, every leaf tries just the axis that the seed and its path decide, as in the
    forest's `toss`. Without them it tries both.
    Of the cuts whose gain is within `tie` of the best, the first wins, and x comes before y.

    New nodes go at the end of `trees`, whose first `size` rows are in use, so `trees.pruned` recalls any stage.
    """

    def __init__(
        self,
        points: SortedPoints,
        weights: Array,
        criterion: Gini,
        *,
        max_depth: int | None = None,
        min_leaf: int = 1,
        tie: float = 0.0,
        seeds: Array | None = None,
    ) -> None:
        self.points, self.criterion, self.max_depth, self.min_leaf = points, criterion, max_depth, min_leaf
        self.tie = tie
        count, places = len(weights), 2 * points.size
        # A slot is a place in one tree's copy of the list.
        self._weights = weights.take(points.rows, axis=1).astype(float).ravel()
        self._places = np.tile(np.arange(places), count)
        self._twins = (points.twins + places * np.arange(count)[:, None]).ravel()
        # A limit on the leaves' size may rule out the ends of a stretch, so then every cut is scored.
        self._kinds = np.tile(points.kinds, count) if min_leaf == 1 else self._places
        self._bits = (count * places).bit_length()
        self._lanes_per_leaf = 2 if seeds is None else 1

        self._slots = np.flatnonzero((self._weights > 0) & (self._places < points.size))
        self._sizes = np.count_nonzero(weights, axis=1)
        self._open, self._axes, self._seeds = np.arange(count), np.zeros(count, dtype=bool), seeds

        targets, firsts = points.targets[self._places[self._slots]], self._sizes.cumsum() - self._sizes
        sums = np.add.reduceat(criterion.terms(targets, self._weights[self._slots]), firsts, axis=1)
        room = 2 * len(self._slots)
        axis, threshold, child = np.zeros(room, np.int8), np.empty(room), np.empty(room, int)
        self.trees = Trees(axis, threshold, child, np.empty((room, len(sums))), self._open)
        self.size = self.depth = 0
        self._add_leaves(sums)
        self._keep_open(_mixed(targets, firsts))

    @property
    def has_open_leaves(self) -> bool:
        """Whether any leaf is still mixed, large enough and shallow enough to split."""
        return len(self._open) > 0 and self.depth != self.max_depth

    def best_cuts(self) -> Cuts:
        stretches = self._stretches()
        slots, edges, lanes, _, terms = stretches
        lengths = lanes[1:] - lanes[:-1]
        running = np.zeros((len(terms), lanes[-1] + 1))
        terms.cumsum(axis=1, out=running[:, 1:])
        bounds = running.take(lanes, axis=1)
        sides = np.empty((len(terms), 2, lanes[-1]))
        np.subtract(running[:, 1:], bounds[:, :-1].repeat(lengths, axis=1), out=sides[:, 0])
        np.subtract(bounds[:, 1:].repeat(lengths, axis=1), running[:, 1:], out=sides[:, 1])
        merits = self.criterion.merit(sides)
        merit = merits[0] + merits[1]

        merit[lanes[1:] - 1] = -np.inf
        if self.points.has_ties:
            merit[:-1][self._coordinates(slots[edges[1:-1] - 1]) == self._coordinates(slots[edges[1:-1]])] = -np.inf
        if self.min_leaf > 1:
            before = edges[1:] - edges[lanes[:-1]].repeat(lengths)
            after = edges[lanes[1:]].repeat(lengths) - edges[1:]
            merit[np.minimum(before, after) < self.min_leaf] = -np.inf

        firsts = lanes[:: self._lanes_per_leaf]
        best = np.maximum.reduceat(merit, firsts[:-1])
        winners = (merit >= (best - self.tie * self._sizes).repeat(firsts[1:] - firsts[:-1])).nonzero()[0]
        leaves = (best > -np.inf).nonzero()[0]
        return Cuts(leaves, winners[winners.searchsorted(firsts[leaves])], stretches)

    def split(self, cuts: Cuts) -> None:
        """Give two children to each leaf that has a cut."""
        slots, edges, lanes, targets, terms = cuts.stretches
        parents, beyond = self._open[cuts.leaves], cuts.after + 1
        last, first = slots[edges[beyond] - 1], slots[edges[beyond]]
        axes = self._places[last] >= self.points.size
        self.trees.axis[parents] = axes
        self.trees.threshold[parents] = halfway(self._coordinates(last), self._coordinates(first))
        self.trees.child[parents] = self.size + 2 * np.arange(len(parents))

        # The cuts divide their lanes into two pieces each. The other lanes stay whole, and are dropped.
        pieces = np.concatenate([lanes, beyond])
        pieces.sort()
        children = (pieces.searchsorted(beyond)[:, None] + EITHER_SIDE).ravel()
        nodes, axes_of_pieces = np.zeros(len(pieces) - 1, int), np.zeros(len(pieces) - 1, bool)
        nodes[children] = self._add_leaves(np.add.reduceat(terms, pieces[:-1], axis=1).take(children, axis=1))
        axes_of_pieces[children] = axes.repeat(2)
        if self._seeds is not None:
            seeds = np.zeros(len(nodes), np.uint64)
            seeds[children] = scrambled(self._seeds[cuts.leaves, None] + np.array([1, 2], np.uint64)).ravel()
            self._seeds = seeds
        self._open, self._axes, self._slots = nodes, axes_of_pieces, slots
        self._sizes = edges[pieces[1:]] - edges[pieces[:-1]]
        self._keep_open((nodes > 0) & _mixed(targets, pieces[:-1]))
        self.depth += 1

    def grow(self) -> Generator[None, None, Trees]:
        """Split until no leaf is left open, pausing after each level, and return the trees."""
        while self.has_open_leaves:
            self.split(self.best_cuts())
            yield None
        return self.trees.pruned(self.size)

    def _coordinates(self, slots: Array) -> Array:
        return self.points.coordinates[self._places[slots]]

    def _add_leaves(self, sums: Array) -> Array:
        new = slice(self.size, self.size + sums.shape[1])
        nodes, self.size = np.arange(new.start, new.stop), new.stop
        self.trees.threshold[new], self.trees.child[new], self.trees.value[new] = np.inf, nodes, sums.T
        return nodes

    def _keep_open(self, mixed: Array) -> None:
        wanted = mixed & (self._sizes >= 2 * self.min_leaf)
        self._slots, kept = self._slots[wanted.repeat(self._sizes)], wanted.nonzero()[0]
        self._open, self._axes, self._sizes = self._open[kept], self._axes[kept], self._sizes[kept]
        if self._seeds is not None:
            self._seeds = self._seeds[kept]

    def _stretches(self) -> Stretches:
        # One sort of (leaf, slot) packed into an integer puts every lane in order. Narrow integers sort faster.
        width = np.int32 if len(self._open) << self._bits < 2**31 else np.int64
        keys: Array = (np.arange(len(self._open)) << self._bits).astype(width).repeat(self._sizes)
        if self._seeds is None:
            keys = np.concatenate([keys | self._slots.astype(width), keys | self._twins[self._slots].astype(width)])
        else:
            keys |= self._along_random_axes(self._seeds).astype(width)
        keys.sort()
        slots = (keys & ((1 << self._bits) - 1)).astype(int)

        lane_edges = np.zeros(len(self._sizes) * self._lanes_per_leaf + 1, int)
        self._sizes.repeat(self._lanes_per_leaf).cumsum(out=lane_edges[1:])
        kinds, is_edge = self._kinds[slots], np.empty(len(slots) + 1, dtype=bool)
        np.not_equal(kinds[1:], kinds[:-1], out=is_edge[1:-1])
        is_edge[lane_edges] = True
        edges = is_edge.nonzero()[0]
        targets = self.points.targets[self._places[slots[edges[:-1]]]]
        terms = self.criterion.terms(targets, np.add.reduceat(self._weights[slots], edges[:-1]))
        return Stretches(slots, edges, edges.searchsorted(lane_edges), targets, terms)

    def _along_random_axes(self, seeds: Array) -> Array:
        turned = ((seeds >= 2**63) != self._axes).repeat(self._sizes)
        slots = np.where(turned, self._twins[self._slots], self._slots)
        if self.points.has_ties:
            # A leaf whose points are all level on its axis gets the other one, or it could never become pure.
            level = ~_mixed(self._coordinates(slots), self._sizes.cumsum() - self._sizes)
            slots = np.where(level.repeat(self._sizes), self._twins[slots], slots)
        return slots


def _mixed(values: Array, firsts: Array) -> Array:
    """Whether each of the consecutive groups that start at `firsts` holds two different values."""
    changes = np.empty(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    changes[firsts] = False
    return np.logical_or.reduceat(changes, firsts)
