"""Logistic regression in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.classify.logistic.fit import Logistic, sigmoid
from playground.algorithms.classify.logistic.working import standard_errors
from playground.algorithms.classify.logistic.working import working as working
from playground.algorithms.families.log_loss import picture as family
from playground.algorithms.families.log_loss.params import Params
from playground.algorithms.families.log_loss.working import probe_working
from playground.algorithms.families.polynomial_scores.picture import lifted
from playground.algorithms.families.polynomial_scores.working import products
from playground.plotting import shortened
from playground.core import Array, Chart, Dataset, Drawing, Lines, Mark, Points, View, Working, number

MAX_CHART_POINTS = 1000

caption = family.caption


def summary(model: Logistic, data: Dataset, params: Params) -> dict[str, Any]:
    """The coefficients are the log-odds against the first class: one vector, or a row for each other class."""
    rows, errors = 0 if len(model.theta) == 2 else slice(None), standard_errors(model, data, params)
    return family.summary(model, data, params) | {
        "coefficients": model.coefficients[1:][rows],
        "standard_errors": None if errors is None else errors[rows],
    }


def draw(model: Logistic, view: View) -> Drawing:
    if view.shows("sigmoid"):
        yield sigmoid_chart(model, view)
    yield from family.draw(model, view)


def probe(model: Logistic, at: Array, view: View) -> Drawing:
    if view.shows("sigmoid"):
        yield sigmoid_chart(model, view, at)
    yield from lifted(model, view, at)
    if len(model.theta) > 2:
        worked = probe_working(model.logits(at[None])[0], model.scores(at[None])[0], view)
        baseline = f"{shortened(view.data.classes[0])} is the baseline, so its logit is 0."
        yield Working(worked.title, [baseline, *worked.lines])
        return
    odds, share = model.linear_scores(at[None])[0, 1], model.scores(at[None])[0, 1]
    names = [shortened(name) for name in view.data.classes]
    written = family.probability(share)
    lines = [
        f"The logit, or log-odds, is their sum, {number(odds)}.",
        f"P({names[1]}) = 1 / (1 + exp({number(-odds)})) {written if written[0] in '<>' else '= ' + written}",
        f"So class {names[int(odds > 0)]} is the likelier." if odds else "The classes are equally likely.",
    ]
    yield Working("At the probe", [products(model, at, 1), *lines])


def sigmoid_chart(model: Logistic, view: View, at: Array | None = None) -> Chart:
    """The points of one class and of the baseline at their log-odds, each tied to the curve by its error."""
    group = len(model.theta) - 1 if at is None else 1 + int(model.linear_scores(at[None])[0, 1:].argmax())
    rows = np.flatnonzero((view.data.labels == 0) | (view.data.labels == group))
    rows = rows[:: -(-len(rows) // MAX_CHART_POINTS)]
    points, labels = view.data.points[rows], view.data.labels[rows]
    odds, heights = model.linear_scores(points)[:, group], (labels == group).astype(float)
    at_end = view.steps[-1].model.linear_scores(points)[:, group]
    reach = 1.05 * max(5.0, np.abs(odds).max(), np.abs(at_end).max())
    curve = np.union1d(np.linspace(-reach, reach, 9), np.linspace(-1, 1, 81) * min(reach, 10))
    marks: list[Mark] = [
        Lines(np.array([[0, 0], [0, 1.0]]), "dashed", weight=0.6),
        Lines(np.stack([np.c_[odds, heights], np.c_[odds, sigmoid(odds)]], axis=1), "faint", glide="errors"),
        Lines(np.c_[curve, sigmoid(curve)], "main", weight=0.8, layer="sigmoid"),
        Points(np.c_[odds, heights], "data", labels, size=0.7, glide=f"log-odds {group}"),
    ]
    if at is not None:
        probed = np.clip(model.linear_scores(at[None])[:, group], -reach, reach)
        marks.append(Points(np.c_[probed, sigmoid(probed)], "active"))
    name, baseline = shortened(view.data.classes[group]), shortened(view.data.classes[0])
    return Chart(
        "The sigmoid",
        marks,
        x_label=f"log-odds of {name} against {baseline}",
        y_label=f"P({name})" if len(model.theta) == 2 else "P, of these two",
        x_range=(-reach, reach),
        y_range=(-0.12, 1.12),
        y_ticks={0: "0", 0.5: "0.5", 1: "1"},
        layer="sigmoid",
        id="sigmoid",
    )
