"""AdaBoost on points that are sorted once, and its vote on a grid.

Where two cuts or two classes tie, rounding decides, and may decide otherwise than in `fit.py`.
"""

from collections.abc import Generator

import numpy as np

from playground.algorithms.classify.adaboost.fit import Ensemble, fit as boost
from playground.algorithms.classify.adaboost.params import Params
from playground.algorithms.families.trees.fit import halfway
from playground.algorithms.families.trees.grids import vote_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import Trees, joined
from playground.core import Array, Dataset, Steps

BY_HAND = 16
"""So few points may be checked on paper, where ties are common and the first must win."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > BY_HAND


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Ensemble]:
    if params.criterion != "gini":  # errors tie too often to leave to rounding
        return boost(data, params, rng)
    learner = WeakLearner(data.points, data.labels, len(data.classes), params.max_depth)
    return boost(data, params, rng, lambda data, w, params: learner.fit(w))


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
        return Trees(axis, threshold, np.array([1, 1, 2]), sums, np.zeros(1, int))


def field(model: Ensemble, xs: Array, ys: Array) -> Array:
    return vote_field(joined(model.trees), model.whole_alphas(), model.K, xs, ys)
