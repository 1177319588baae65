"""AdaBoost (SAMME): fit a small tree, weight its misses up, repeat."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.classify.adaboost.params import Params
from playground.algorithms.classify.adaboost.refusals import nothing_to_boost
from playground.algorithms.families.trees.fit import (
    Leaf, Nodes, best_split, divide,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def small_tree(
    data: Dataset, w: Array, params: Params
) -> Generator[None, None, Nodes]:
    """The weak learner: a decision tree in which point i counts wᵢ times."""
    Y = np.eye(len(data.classes))[data.labels] * w[:, None]
    h, leaves = Nodes.leaf(Y.sum(axis=0)), [Leaf(0, data.points, Y)]
    while leaves:
        leaf = leaves.pop(0)
        if leaf.may_split(params.max_depth):
            j, t, best = best_split(leaf.X, leaf.Y, params.criterion, 1)
            if best > -np.inf:  # or else no cut is allowed
                h, children = divide(h, leaf, j, t)
                leaves += children
            yield None  # a chance to drop the fit
    return replace(h, value=h.value.argmax(axis=1))  # each leaf's vote


def fit(
    data: Dataset,
    params: Params,
    rng: np.random.Generator,
    weak_learner: Callable = small_tree,
) -> Steps["Ensemble"]:
    X, y, n, K = data.points, data.labels, len(data), len(data.classes)
    w, votes = np.full(n, 1 / n), np.zeros((n, K))
    trees: tuple[Nodes, ...] = ()
    alphas: tuple[float, ...] = ()
    for t in range(1, params.rounds + 1):
        h = yield from weak_learner(data, w, params)
        guess = h.predict(X)
        missed = guess != y
        epsilon = float(w @ missed)
        if epsilon >= 1 - 1 / K - 1e-12:  # no better than guessing
            if t == 1:
                raise nothing_to_boost(X, params.max_depth)
            break

        alpha = estimator_weight(epsilon, K)
        trees, alphas = (*trees, h), (*alphas, alpha)
        votes[np.arange(n), guess] += alpha
        wrong = votes.argmax(axis=1) != y
        model = Ensemble(K, trees, alphas, w, missed, epsilon, wrong)
        errors = {"vote": np.count_nonzero(wrong) / n, "newest": epsilon}
        yield Step(model, kind="fit", iteration=t, metrics=errors)
        if epsilon == 0:
            break

        w = reweight(w, alpha, missed)
        model = replace(model, w=w)
        yield Step(model, kind="reweight", iteration=t)
    yield Step(model, kind="end", iteration=len(trees))


def estimator_weight(epsilon: float, K: int) -> float:
    """α = ln((1 − ε)/ε) + ln(K − 1)"""
    if epsilon == 0:
        return math.inf
    return math.log((1 - epsilon) / epsilon) + math.log(K - 1)


def reweight(w: Array, alpha: float, missed: Array) -> Array:
    """wᵢ ← wᵢ exp(α [h(xᵢ) ≠ yᵢ]) / Z, where Z makes them sum to 1."""
    w = w * np.exp(alpha * missed)
    return np.maximum(w / w.sum(), 1e-100)  # from 0 it could never return


@dataclass(frozen=True)
class Ensemble:
    K: int
    trees: tuple[Nodes, ...]
    alphas: tuple[float, ...]
    w: Array
    missed: Array  # the points that the newest tree gets wrong
    epsilon: float  # their weight when it was fitted
    wrong: Array  # the points that the whole vote gets wrong

    def scores(self, X: Array) -> Array:
        """Σₜ αₜ [hₜ(x) = k] / Σₜ αₜ: a share of a vote, not a probability."""
        votes, alphas = np.zeros((len(X), self.K)), self.whole_alphas()
        for h, alpha in zip(self.trees, alphas, strict=True):
            votes[np.arange(len(X)), h.predict(X)] += alpha
        return votes / alphas.sum()

    def whole_alphas(self) -> Array:
        """α scaled to whole numbers, so that a tied vote is tied exactly."""
        alphas = np.array(self.alphas)
        if np.isinf(alphas[-1]):  # a faultless tree decides alone
            return 1.0 * np.isinf(alphas)
        return np.round(alphas / alphas.max() * 2.0**36)
