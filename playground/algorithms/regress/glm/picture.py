"""A GLM in pictures and words: the distribution of y at an x, and the response that gives its mean."""

import math
from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.families.polynomials.picture import Equation, sample_places, why_not_unique
from playground.algorithms.regress.glm.params import Params
from playground.algorithms.regress.glm.fit import GLM, has_no_maximum, response
from playground.algorithms.regress.glm.refusals import nearest_allowed
from playground.core import (
    Areas, Array, Bounds, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, Table, Text, View, Working, count,
    number, subscript,
)  # fmt: skip
from playground.core.wording import from_log
from playground.plotting import curve, prediction, progress_chart, rectangles, residuals, segments
from playground.plotting.curves import bells, bracketed, some_points

MAX_BARS = 60
RESPONSE_NAMES = {"gaussian": "Identity", "bernoulli": "Sigmoid", "poisson": "Exponential"}
PARTS = ("b(y)", "T(y)", "a(η)", "Link", "Mean a′(η)")
WRITTEN = {
    "gaussian": ("exp(−y²/2)/√(2π)", "y", "η²/2", "identity: η = μ", "μ = η"),
    "bernoulli": ("1", "y", "log(1 + exp η)", "logit: η = log(μ/(1 − μ))", "μ = 1/(1 + exp(−η))"),
    "poisson": ("1/y!", "y", "exp η", "log: η = log μ", "μ = exp η"),
}
LARGEST_WORKED = 1e4
"""Beyond this η or y, the parts are too large to read, and cancel."""
_BREAK = np.full((1, 2), np.nan)


def caption(step: Step[GLM], before: Step[GLM] | None, data: Dataset, params: Params) -> str:
    h, deviance = step.model, number(step.model.deviance, 5)
    if before is None:
        return f"Start with the same mean at every x: the deviance is {deviance}."
    if step.kind != "end":
        change = f"the deviance goes from {number(before.model.deviance, 5)} to {deviance}"
        return f"Newton step {step.iteration}{', shortened' if step.kind == 'shortened' else ''}: {change}."
    if step.converged and not h.phi.unique:
        return f"Converged to one answer of many: {why_not_unique(h.phi)}."
    if step.converged:
        return f"Converged after {count(step.iteration, 'Newton step')}: the deviance is {deviance}."
    if not has_no_maximum(params.family, data.x, data.y, params.degree):
        return "Not converged: the best curve is too steep to compute. Lower the degree, or add points."
    separable = params.family == "bernoulli"
    cause = "the 0s and 1s can be separated" if separable else "the mean can sink for ever at the zeros"
    cause = cause if np.ptp(data.y) else f"every y is {data.y[0]:.0f}"
    return f"Cannot converge: {cause}, so the likelihood has no maximum."


def summary(h: GLM, data: Dataset, params: Params) -> dict[str, Any]:
    endless = has_no_maximum(params.family, data.x, data.y, params.degree)
    return {"coefficients": polynomial(h, h.theta).in_axis_units, "deviance": h.deviance, "has_maximum": not endless}


def polynomial(h: GLM, theta: Array) -> Polynomial:
    """The score η(x) that these weights give."""
    return Polynomial(h.phi.coefficients(theta, h.eta_0), h.phi.centre, h.phi.scale)


def draw(h: GLM, view: View) -> Drawing:
    (x, room), sigma, name = sample_places(view), np.sqrt(h.deviance / len(view.data)), view.params.family
    shapes = _distributions(view, x, h.predict(x), sigma, room)
    yield Areas(shapes, "accent", opacity=0.25, layer="distributions", legend=f"{name.title()} p(y | x)")
    if name == "bernoulli":
        yield from _bar_labels(view, x, h.predict(x), room)
    yield residuals(view, h.predict, layer="residuals", glide="residuals")
    yield Lines(curve(view, h.score), "dashed", layer="score", legend="Score η", glide="score")
    yield Lines(curve(view, h.predict), "main", legend="Mean of y", glide="curve")
    yield _response_chart(view)
    yield progress_chart(view, "Deviance", "deviance", x_label="Newton step", layer="deviance")
    yield Fact.of("deviance", "Deviance", h.deviance, 5)
    if name == "gaussian":
        yield Fact.of("sigma", "Likeliest σ", sigma, 4)
    equation = Equation(polynomial(h, h.theta), view.data.x)
    yield equation.fact("Score η")
    if h.before is not None and view.step.converged is None:
        shown = equation.polynomial
        before = polynomial(h, h.before).about(shown.centre, shown.scale).coefficients
        cells = np.c_[before, equation.coefficients - before, equation.coefficients]
        rows = [(f"θ{subscript(j)}", *(number(value, 4) for value in row)) for j, row in enumerate(cells)]
        rule = "The step is (XᵀWX)⁻¹ Xᵀ(y − μ), halved if it overshoots. W holds each point's variance."
        table = Table(("", "Before", "Step", "After"), rows)
        yield Working(f"This step, in powers of {equation.letter}", [rule, table])
    yield family_working(name)


