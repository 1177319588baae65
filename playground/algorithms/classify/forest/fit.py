"""Random forest: trees, each grown on its own resample, take a vote."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.forest.params import Params
from playground.algorithms.families.trees.fit import (
    Leaf, Nodes, best_split, divide,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps, bootstrap_counts


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Forest"]:
    X, y, K = data.points, data.labels, len(data.classes)
    sample_rng, feature_rng = rng.spawn(2)
    trees: tuple[Nodes, ...] = ()
    oob_votes = np.zeros((len(X), K), dtype=int)
    for b in range(1, params.trees + 1):
        # How often each point comes up, in n draws with replacement.
        drawn = bootstrap_counts(data.ids, sample_rng)[0]
        Y = np.eye(K)[y] * drawn[:, None]  # a point counts once for each draw
        bag, left_out = drawn > 0, drawn == 0

        # Grow a decision tree on them, but let a split try only some features.
        seed = int(feature_rng.integers(2**64, dtype=np.uint64))
        T, leaves = Nodes.leaf(Y.sum(axis=0)), [Leaf(0, X[bag], Y[bag])]
        while leaves:
            leaf = leaves.pop(0)
            if not leaf.may_split(params.max_depth):
                continue
            tried = [0, 1] if params.features == 2 else [toss(leaf, seed)]
            columns = leaf.X[:, tried]
            j, t, best = best_split(columns, leaf.Y, "gini", min_leaf=1)
            if best > -np.inf:  # or else no cut is allowed
                T, children = divide(T, leaf, tried[j], t)
                leaves += children
            yield None  # a chance to drop the fit
        T = replace(T, value=T.value.argmax(axis=1))  # each leaf's vote
        trees += (T,)

        # Test each point on the trees that never saw it: out of the bag.
        oob_votes[left_out, T.predict(X[left_out])] += 1
        tested = oob_votes.any(axis=1)
        missed = tested & (oob_votes.argmax(axis=1) != y)
        forest = Forest(K, trees, drawn, int(tested.sum()), int(missed.sum()))
        yield Step(forest, kind="tree", iteration=b, metrics=forest.errors)
    yield Step(forest, kind="end", iteration=b, metrics=forest.errors)


def toss(leaf: Leaf, bits: int) -> int:
    """A random feature, 0 or 1, from the tree's seed and the leaf's path.

    So the other branches keep their features when a point is moved.
    """
    for answer in leaf.path:  # stir each answer into the bits (SplitMix64)
        bits = (bits + 1 + answer) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        bits ^= bits >> 31
    j = int(bits >= 2**63)
    return j if np.ptp(leaf.X[:, j]) else 1 - j  # a constant cannot be cut


def vote(votes: Array, K: int) -> Array:
    """(1/B) Σ_b [T_b(xᵢ) = k] for each class k. votes[i, b] is T_b(xᵢ)."""
    return np.column_stack([np.mean(votes == k, axis=1) for k in range(K)])


@dataclass(frozen=True)
class Forest:
    K: int
    trees: tuple[Nodes, ...]
    drawn: Array  # the newest tree's sample
    tested: int  # how many points some tree has left out
    missed: int  # how many of them the vote of those trees gets wrong

    def scores(self, X: Array) -> Array:
        votes = np.column_stack([T.predict(X) for T in self.trees])
        return vote(votes, self.K)

    @property
    def oob_error(self) -> float | None:
        return self.missed / self.tested if self.tested else None

    @property
    def errors(self) -> dict[str, float]:
        error = self.oob_error
        return {} if error is None else {"out-of-bag error": error}
