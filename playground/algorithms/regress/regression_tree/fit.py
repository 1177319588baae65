"""Regression tree: make the cut that lowers the squared error the most."""

from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.trees.fit import (
    Nodes, allowed_cuts, halfway,
)  # fmt: skip
from playground.algorithms.regress.regression_tree.params import Params
from playground.core import Array, Dataset, Step, Steps

SIZE, MEAN, RSS = range(3)  # what each node records of its points
TIE = 1e-12  # errors within this share differ only by rounding


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tree"]:
    x, y = data.points[data.x.argsort()].T
    tree = Nodes.leaf(record(y))
    yield Step(Tree(tree), kind="start")

    new, depth = [(0, x, y)], 0  # each new leaf, with its points in order of x
    offers: list[tuple] = []  # the best cut of every leaf, kept as a heap
    while True:
        for leaf, x, y in new:
            cuts = allowed_cuts(x, params.min_leaf)
            if depth != params.max_depth and len(cuts) and np.ptp(y):
                before, after = tree.value[leaf, RSS], rss_after(y, cuts)
                best = np.argmax(after <= after.min() + TIE * before)
                change = after[best] - before
                heappush(offers, (change, leaf, x, y, cuts[best], depth))
        if not offers:
            break

        change, leaf, x, y, i, depth = heappop(offers)  # the largest fall
        t = float(halfway(x[i - 1], x[i]))
        tree = tree.split(leaf, 0, t, [record(y[:i]), record(y[i:])])
        yes, depth = int(tree.child[leaf]), depth + 1
        new = [(yes, x[:i], y[:i]), (yes + 1, x[i:], y[i:])]
        yield Step(Tree(tree, leaf, -change), kind="split")
    yield Step(Tree(tree), kind="end")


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
    nodes: Nodes  # a node's value is its record
    newest: int | None = None  # the node that has just been split
    fall: float = 0.0  # what that split took off the RSS

    def predict(self, x: Array) -> Array:
        """The mean of the leaf that each x falls in."""
        return self.nodes.predict(x[:, None])[:, MEAN]
