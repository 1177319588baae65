"""Splines in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.trees.picture import digits_for
from playground.algorithms.regress.spline.params import Params
from playground.algorithms.regress.spline.fast import roughness_of, size_of
from playground.algorithms.regress.spline.fit import ONE_BY_ONE, BSplines, NaturalSplines, Spline
from playground.algorithms.regress.spline.smoothest import MOST_FUNCTIONS
from playground.algorithms.regress.spline.working import working as working
from playground.core import (
    Areas, Array, Cell, Chart, Dataset, Drawing, Fact, Handle, Lines, Mark, Points, Step, Table, View, Working, count,
    number, percent, subscript,
)  # fmt: skip
from playground.plotting import curve, prediction, rectangles, residuals, segments
from playground.plotting.curves import near_view

PIECES = {1: "line", 2: "quadratic", 3: "cubic"}
COLOURS = 6
MAX_TABLE_ROWS = 8


def caption(step: Step[Spline], before: Step[Spline] | None, data: Dataset, params: Params) -> str:
    model, basis, size = step.model, step.model.basis, size_of(step.model)
    freedom = f"{number(model.df)} degrees of freedom"
    if isinstance(basis, NaturalSplines):
        if before is None:
            return "Start with the least-squares line. It has no roughness, so all of it is kept."
        if step.kind == "shrink":
            kept = percent(basis.shares(params.penalty)[size - 1])
            return f"Add basis function {size}. It is rougher, and keeps {kept} of its least-squares weight."
        return f"λ = {number(params.penalty)} shrinks {size:,} basis functions to {freedom}."
    knots, piece = len(basis.edges) - 2, PIECES[basis.degree]
    if step.kind == "polynomial":
        return f"With no knot, the spline is one {piece}: {size} basis functions."
    if step.kind == "knot":
        where = number(basis.edges[-2], digits_for(data.x))
        return f"Add a knot at x = {where}, and with it one basis function. Refit all {size} by least squares."
    if model.df < size:
        return (
            f"The points settle only {model.df:.0f} of the {size} weights, so this is one of many equally good curves."
        )
    idle = " A knot counts only inside the points' range, and apart from the others." * (knots < params.knots)
    return f"{count(knots + 1, piece)}, joined at {count(knots, 'knot')}: {freedom}.{idle}"


def summary(model: Spline, data: Dataset, params: Params) -> dict[str, Any]:
    misses = data.y - model.predict(data.x)
    facts: dict[str, Any] = {"degrees_of_freedom": float(model.df), "rss": float(misses @ misses)}
    if isinstance(model.basis, BSplines):
        return facts | {"knots": model.basis.edges[1:-1], "coefficients": model.theta}
    return facts | {"penalty": params.penalty, "roughness": roughness_of(model)}


def draw(model: Spline, view: View) -> Drawing:
    facts = summary(model, view.data, view.params)
    if view.shows("residuals"):
        yield residuals(view, model.predict, layer="residuals", legend="Residual", glide="residuals")
    yield Fact.of("degrees-of-freedom", "Degrees of freedom", model.df)
    yield Fact.of("rss", "Squared error, RSS", facts["rss"], 4)
    if isinstance(model.basis, BSplines):
        yield from draw_knots(model, model.basis, view)
    else:
        yield from draw_shrinkage(model, model.basis, view)
        yield Fact.of("roughness", "Roughness, ∫f″²", facts["roughness"], 4)
    if view.step.kind in ("knot", "shrink"):
        yield Lines(curve(view, view.steps[view.index - 1].model.predict), "ghost", legend="Last step")
    yield Lines(curve(view, model.predict), "main", legend="f(x)", glide="f")


def draw_knots(model: Spline, basis: BSplines, view: View) -> Drawing:
    knots, (_, _, bottom, top) = basis.edges[1:-1, None], view.bounds
    yield Lines(segments(knots * (1, 0) + (0, bottom), knots * (1, 0) + (0, top)), "dashed", weight=0.5)
    grips = view.params.places * (1, 0) + (0, bottom + 16 * view.pixel[1])
    yield Points(grips, "grip", legend="Knot", hint="drag it sideways", handle=Handle("places"))

    x = np.union1d(np.linspace(basis.edges[0], basis.edges[-1], 200), basis.edges)
    marks: list[Mark] = []
    terms: list[Mark] = []
    for j, values in enumerate(basis.weighted(x, np.eye(len(model.theta))).T):
        # Each is drawn only where it is not 0.
        part = (basis.edges[max(j - basis.degree, 0)] <= x) & (x <= basis.edges[min(j + 1, len(basis.edges) - 1)])
        marks.append(Lines(np.c_[x, values][part], "plain", colour(j)))
        terms.append(Lines(np.c_[x, model.theta[j] * values][part], "plain", colour(j)))
        term = np.c_[x, near_view(view, model.theta[j] * values)][part]
        yield Lines(term, "plain", colour(j), weight=0.8, layer="terms", legend="" if j else "θⱼBⱼ(x), which sum to f")
    yield Chart(
        "Basis functions Bⱼ(x)",
        marks,
        x_range=view.bounds[:2],
        y_range=(0, 1.05),
        x_label=view.data.axes[0],
        layer="basis",
        id="basis",
    )
    if view.shows("sum"):
        terms.append(Lines(np.c_[x, model.predict(x)], "main", weight=0.7))
        yield Chart(
            "The terms θⱼBⱼ(x) add up to f", terms, x_range=view.bounds[:2], y_range=_range_of_terms(view, x),
            x_label=view.data.axes[0], layer="sum", id="sum",
        )  # fmt: skip


def _range_of_terms(view: View, x: Array) -> tuple[float, float]:
    """It holds the points and the last step's terms, and stays put during playback."""
    last = view.steps[-1].model
    heights = np.r_[0, view.data.y, last.basis.weighted(x, np.diag(last.theta)).ravel()]
    room = 0.05 * float(np.ptp(heights)) or 1.0
    return float(heights.min()) - room, float(heights.max()) + room


