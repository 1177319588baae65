"""Decision tree: split each mixed leaf where impurity falls the most."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.tree.params import Params
from playground.algorithms.families.trees.table import Trees, halfway
from playground.core import Array, Dataset, Step, Steps

Impurity = Callable[[Array], Array]
TIE = 1e-13  # gains as close as this differ only by rounding


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tree"]:
    X, Y = data.points, np.eye(len(data.classes))[data.labels]  # Y is one-hot
    impurity = gini if params.criterion == "gini" else entropy
    nodes = Trees.leaf(Y.sum(axis=0))  # a node's value is its class counts
    yield Step(Tree(nodes, impurity), kind="start")

    leaves = deque([(0, X, Y, 0)])  # each with its own points and its depth
    while leaves:
        leaf, X, Y, depth = leaves.popleft()
        pure = np.count_nonzero(nodes.value[leaf]) == 1
        if pure or depth == params.max_depth:
            continue
        j, t, best = best_split(X, Y, impurity, params.min_leaf)
        if best == -np.inf:  # no cut is allowed
            continue
        yes, no = X[:, j] <= t, X[:, j] > t
        nodes = nodes.split(leaf, j, t, [Y[yes].sum(0), Y[no].sum(0)])
        leaves.append((nodes.child[leaf], X[yes], Y[yes], depth + 1))
        leaves.append((nodes.child[leaf] + 1, X[no], Y[no], depth + 1))
        yield Step(Tree(nodes, impurity, leaf, best), kind="split")
    yield Step(Tree(nodes, impurity), kind="end")


def best_split(
    X: Array, Y: Array, impurity: Impurity, min_leaf: int
) -> tuple[int, float, float]:
    """The question "xⱼ ≤ t?" with the largest gain: j, t and that gain."""
    x, gains = every_split(X, Y, impurity, min_leaf)
    first_best = np.argmax(gains >= gains.max() - TIE)
    j, i = divmod(int(first_best), gains.shape[1])
    return j, float(halfway(x[j, i], x[j, i + 1])), gains[j, i]


def every_split(
    X: Array, Y: Array, impurity: Impurity, min_leaf: int
) -> tuple[Array, Array]:
    """Sort along each axis j. gains[j, i] is for a cut after x[j, i]."""
    x, order = np.sort(X.T), np.argsort(X.T)
    left = Y[order[:, :-1]].cumsum(axis=1)  # class counts up to each cut
    gains = gain(Y.sum(axis=0), left, impurity)
    # No cut may part equal values, or leave too few points on a side.
    gains[x[:, :-1] == x[:, 1:]] = -np.inf
    n_L = np.arange(1, len(X))
    gains[:, np.minimum(n_L, len(X) - n_L) < min_leaf] = -np.inf
    return x, gains


def gain(counts: Array, left: Array, impurity: Impurity) -> Array:
    """I − (n_L/n) I_L − (n_R/n) I_R, from the counts of each class."""
    n, n_L = counts.sum(axis=-1), left.sum(axis=-1)
    I_L, I_R = impurity(left), impurity(counts - left)
    return impurity(counts) - (n_L * I_L + (n - n_L) * I_R) / n


def gini(counts: Array) -> Array:
    """I = 1 − Σₖ pₖ²"""
    p = shares(counts)
    return 1 - (p**2).sum(axis=-1)


def entropy(counts: Array) -> Array:
    """I = −Σₖ pₖ log₂ pₖ, where 0 log 0 = 0."""
    p = shares(counts)
    return -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)


def shares(counts: Array) -> Array:
    """pₖ = nₖ / n"""
    return counts / counts.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Tree:
    nodes: Trees  # each node's axis, threshold, first child and value
    impurity: Impurity
    newest: int | None = None  # the node that has just been split
    gain: float = 0.0  # what that split gained

    def scores(self, X: Array) -> Array:
        """Walk from the root to a leaf, and give its share of each class."""
        nodes, at = self.nodes, np.zeros(len(X), dtype=int)
        while len(i := np.flatnonzero(~nodes.is_leaf(at))):
            j, t = nodes.axis[at[i]], nodes.threshold[at[i]]
            at[i] = nodes.child[at[i]] + (X[i, j] > t)  # yes first, then no
        return shares(nodes.value[at])
