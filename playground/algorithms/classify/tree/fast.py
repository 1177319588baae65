"""A decision tree that is grown from points sorted once, and its scores on a grid."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.tree.params import Params
from playground.algorithms.classify.tree.fit import Tree
from playground.algorithms.families.trees.fit import TIE, gain, shares
from playground.algorithms.classify.tree.picture import split_caption
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.grids import leaf_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import Trees, table
from playground.core import Array, Dataset, Step, Steps

LONG = 1000
"""The nodes of a tree whose run counts as long."""


class Entropy(Gini):
    def merit(self, sums: Array) -> Array:
        weight = sums.sum(axis=0)
        return (sums * np.log2(sums + 1e-300)).sum(axis=0) - weight * np.log2(weight + 1e-300)


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 160


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Stage"]:
    criterion = Gini if params.criterion == "gini" else Entropy
    grower = Grower(
        SortedPoints(data.points, data.labels), np.ones((1, len(data))), criterion(len(data.classes)),
        max_depth=params.max_depth, min_leaf=params.min_leaf, tie=TIE,
    )  # fmt: skip
    nodes = grower.trees
    yield Step(Stage(nodes, 1), kind="start")
    while grower.has_open_leaves:
        grower.split(grower.best_cuts())
        yield None
    # Leaves are split in the order in which they were made.
    parents = np.flatnonzero(~nodes.is_leaf(slice(grower.size)))
    gains = gain(nodes.value[1 : grower.size : 2], nodes.value[2 : grower.size : 2], params.criterion)
    questions = Questions(data) if grower.size > LONG else None
    for size, node, best in zip(range(3, grower.size + 1, 2), parents.tolist(), gains.tolist(), strict=True):
        # A long run words its steps at once, and only here does that need no copy of the tree.
        caption = split_caption(nodes, node, best, questions) if questions else ""
        yield Step(Stage(nodes, size, node, best), caption, kind="split")
    yield Step(Stage(nodes, grower.size), kind="end")


class Stage(NamedTuple):
    """A `Tree` whose nodes are the first rows of a table that all the steps share."""

    whole: Trees
    size: int
    newest: int | None = None
    gain: float = 0.0

    @property
    def nodes(self) -> Trees:
        return self.whole.pruned(self.size)

    def scores(self, points: Array) -> Array:
        return shares(self.nodes.predict(points))


def field(model: Tree, xs: Array, ys: Array) -> Array:
    nodes = table(model.nodes)
    return leaf_field(nodes, shares(nodes.value).astype(np.float32), xs, ys)
