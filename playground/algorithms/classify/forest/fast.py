"""A forest whose trees grow side by side, in batches, and its vote on a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.forest.params import Params
from playground.algorithms.classify.forest.fit import Forest, vote
from playground.algorithms.families.trees.fit import TIE
from playground.algorithms.families.trees.grids import vote_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import PAIRS_AT_ONCE, Trees, joined
from playground.core import Array, Dataset, Step, Steps, bootstrap_counts

FIRST_BATCH = 8
"""No tree can be shown until its batch is grown, and a drag cannot wait for a large one."""


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Forest]:
    n, K, points = len(data), len(data.classes), SortedPoints(data.points, data.labels)
    sample_rng, feature_rng = rng.spawn(2)
    oob_votes, tested, rows = np.zeros((n, K), dtype=int), np.zeros(n, dtype=bool), np.arange(n)
    model = RememberingForest(K, (), rows, 0, 0, data, ())
    while to_come := params.trees - len(model.trees):
        batch = FIRST_BATCH if not model.trees and to_come * n > PAIRS_AT_ONCE else to_come
        samples = bootstrap_counts(data.ids, sample_rng, min(batch, to_come, max(1, PAIRS_AT_ONCE // n)))
        seeds = feature_rng.integers(2**64, size=len(samples), dtype=np.uint64) if params.features == 1 else None
        grown = yield from Grower(points, samples, Gini(K), max_depth=params.max_depth, tie=TIE, seeds=seeds).grow()
        for tree, drawn, votes in _ballots(grown, samples, data):
            oob_votes[rows, votes] += drawn == 0
            tested |= drawn == 0
            counts = int(tested.sum()), int(np.count_nonzero(tested & (oob_votes.argmax(axis=1) != data.labels)))
            model = RememberingForest(K, (*model.trees, tree), drawn, *counts, data, (*model.votes, votes))
            yield Step(model, kind="tree", iteration=len(model.trees), metrics=model.errors)
    yield Step(model, kind="end", iteration=params.trees, metrics=model.errors)


def _ballots(grown: Trees, samples: Array, data: Dataset) -> list[tuple[Trees, Array, Array]]:
    """Each tree, its sample, and its vote on every training point."""
    trees, votes = grown.voting(), np.tile(data.labels.astype(np.int8), (len(samples), 1))
    # If every leaf is pure, a tree is right about its own sample, and need not be asked.
    pure = np.count_nonzero(grown.value[grown.is_leaf()]) == np.count_nonzero(grown.is_leaf())
    owners, rows = np.nonzero(samples == 0 if pure else np.ones_like(samples))
    votes[owners, rows] = trees.value[trees.descend(trees.roots[owners], data.points, rows)]
    return list(zip(trees.each(), samples.astype(np.uint8), votes, strict=True))


@dataclass(frozen=True)
class RememberingForest(Forest):
    data: Dataset
    votes: tuple[Array, ...]

    def scores(self, X: Array) -> Array:
        return vote(joined(self.trees).votes(X), self.K)

    def predict_points(self, data: Dataset) -> Array:
        if data is not self.data:
            return self.scores(data.points).argmax(axis=1)
        votes = np.array(self.votes)
        return np.argmax([(votes == group).sum(axis=0) for group in range(self.K)], axis=0)


def field(model: Forest, xs: Array, ys: Array) -> Array:
    return vote_field(joined(model.trees), np.ones(len(model.trees)), model.K, xs, ys)
