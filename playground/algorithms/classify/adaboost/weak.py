"""The small trees that AdaBoost fits to its weighted points."""

from collections.abc import Generator

import numpy as np

from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import Trees, halfway
from playground.core import Array


class WeakLearner:
    """Only the weights change between rounds, so a stump's possible cuts are listed once."""

    def __init__(self, X: Array, y: Array, classes: int, max_depth: int) -> None:
        points = SortedPoints(X, y)
        self.points, self.criterion, self.max_depth = points, Gini(classes), max_depth
        is_first = np.append(True, points.kinds[1:] != points.kinds[:-1])
        is_first[points.size] = True
        self._firsts = is_first.nonzero()[0]
        self._targets = points.targets[self._firsts]
        self._first_of_y = int(self._firsts.searchsorted(points.size))
        beyond = self._firsts[1:]
        low, high = points.coordinates[beyond - 1], points.coordinates[beyond]
        self._after = ((low < high) & (beyond != points.size)).nonzero()[0]
        self._thresholds = halfway(low, high)[self._after]

    def fit(self, weights: Array) -> Generator[None, None, Trees]:
        """The tree of least weighted Gini impurity, in which a leaf votes for its heaviest class."""
        return (yield from self.grow(weights)).voting()

    def grow(self, weights: Array) -> Generator[None, None, Trees]:
        if self.max_depth == 1 and len(self._after):
            return self._stump(weights)
        return (yield from Grower(self.points, weights[None], self.criterion, max_depth=self.max_depth).grow())

    def _stump(self, weights: Array) -> Trees:
        terms = self.criterion.terms(self._targets, np.add.reduceat(weights[self.points.rows], self._firsts))
        running = np.empty_like(terms)
        for lane in (slice(self._first_of_y), slice(self._first_of_y, None)):
            terms[:, lane].cumsum(axis=1, out=running[:, lane])
        # The two totals differ by rounding, and the larger leaves no class a negative weight on the right.
        whole = np.maximum(running[:, self._first_of_y - 1], running[:, -1])
        left = running.take(self._after, axis=1)
        right = whole[:, None] - left
        best = (self.criterion.merit(left) + self.criterion.merit(right)).argmax()
        axis = np.array([self._after[best] >= self._first_of_y, 0, 0], np.int8)
        threshold = np.array([self._thresholds[best], np.inf, np.inf])
        sums = np.array([whole, left[:, best], right[:, best]])
        return Trees(np.zeros(1, int), axis, threshold, np.array([1, 1, 2]), sums)
