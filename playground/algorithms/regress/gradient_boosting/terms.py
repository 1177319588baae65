"""The fit as a sum of small pictures: mean + tree + tree = fit."""

from typing import NamedTuple

import numpy as np

from playground.algorithms.families.trees.picture import stairs
from playground.algorithms.regress.gradient_boosting.fit import Ensemble, Staircase
from playground.core import Array, Chart, Lines, Mark, Text, View, number
from playground.core.marks import LineRole
from playground.plotting import rectangles

COLUMNS, ROWS = 3, 2
GAP, HEAD = 0.2, 0.26
"""The room for a sign before each tile, and for a name above it. A tile is 1 by 1."""


class Term(NamedTuple):
    name: str
    function: Staircase
    role: LineRole = "plain"
    whole: Staircase | None = None
    """The tree before it was shrunk."""


def terms_of(model: Ensemble, start: Staircase, start_name: str, rate: float, added: bool) -> list[Term]:
    """At most five, which add up to F: the start, the first two trees, those between as one, and the newest."""
    nothing, m = Staircase(np.empty(0), np.zeros(1)), len(model.trees)
    terms = [Term(start_name, start)]
    for at in range(m) if m <= 4 else (0, 1, m - 1):
        name = f"{number(rate)} × tree {at + 1}" if rate != 1 else f"tree {at + 1}"
        role: LineRole = "accent" if added and at == m - 1 else "plain"
        terms.append(Term(name, nothing.plus(rate, model.trees[at]), role, model.trees[at]))
    if m > 4:
        between = model.F
        for term in terms:
            between = between.plus(-1, term.function)
        terms.insert(3, Term(f"{m - 3} more like them", between))
    return terms


def terms_chart(model: Ensemble, view: View, start_name: str, reach: float) -> Chart:
    """The tiles share one scale of height, so they can be added by eye. `reach` is the least that it spans each way."""
    start, rate = view.steps[0].model.F, view.params.learning_rate
    terms = [*terms_of(model, start, start_name, rate, view.step.kind == "add"), Term("fit", model.F, "main")]
    levels = [start.heights[0], *[0.0] * (len(terms) - 2), start.heights[0]]
    for term, level in zip(terms, levels, strict=True):
        reach = max(reach, np.abs((term.whole or term.function).heights - level).max())

    def graph(function: Staircase, level: float, corner: Array) -> Array:
        own = stairs(view, function, function.edges) - (view.bounds.left, level)
        return corner + own / (view.bounds.width, 2.1 * reach) + (0, 0.5)

    marks: list[Mark] = []
    for place, (term, level) in enumerate(zip(terms, levels, strict=True)):
        corner = np.array([place % COLUMNS * (1 + GAP), -(place // COLUMNS) * (1 + HEAD)])
        marks.append(Lines(corner + rectangles(0, 1, 0, 1), "faint"))
        if term.whole is not None and rate != 1:
            marks.append(Lines(graph(term.whole, 0, corner), "faint", weight=1.3, legend="Before shrinking"))
        weight = 1.2 if term.role == "plain" else 0.8
        marks.append(Lines(graph(term.function, level, corner), term.role, weight=weight))
        marks.append(Text(np.add(corner, (0.5, 1)), term.name, "small", side="above"))
        if place:
            marks.append(Text(np.add(corner, (-GAP / 2, 0.5)), "=" if place == len(terms) - 1 else "+", "strong"))
    if rate != 1 and not model.trees:  # the legend keeps its place
        marks.append(Lines(np.empty((0, 2)), "faint", weight=1.3, legend="Before shrinking"))
    return Chart(
        "The fit is a sum", marks, x_range=(-GAP, COLUMNS * (1 + GAP) - GAP + 0.02),
        y_range=(-(ROWS - 1) * (1 + HEAD) - 0.04, 1 + HEAD), axes=False, layer="sum", id="sum",
    )  # fmt: skip
