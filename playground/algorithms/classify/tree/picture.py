"""The decision tree in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.classify.tree.params import Params
from playground.algorithms.classify.tree.diagram import tree_diagram
from playground.algorithms.classify.tree.fit import Tree
from playground.algorithms.classify.tree.working import working as working
from playground.algorithms.families.trees.fit import TIE, every_split, impurity
from playground.algorithms.families.trees.picture import (
    Questions, clear_spot, cut_lines, sharp_regions, tally, winner_name,
)  # fmt: skip
from playground.algorithms.families.trees.table import Trees, table
from playground.core import (
    Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, PointStyle, Step, Text, View, Working, count,
    number,
)  # fmt: skip
from playground.plotting import rectangles

MAX_CUTS_CHARTED = 300


def caption(step: Step[Tree], before: Step[Tree] | None, data: Dataset, params: Params) -> str:
    model, tree = step.model, table(step.model.nodes)
    if model.newest is not None:
        return split_caption(tree, model.newest, model.gain, Questions(data))
    if step.kind == "start":
        mixing = number(impurity(tree.value, params.criterion)[0])
        return f"Start with one leaf of {len(data):,} points and impurity {mixing}."
    leaves = count(tree.is_leaf().sum(), "leaf", "leaves")
    mixed = np.flatnonzero(tree.is_leaf() & ((tree.value > 0).sum(axis=1) > 1))
    if not len(mixed):
        return f"Done: {leaves}, and each holds just one class."
    shallowest, deepest = (len(tree.path_to(leaf)) - 1 for leaf in mixed[[0, -1]])
    reasons = [f"the depth limit is {params.max_depth}"] if deepest == params.max_depth else []
    if shallowest != params.max_depth:
        too_small = f"no cut leaves {params.min_leaf:,} points on each side"
        reasons.append(too_small if params.min_leaf > 1 else "no cut can separate points that coincide")
    return f"Done: {leaves}, {len(mixed):,} still mixed, as {' or '.join(reasons)}."


def split_caption(tree: Trees, node: int, gain: float, questions: Questions) -> str:
    size = sum(tree.value[node].tolist())
    return f"Split {size:,.0f} points at {questions.asked(tree, node)}: impurity falls by {_worded(gain)}."


def _worded(gain: float) -> str:
    return number(gain if gain > TIE else 0.0)


def summary(model: Tree, data: Dataset, params: Params) -> dict[str, Any]:
    tree = table(model.nodes)
    return {"leaves": int(tree.is_leaf().sum()), "depth": len(tree.path_to(len(tree.axis) - 1)) - 1}


def draw(model: Tree, view: View) -> Drawing:
    tree = table(model.nodes)
    (nodes, boxes), size = tree.boxes(view.bounds), summary(model, view.data, view.params)
    yield sharp_regions(view, tree, "flat", boundary="main" if size["leaves"] <= 20 else "plain")
    yield Lines(cut_lines(tree, nodes, boxes), "thin", layer="cuts")
    yield Fact.of("leaves", "Leaves", size["leaves"])
    yield Fact.of("depth", "Depth", size["depth"])

    path = tree.path_to(model.newest or 0)
    inside = tree.reaching(path[-1], view.data.points)
    if view.shows("gains"):
        yield _gain_chart(view.data, inside, view.params)
    if view.shows("diagram"):
        yes, whole = int(tree.child[path[-1]]), table(view.steps[-1].model.nodes)
        shown, lit = ([], []) if model.newest is None else ([*path, yes], [yes, yes + 1])
        yield tree_diagram(tree, whole, Questions(view.data), shown, lit, view.chart_size)
    if model.newest is None:
        return

    yield PointStyle(faded=~inside, layer="newest-split")
    newest = nodes == model.newest
    for cut in cut_lines(tree, nodes[newest], boxes[newest]):
        yield from _newest_cut(view, cut, f"gain {_worded(model.gain)}")


def probe(model: Tree, at: Array, view: View) -> Drawing:
    tree, questions = table(model.nodes), Questions(view.data)
    path = tree.path(at)
    yield Lines(rectangles(*tree.boxes_round(at, view.bounds).T), "accent", legend="The probe's leaf")
    if view.shows("diagram"):
        yield tree_diagram(tree, table(view.steps[-1].model.nodes), questions, path, lit=path, room=view.chart_size)
    asked = [questions.answered(tree, path, at)] if len(path) > 1 else []
    counts = tree.value[path[-1]]
    share = f"{counts.max():,.0f}/{counts.sum():,.0f} = {number(counts.max() / counts.sum(), 2)}"
    answer = f"P({winner_name(view.data, counts)}) = {share}"
    yield Working("At the probe", [*asked, *tally(view.data, "In the leaf", counts)], answer=answer)


def _newest_cut(view: View, cut: Array, label: str) -> Drawing:
    """A cut with its gain. The label of a short one goes beyond its end, so as not to hide it."""
    start, end = cut
    width, height = (end - start) / view.pixel
    layer = "newest-split"
    yield Lines(cut, "accent", weight=1.5, layer=layer, legend="Newest split")
    if max(width, height) < 150:
        yield Text(end, label, "boxed", side="above" if height else "right", layer=layer)
    else:
        yield Text(clear_spot(view, cut), label, "boxed", side="right" if height else "above", layer=layer)


def _gain_chart(data: Dataset, inside: Array, params: Params) -> Chart:
    """The gain of each cut through the points under a mask. The axes differ in units, so each is scaled to 0 to 1."""
    marks: list[Mark] = []
    peaks = []
    one_hot = np.eye(len(data.classes))[data.labels[inside]]
    splits = every_split(data.points[inside], one_hot, params.criterion, params.min_leaf)
    for axis, (x, gains) in enumerate(zip(*splits, strict=True)):
        curve = np.c_[(x[:-1] + x[1:]) / 2, np.where(gains > TIE, gains, 0)][np.isfinite(gains)]
        if len(curve):
            curve[:, 0] = (curve[:, 0] - x[0]) / np.ptp(x)
            peak = curve[:, 1].argmax()
            peaks.append(curve[peak])
            curve = curve[np.union1d(np.arange(0, len(curve), 1 + len(curve) // MAX_CUTS_CHARTED), peak)]
            marks.append(Lines(curve, "dashed" if axis else "plain", legend=f"Cut {feature_names(data)[axis]}"))
            marks.append(Points(curve[: len(curve) * (len(curve) < 20)], "dot", size=0.7))
    best = max(peaks, key=lambda peak: round(peak[1], 12), default=np.zeros(2))
    marks.append(Points(best[None][: len(peaks)], "active"))
    ticks = {0.0: "lowest", 0.5: "← threshold →", 1.0: "highest"}
    title = "Gain of every cut" + (" of the root" if inside.all() else " of this node")
    return Chart(
        title, marks, x_range=(-0.04, 1.04),
        y_range=(0, 1.2 * best[1] or 1), x_ticks=ticks, layer="gains", id="gains",
    )  # fmt: skip
