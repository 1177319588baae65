"""Decision tree: keep cutting each mixed rectangle where that lowers its impurity the most."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, PointStyle, Step, Steps, View, Working, choice,
    count, integer, number,
)  # fmt: skip
from playground.maths.growing import Grower, SortedPoints
from playground.maths.impurity import Entropy, Gini, gain
from playground.maths.trees import Trees, leaf_field
from playground.sketch.cuts import Questions, cut_lines, outlines, sharp_regions, tally
from playground.sketch.splits import gain_chart, gain_working, newest_cut, path_to, reaching
from playground.sketch.tree_diagram import tree_diagram


@dataclass(frozen=True)
class Params:
    max_depth: int | None = integer(
        None,
        low=1,
        high=100,
        slider=(1, 15),
        none="No limit",
        label="Max depth",
        help="The most questions on the way to any leaf.",
    )
    criterion: str = choice(
        {"gini": "Gini", "entropy": "Entropy"}, label="Impurity", help="How to measure the mixing of classes in a node."
    )
    min_leaf: int = integer(
        1, low=1, high=10_000, slider=(1, 50), label="Min leaf size", help="The fewest points that a leaf may hold."
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    criterion = (Gini if params.criterion == "gini" else Entropy)(len(data.classes))
    points, weights = SortedPoints(data.points, data.labels), np.ones((1, len(data)))
    grower = Grower(points, weights, criterion, max_depth=params.max_depth, min_leaf=params.min_leaf)
    tree, questions, splits = grower.trees, Questions(data), 0
    impurity = number(float(criterion.impurity(tree.value[0])))
    yield Step(Model(tree, criterion, splits), f"Start with one leaf of {len(data):,} points and impurity {impurity}.")

    # A leaf is open while it holds a mix of classes, and the limits on depth and size allow a split.
    while grower.has_open_leaves:
        cuts = grower.best_cuts()  # for each open leaf, the axis and threshold of the largest gain
        nodes = grower.split(cuts)
        yes, no = tree.value[tree.child[nodes]].T, tree.value[tree.child[nodes] + 1].T
        for node, size, fall in zip(nodes, (yes + no).sum(axis=0), gain(criterion, yes, no), strict=True):
            splits += 1
            caption = f"Split {size:,.0f} points at {questions.asked(tree, node)}: impurity falls by {number(fall)}."
            yield Step(Model(tree, criterion, splits, newest=int(node)), caption)

    grown = Model(tree, criterion, splits)
    yield Step(grown, why_it_stopped(grown, params))


def why_it_stopped(model: "Model", params: Params) -> str:
    tree, leaves = model.tree, count(model.splits + 1, "leaf", "leaves")
    mixed = np.flatnonzero(tree.is_leaf() & ((tree.value > 0).sum(axis=1) > 1))
    if not len(mixed):
        return f"Done: {leaves}, and each holds just one class."
    shallowest, deepest = (len(path_to(tree, leaf)) - 1 for leaf in mixed[[0, -1]])
    reasons = [f"the depth limit is {params.max_depth}"] if deepest == params.max_depth else []
    if shallowest != params.max_depth:
        too_small = f"no cut leaves {params.min_leaf:,} points on each side"
        reasons.append(too_small if params.min_leaf > 1 else "no cut can part points that coincide")
    return f"Done: {leaves}, {len(mixed):,} still mixed, as {' or '.join(reasons)}."


@dataclass(frozen=True)
class Model:
    growth: Trees
    """The nodes in the order that they appear, each with its count of every class. All steps share them."""
    criterion: Gini
    splits: int
    newest: int | None = None

    @property
    def tree(self) -> Trees:
        return self.growth.pruned(2 * self.splits + 1)

    @property
    def depth(self) -> int:
        return len(path_to(self.tree, 2 * self.splits)) - 1

    def scores(self, points: Array) -> Array:
        """The share of each class among the training points of the leaf."""
        tree = self.tree
        return shares(tree.value[tree.leaves_at(points)[0]])

    def field(self, xs: Array, ys: Array) -> Array:
        tree = self.tree
        return leaf_field(tree, shares(tree.value), xs, ys)

    def summary(self) -> dict[str, Any]:
        return {"leaves": self.splits + 1, "depth": self.depth}

    def draw(self, view: View) -> Drawing:
        tree, whole, questions = self.tree, view.steps[-1].model.tree, Questions(view.data)
        nodes, boxes = tree.boxes(view.bounds)
        yield sharp_regions(view, tree, "flat", boundary="main" if self.splits < 20 else "plain")
        yield Lines(cut_lines(tree, nodes, boxes), "thin", layer="Cuts")
        yield Fact("Leaves", f"{self.splits + 1:,}")
        yield Fact("Depth", f"{self.depth:,}")

        path = path_to(tree, self.newest or 0)
        inside = reaching(tree, path, view.data.points)
        if view.shows("Gains"):
            yield gain_chart(view.data, inside, self.criterion, view.params.min_leaf)
        if self.newest is None:
            yield tree_diagram(tree, whole, questions, [], lit=[])
            return

        children = [2 * self.splits - 1, 2 * self.splits]
        yield tree_diagram(tree, whole, questions, [*path, children[0]], lit=children)
        yield gain_working(tree, self.newest, self.criterion, questions.asked(tree, self.newest))
        yield PointStyle(faded=~inside, layer="Newest split")
        newest = nodes == self.newest
        for cut in cut_lines(tree, nodes[newest], boxes[newest]):
            yield from newest_cut(view, cut, float(gain(self.criterion, *tree.value[children])))

    def probe(self, at: Array, view: View) -> Drawing:
        tree, questions = self.tree, Questions(view.data)
        path = tree.path(at)
        yield Lines(outlines(tree.boxes_round(at, view.bounds)), "accent", legend="The probe's leaf")
        yield tree_diagram(tree, view.steps[-1].model.tree, questions, path, lit=path)
        asked = [questions.answered(tree, path, at)] if self.splits else []
        yield Working("At the probe", [*asked, *tally(view.data, "In the leaf", tree.value[path[-1]])])


def shares(counts: Array) -> Array:
    return counts / counts.sum(axis=1, keepdims=True)


ALGORITHM = Algorithm(
    id="tree",
    name="Decision tree",
    task=CLASSIFY,
    order=100,
    params=Params,
    fit=fit,
    idea="Ask the yes-or-no question about one axis that best unmixes the classes, then do the same on each side. "
    "Every leaf is a rectangle that predicts its commonest class. Each choice is greedy: it never looks ahead.",
    formulas=[
        Formula(r"I = 1 - \sum_k p_k^2", when={"criterion": "gini"}),
        Formula(r"I = -\sum_k p_k \log_2 p_k", when={"criterion": "entropy"}),
        Formula(r"\text{gain} = I - \frac{n_L}{n} I_L - \frac{n_R}{n} I_R"),
    ],
    things_to_try=[
        "Part two classes along a diagonal: the tree needs a staircase.",
        "Put one point deep inside the other class: it gets a rectangle of its own. Then raise the leaf size.",
        "Try XOR: the first cut gains almost nothing, so it seldom lands in the middle.",
    ],
    layers=[Layer("Regions"), Layer("Cuts"), Layer("Newest split"), Layer("Diagram"), Layer("Gains", on=False)],
    probabilities=True,
)
