"""The elastic net in pictures and words: its coefficients, and their paths over λ."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.families.polynomials.picture import Written, power, why_not_unique
from playground.algorithms.regress.elastic_net.fast import PreciseNet
from playground.algorithms.regress.elastic_net.fit import (
    SWEEPS_SHOWN,
    ElasticNet,
    penalty,
)
from playground.algorithms.regress.elastic_net.params import Params
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.algorithms.regress.elastic_net.shapes import ellipse_chart, surface_chart, units
from playground.algorithms.regress.elastic_net.working import problem_of
from playground.algorithms.regress.elastic_net.working import working as working
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Text, View, Working, count, number,
    subscript,
)  # fmt: skip
from playground.plotting import curve, prediction, progress_chart, rectangles, residuals

PATH_SAMPLES = 60


def caption(step: Step[ElasticNet], before: Step[ElasticNet] | None, data: Dataset, params: Params) -> str:
    h, sweep, j = step.model, step.iteration // params.degree, (step.iteration - 1) % params.degree
    if before is None:
        return f"Start with every β at 0: the level line through the mean, {number(h.beta_0, 4)}."
    if step.kind == "update":
        name, change = f"β{subscript(j + 1)}", f"from {number(before.model.beta[j])} to {number(h.beta[j])}"
        if h.l1 and not h.beta[j]:
            return f"{name} is exactly 0: the pull on it, {number(h.rho)}, is within ±λα = {number(h.l1)}."
        return f"Hold the rest still and solve for {name}: it goes {change}."
    dropped = int((h.beta == 0).sum())
    zeros = f", with {dropped} of {len(h.beta)} β exactly 0" if h.l1 and dropped else ""
    standing = f"the objective is {number(step.metrics['loss'], 5)}{zeros}"
    if step.kind == "sweep":
        return f"Sweep {sweep} updates each β in turn: {standing}."
    if step.kind == "end":
        return f"Converged after {count(sweep, 'sweep')}: {standing}."
    if not step.converged:
        remedy = "Raise λ or lower the degree" if params.standardise else "Standardise, or lower the degree"
        return f"Not converged: the powers of x are too alike. {remedy}."
    if isinstance(h, PreciseNet) and h.least_squares and not h.terms.basis.unique:
        return f"Converged to one answer of many: {why_not_unique(h.terms.basis)}."
    return f"Converged, after many more sweeps: {standing}."


def summary(h: ElasticNet, data: Dataset, params: Params) -> dict[str, Any]:
    objective = float(h.error) + penalty(h.beta, h.l1, h.l2)
    return {"coefficients": _curve(h)[1], "penalised_coefficients": h.beta, "objective": objective}


def _curve(h: ElasticNet) -> tuple[Polynomial, Array]:
    """With its coefficients of 1, x, x², …, in which a zero is exact."""
    if isinstance(h, PreciseNet):
        return h.polynomial, np.r_[h.polynomial.in_axis_units[0], h.terms.slopes(h.beta)]
    slopes = h.beta / h.terms.scales
    polynomial = Polynomial(np.r_[h.beta_0 - slopes @ h.terms.means, slopes], scale=h.terms.unit)
    return polynomial, polynomial.in_axis_units


def _equation(h: ElasticNet, view: View) -> Written:
    polynomial, in_axis_units = _curve(h)
    return Written(polynomial, view.data.x, in_axis_units)


def draw(h: ElasticNet, view: View) -> Drawing:
    if view.shows("least-squares"):
        free = curve(view, problem_of(h, view).unpenalised()[1])
        yield Lines(free, "ghost", layer="least-squares", legend="Least squares, λ = 0")
    yield residuals(view, h.predict, layer="residuals", glide="residuals")
    name = {0: "Ridge", 1: "Lasso"}.get(view.params.mix, "Elastic net")
    yield Lines(curve(view, h.predict), "main", legend=name, glide="curve")
    if len(h.beta) == 2 and view.shows("ellipses"):
        yield ellipse_chart(view, problem_of(h, view))
    if len(h.beta) > 1 and view.shows("surface"):
        yield surface_chart(view, problem_of(h, view))
    yield _bar_chart(view, h.beta)
    if view.shows("objective"):
        yield progress_chart(view, "Squared error + penalty", "loss", x_label="update", layer="objective")
    yield Fact.of("squared-error", "Squared error", h.error, 5)
    yield Fact.of("penalty", "Penalty", penalty(h.beta, h.l1, h.l2), 5)
    used = int(np.count_nonzero(h.beta))
    yield Fact("Terms in use", f"{used} of {len(h.beta)}", id="terms-in-use", number=used)
    if view.step.kind == "skip":
        yield Fact("Timeline", f"Skips from sweep {SWEEPS_SHOWN} to the end", id="skipped")
    yield from _equation(h, view).notes("h(x)")


def probe(h: ElasticNet, at: Array, view: View) -> Drawing:
    y = h.predict(at[:1])[0]
    yield from prediction(view, at[0], y)
    yield Working("At the probe", _equation(h, view).working(at[0], "h(x)"), answer=f"h(x) = {number(y, 4)}")


def _bar_chart(view: View, beta: Array) -> Chart:
    """One bar a term. A coefficient that is exactly zero is ringed, since a tiny one looks the same."""
    whole_run = np.array([step.model.beta for step in view.steps])
    low, high = min(whole_run.min(), 0), max(whole_run.max(), 0)
    room = 0.4 * (high - low) or 1.0
    places = np.arange(1, len(beta) + 1)
    marks: list[Mark] = [Lines(np.array([[0.4, 0], [len(beta) + 0.6, 0]]), "thin")]
    for place, value in enumerate(beta, start=1):
        bar = rectangles(place - 0.33, place + 0.33, 0, value)
        marks.append(Areas(bar, "fill", place - 1, opacity=0.85, glide=f"bar {place}"))
        if value:
            marks.append(Text((place, value), number(value, 2), "small", side="above" if value > 0 else "below"))
    zeros = places[beta == 0]
    marks.append(Points(np.c_[zeros, 0 * zeros], "ring", size=0.7, legend="Exactly 0" if len(zeros) else ""))
    return Chart(
        f"Coefficients β, {units(view.params)}",
        marks,
        x_range=(0.4, len(beta) + 0.6),
        y_range=(low - room, high + room),
        x_ticks={place: power("x", place) for place in places.tolist()},
        layer="coefficients",
        id="coefficients",
    )


def path_study(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    """Every coefficient against λ, solved from the largest λ down, each from the answer before."""
    problem = Problem(data, params.degree, params.standardise)
    penalties = _penalties(problem, params.penalty, params.mix)
    beta, path = np.zeros(params.degree), []
    for strength in penalties[::-1]:
        beta = problem.solve(beta, strength * params.mix, strength * (1 - params.mix))
        path.append(beta)
        yield None
    betas = np.array(path[::-1])
    marks: list[Mark] = [Lines(np.c_[penalties[[0, -1]], [0, 0]], "thin")]
    for term, values in enumerate(betas.T):
        legend = power("x", term + 1) if params.degree <= 6 else ""
        marks.append(Lines(np.c_[penalties, values], "plain", term, legend=legend))
    title = f"β against λ, {units(params)}"
    low, high = min(betas.min(), 0), max(betas.max(), 0)
    if params.penalty:
        now = np.c_[np.full(params.degree, params.penalty), betas[np.searchsorted(penalties, params.penalty)]]
        alone = np.sqrt(problem.total / (problem.squares[0] or np.inf))
        # Nearly equal terms have huge opposite coefficients at small λ, which would flatten the present ones.
        reach = 6 * max(np.abs(now[:, 1]).max(), alone) or np.inf
        low, high = max(low, -reach), min(high, reach)
        marks.append(Lines(np.c_[[params.penalty] * 2, [low, high]], "dashed"))
        marks.append(Points(now, "dot", np.arange(params.degree), size=1.4))
    label = f"λ, now {number(params.penalty)}" + ("" if params.penalty else " (off the left end)")
    room = 0.06 * (high - low) or 1.0
    across, up = (penalties[0], penalties[-1]), (low - room, high + room)
    yield Chart(title, marks, x_label=label, x_range=across, y_range=up, x_log=True, layer="path", id="path")


def _penalties(problem: Problem, current: float, mix: float) -> Array:
    """From where every coefficient has all but vanished, down through four decades, and round the current λ."""
    all_zero = (
        float(np.abs(problem.negative_gradient(np.zeros(len(problem.squares)), 0)).max()) / mix
        if mix > 1e-9
        else np.inf
    )
    all_small = 200 * float(problem.squares.max()) / (1 - mix) if mix < 1 else np.inf
    top = 2 * min(all_zero, all_small) or 1.0
    low, high = min(top / 10 ** (4 if mix else 5), (current or np.inf) / 2), max(top, 2 * current)
    return np.unique(np.r_[np.geomspace(low, high, PATH_SAMPLES), current or low, np.clip(all_zero, low, high)])
