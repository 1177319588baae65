"""Locally weighted regression: for each query, fit a new line in which the nearby points count most."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Areas, Array, Bounds, Dataset, Drawing, Fact, Formula, Layer, Lines, Points, PointStyle, Step, Steps,
    Table, Text, View, Working, count, number, width,
)  # fmt: skip
from playground.maths.local_lines import LocalLines
from playground.plotting import curves
from playground.plotting.shapes import circle

QUERIES = 41
MAX_GLOWS = 400


def usual_tau(data: Dataset, params: "Params") -> float:
    """A fifth of x's deviation, or more among a few points, where that would merely join the dots."""
    gaps = np.diff(np.unique(data.x))
    tau = max(data.x.std() / 5, 0.7 * gaps.mean()) if len(gaps) else Bounds.around(data.points).width / 20
    return float(f"{max(tau, 1e-28):.2g}")


@dataclass(frozen=True)
class Params:
    tau: float = width(usual_tau, label="Bandwidth τ", help="How far along x a point's influence reaches.")


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    # There is nothing to train: the model is the points themselves. The timeline sweeps a query along x.
    lines = LocalLines(data.x, data.y, params.tau)
    if not np.ptp(data.x):
        yield Step(Model(data, lines), "Every point has the same x, so no slope can be fitted: predict the mean of y.")
        return
    queries = np.linspace(data.x.min(), data.x.max(), QUERIES)
    for query, height, slope in zip(queries, *lines.at(queries), strict=True):
        line = f"the weighted line has slope {number(slope)} and predicts {number(height, 4)}"
        yield Step(
            Model(data, lines, query), f"At x = {number(query, curves.place_digits(query, 10 * params.tau))}, {line}."
        )
    yield Step(Model(data, lines), f"Each x gets a line of its own, so all {count(len(data), 'point')} must be kept.")


def weights(x: Array, query: float, tau: float) -> Array:
    return np.exp(-((x - query) ** 2) / (2 * tau**2))


def relative_weights(x: Array, query: float, tau: float) -> Array:
    """Scaled so that the largest is 1. That leaves the line the same, and they cannot all underflow to 0."""
    squared = (x - query) ** 2
    return np.exp(-(squared - squared.min()) / (2 * tau**2))


@dataclass(frozen=True)
class Model:
    data: Dataset
    lines: LocalLines
    query: float | None = None
    """How far the sweep has got. None is the whole curve."""

    def predict(self, x: Array) -> Array:
        """For each x, minimise Σ wᵢ (yᵢ − θ₀ − θ₁(xᵢ − x))², and answer θ₀."""
        return self.lines.heights(x)

    def summary(self) -> dict[str, Any]:
        return {"tau": self.lines.tau, "points": len(self.data)}

    def draw(self, view: View) -> Drawing:
        graph = curves.curve(view, self.predict)
        if view.shows("Residuals"):
            yield curves.residuals(view, self.predict, layer="Residuals")
        if self.query is not None:
            here = [self.query, curves.near_view(view, self.predict(np.array([self.query])))[0]]
            graph = np.where(graph[:, :1] < self.query, graph, here)
        yield Lines(graph, "main", legend="h(x)")
        yield Fact("Numbers kept", f"{2 * len(self.data):,}")
        if self.query is not None:
            yield from self.local_fit(self.query, view, "This query")
            yield Points(np.array([here]), "active", glide="query")

    def probe(self, at: Array, view: View) -> Drawing:
        yield from self.local_fit(float(at[0]), view, "At the probe")
        yield from curves.prediction(view, at[0], self.predict(at[:1])[0])

    def local_fit(self, query: float, view: View, title: str) -> Drawing:
        """The weights round one query, and the line that they give."""
        tau, box = self.lines.tau, view.bounds
        (height,), (slope,) = self.lines.at(np.array([query]))
        shares = relative_weights(self.data.x, query, tau)
        yield PointStyle(faded=shares < 0.02, layer="Weights")
        lit = np.flatnonzero(shares >= 0.02)
        lit = lit[:: -(-len(lit) // MAX_GLOWS)]
        # Each glow's area is in proportion to its point's weight.
        radii = np.sqrt(shares[lit])[:, None, None] * np.clip(110 / np.sqrt(len(lit)), 9, 24)
        glows = self.data.points[lit, None] + radii * circle((0, 0), 1)[::3] * view.pixel
        yield Areas(glows, "fill", 1, opacity=0.4, layer="Weights", legend="Relative weight")

        x = np.clip(query + tau * np.linspace(-4, 4, 81), box.left, box.right)
        x = np.linspace(x[0], x[-1], 81)
        bell = np.c_[np.r_[x[0], x, x[-1]], box.bottom + 0.15 * box.height * np.r_[0, weights(x, query, tau), 0]]
        yield Areas(bell, "outlined", 1, opacity=0.25, layer="Weights", glide=f"bell {title}")
        if box.left < query < box.right:
            yield Text((query, box.bottom + 0.15 * box.height), "w = 1", "small", side="right", layer="Weights")

        reach = max(2.5 * tau, box.width / 10, 1.2 * float(np.abs(self.data.x - query).min()))
        x = query + min(reach, 2 * box.width) * np.linspace(-1, 1, 41)
        line = np.c_[x, curves.near_view(view, height + slope * (x - query))]
        yield Lines(line, "accent", layer="Local line", legend="Local line", glide=f"line {title}")
        yield self.working(query, shares, height, slope, title)

    def working(self, query: float, shares: Array, height: float, slope: float, title: str) -> Working:
        x, y = self.data.x, self.data.y
        nearest = np.argsort(np.abs(x - query), kind="stable")[:4]
        raw, digits = weights(x[nearest], query, self.lines.tau), curves.place_digits(query, self.lines.tau)
        rows = [
            (number(x[i], digits), number(y[i], 4), number(w) if w else "≈ 0")
            for i, w in zip(nearest, raw, strict=True)
        ]
        mean_x, mean_y = np.average(self.data.points, axis=0, weights=shares)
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
        return Working(title, lines)


ALGORITHM = Algorithm(
    id="lwr",
    name="Locally weighted regression",
    task=REGRESS,
    order=30,
    params=Params,
    fit=fit,
    idea="To predict at x, fit a straight line in which points near x weigh the most, and read off its height. "
    "Another x gets another line, and their heights trace a curve. It is non-parametric: every point must be kept.",
    formulas=[
        Formula(r"w_i = \exp\left(-\frac{(x_i - x)^2}{2\tau^2}\right)"),
        Formula(r"\min_\theta \sum_i w_i (y_i - \theta_0 - \theta_1 x_i)^2"),
        Formula(r"h(x) = \theta_0 + \theta_1 x"),
    ],
    things_to_try=[
        "Move the probe along x: the weights follow it, and the local line traces the curve.",
        "Shrink τ until the curve chases the noise, then raise it until it is the least-squares line.",
        "Drag one point: the curve changes near it, and barely at all far away.",
    ],
    layers=[Layer("Weights"), Layer("Local line"), Layer("Residuals", on=False)],
    max_points=10_000,
)