def draw_shrinkage(model: Spline, basis: NaturalSplines, view: View) -> Drawing:
    size, kept = size_of(model), basis.shares(view.params.penalty)
    if view.shows("basis"):
        x = np.linspace(view.data.x.min(), view.data.x.max(), 120)
        values = basis.weighted(x, np.eye(min(size, ONE_BY_ONE))).T
        top = 3 / len(view.data) ** 0.5  # Each one's squares at the points sum to 1.
        shown = [size - 1] if view.step.kind == "shrink" else range(min(size, 5))
        marks = [Lines(np.c_[x, values[j]], "plain", colour(j)) for j in shown]
        title = f"Basis function {size}" if len(shown) == 1 else f"The {len(shown)} smoothest basis functions"
        yield Chart(
            title,
            marks,
            x_range=view.bounds[:2],
            y_range=(-top, top),
            x_label=view.data.axes[0],
            layer="basis",
            id="basis",
        )

    j = np.arange(1, min(len(kept), MOST_FUNCTIONS, max(12, 2 + int(np.count_nonzero(kept > 0.02)))) + 1)
    bars = rectangles(j - 0.4, j + 0.4, 0, kept[: len(j)])
    filled = [Areas(bar, "fill", colour(k), opacity=0.8) for k, bar in enumerate(bars[: min(size, ONE_BY_ONE)])]
    yield Chart(
        f"{size:,} shrinkage factors sum to {number(model.df)}",
        [*filled, Areas(bars[ONE_BY_ONE:size], "fill", opacity=0.5), Lines(bars[size:], "thin")],
        x_label="basis function, smoothest first",
        x_range=(0.3, len(j) + 0.7), y_range=(0, 1.05), x_whole=True, layer="shrinkage", id="shrinkage",
    )  # fmt: skip


def colour(j: int) -> int:
    """Group 0 is the points' own."""
    return 1 + j % COLOURS


def probe(model: Spline, at: Array, view: View) -> Drawing:
    x, theta = at[:1], model.theta
    (values,), (answer,) = model.basis.weighted(x, np.eye(len(theta))), model.predict(x)
    used, terms = np.flatnonzero(values), theta * values
    listed, rest = used[:MAX_TABLE_ROWS].tolist(), used[MAX_TABLE_ROWS:]
    rows: list[list[Cell]] = [[f"B{subscript(j + 1)}", values.item(j), theta.item(j), terms.item(j)] for j in listed]
    groups: list[int | None] = [colour(j) for j in listed]
    unlisted = size_of(model) - len(theta)
    if more := len(rest) + unlisted:
        rows.append([f"{more:,} more", "", "", float(answer - terms[listed].sum() if unlisted else terms[rest].sum())])
        groups.append(None)
    where = f"At x = {number(x[0], 1 + digits_for(view.data.x))}"
    opening = f"{where}, the other basis functions are 0:" if len(used) < len(theta) else f"{where}:"
    total = ("Sum", "", "", float(answer))
    table = Table(("Basis", "B(x)", "θ", "θ × B"), rows, groups, title="The sum at the probe", id="terms", total=total)
    yield Working(
        "At the probe",
        [opening, table, f"f(x) = their sum = {number(answer, 4)}"],
        answer=f"f(x) = {number(answer, 4)}",
    )
    yield from prediction(view, x[0], answer)
