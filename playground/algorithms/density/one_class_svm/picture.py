"""The one-class SVM in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.density.one_class_svm.params import Params
from playground.algorithms.density.one_class_svm.fit import Enclosure
from playground.algorithms.density.one_class_svm.working import working as working
from playground.algorithms.families.kernel_tables import terms_table
from playground.algorithms.families.smo.picture import ending, largest, small, solver_facts, support_marks
from playground.core import (
    Areas, Array, Chart, Contours, Dataset, Drawing, Fact, Lines, Mark, Points, PointStyle, Step, Text, View, Working,
    count, number,
)  # fmt: skip
from playground.core.contouring import Tracer
from playground.plotting import progress_chart, rectangles, segments


def caption(step: Step[Enclosure], before: Step[Enclosure] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if step.kind == "start":
        return "Start with all the weight α on the points farthest from the mean, at most 1/νn each."
    if step.kind == "pair":
        return f"Step {step.iteration:,}: move weight to the lower-scoring point of the highlighted pair."
    outside, held = count(_outside(model).sum(), "outlier"), np.count_nonzero(model.machine.alpha)
    result = f"{count(held, 'support vector')} and {outside}, among {count(len(data), 'point')}"
    return ending(step, result, "widen σ")


def summary(model: Enclosure, data: Dataset, params: Params) -> dict[str, Any]:
    alpha = model.machine.alpha
    return {
        "support": data.rows[alpha > 0],
        "alpha": alpha[alpha > 0],
        "outliers": data.rows[_outside(model)],
        "threshold": model.threshold,
    }


def _outside(model: Enclosure) -> Array:
    return model.threshold > model.machine.E


def draw(model: Enclosure, view: View) -> Drawing:
    machine, points, scores, rho = model.machine, view.data.points, view.field[..., 0], model.threshold
    outside, held = _outside(model), int(np.count_nonzero(machine.alpha))
    if view.shows("inside"):
        yield Areas(Tracer(view.xs, view.ys, scores).above(rho), "accent", opacity=0.12, layer="inside")
    if view.shows("contours"):
        levels = np.r_[rho * np.arange(1, 5) / 5, np.linspace(rho, max(machine.E.max(), 1.01 * rho), 4)[1:]]
        yield Contours(view.xs, view.ys, scores, levels, "thin", layer="contours")
    yield Contours(view.xs, view.ys, scores, [rho], "main", legend="Boundary s = ρ")
    yield PointStyle(groups=np.full(len(points), -1))
    yield from support_marks(points, machine.alpha, machine.C, "Support, α = 1/νn")
    yield Points(points[outside], "mistake", layer="outliers", legend="Outlier")
    yield shares_chart(int(outside.sum()), model.nu_n, held)
    if view.shows("dual-objective"):
        yield progress_chart(view, "Dual objective", "dual", x_label="SMO step", layer="dual-objective")
    if machine.move:
        yield Points(points[list(machine.move[:2])], "active")
    yield Fact.of("outliers", "Outliers", outside.sum())
    yield Fact.of("support-vectors", "Support vectors", held)
    yield Fact.of("at-bound", "At the bound 1/νn", np.count_nonzero(machine.alpha == machine.C))
    yield Fact.of("threshold", "Threshold ρ", rho)
    yield from solver_facts(view.step, [machine])


def shares_chart(outliers: int, nu_n: float, support_vectors: int) -> Chart:
    marks: list[Mark] = [
        Areas(rectangles([-0.3, 0.7], [0.3, 1.3], 0, [outliers, support_vectors]), "accent", opacity=0.4),
        Lines(segments((-0.6, nu_n), (1.6, nu_n)), "dashed", legend=f"νn = {number(nu_n, 5)}"),
        *(Text((x, top), f"{top:,}", side="above") for x, top in enumerate((outliers, support_vectors))),
    ]
    ticks, y_range = {0.0: "Outliers", 1.0: "Support vectors"}, (0, 1.35 * support_vectors)
    return Chart("Bounds from ν", marks, y_label="points", x_ticks=ticks, y_range=y_range, layer="shares")


def probe(model: Enclosure, at: Array, view: View) -> Drawing:
    machine, score, rho = model.machine, float(model.score_samples(at[None])[0]), model.threshold
    alpha, points = machine.alpha[machine.alpha > 0], view.data.points[machine.alpha > 0]
    similarity = machine.k(at, points)
    terms = alpha * similarity
    top = largest(terms)
    table = terms_table(view.data, np.flatnonzero(machine.alpha), {"α": alpha, "k": similarity}, {"α × k": terms})
    for index in top[terms[top] > 0.005 * rho]:
        yield Lines(segments(at, points[index]), "accent", weight=0.2 + terms[index] / terms[top[0]])
    relation, verdict = ("<", "an outlier") if score < rho else ("≥", "inside")
    lines = [f"s = {small(score)} {relation} ρ = {number(rho)}, so: {verdict}.", "A score is not a density."]
    yield Working("At the probe", [table, *lines], answer=f"s = {small(score)} {relation} ρ: {verdict}")
