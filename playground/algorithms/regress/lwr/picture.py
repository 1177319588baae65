"""Locally weighted regression in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.regress.lwr.params import Params
from playground.algorithms.regress.lwr.fit import LocalLines, from_nearest, rescued
from playground.core import Areas, Array, Dataset, Drawing, Fact, Lines, Points, PointStyle, Step, Table, Text, View
from playground.core import Working, count, number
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
    if model.query:
        yield from _local_fit(model, here[0], view, "This query")
        yield Points(here[None], "active", glide="query")


def probe(model: LocalLines, at: Array, view: View) -> Drawing:
    yield from _local_fit(model, float(at[0]), view, "At the probe")
    yield from curves.prediction(view, at[0], model.predict(at[:1])[0])


def _local_fit(model: LocalLines, query: float, view: View, title: str) -> Drawing:
    """The weights round one query, and the line that they give."""
    tau, box, at = model.tau, view.bounds, np.array([query])
    (height,), (slope,) = model.lines(at)
    (w,) = rescued(model.weights(view.data.x, at), *from_nearest(view.data.x, at), tau)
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
    yield _working(model, view.data, query, shares, height, slope, title)


def _working(
    model: LocalLines, data: Dataset, query: float, shares: Array, height: float, slope: float, title: str
) -> Working:
    x, y = data.x, data.y
    nearest = np.argsort(np.abs(x - query), kind="stable")[:4]
    raw, digits = model.weights(x[nearest], np.array([query]))[0], curves.place_digits(query, model.tau)
    rows = [
        (number(x[i], digits), number(y[i], 4), number(w) if w else "≈ 0") for i, w in zip(nearest, raw, strict=True)
    ]
    mean_x, mean_y = np.average(data.points, axis=0, weights=shares)
    gap = f"({number(query, digits)} − {curves.bracketed(mean_x, digits)})"
    lines: list[str | Table] = [
        f"The nearest points to x = {number(query, digits)}:",
        Table(("xᵢ", "yᵢ", "Weight"), rows),
        f"The weighted means are x̄ = {number(mean_x, digits)} and ȳ = {number(mean_y, 4)}.",
        f"Slope = Σw(xᵢ − x̄)(yᵢ − ȳ) ÷ Σw(xᵢ − x̄)² = {number(slope, 4)}",
        f"h = {number(mean_y, 4)} + {curves.bracketed(slope, 4)} × {gap} = {number(height, 4)}",
    ]
    if raw[0] < 0.01:
        lines.append("No point is within 3τ, so the nearest decide the line, however little they weigh.")
    return Working(title, lines, answer=f"h(x) = {number(height, 4)}")
