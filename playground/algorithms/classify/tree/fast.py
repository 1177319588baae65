"""A decision tree on many points, grown a level at a time, and its scores on a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.tree import Params
from playground.algorithms.classify.tree.fit import TIE, Impurity, Tree, entropy, gain, gini, shares
from playground.algorithms.classify.tree.picture import split_caption
from playground.algorithms.families.trees.grids import leaf_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import Trees
from playground.core import Array, Dataset, Step, Steps


class Entropy(Gini):
    def merit(self, sums: Array) -> Array:
        weight = sums.sum(axis=0)
        return (sums * np.log2(sums + 1e-300)).sum(axis=0) - weight * np.log2(weight + 1e-300)


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 160


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Stage"]:
    criterion, impurity = (Gini, gini) if params.criterion == "gini" else (Entropy, entropy)
    grower = Grower(
        SortedPoints(data.points, data.labels), np.ones((1, len(data))), criterion(len(data.classes)),
        max_depth=params.max_depth, min_leaf=params.min_leaf, tie=TIE,
    )  # fmt: skip
    nodes, questions = grower.trees, Questions(data)
    yield Step(Stage(nodes, 1, impurity), kind="start")
    while grower.has_open_leaves:
        parents = grower.split(grower.best_cuts())
        gains = gain(nodes.value[parents], nodes.value[nodes.child[parents]], impurity)
        for node, best in zip(parents.tolist(), gains.tolist(), strict=True):
            # It is worded here, where that needs no copy of the tree.
            caption = split_caption(nodes, node, best, questions)
            yield Step(Stage(nodes, nodes.child[node] + 2, impurity, node, best), caption, kind="split")
    yield Step(Stage(nodes, grower.size, impurity), kind="end")


@dataclass(frozen=True)
class Stage:
    """A `Tree` whose nodes are the first rows of a table that all the steps share."""

    table: Trees
    size: int
    impurity: Impurity
    newest: int | None = None
    gain: float = 0.0

    @property
    def nodes(self) -> Trees:
        return self.table.pruned(self.size)

    def scores(self, points: Array) -> Array:
        return shares(self.nodes.predict(points))


def field(model: Tree, xs: Array, ys: Array) -> Array:
    nodes = model.nodes
    return leaf_field(nodes, shares(nodes.value), xs, ys)
