"""Hierarchical clustering: merge the two closest clusters, then cut."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.hierarchical.params import Params
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import squared_distances

MAX_SCORED = 100  # any further clusters share the last one's score


def fit(
    data: Dataset, params: Params, rng: Generator, argmin: Callable = np.argmin
) -> Steps["Tree"]:
    X, n = data.points, len(data)
    D = np.sqrt(squared_distances(X, X))  # between clusters, a row for each
    np.fill_diagonal(D, np.inf)
    # Each row's node in the tree, its count of points, and the merges.
    node, size, Z = np.arange(n), np.ones(n), np.empty((n - 1, 4))
    yield Step(Tree(X, Z[:0], n), kind="start")

    for t in range(n - 1):
        a, b = divmod(int(argmin(D)), n)  # the closest pair's row and column
        if size[a] < size[b]:
            a, b = b, a
        Z[t] = node[a], node[b], D[a, b], size[a] + size[b]
        # The union takes the place of a, and b is out of the running.
        D[a] = D[:, a] = linkage(D, size, a, b, params.linkage)
        D[b] = D[:, b] = D[a, a] = np.inf
        node[a], size[a] = n + t, size[a] + size[b]
        yield Step(Tree(X, Z[: t + 1], n - t - 1), kind="merge")

    yield Step(Tree(X, Z, clusters_left(Z, params)), kind="cut")


def clusters_left(Z: Array, params: Params) -> int:
    """Cut to k clusters, or undo the merges above the height of the cut."""
    above = np.count_nonzero(Z[:, 2] > max(params.cut[0, 1], 0))
    return params.k if params.cut_by == "k" else 1 + int(above)


def linkage(D: Array, size: Array, a: int, b: int, method: str) -> Array:
    """d(A ∪ B, C) for every C, from d(A, C) = D[a] and d(B, C) = D[b].

    single: the smaller. complete: the larger.
    average: their mean, weighted by the sizes of A and B.
    ward: d² = ((nA + nC) d(A, C)² + (nB + nC) d(B, C)² − nC d(A, B)²)
               / (nA + nB + nC)
    """
    if method == "single":
        return np.minimum(D[a], D[b])
    if method == "complete":
        return np.maximum(D[a], D[b])
    nA, nB, nC = size[a], size[b], size
    if method == "average":
        return (nA * D[a] + nB * D[b]) / (nA + nB)
    total = (nA + nC) * D[a] ** 2 + (nB + nC) * D[b] ** 2
    return np.sqrt((total - nC * D[a, b] ** 2) / (nA + nB + nC))


@dataclass(frozen=True)
class Tree:
    """Nodes 0 to n − 1 are the points, and merge t makes node n + t."""

    X: Array
    Z: Array  # each merge's larger node, smaller node, height and size
    k: int  # the clusters that are left: later merges are undone

    def node_labels(self) -> Array:
        """Each node's cluster, handed down from the roots of the tree."""
        n, pairs = len(self.X), self.Z[:, :2].astype(int)
        c = np.zeros(n + len(pairs), int)
        roots = np.delete(np.arange(len(c)), pairs)
        c[roots] = range(len(roots))
        for t, (a, b) in reversed(list(enumerate(pairs.tolist()))):
            c[a] = c[b] = c[n + t]
            if t >= n - self.k:  # above the cut, b is a cluster of its own
                c[b] = n - t - 1
        return c

    def predict(self, Q: Array) -> Array:
        """The tree holds only its own points, so ask the nearest."""
        return self.node_labels()[squared_distances(Q, self.X).argmin(axis=1)]

    def scores(self, Q: Array) -> Array:
        """1 for the cluster predicted, else 0."""
        one_hot = np.eye(min(self.k, MAX_SCORED))
        return one_hot.take(self.predict(Q), axis=0, mode="clip")
