"""Random forest: trees, each grown on its own resample, take a vote."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.forest.params import Params
from playground.algorithms.families.trees.growing import (
    Gini,
    Grower,
    SortedPoints,
)
from playground.algorithms.families.trees.table import Trees, joined
from playground.core import Array, Dataset, Step, Steps, bootstrap_counts


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Forest"]:
    X, y, K = data.points, data.labels, len(data.classes)
    points, (sample_rng, axis_rng) = SortedPoints(X, y), rng.spawn(2)
    trees: tuple[Trees, ...] = ()
    oob_votes = np.zeros((len(X), K), dtype=int)
    for b in range(1, params.trees + 1):
        # How often each point comes up, in n draws with replacement.
        drawn = bootstrap_counts(data.ids, sample_rng)
        T = yield from grower(points, drawn, K, params, axis_rng).grow()
        T = T.voting()  # a leaf votes for its commonest class
        trees += (T,)

        left_out = drawn[0] == 0
        oob_votes[left_out, T.predict(X[left_out])] += 1
        forest = Forest(K, trees, drawn[0], *out_of_bag(oob_votes, y))
        yield Step(forest, kind="tree", iteration=b, metrics=forest.errors)
    yield Step(forest, kind="end", iteration=b, metrics=forest.errors)


def grower(
    points: SortedPoints, drawn: Array, K: int, params: Params, rng: Generator
) -> Grower:
    """A decision tree for each sample, whose splits try one axis or both."""
    seeds = rng.integers(2**64, size=len(drawn), dtype=np.uint64)
    return Grower(
        points, drawn, Gini(K), max_depth=params.max_depth,
        seeds=seeds if params.features == 1 else None, axis_of=random_axis,
    )  # fmt: skip


def random_axis(bits: Array) -> Array:
    """A coin toss for each node, from its 64 random bits: x₁ or x₂."""
    return bits >= 2**63


def out_of_bag(oob_votes: Array, y: Array) -> tuple[int, int]:
    """Test points on the trees that never saw them: (tested, missed)."""
    tested = oob_votes.any(axis=1)
    missed = tested & (oob_votes.argmax(axis=1) != y)
    return int(tested.sum()), int(missed.sum())


def vote(votes: Array, K: int) -> Array:
    """(1/B) Σ_b [T_b(xᵢ) = k] for each class k. votes[i, b] is T_b(xᵢ)."""
    return np.column_stack([np.mean(votes == k, axis=1) for k in range(K)])


@dataclass(frozen=True)
class Forest:
    K: int
    trees: tuple[Trees, ...]
    drawn: Array  # the newest tree's sample
    tested: int
    missed: int

    def scores(self, X: Array) -> Array:
        return vote(joined(self.trees).votes(X), self.K)

    @property
    def oob_error(self) -> float | None:
        return self.missed / self.tested if self.tested else None

    @property
    def errors(self) -> dict[str, float]:
        error = self.oob_error
        return {} if error is None else {"out-of-bag error": error}
