"""What every tree is made of: its nodes, and the rule that splits a leaf."""

from dataclasses import dataclass

import numpy as np

from playground.core import Array

TIE = 1e-13  # gains as close as this differ only by rounding


def best_split(
    X: Array, Y: Array, criterion: str, min_leaf: int
) -> tuple[int, float, float]:
    """The question "xⱼ ≤ t?" with the largest gain: j, t and that gain.

    gain = I − (n_L/n) I_L − (n_R/n) I_R. Of equal gains, the first wins.
    """
    x, gains = every_split(X, Y, criterion, min_leaf)
    first_best = np.argmax(gains >= gains.max() - TIE)
    j, i = divmod(int(first_best), gains.shape[1])
    return j, float(halfway(x[j, i], x[j, i + 1])), gains[j, i]


def every_split(
    X: Array, Y: Array, criterion: str, min_leaf: int
) -> tuple[Array, Array]:
    """Sort along each axis j. gains[j, i] is for a cut after x[j, i]."""
    x, Y = np.sort(X.T), Y[np.argsort(X.T)]
    left = Y[:, :-1].cumsum(axis=1)  # class counts up to each cut
    right = Y[:, :0:-1].cumsum(axis=1)[:, ::-1]  # the same, from the far end
    gains = gain(left, right, criterion)
    # No cut may part equal values, or leave too few points on a side.
    gains[x[:, :-1] == x[:, 1:]] = -np.inf
    rows = np.arange(1, len(X))
    gains[:, np.minimum(rows, len(X) - rows) < min_leaf] = -np.inf
    return x, gains


def gain(left: Array, right: Array, criterion: str) -> Array:
    """I − (n_L/n) I_L − (n_R/n) I_R, from each side's count of each class."""
    n_L, n_R = left.sum(axis=-1), right.sum(axis=-1)
    I_L, I_R = impurity(left, criterion), impurity(right, criterion)
    before = impurity(left + right, criterion)
    return before - (n_L * I_L + n_R * I_R) / (n_L + n_R)


def impurity(counts: Array, criterion: str) -> Array:
    """Gini is 1 − Σₖ pₖ². Entropy is −Σₖ pₖ log₂ pₖ, where 0 log 0 = 0."""
    p = shares(counts)
    if criterion == "gini":
        return 1 - (p**2).sum(axis=-1)
    if criterion == "error":  # of a vote for the commonest class
        return 1 - p.max(axis=-1)
    return -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)


def shares(counts: Array) -> Array:
    """pₖ = nₖ / n"""
    return counts / counts.sum(axis=-1, keepdims=True)


def halfway(low: Array, high: Array) -> Array:
    """A threshold that parts two numbers, even if none lies between them."""
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


def allowed_cuts(x: Array, min_leaf: int) -> Array:
    """Each i at which sorted x may be parted into x[:i] and x[i:]."""
    i = np.arange(min_leaf, len(x) - min_leaf + 1)
    return i[x[i - 1] < x[i]]  # no cut can part equal values


@dataclass(frozen=True)
class Leaf:
    """A leaf that is waiting its turn, with the points that reach it."""

    node: int
    X: Array
    Y: Array  # Y[i, k] is how much point i counts for class k
    path: tuple[int, ...] = ()  # the answers on the way: 0 for yes, 1 for no

    def may_split(self, max_depth: int | None) -> bool:
        is_mixed = np.count_nonzero(self.Y.any(axis=0)) > 1
        return bool(is_mixed) and len(self.path) != max_depth


def divide(
    tree: "Nodes", leaf: Leaf, j: int, t: float
) -> tuple["Nodes", list[Leaf]]:
    """The tree in which a leaf asks "xⱼ ≤ t?", and its two new leaves."""
    X, Y, size = leaf.X, leaf.Y, len(tree.value)
    yes, no = X[:, j] <= t, X[:, j] > t
    left = Leaf(size, X[yes], Y[yes], (*leaf.path, 0))
    right = Leaf(size + 1, X[no], Y[no], (*leaf.path, 1))
    counts = [left.Y.sum(axis=0), right.Y.sum(axis=0)]
    return tree.split(leaf.node, j, t, counts), [left, right]


@dataclass(frozen=True, eq=False)
class Nodes:
    """A tree as a table, with a row for each node. Row 0 is the root."""

    axis: Array  # the j of the node's question, "xⱼ ≤ t?"
    threshold: Array  # its t, which is infinite in a leaf
    child: Array  # the row for yes, and the next is for no; a leaf's own row
    value: Array  # what the node knows of its training points

    @staticmethod
    def leaf(value: Array) -> "Nodes":
        """A tree that asks nothing."""
        zero = np.array([0])
        return Nodes(zero, np.array([np.inf]), zero, np.array([value]))

    def split(self, row: int, j: int, t: float, values: list) -> "Nodes":
        """A copy in which a leaf asks a question, and has two new leaves."""
        size = len(self.value)
        axis = np.concatenate([self.axis, [0, 0]])
        threshold = np.concatenate([self.threshold, [np.inf, np.inf]])
        child = np.concatenate([self.child, [size, size + 1]])
        value = np.concatenate([self.value, values])
        axis[row], threshold[row], child[row] = j, t, size
        return Nodes(axis, threshold, child, value)

    def predict(self, X: Array) -> Array:
        """Walk each point from the root to a leaf, and give its value."""
        at = np.zeros(len(X), dtype=int)
        while len(i := np.flatnonzero(self.threshold[at] < np.inf)):
            node = at[i]  # of the points i, which are still on their way
            is_no = X[i, self.axis[node]] > self.threshold[node]
            at[i] = self.child[node] + is_no
        return self.value[at]
