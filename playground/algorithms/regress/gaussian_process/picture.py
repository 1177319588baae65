"""A Gaussian process in pictures and words."""

import math
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.random import Generator

from playground.algorithms.regress.gaussian_process.params import Params
from playground.algorithms.regress.gaussian_process.fit import Posterior, Prior
from playground.algorithms.regress.gaussian_process.working import working as working
from playground.algorithms.families.kernel_tables import terms_table
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Points, PointStyle, Step, View, Working, count,
    number, point_normals,
)  # fmt: skip
from playground.numerics.distances import spread
from playground.plotting.curves import CURVE_SAMPLES, band, bells, bracketed, graph, some_points

WAVES = 96
FASTEST = {"rbf": 2.6, "matern": 5.5}
"""The fastest wave turns by sinh of this, in radians, in each length scale."""


def caption(step: Step[Posterior], before: Step[Posterior] | None, data: Dataset, params: Params) -> str:
    prior, n = step.model.prior, step.iteration
    if before is None:
        return f"The prior: before any point is seen, every height is {give_or_take(prior.m, prior.a)} (mean ± 2σ)."
    if step.kind == "point":
        (mean,), (deviation,) = before.model.predict(data.x[n - 1 : n]), before.model.deviation(data.x[n - 1 : n])
        expected = give_or_take(mean, math.hypot(deviation, prior.s))
        return f"Point {n}: expected y = {expected}, and saw {number(data.y[n - 1])}."
    if step.kind == "batch":
        return f"Condition on {count(n - before.iteration, 'more point')}, which makes {n:,}."
    ending = "if the prior is right, each height lies in the band with 95% probability"
    if prior.s > params.noise:
        ending = f"the noise is taken as {number(prior.s)}, the least that rounding allows"
    return f"The posterior, given {count(n, 'point')}: {ending}."


def summary(model: Posterior, data: Dataset, params: Params) -> dict[str, Any]:
    settings = {"length_scale": model.prior.length, "amplitude": model.prior.a, "noise": model.prior.s}
    return {"log_likelihood": model.log_likelihood, "prior_mean": model.prior.m, **settings}


def draw(model: Posterior, view: View) -> Drawing:
    prior, seen = model.prior, len(model.y)
    x = ticks(view, prior.length)
    mean, deviation = model.predict(x), model.deviation(x)
    noisy = band(view, x, mean, np.hypot(deviation, model.prior.s))
    yield Areas(noisy, "outlined", opacity=0.08, layer="predictive-band", legend="95% of points", glide="noisy")
    yield Areas(band(view, x, mean, deviation), "accent", layer="band", legend="Mean ± 2σ", glide="band")
    for place, y in enumerate(samples(model, x, view.data, view.rng()).T if view.shows("samples") else ()):
        legend = "" if place else "Sampled curves"
        yield Lines(graph(view, x, y), "plain", place + 1, layer="samples", legend=legend, glide=f"sample {place}")
    yield Lines(graph(view, x, mean), "main", legend="Mean μ", glide="mean")
    yield PointStyle(faded=np.arange(len(view.data)) >= seen)
    yield kernel_chart(view, prior)
    yield Fact.of("points-seen", "Points seen", seen)
    yield Fact.of("log-likelihood", "Log marginal likelihood", model.log_likelihood, 4)
    if seen == view.steps[view.index - 1].iteration + 1:
        yield Points(view.data.points[seen - 1 : seen], "active", legend="Newest point")


def probe(model: Posterior, at: Array, view: View) -> Drawing:
    x, a, m = at[:1], model.prior.a, model.prior.m
    (mean,), (deviation,) = model.predict(x), model.deviation(x)
    yield Areas(bells(view, x, np.array([mean]), deviation, 45 * view.pixel[0]), "outlined", opacity=0.35)
    yield Points(graph(view, x, np.array([mean])), "dot", size=1.6)
    answer = f"μ ± 2σ = {give_or_take(mean, deviation)}"
    if not len(model.y):
        sentence = f"No point has been seen, so μ = m = {number(m, 4)} and σ = {number(a)}."
        yield Working("At the probe", [sentence], answer=answer)
        return
    k, offsets = model.prior.k(model.X, x)[:, 0], model.y - m
    weights = model.solve(k)
    lines = [
        f"μ = m + Σwᵢ(yᵢ − m) = {number(m, 4)} + {bracketed(mean - m, 4)} = {number(mean, 4)}",
        f"σ² = a² − Σwᵢkᵢ = {number(a**2, 5)} − {number(a**2 - deviation**2, 5)} = {number(deviation**2)}",
        f"With 95% probability the curve is at {give_or_take(mean, deviation)}, and a new point at "
        f"{give_or_take(mean, math.hypot(deviation, model.prior.s))}.",
    ]
    products = {"w(y − m)": weights * offsets, "wk": weights * k}
    table = terms_table(view.data, np.arange(len(k)), {"y − m": offsets, "k": k, "w": weights}, products)
    yield Working(
        "At the probe", [f"At x = {number(x[0], 4)}, the weights are w = C⁻¹k:", table, *lines], answer=answer
    )


