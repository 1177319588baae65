"""Locally weighted regression in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.regress.lwr.params import Params
from playground.algorithms.regress.lwr.fit import LocalLines
from playground.algorithms.regress.lwr.charts import line_charts
from playground.algorithms.regress.lwr.working import query_working, usable_weights
from playground.algorithms.regress.lwr.working import working as working
from playground.core import Areas, Array, Dataset, Drawing, Fact, Lines, Points, PointStyle, Step, Text, View
from playground.core import count, number
from playground.plotting import circle, curves

MAX_DISCS = 400


def caption(step: Step[LocalLines], before: Step[LocalLines] | None, data: Dataset, params: Params) -> str:
    if step.model.query:
        x, height, slope = step.model.query
        line = f"the weighted line has slope {number(slope)} and predicts {number(height, 4)}"
        return f"At x = {number(x, curves.place_digits(x, 10 * params.tau))}, {line}."
    if not np.ptp(data.x):
        return "Every point has the same x, so no slope can be fitted: predict the mean of y."
    return f"Each x gets a line of its own, so all {count(len(data), 'point')} must be kept."


def summary(model: LocalLines, data: Dataset, params: Params) -> dict[str, Any]:
    return {"tau": model.tau, "points": len(data)}


def draw(model: LocalLines, view: View) -> Drawing:
    graph = curves.curve(view, model.predict)
    if view.shows("residuals"):
        yield curves.residuals(view, model.predict, layer="residuals")
    if model.query:
        here = np.array([model.query[0], curves.near_view(view, np.array(model.query[1]))])
        graph = np.where(graph[:, :1] < here[0], graph, here)
    yield Lines(graph, "main", legend="h(x)")
    yield Fact.of("numbers-kept", "Numbers kept", 2 * len(view.data))
    yield from line_charts(view, model.query)
    if model.query:
        yield from _local_fit(model, here[0], view, "This query")
        yield Points(here[None], "active", glide="query")


def probe(model: LocalLines, at: Array, view: View) -> Drawing:
    yield from _local_fit(model, float(at[0]), view, "At the probe")
    yield from curves.prediction(view, at[0], model.predict(at[:1])[0])
    (height,), (slope,) = model.lines(at[:1])
    yield from line_charts(view, (at[0], height, slope))
    yield query_working(model, float(at[0]), view, "At the probe", "probe-")


def _local_fit(model: LocalLines, query: float, view: View, title: str) -> Drawing:
    """The weights round one query, and the line that they give."""
    tau, box, at = model.tau, view.bounds, np.array([query])
    (height,), (slope,) = model.lines(at)
    w = usable_weights(model, view.data.x, query)
    shares = w / w.max()
    yield PointStyle(faded=shares < 0.02, layer="weights")
    heavy = np.flatnonzero(shares >= 0.02)
    heavy = heavy[:: -(-len(heavy) // MAX_DISCS)]
    # Each disc's area is in proportion to its point's weight.
    radii = np.sqrt(shares[heavy])[:, None, None] * np.clip(110 / np.sqrt(len(heavy)), 9, 24)
    discs = view.data.points[heavy, None] + radii * circle((0, 0), 1)[::3] * view.pixel
    yield Areas(discs, "fill", 1, opacity=0.4, layer="weights", legend="Relative weight")

    x = np.clip(query + tau * np.linspace(-4, 4, 81), box.left, box.right)
    x = np.linspace(x[0], x[-1], 81)
    kernel = np.c_[np.r_[x[0], x, x[-1]], box.bottom + 0.15 * box.height * np.r_[0, model.weights(x, at)[0], 0]]
    yield Areas(kernel, "outlined", 1, opacity=0.25, layer="weights", glide=f"kernel {title}")
    if box.left < query < box.right:
        yield Text((query, box.bottom + 0.15 * box.height), "w = 1", "small", side="right", layer="weights")

    reach = max(2.5 * tau, box.width / 10, 1.2 * float(np.abs(view.data.x - query).min()))
    x = query + min(reach, 2 * box.width) * np.linspace(-1, 1, 41)
    line = np.c_[x, curves.near_view(view, height + slope * (x - query))]
    yield Lines(line, "accent", layer="local-line", legend="Local line", glide=f"line {title}")
