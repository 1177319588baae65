"""Regression trees on one axis. Such a tree is a staircase, and so is any sum of them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playground.core import Array
from playground.maths.growing import halfway


@dataclass(frozen=True, eq=False)
class Staircase:
    edges: Array
    """In rising order. An x that lies on an edge belongs to the stair on its left."""
    heights: Array
    """One more than the edges."""

    @classmethod
    def level(cls, height: float) -> "Staircase":
        return cls(np.empty(0), np.array([height]))

    def __call__(self, x: Array) -> Array:
        return self.heights[self.edges.searchsorted(x)]

    def plus(self, share: float, other: "Staircase") -> "Staircase":
        edges = np.union1d(self.edges, other.edges)
        on_each_stair = np.append(edges, np.inf)
        return Staircase(edges, self(on_each_stair) + share * other(on_each_stair))


class Splitter:
    """Grows least-squares trees on one sorted x. A leaf is then a run of rows, and a running sum scores every cut."""

    def __init__(self, x: Array, max_depth: int, min_leaf: int) -> None:
        self.x, self.max_depth, self.min_leaf = x, max_depth, min_leaf
        self._cuts = np.flatnonzero(x[:-1] < x[1:]) + 1
        """The rows that can start a leaf: no cut parts equal values of x."""

    def grow(self, targets: Array) -> tuple[Array, list[slice]]:
        """The tree's edges, and the rows of each leaf."""
        running = np.concatenate([(0,), targets.cumsum()])
        negligible = 1e-20 * float(targets @ targets)

        def cuts_within(start: int, stop: int, depth: int) -> list[int]:
            if depth == self.max_depth:
                return []
            first, last = self._cuts.searchsorted((start + self.min_leaf, stop - self.min_leaf + 1))
            if first >= last:
                return []
            cuts = self._cuts[first:last]
            sizes = cuts - start
            excess = running[cuts] - running[start] - sizes * ((running[stop] - running[start]) / (stop - start))
            # The fall in the squared error, over the number of rows.
            gains = excess * excess / (sizes * (stop - cuts))
            best = gains.argmax()
            if gains[best] <= negligible:
                return []
            cut = int(cuts[best])
            return [*cuts_within(start, cut, depth + 1), cut, *cuts_within(cut, stop, depth + 1)]

        cuts = cuts_within(0, len(targets), 0)
        rows = np.array(cuts, dtype=int)
        return halfway(self.x[rows - 1], self.x[rows]), [slice(*ends) for ends in pairwise([0, *cuts, len(targets)])]
