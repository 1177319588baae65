"""Decision tree: split each mixed leaf where impurity falls the most."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.tree.params import Params
from playground.algorithms.families.trees.fit import (
    Leaf, Nodes, best_split, divide, shares,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tree"]:
    X, Y = data.points, np.eye(len(data.classes))[data.labels]  # Y is one-hot
    criterion, min_leaf = params.criterion, params.min_leaf
    tree, leaves = Nodes.leaf(Y.sum(axis=0)), [Leaf(0, X, Y)]
    yield Step(Tree(tree), kind="start")

    while leaves:
        leaf = leaves.pop(0)
        if not leaf.may_split(params.max_depth):
            continue
        j, t, best = best_split(leaf.X, leaf.Y, criterion, min_leaf)
        if best > -np.inf:  # or else no cut is allowed
            tree, children = divide(tree, leaf, j, t)
            leaves += children
            yield Step(Tree(tree, leaf.node, best), kind="split")
    yield Step(Tree(tree), kind="end")


@dataclass(frozen=True)
class Tree:
    nodes: Nodes  # a node's value is its count of each class
    newest: int | None = None  # the node that has just been split
    gain: float = 0.0  # what that split gained

    def scores(self, X: Array) -> Array:
        """Each class's share of the leaf that a point falls in."""
        return shares(self.nodes.predict(X))