def family_working(name: str) -> Working:
    table = Table(("Part", name.title()), list(zip(PARTS, WRITTEN[name], strict=True)))
    unit = ["This takes σ = 1, which has no effect on θ."] if name == "gaussian" else []
    return Working("The exponential family", ["p(y; η) = b(y) exp(η T(y) − a(η))", table, *unit])


def parts_working(name: str, eta: float, height: float) -> list[str]:
    """The family's parts in numbers, at the allowed y nearest to a height."""
    y = float(nearest_allowed(np.array([height]), name)[0])
    if not max(abs(y), abs(eta)) < LARGEST_WORKED:
        return []
    log_b, a = _log_base_and_partition(name, y, eta)
    return [
        f"At y = {number(y)}{', taking σ = 1' if name == 'gaussian' else ''}: "
        f"b(y) = {from_log(log_b)}, T(y) = {number(y)} and a(η) = {number(a, 4)}.",
        f"b(y) exp(η T(y) − a(η)) = {from_log(log_b + eta * y - a)}",
    ]


def _log_base_and_partition(name: str, y: float, eta: float) -> tuple[float, float]:
    """log b(y) and a(η)."""
    if name == "gaussian":
        return -(y * y + math.log(2 * math.pi)) / 2, eta**2 / 2
    if name == "bernoulli":
        return 0.0, float(np.logaddexp(0, eta))
    return -math.lgamma(y + 1), float(response(np.array(eta), name))


def poisson_probabilities(counts: Array, mean: float) -> Array:
    if mean > 1e7:  # the exact form cancels here, and the Gaussian is as good
        return np.exp(-((counts - mean) ** 2) / (2 * mean)) / math.sqrt(2 * math.pi * mean)
    log_factorials = np.array([math.lgamma(each + 1) for each in counts])
    return np.exp(counts * math.log(max(mean, 1e-300)) - mean - log_factorials)


def probe(h: GLM, at: Array, view: View) -> Drawing:
    eta, mean, sigma = float(h.score(at[:1])[0]), h.predict(at[:1]), np.sqrt(h.deviance / len(view.data))
    yield Areas(_distributions(view, at[:1], mean, sigma, sample_places(view)[1]), "outlined", 1, opacity=0.45)
    yield from prediction(view, at[0], mean[0])
    yield _response_chart(view, eta)
    score = Equation(polynomial(h, h.theta), view.data.x).working(at[0], "η")
    lines = [
        *score,
        *parts_working(view.params.family, eta, at[1]),
        *mean_working(view.params.family, eta, mean[0], sigma),
    ]
    yield Working("At the probe", lines, answer=_answer(view.params.family, mean[0]))


def _answer(name: str, mean: float) -> str:
    if name != "bernoulli":
        return f"Mean μ = {number(mean, 4)}"
    chance = _chance(mean)
    return f"P(y = 1) {chance[0]} {chance[1:]}" if chance[0] in "<>" else f"P(y = 1) = {chance}"


def _distributions(view: View, x: Array, means: Array, sigma: float, room: float) -> Array:
    """p(y | x) at each x, lying on its side: bells for a density, and bars on one scale for probabilities."""
    if view.params.family == "gaussian":
        return bells(view, x, means, sigma, 0.8 * room)
    if view.params.family == "bernoulli":
        left, y, half = np.r_[x, x], np.repeat([0, 1], len(x)), min(20 * view.pixel[1], 0.15)
        return rectangles(left, left + room * np.r_[1 - means, means], y - half, y + half)
    tallest = 1 / np.sqrt(2 * np.pi * max(float(np.quantile(view.data.y, 0.15)), 0.7))
    shapes = [_poisson(view, at, mean, room, tallest) for at, mean in zip(x, means, strict=True)]
    return np.concatenate(shapes)


