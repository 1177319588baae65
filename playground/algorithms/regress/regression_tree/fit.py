"""Regression tree: make the cut that lowers the squared error the most."""

from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.trees.table import (
    Trees, allowed_cuts, halfway,
)  # fmt: skip
from playground.algorithms.regress.regression_tree.params import Params
from playground.core import Array, Dataset, Step, Steps

SIZE, MEAN, RSS = range(3)  # what each node records of its points
TIE = 1e-12  # errors within this share differ only by rounding


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tree"]:
    x, y = data.points[data.x.argsort()].T
    nodes = Trees.leaf(record(y))
    yield Step(Tree(nodes), kind="start")

    # x is sorted, so a leaf's points are the rows from a up to b.
    new, depth = [(0, 0, len(x))], 0
    offers: list[tuple[float, int, int, int, int, int]] = []
    while True:
        for leaf, a, b in new:
            cuts = allowed_cuts(x[a:b], params.min_leaf)
            if depth != params.max_depth and len(cuts) and np.ptp(y[a:b]):
                before, after = nodes.value[leaf, RSS], rss_after(y[a:b], cuts)
                best = np.argmax(after <= after.min() + TIE * before)
                change, i = after[best] - before, a + cuts[best]
                heappush(offers, (change, leaf, a, i, b, depth))
        if not offers:
            break
        change, leaf, a, i, b, depth = heappop(offers)  # the largest fall
        t = float(halfway(x[i - 1], x[i]))
        nodes = nodes.split(leaf, 0, t, [record(y[a:i]), record(y[i:b])])
        yes = int(nodes.child[leaf])
        new, depth = [(yes, a, i), (yes + 1, i, b)], depth + 1
        yield Step(Tree(nodes, leaf, -change), kind="split")
    yield Step(Tree(nodes), kind="end")


def record(y: Array) -> Array:
    """n, ȳ and RSS = Σ(yᵢ − ȳ)²"""
    mean = y.mean() if np.ptp(y) else y[0]  # equal values have no error
    return np.array([len(y), mean, (y - mean) @ (y - mean)])


def rss_after(y: Array, cuts: Array) -> Array:
    """For each i in cuts, RSS(y[:i]) + RSS(y[i:]), each about its own mean."""
    # RSS = Σy² − (Σy)²/n, so running sums give every cut at once.
    y = y - y.mean()
    left = y.cumsum()[cuts - 1]
    right = y.sum() - left
    return y @ y - left**2 / cuts - right**2 / (len(y) - cuts)


@dataclass(frozen=True)
class Tree:
    nodes: Trees  # each node's threshold, first child and record
    newest: int | None = None  # the node that has just been split
    fall: float = 0.0  # what that split took off the RSS

    def predict(self, x: Array) -> Array:
        """Walk from the root to a leaf, and give its mean."""
        nodes, at = self.nodes, np.zeros(len(x), dtype=int)
        while not nodes.is_leaf(at).all():  # a leaf is its own child
            at = nodes.child[at] + (x > nodes.threshold[at])  # yes, then no
        return nodes.value[at, MEAN]
