"""Why a decision tree chose a split: the arithmetic of its gain, and the gain of every other cut."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from playground.core import Array, Chart, Dataset, Lines, Mark, Points, Table, Text, View, Working, number
from playground.maths.impurity import Gini, gain
from playground.maths.trees import Trees
from playground.sketch.cuts import clear_spot

MAX_CUTS_CHARTED = 300


def path_to(tree: Trees, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    parents, path = tree.parents(), [node]
    while path[-1]:
        path.append(int(parents[path[-1]]))
    return path[::-1]


def reaching(tree: Trees, path: list[int], points: Array) -> Array:
    """The mask of the points that follow a path to its end."""
    inside = np.ones(len(points), dtype=bool)
    for node, below in pairwise(path):
        inside &= (points[:, tree.axis[node]] <= tree.threshold[node]) == (below == tree.child[node])
    return inside


def newest_cut(view: View, cut: Array, fall: float) -> Iterator[Mark]:
    """A cut with its gain. The label of a short one goes beyond its end, so as not to hide it."""
    start, end = cut
    width, height = (end - start) / view.pixel
    label, layer = f"gain {number(fall)}", "Newest split"
    yield Lines(cut, "accent", weight=1.5, layer=layer, legend="Newest split")
    if max(width, height) < 150:
        yield Text(end, label, "boxed", side="above" if height else "right", layer=layer)
    else:
        yield Text(clear_spot(view, cut), label, "boxed", side="right" if height else "above", layer=layer)


def gain_working(tree: Trees, node: int, criterion: Gini, question: str) -> Working:
    counts = tree.value[[node, tree.child[node], tree.child[node] + 1]]
    sizes = [f"{size:,.0f}" for size in counts.sum(axis=1)]
    mixed = [number(impurity) for impurity in criterion.impurity(counts.T)]
    rows = list(zip(("Before", "Yes", "No"), sizes, mixed, strict=True))
    parts = f"({sizes[1]} × {mixed[1]} + {sizes[2]} × {mixed[2]}) / {sizes[0]}"
    sum_up = f"Gain = {mixed[0]} − {parts} = {number(float(gain(criterion, counts[1], counts[2])))}"
    return Working(f"Is {question}?", [Table(("", "Points", criterion.name), rows), sum_up])


def gain_curve(values: Array, labels: Array, criterion: Gini, min_leaf: int) -> Array:
    """(m, 2) thresholds and gains, of every cut along one axis that the leaves' least size allows."""
    order = np.argsort(values)
    values, running = values[order], criterion.terms(labels[order], np.ones(len(order))).cumsum(axis=1)
    cuts = np.flatnonzero(values[:-1] < values[1:])
    cuts = cuts[(cuts + 1 >= min_leaf) & (len(values) - cuts - 1 >= min_leaf)]
    left = running[:, cuts]
    return np.c_[(values[cuts] + values[cuts + 1]) / 2, gain(criterion, left, running[:, -1:] - left)]


def gain_chart(data: Dataset, inside: Array, criterion: Gini, min_leaf: int) -> Chart:
    """The gain of each cut through the points under a mask. The axes differ in units, so each is scaled to 0 to 1."""
    marks: list[Mark] = []
    peaks = []
    for axis, values in enumerate(data.points[inside].T):
        curve = gain_curve(values, data.labels[inside], criterion, min_leaf)
        if len(curve):
            curve[:, 0] = (curve[:, 0] - values.min()) / np.ptp(values)
            peak = curve[:, 1].argmax()
            peaks.append(curve[peak])
            curve = curve[np.union1d(np.arange(0, len(curve), 1 + len(curve) // MAX_CUTS_CHARTED), peak)]
            marks.append(Lines(curve, "dashed" if axis else "plain", legend=f"Cut {data.axes[axis]}"))
            marks.append(Points(curve[: len(curve) * (len(curve) < 20)], "dot", size=0.7))
    best = max(peaks, key=lambda peak: round(peak[1], 12), default=np.zeros(2))
    marks.append(Points(best[None][: len(peaks)], "active"))
    ticks = {0.0: "lowest", 0.5: "middle", 1.0: "highest"}
    title = "Gain of every cut" + (" of the root" if inside.all() else " of this node")
    return Chart(
        title, marks, x_label="threshold, within the node's points", x_range=(-0.04, 1.04),
        y_range=(0, 1.2 * best[1] or 1), x_ticks=ticks, layer="Gains",
    )  # fmt: skip
