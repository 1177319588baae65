"""Support vector regression in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.families.smo.fit import TOLERANCE, intercept
from playground.algorithms.families.kernel_tables import terms_table
from playground.algorithms.families.smo.picture import (
    ending, is_linear, slopes, small, solver_facts, squared_norm, support_marks,
)  # fmt: skip
from playground.algorithms.regress.svr.working import equation, intercept_of
from playground.algorithms.regress.svr.working import working as working
from playground.algorithms.regress.svr.params import Params
from playground.algorithms.regress.svr.fit import Tube
from playground.core import (
    STANDARDISE, Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Points, Step, Table, View, Working, number,
)  # fmt: skip
from playground.plotting import curve, prediction, progress_chart, segments
from playground.plotting.curves import MAX_RESIDUALS, bracketed, near_view


def caption(step: Step[Tube], before: Step[Tube] | None, data: Dataset, params: Params) -> str:
    if step.kind == "start":
        return "Start with every α at 0: no point pulls yet, so the tube is flat."
    if step.kind == "pair":
        return f"Step {step.iteration:,}: one highlighted point pulls the curve up, and the other down as much."
    result = f"{np.count_nonzero(step.model.beta):,} of {len(data):,} points hold up the tube"
    if not step.model.beta.any():
        result = "a flat tube holds every point, so there are no support vectors"
    return ending(step, result, f"lower {'the degree' if params.kernel == 'polynomial' else 'C'}")


def summary(model: Tube, data: Dataset, params: Params) -> dict[str, Any]:
    beta = model.beta
    return {
        "support": data.rows[beta != 0],
        "at_bound": data.rows[np.abs(beta) == params.C],
        "beta": beta[beta != 0],
        "intercept": intercept_of(model),
        "dual_objective": model.machine.W,
    }


def draw(model: Tube, view: View) -> Drawing:
    machine, points, epsilon = model.machine, view.data.points, view.params.epsilon
    middle = curve(view, model.predict)
    upper, lower = (np.c_[middle[:, 0], near_view(view, middle[:, 1] + side)] for side in (epsilon, -epsilon))
    yield Areas(np.r_[upper, lower[::-1]], "accent", opacity=0.1, layer="tube", glide="tube")
    yield Lines(np.stack([upper, lower]), "dashed", weight=0.7, layer="tube", legend="Tube f ± ε", glide="edges")
    yield Lines(middle, "main", legend="Curve f", glide="curve")
    # E + t + b is f at the points, less the level.
    residuals = points[:, 1] - model.level - (machine.E + machine.t + intercept(machine))[: len(points)]
    slack = np.abs(residuals) - epsilon
    slack[slack <= TOLERANCE * machine.unit] = 0
    outside = np.flatnonzero(slack)[:: 1 + len(points) // MAX_RESIDUALS]
    feet = np.c_[points[outside, 0], near_view(view, (points[:, 1] - np.sign(residuals) * slack)[outside])]
    yield Lines(segments(points[outside], feet), "accent", weight=0.7, layer="slack", legend="Slack ξ")
    yield from support_marks(points, np.abs(model.beta), machine.C, "Support, |β| = C")
    if view.shows("loss"):
        yield loss_chart(residuals, slack, epsilon)
    if view.shows("dual-objective"):
        yield progress_chart(view, "Dual objective", "dual", x_label="SMO step", layer="dual-objective")
    if machine.move:
        yield Points(points[np.array(machine.move[:2]) % len(points)], "active")
    if view.step.converged is False:
        yield STANDARDISE
    yield Fact.of("support-vectors", "Support vectors", np.count_nonzero(model.beta))
    yield Fact.of("outside-tube", "Outside the tube", np.count_nonzero(slack))
    yield Fact.of("total-slack", "Total slack Σξ", slack.sum())
    yield Fact.of("primal-objective", "Primal ½‖w‖² + CΣξ", squared_norm(machine) / 2 + machine.C * slack.sum(), 4)
    yield from solver_facts(view.step, [machine])
    yield from equation(model, view)


def loss_chart(residuals: Array, slack: Array, epsilon: float) -> Chart:
    reach = 1.1 * max(float(np.abs(residuals).max()), 1.5 * epsilon) or 1.0
    corners = np.array([(-reach, reach - epsilon), (-epsilon, 0), (epsilon, 0), (reach, reach - epsilon)])
    marks = [Lines(corners, "accent", weight=0.7), Points(np.c_[residuals, slack][:MAX_RESIDUALS], "dot")]
    return Chart("ε-insensitive loss", marks, x_label="residual y − f(x)", y_label="slack ξ", layer="loss")


def probe(model: Tube, at: Array, view: View) -> Drawing:
    """The sum that gives f at the probe's x, and what a point at the probe would cost."""
    x, epsilon, b = at[:1], view.params.epsilon, intercept_of(model)
    value, k, sv = float(model.predict(x)[0]), model.machine.k, np.flatnonzero(model.beta)
    yield from prediction(view, x[0], value)
    lines: list[str | Table]
    if is_linear(model.machine):
        lines = [f"w × x = {number(slopes(model.machine)[0], 4)} × {bracketed(x[0], 4)} = {small(value - b)}"]
    else:
        beta, similarity = model.beta[sv], k(x, view.data.x[sv, None])
        lines = [terms_table(view.data, sv, {"β": beta, "k": similarity}, {"β × k": beta * similarity})] * bool(len(sv))
    lines.append(f"f = {small(value - b)} {'−' if b < 0 else '+'} {number(abs(b))} (b) = {number(value)}")
    miss = abs(at[1] - value)
    cost = f"so its slack is {number(miss - epsilon)}" if miss > epsilon else "within ε, so it costs nothing"
    yield Working("At the probe", [*lines, f"A point at the probe is {number(miss)} from this curve, {cost}."])