def _poisson(view: View, x: float, mean: float, room: float, tallest: float) -> Array:
    reach = 3.5 * np.sqrt(mean) + 1
    low, high = max(mean - reach, 0, view.bounds.bottom - 1), min(mean + reach, view.bounds.top + 1)
    if low > high:
        return _BREAK
    counts = np.unique(np.rint(np.linspace(low, high, MAX_BARS + 1)))
    lengths = room * np.minimum(poisson_probabilities(counts, mean) / tallest, 1.7)
    if high - low > MAX_BARS or view.pixel[1] > 1 / 4:
        return np.r_[[[x, counts[0]]], np.c_[x + lengths, counts], [[x, counts[-1]], [x, counts[0]]], _BREAK]
    half = min(0.35, 9 * view.pixel[1])
    bars = rectangles(x, x + lengths, counts - half, counts + half)[lengths > view.pixel[0] / 2]
    return np.concatenate([_BREAK, *(np.r_[bar, _BREAK] for bar in bars)])


def _bar_labels(view: View, x: Array, means: Array, room: float) -> Drawing:
    """Bernoulli's two bars lie among the points, so they are joined and labelled."""
    yield Lines(segments(np.c_[x, 0 * x], np.c_[x, 0 * x + 1]), "faint", layer="distributions")
    inset = min(20 * view.pixel[1], 0.15)
    for at, mean in zip(x + room / 3, means.round(2), strict=True):
        yield Text((at, 1 - inset), _chance(mean), "small", side="below", layer="distributions")
        yield Text((at, inset), _chance(1 - mean), "small", side="above", layer="distributions")


def _chance(probability: float) -> str:
    """The sigmoid never reaches 0 or 1, so its rounding must not."""
    return "<0.01" if probability < 0.005 else ">0.99" if probability > 0.995 else f"{probability:.2f}"


def _response_chart(view: View, probed: float | None = None) -> Chart:
    """The response function, with each point at its score. The curve is fixed; the fit slides the points along η."""
    name, points = view.params.family, some_points(view, 500)
    final = view.steps[-1].model.score(points[:, 0])
    low, high = Bounds.around(np.c_[final, final])[:2]
    # Wide enough to show the response's bend, and no wider when the scores run off without end.
    if name == "bernoulli":
        low, high = np.clip(low, -15, -4), np.clip(high, 4, 15)
    elif name == "poisson":
        high = np.clip(high, 0, 36) + 0.3
        low = np.clip(low, high - 15, high - 2)
    y = view.data.y if name == "gaussian" else np.r_[0, 1, view.data.y]
    heights = Bounds.around(np.c_[y, y])
    span = heights.scaled(1, 20)[2:]

    def placed(eta: Array, y: Array) -> Array:
        return np.c_[np.clip(eta, 2 * low - high, 2 * high - low), np.clip(y, *span)]

    eta = np.linspace(low, high, 200)
    marks: list[Mark] = [
        Points(placed(view.step.model.score(points[:, 0]), points[:, 1]), "dot", size=0.8, glide="scores"),
        Lines(placed(eta, response(eta, name)), "main"),
    ]
    if probed is not None:
        marks.append(Points(placed(np.array([probed]), response(np.array([probed]), name)), "active"))
    return Chart(
        f"{RESPONSE_NAMES[name]} response",
        marks,
        x_label="score η",
        y_label="y, and its mean",
        x_range=(float(low), float(high)),
        y_range=(heights.bottom, heights.top),
        place="beside",
        layer="response",
        id="response",
    )


def mean_working(name: str, eta: float, mean: float, sigma: float) -> list[str]:
    """From the score to the distribution, in numbers."""
    if name == "gaussian":
        return [f"μ = η = {number(mean, 4)}", f"y is Gaussian round μ, with σ = {number(sigma)}."]
    if name == "bernoulli":
        rest = response(np.array([-eta]), name)[0]
        chance = f"1 − {number(rest)}" if 0 < rest < 1e-3 else number(mean)
        return [f"μ = 1/(1 + exp(−{bracketed(eta, 4)})) = {chance}", f"So P(y = 1) = {chance}."]
    likeliest = np.floor(mean)
    chance = number(poisson_probabilities(np.array([likeliest]), mean)[0])
    return [
        f"μ = exp({number(eta, 4)}) = {number(mean, 4)}",
        f"The likeliest count is {number(likeliest)}, with probability {chance}.",
    ]
