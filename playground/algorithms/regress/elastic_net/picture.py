"""The elastic net in pictures and words: its coefficients, their paths over λ, and the penalty's ball."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.families.polynomials.picture import Equation, power, why_not_unique
from playground.algorithms.regress.elastic_net.fast import PreciseNet
from playground.algorithms.regress.elastic_net.fit import (
    SWEEPS_SHOWN,
    UPDATES_SHOWN,
    ElasticNet,
    penalty,
    soft_threshold,
)
from playground.algorithms.regress.elastic_net.params import Params
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Text, View, Working, count, number,
    subscript,
)  # fmt: skip
from playground.plotting import curve, prediction, progress_chart, rectangles, residuals

PATH_SAMPLES = 60
_ANGLES = np.linspace(0, 2 * np.pi, 361)
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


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
    return f"Converged, skipping from sweep {SWEEPS_SHOWN} to where the sweeps lead: {standing}."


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


def _equation(h: ElasticNet, view: View) -> Equation:
    polynomial, in_axis_units = _curve(h)
    return Equation(polynomial, view.data.x, in_axis_units)


def _problem(h: ElasticNet, view: View) -> Problem:
    if isinstance(h, PreciseNet):
        return h.terms
    return view.remember("problem", lambda: Problem(view.data, view.params.degree, view.params.standardise))


def draw(h: ElasticNet, view: View) -> Drawing:
    if view.shows("least-squares"):
        free = curve(view, _problem(h, view).unpenalised()[1])
        yield Lines(free, "ghost", layer="least-squares", legend="Least squares, λ = 0")
    yield residuals(view, h.predict, layer="residuals", glide="residuals")
    name = {0: "Ridge", 1: "Lasso"}.get(view.params.mix, "Elastic net")
    yield Lines(curve(view, h.predict), "main", legend=name, glide="curve")
    if len(h.beta) == 2 and view.shows("ellipses"):
        yield _ellipse_chart(view, _problem(h, view))
    yield _bar_chart(view, h.beta)
    if view.shows("objective"):
        yield progress_chart(view, "Squared error + penalty", "loss", x_label="update", layer="objective")
    yield Fact.of("squared-error", "Squared error", h.error, 5)
    yield Fact.of("penalty", "Penalty", penalty(h.beta, h.l1, h.l2), 5)
    used = int(np.count_nonzero(h.beta))
    yield Fact("Terms in use", f"{used} of {len(h.beta)}", id="terms-in-use", number=used)
    yield _equation(h, view).fact("h(x)")
    if view.step.kind in ("update", "end") and view.step.iteration <= UPDATES_SHOWN:
        yield _update(h, (view.step.iteration - 1) % len(h.beta), view)


def probe(h: ElasticNet, at: Array, view: View) -> Drawing:
    y = h.predict(at[:1])[0]
    yield from prediction(view, at[0], y)
    yield Working("At the probe", _equation(h, view).working(at[0], "h(x)"), answer=f"h(x) = {number(y, 4)}")


def _update(h: ElasticNet, j: int, view: View) -> Working:
    params = view.params
    squares = h.terms.squares if isinstance(h, PreciseNet) else (h.terms(view.data.x) ** 2).sum(axis=0)
    shrunk, scaled = number(soft_threshold(h.rho, h.l1), 4), "standardised" if params.standardise else "centred"
    lines = [
        f"z is {power('x', j + 1)}, {scaled}, and r is the residual without it.",
        f"Pull = 2 Σ z r = {number(h.rho, 4)}",
        f"Moved toward 0 by λα = {number(h.l1)}, it is {shrunk}.",
        f"β{subscript(j + 1)} = that ÷ (2 Σ z² + λ(1 − α))",
        f"= {shrunk} ÷ ({number(2 * squares[j], 4)} + {number(h.l2)}) = {number(h.beta[j], 4)}",
    ]
    return Working("This update", lines)


def _units(params: Params) -> str:
    return "standardised" if params.standardise else "in axis units"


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
        f"Coefficients β, {_units(view.params)}",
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
    title = f"β against λ, {_units(params)}"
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


def _ball(level: float, mix: float) -> Array:
    """The β at which (1 − α)/2 Σβ² + α Σ|β| equals a level: a circle, a diamond, or a shape between."""
    linear = mix * np.abs(_DIRECTIONS).sum(axis=1)
    radii = 2 * level / (linear + np.sqrt(linear**2 + 2 * (1 - mix) * level)) if level else 0 * linear
    return radii[:, None] * _DIRECTIONS


def _ellipse(problem: Problem, centre: Array, through: Array, reach: float) -> Array:
    """The contour of the squared error through a point, sampled densely near it, as it can be long and thin."""
    _, sizes, right = np.linalg.svd(np.r_[problem.terms, np.zeros((1, 2))], full_matrices=False)
    sizes = np.maximum(sizes, min(1e-7 * sizes[0], sizes[1] or np.inf) or 1.0)
    start = sizes * (right @ (through - centre))
    radius, half_turn = float(np.hypot(*start)), np.linspace(-1, 1, 241)
    sharpness = np.arcsinh(max(radius / sizes[-1] / reach, 1))
    angles = np.arctan2(start[1], start[0]) + np.pi * np.sinh(sharpness * half_turn) / np.sinh(sharpness)
    outline = centre + radius * np.c_[np.cos(angles), np.sin(angles)] / sizes @ right
    return np.where((np.abs(outline) < 1e3 * reach).all(axis=1, keepdims=True), outline, np.nan)


def _ellipse_chart(view: View, problem: Problem) -> Chart:
    """The answer is the point of the penalty's ball that the growing ellipses of the squared error touch first."""
    mix, answer = view.params.mix, view.steps[-1].model.beta
    free, outline = problem.unpenalised()[0], _ball(penalty(answer, mix, 1 - mix), mix)
    radius, distance = float(np.abs(outline).max()), float(np.abs(free).max())
    # Least squares is brought into view unless that would shrink the ball to a speck.
    seen = free * min(1, 5 * radius / distance) if radius and distance else free
    reach = max(radius, float(np.abs(seen).max())) or 1.0
    low, high = np.minimum(seen, -radius) - 0.3 * reach, np.maximum(seen, radius) + 0.3 * reach
    path = np.array([step.model.beta for step in view.history])
    marks: list[Mark] = [Lines(30 * reach * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]]), "faint")]
    marks += [Lines(_ellipse(problem, free, free + k * (answer - free), reach), "thin") for k in (1 / 3, 2 / 3, 4 / 3)]
    marks += [
        Areas(outline, "outlined", 2, opacity=0.2, legend="Same penalty"),
        Lines(_ellipse(problem, free, answer, reach), "plain", legend="Same error"),
        Points(free[None], "star", legend="λ = 0"),
        Lines(path, "accent", weight=0.4),
        Points(path[-1:], "dot", size=1.5, glide="beta"),
    ]
    return Chart(
        f"Error and penalty, {_units(view.params)}",
        marks,
        x_label="β₁, of x",
        y_label="β₂, of x²",
        x_range=(low[0], high[0]),
        y_range=(low[1], high[1]),
        equal=True,
        place="beside",
        layer="ellipses",
        id="ellipses",
    )