def samples(model: Posterior, x: Array, data: Dataset, rng: Generator, size: int = 3) -> Array:
    """(len(x), size) curves. Each is a curve from the prior, corrected by how it misses the points (Matheron)."""
    prior = model.prior
    mix = prior.a * rng.normal(size=(2 * WAVES, size))
    # A round origin near the data lets the curves stretch with ℓ, yet stay put while a point is dragged.
    origin = round(float(data.x.mean()), -1 - math.floor(math.log10(spread(data.x))))
    at_points, drawn = np.split(mixed_waves(prior, np.r_[model.X, x] - origin, mix), [len(model.X)])
    imagined = at_points + prior.s * point_normals(data.ids[: len(model.y)], rng, size)
    return prior.m + drawn + model.smooth(x, (model.y - prior.m)[:, None] - imagined)


def mixed_waves(prior: Prior, x: Array, mix: Array) -> Array:
    """waves(x) @ mix. Where they turn only a few times, a polynomial through a few heights gives it to rounding."""
    low, half = x.min(), np.ptp(x) / 2
    size = 25 + 1.25 * math.sinh(FASTEST[prior.kernel]) * half / prior.length
    if not half or size > min(len(x) / 3, 2 * WAVES):
        return waves(prior, x) @ mix
    nodes = chebyshev.chebpts1(size := int(size))
    series = chebyshev.chebvander(nodes, size - 1).T @ (waves(prior, low + half * (nodes + 1)) @ mix) * (2 / size)
    series[0] /= 2
    return chebyshev.chebvander((x - low) / half - 1, size - 1) @ series


def waves(prior: Prior, x: Array) -> Array:
    """(len(x), 2 · WAVES). Times standard normal numbers, this is one function from the prior, at any x.

    Each wave has its frequency's share of the kernel's spectrum. Slow ones are evenly spaced, fast ones sparse.
    """
    rough = prior.kernel == "matern"
    places = (np.arange(WAVES) + 0.5) * FASTEST[prior.kernel] / WAVES
    speeds = np.sinh(places)
    power = np.cosh(places) * ((3 + speeds**2) ** -2 if rough else np.exp(-(speeds**2) / 2))
    angles = np.outer(x / prior.length, speeds)
    return np.c_[np.cos(angles), np.sin(angles)] * np.tile(np.sqrt(power / power.sum()), 2)


def ticks(view: View, length: float) -> Array:
    """Where to work out the curves. Spikes too narrow for evenly spaced ticks are sampled at their points."""
    x = np.linspace(view.bounds.left, view.bounds.right, CURVE_SAMPLES)
    if length > 2 * (x[1] - x[0]):
        return x
    spikes = some_points(view, CURVE_SAMPLES)[:, 0]
    return np.union1d(x, spikes[(x[0] < spikes) & (spikes < x[-1])])


def give_or_take(mean: float, deviation: float) -> str:
    """Two standard deviations either way, with the mean rounded to the same decimal place."""
    if not deviation:
        return f"{number(mean, 4)} ± 0"
    decimals = 1 - math.floor(math.log10(2 * deviation))
    return f"{number(round(float(mean), decimals), 12)} ± {number(round(2 * float(deviation), decimals))}"


def kernel_chart(view: View, prior: Prior) -> Chart:
    length = prior.length
    reach = max(view.bounds.width / 2, length)
    gaps = np.union1d(np.linspace(0, reach, 100), np.linspace(0, min(5 * length, reach), 100))
    gaps = np.r_[length, gaps]
    curve = np.c_[gaps, prior.k(gaps, np.zeros(1)) / prior.a**2]
    marks = [Lines(curve[1:], "accent"), Points(curve[:1], "dot", size=1.4, legend="At ℓ")]
    title = "Correlation of two heights"
    return Chart(title, marks, x_label="distance in x", x_range=(0, reach), y_range=(-0.03, 1.05), layer="kernel")


def likelihood_chart(lengths: Array, scores: Array, now: float) -> Chart:
    """The curve plunges for long length scales, so only its upper part is shown."""
    curve, best = np.c_[lengths, scores], scores.argmax()
    depth = 1.3 * max(scores[best] - min(scores[0], scores[lengths == now][0]), 2, 1e-9 * abs(scores[best]))
    marks = [
        Lines(np.maximum(curve, (0, scores[best] - 20 * depth)), "plain"),
        Points(curve[best : best + 1], "star", legend=f"Best, ℓ ≈ {number(lengths[best], 2)}"),
        Points(curve[lengths == now], "active", legend="Now"),
    ]
    y_range = (scores[best] - depth, scores[best] + 0.2 * depth)
    return Chart("Log marginal likelihood", marks, x_label="length scale ℓ", x_log=True, y_range=y_range)
