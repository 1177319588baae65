"""Gradient boosting in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.trees.picture import abridged_sum, digits_for, stairs
from playground.algorithms.regress.gradient_boosting.params import Params
from playground.algorithms.regress.gradient_boosting.fit import Ensemble, Staircase, loss
from playground.algorithms.regress.gradient_boosting.terms import terms_chart
from playground.algorithms.regress.gradient_boosting.working import BEST_CONSTANTS
from playground.algorithms.regress.gradient_boosting.working import working as working
from playground.core import (
    Array, Cell, Chart, Dataset, Drawing, Equation, Fact, Lines, Mark, Points, Step, Table, View, Working, count,
    denoised, number, subscript,
)  # fmt: skip
from playground.plotting import curves, progress_chart, segments

MAX_TABLE_ROWS = 8


def caption(step: Step[Ensemble], before: Step[Ensemble] | None, data: Dataset, params: Params) -> str:
    model, m = step.model, step.iteration
    if step.kind == "start" and params.start == "zero":
        return "Start flat, at 0."
    if step.kind == "start":
        return f"Start flat, at the {BEST_CONSTANTS[params.loss]} of y: {number(model.F.heights[0], 4)}."
    if model.waiting:
        targets = "the residuals" if params.loss == "squared" else "the residuals' signs"
        return f"Round {m + 1}: fit a tree of {count(len(model.waiting.heights), 'leaf', 'leaves')} to {targets}."
    error = f"mean {params.loss} error is {number(step.metrics['loss'])}"
    if step.kind == "add":
        return f"Round {m}: add {number(params.learning_rate)} × the tree. The {error}."
    if m < params.rounds:
        return f"Stopped, as tree {m + 1} would change nothing: the {error}."
    return f"Done, with {count(m, 'tree')}: the {error}."


def summary(model: Ensemble, data: Dataset, params: Params) -> dict[str, Any]:
    error = float(loss(data.y - model.predict(data.x), params.loss == "squared"))
    return {"rounds": len(model.trees), "loss": error, "edges": model.F.edges, "heights": model.F.heights}


def draw(model: Ensemble, view: View) -> Drawing:
    data, added = view.data, view.step.kind == "add"
    yield curves.residuals(view, model.predict, layer="residuals", legend="Residual", glide="residuals")
    if added:
        last = model.F.plus(-view.params.learning_rate, model.trees[-1])
        yield Lines(stairs(view, last, last.edges), "dashed", layer="last-round", legend="Last round")
    edges = np.union1d(model.F.edges, model.waiting.edges) if model.waiting else model.F.edges
    yield Lines(stairs(view, model.F, edges), "main", legend="F(x)", glide="F")

    # The first round's scale is kept, so that the residuals are seen to shrink.
    reach = view.remember("reach", lambda: np.abs(data.y - view.steps[0].model.predict(data.x)).max() or 1.0)
    if view.shows("sum"):
        yield terms_chart(model, view, BEST_CONSTANTS[view.params.loss] if view.params.start == "best" else "0", reach)
    residuals = data.y - model.predict(data.x)
    title = f"Residuals y − F(x), and tree {len(model.trees) + 1}" if model.waiting else "Residuals y − F(x)"
    yield targets_chart(view, title, residuals, max(reach, np.abs(residuals).max()), model.waiting, "next-tree")
    if view.params.loss == "absolute":
        yield targets_chart(view, "Their signs, which place the cuts", np.sign(residuals), 1.2, None, "signs")
    yield progress_chart(view, f"Mean {view.params.loss} error", "loss", x_label="trees", layer="loss")
    yield Fact.of("trees", "Trees", len(model.trees))
    yield Fact.of("pieces", "Stairs in F", len(model.F.heights))
    yield _equation(model, view)


def _equation(model: Ensemble, view: View) -> Equation:
    start = denoised(view.steps[0].model.F.heights[0], np.abs(view.data.y).max()).item()
    trees, rate = abridged_sum([f"h{subscript(m + 1)}" for m in range(len(model.trees))]), view.params.learning_rate
    if trees and rate != 1:
        trees = number(rate, 4) + (f"({trees})" if len(model.trees) > 1 else trees)
    return Equation(f"F(x) = {number(start, 1 + digits_for(view.data.y))}{trees and ' + '}{trees}")


def probe(model: Ensemble, at: Array, view: View) -> Drawing:
    x, rate = at[:1], view.params.learning_rate
    start, answer = view.steps[0].model.F.heights[0], model.predict(x)[0]
    leaves = np.array([tree(x)[0] for tree in model.trees])
    sums = start + rate * leaves.cumsum()
    rows: list[tuple[Cell, ...]] = [(m + 1, float(leaves[m]), float(sums[m])) for m in range(len(leaves))]
    if len(rows) > MAX_TABLE_ROWS:
        rows[4:-2] = [(f"{len(rows) - 6} more", float(leaves[4:-2].sum()), float(sums[-3]))]
    total = f"F = {number(start, 4)} + {number(rate)} × {curves.bracketed(leaves.sum(), 4)} = {number(answer, 4)}"
    each = Table(("Tree", "Its leaf", "F so far"), rows, title="The sum at the probe", id="sum")
    table: list[str | Table] = [each, total] if rows else []
    where = number(x[0], 1 + digits_for(view.data.x))
    lines = [f"At x = {where}, F starts at {number(start, 4)}.", *table]
    yield Working("At the probe", lines, answer=f"F(x) = {number(answer, 4)}")
    yield from curves.prediction(view, x[0], answer)


def targets_chart(view: View, title: str, targets: Array, reach: float, tree: Staircase | None, layer: str) -> Chart:
    """One target for each point, over the same x as the canvas, and the tree that is fitted to them."""
    left, right = view.bounds[:2]
    points = np.c_[view.data.x, targets][:: -(-len(targets) // curves.MAX_RESIDUALS)]
    marks: list[Mark] = [Lines(np.array([[left, 0], [right, 0]]), "thin")]
    if len(points) <= curves.MAX_SQUARES:
        marks.append(Lines(segments(points * (1, 0), points), "faint", glide=f"{layer} stems"))
    marks.append(Points(points, "data", size=0.65, glide=f"{layer} points"))
    if tree is not None:
        marks.append(Lines(stairs(view, tree, tree.edges), "accent"))
    y_range = (-1.15 * reach, 1.15 * reach)
    return Chart(title, marks, x_range=(left, right), y_range=y_range, layer=layer, id=layer)
