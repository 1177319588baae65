"""A GLM in pictures and words: the mean of y, and its distribution at an x."""

from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.picture import Written, sample_places, why_not_unique
from playground.algorithms.regress.glm.params import Params
from playground.algorithms.regress.glm.fit import GLM, has_no_maximum
from playground.algorithms.regress.glm.charts import family_charts, middle_x, response_chart
from playground.algorithms.regress.glm.family import mean_working, parts_working, poisson_probabilities
from playground.algorithms.regress.glm.working import errors_of, polynomial, rounding
from playground.algorithms.regress.glm.working import working as working
from playground.core import (
    Areas, Array, Dataset, Drawing, Fact, Lines, Step, Text, View, Working, count,
    number,
)  # fmt: skip
from playground.plotting import curve, prediction, progress_chart, rectangles, residuals, segments
from playground.plotting.curves import bells

MAX_BARS = 60
LINKS = {"gaussian": "μ = η", "bernoulli": "logit μ = η", "poisson": "log μ = η"}
_BREAK = np.full((1, 2), np.nan)


def caption(step: Step[GLM], before: Step[GLM] | None, data: Dataset, params: Params) -> str:
    h, deviance = step.model, number(step.model.deviance, 5)
    if before is None and params.by_hand:
        return f"Start from your θ: the deviance is {deviance}."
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
        if params.by_hand:
            return "Not converged: from this start, whole Newton steps miss the maximum. Start nearer to it."
        return "Not converged: the best curve is too steep to compute. Lower the degree, or add points."
    separable = params.family == "bernoulli"
    cause = "the 0s and 1s can be separated" if separable else "the mean can sink for ever at the zeros"
    cause = cause if np.ptp(data.y) else f"every y is {data.y[0]:.0f}"
    return f"Cannot converge: {cause}, so the likelihood has no maximum."


def summary(h: GLM, data: Dataset, params: Params) -> dict[str, Any]:
    endless = has_no_maximum(params.family, data.x, data.y, params.degree)
    return {
        "coefficients": polynomial(h, h.theta).in_axis_units,
        "deviance": h.deviance,
        "has_maximum": not endless,
        "standard_errors": errors_of(h, data),
    }


def draw(h: GLM, view: View) -> Drawing:
    (x, room), sigma, name = sample_places(view), np.sqrt(h.deviance / len(view.data)), view.params.family
    shapes = _distributions(view, x, h.predict(x), sigma, room)
    yield Areas(shapes, "accent", opacity=0.25, layer="distributions", legend=f"{name.title()} p(y | x)")
    if name == "bernoulli":
        yield from _bar_labels(view, x, h.predict(x), room)
    yield residuals(view, h.predict, layer="residuals", glide="residuals")
    yield Lines(curve(view, h.score), "dashed", layer="score", legend="Score η", glide="score")
    yield Lines(curve(view, h.predict), "main", legend="Mean of y", glide="curve")
    yield response_chart(view)
    yield from family_charts(view, middle_x(view))
    yield progress_chart(view, "Deviance", "deviance", x_label="Newton step", layer="deviance")
    yield Fact.of("deviance", "Deviance", h.deviance, 5)
    if name == "gaussian":
        yield Fact.of("sigma", "Likeliest σ", sigma, 4)
    yield from Written(polynomial(h, h.theta), view.data.x, least=rounding(h, view.data)).notes("Score η", LINKS[name])


def probe(h: GLM, at: Array, view: View) -> Drawing:
    eta, mean, sigma = float(h.score(at[:1])[0]), h.predict(at[:1]), np.sqrt(h.deviance / len(view.data))
    yield Areas(_distributions(view, at[:1], mean, sigma, sample_places(view)[1]), "outlined", 1, opacity=0.45)
    yield from prediction(view, at[0], mean[0])
    yield response_chart(view, eta)
    yield from family_charts(view, float(at[0]))
    score = Written(polynomial(h, h.theta), view.data.x).working(at[0], "η")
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
