"""A decision tree that is grown from points sorted once, and its scores on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.tree.params import Params
from playground.algorithms.classify.tree.fit import TIE, Impurity, Tree, entropy, gain, gini, shares
from playground.algorithms.classify.tree.picture import split_caption
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.grids import leaf_field
from playground.algorithms.families.trees.growing import Gini, Grower, SortedPoints
from playground.algorithms.families.trees.table import Trees, halfway
from playground.core import Array, Dataset, Step, Steps

FEW = 400
"""Up to this many points, visiting each costs less than the NumPy calls of a level."""
LONG = 1000
"""The nodes of a tree whose run counts as long."""


class Entropy(Gini):
    def merit(self, sums: Array) -> Array:
        weight = sums.sum(axis=0)
        return (sums * np.log2(sums + 1e-300)).sum(axis=0) - weight * np.log2(weight + 1e-300)


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 160


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Stage"]:
    return _by_leaf(data, params) if len(data) <= FEW and params.criterion == "gini" else _by_level(data, params)


def _by_leaf(data: Dataset, params: Params) -> Steps["Stage"]:
    """In plain Python. Each leaf keeps its rows in order of x and in order of y."""
    coordinates, labels = data.points.T.tolist(), data.labels.tolist()
    counts = [np.bincount(data.labels, minlength=len(data.classes)).tolist()]
    leaves, splits = [(data.points.T.argsort().tolist(), 0)], list[tuple[int, int, float, float, float]]()
    for node, (lanes, depth) in enumerate(leaves):
        if depth == params.max_depth or max(counts[node]) == len(lanes[0]):
            continue
        if not (cut := _best_cut(lanes, coordinates, labels, counts[node], params.min_leaf)):
            continue
        axis, size, best = cut
        lane, other, x = lanes[axis], lanes[1 - axis], coordinates[axis]
        low, left = x[lane[size - 1]], [0] * len(counts[node])
        for row in lane[:size]:
            left[labels[row]] += 1
        counts += left, [whole - part for whole, part in zip(counts[node], left, strict=True)]
        yes = lane[:size], [row for row in other if x[row] <= low]
        no = lane[size:], [row for row in other if x[row] > low]
        leaves += [(side[::-1] if axis else side, depth + 1) for side in (yes, no)]
        splits.append((node, axis, low, x[lane[size]], best))

    size = len(counts)
    nodes = Trees(
        np.zeros(1, int), np.zeros(size, int), np.full(size, np.inf), np.arange(size), np.array(counts, float)
    )
    if splits:
        parents, axes, lows, highs, _ = map(np.array, zip(*splits, strict=True))
        nodes.axis[parents], nodes.threshold[parents] = axes, halfway(lows, highs)
        nodes.child[parents] = np.arange(1, size, 2)
    yield Step(Stage(nodes, 1, gini), kind="start")
    for index, (node, *_, best) in enumerate(splits):
        yield Step(Stage(nodes, 2 * index + 3, gini, node, best), kind="split")
    yield Step(Stage(nodes, size, gini), kind="end")


def _best_cut(
    lanes: Sequence[list[int]], coordinates: list[list[float]], labels: list[int], counts: list[int], min_leaf: int
) -> tuple[int, int, float] | None:
    """The axis, the number of points before the cut, and its gain.

    With l and r the counts on each side, a cut's merit is Σl²/Σl + Σr²/Σr, and Σr² = Σcounts² − 2Σ counts l + Σl².
    """
    n, squares = len(lanes[0]), sum([count * count for count in counts])
    cut, best, bar, tie = None, 0.0, 0.0, TIE * n
    for axis, lane in enumerate(lanes):
        x, odd, left, rest = coordinates[axis], [1] * len(counts), 0, squares
        for size, row in enumerate(lane[: max(n - min_leaf, 0)], 1):
            label = labels[row]
            left += odd[label]  # a square grows by the next odd number
            odd[label] += 2
            rest -= 2 * counts[label]
            merit = left / size + (rest + left) / (n - size)
            if merit > bar and size >= min_leaf and x[row] < x[lane[size]]:
                cut, best, bar = (axis, size), merit, merit + tie
    return cut and (*cut, (best - squares / n) / n)


def _by_level(data: Dataset, params: Params) -> Steps["Stage"]:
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
            # A long run words its steps at once, and only here does that need no copy of the tree.
            caption = split_caption(nodes, node, best, questions) if grower.size > LONG else ""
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
    return leaf_field(nodes, shares(nodes.value).astype(np.float32), xs, ys)
