"""Bayesian regression in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.basis import Polynomial, expansion
from playground.algorithms.families.polynomials.picture import Written
from playground.algorithms.families.trees.picture import digits_for
from playground.algorithms.regress.bayesian_linear.params import Params
from playground.algorithms.regress.bayesian_linear.fit import Belief, log_evidence
from playground.algorithms.regress.bayesian_linear.working import working as working
from playground.core import (
    Areas, Array, Bounds, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, PointStyle, Step, Table, View, Working,
    count, number,
)  # fmt: skip
from playground.plotting import curve, ellipse, line_across
from playground.plotting.curves import across_view, band, bells, near_view

SAMPLES = 5
RADIUS = math.sqrt(-2 * math.log(0.05))
"""The Mahalanobis distance within which 95% of a Gaussian in the plane lies."""


def caption(step: Step[Belief], before: Step[Belief] | None, data: Dataset, params: Params) -> str:
    n, shape = step.iteration, "line" if params.degree <= 1 else "curve"
    if before is None and params.standardise:
        tau = number(params.prior_sigma)
        return f"The prior is centred on the level line through the mean of y. Each weight has deviation τ = {tau}."
    if before is None:
        return f"The prior, before any point: each weight has mean 0 and deviation τ = {number(params.prior_sigma)}."
    if step.kind == "end":
        return f"The posterior, given {count(n, 'point')}. Each θ drawn from it is a plausible {shape}."
    if n - before.iteration > 1:
        return f"Multiply by the likelihood of {n - before.iteration:,} more points, which makes {n:,}."
    x, y = (number(column[n - 1], digits_for(column)) for column in data.points.T)
    return f"Point {n}: multiply by its likelihood, which favours {shape}s that pass near ({x}, {y})."


def summary(model: Belief, data: Dataset, params: Params) -> dict[str, Any]:
    return {
        "coefficients": polynomial(model, model.m).in_axis_units,
        "covariance": covariance_in_axis_units(model),
        "log_evidence": log_evidence(model, data.x, data.y, params),
        "prior_sigma": params.prior_sigma,
        "noise": params.noise,
        "standardise": params.standardise,
    }


def polynomial(model: Belief, theta: Array) -> Polynomial:
    """θᵀφ(x)"""
    return Polynomial(theta, model.phi.centre, model.phi.scale)


def covariance_in_axis_units(model: Belief) -> Array:
    """Of the coefficients of 1, x, x², …"""
    with np.errstate(over="ignore", invalid="ignore"):
        change = expansion(-model.phi.centre / model.phi.scale, 1 / model.phi.scale, model.phi.degree)
        return np.nan_to_num(change @ model.S @ change.T)


def draw(model: Belief, view: View) -> Drawing:
    data, params, seen = view.data, view.params, view.step.iteration
    x = across_view(view)
    mean, deviation = model.predict(x), model.deviation(x)
    noisy = band(view, x, mean, np.hypot(deviation, params.noise))
    yield Areas(noisy, "accent", opacity=0.1, layer="predictive-band", legend="95% of new points", glide="noisy")
    yield Areas(band(view, x, mean, deviation), "outlined", layer="band", legend="95% band for the curve", glide="band")
    thetas = model.sample(view.rng(), SAMPLES)
    for place, theta in enumerate(thetas):
        graph, legend = curve(view, polynomial(model, theta)), "" if place else "Samples of θ"
        yield Lines(graph, "plain", place + 1, weight=0.8, layer="samples", legend=legend, glide=f"sample {place}")
    yield Lines(curve(view, model.predict), "main", legend="Mean", glide="mean")
    yield PointStyle(faded=np.arange(len(data)) >= seen)

    before = view.steps[view.index - 1] if view.step.kind == "update" else None
    newest = data.points[before.iteration : seen] if before else data.points[:0]
    if len(newest) == 1:
        yield Points(newest, "active", legend="Newest point")
    yield Fact.of("points-seen", "Points seen", seen)
    yield Fact.of("log-evidence", "Log evidence", log_evidence(model, data.x[:seen], data.y[:seen], params), 4)
    yield from Written(polynomial(model, model.m), data.x).notes("Mean", "Mean of y")
    if params.degree:
        yield Fact.of("slope-deviation", "Deviation of θ₁", math.sqrt(model.S[1, 1]))
        yield from weight_charts(view, model, before.model if before else None, newest, thetas)


def probe(model: Belief, at: Array, view: View) -> Drawing:
    x, sigma = at[:1], view.params.noise
    mean, (doubt,) = model.predict(x), model.deviation(x)
    total = np.hypot(doubt, sigma)
    yield Areas(bells(view, x, mean, total, 45 * view.pixel[0]), "outlined", opacity=0.35)
    yield Points(np.c_[x, near_view(view, mean)], "dot", size=1.6)
    within = f"{number(mean[0], 4)} ± {number(2 * total)}"
    lines = [
        *Written(polynomial(model, model.m), view.data.x).working(x[0], "Mean"),
        Table(
            ("φᵀSφ", "σ²", "Variance", "Deviation"),
            [(doubt**2, sigma**2, total**2, total)],
            title="The predictive variance",
            id="variance",
            given=0,
        ),
        "The variance is φᵀSφ, which is doubt about θ, plus σ², which is noise.",
        f"A new point here is at {within} (2 standard deviations), with about 95% probability.",
    ]
    yield Working("At the probe", lines, answer=f"y = {within}")


def outline(belief: Belief) -> Array:
    """The ellipse that holds (θ₀, θ₁) with 95% probability, whatever the other weights are."""
    return ellipse(belief.m[:2], belief.S[:2, :2], RADIUS)


def weight_charts(view: View, model: Belief, before: Belief | None, newest: Array, thetas: Array) -> Drawing:
    """Prior × likelihood = posterior, in a window that holds the whole run and in one that follows the ellipse."""
    params, straight = view.params, view.params.degree == 1
    whole = Bounds.around(np.r_[outline(view.steps[0].model), outline(view.steps[-1].model)], 0.08)
    close = Bounds.around(np.r_[outline(before or model), outline(model)], 0.25)
    title = "Weight space" if straight else f"Weight space: 2 of the {params.degree + 1} weights"
    of_z = ", in z" if params.standardise else ""
    for layer, name, window in (("weights", title, whole), ("close-up", "Close-up", close)):
        marks: list[Mark] = []
        if straight and len(newest) == 1:
            # With more weights, one point's likelihood is not a function of these two.
            phi, y, wide = model.phi(newest[:, 0])[0], newest[0, 1], window.scaled(2, 2)
            low, high = (line_across(wide, phi, side * params.noise - y) for side in (-2, 2))
            marks.append(Areas(np.r_[low, high[::-1]], "fill", opacity=0.14, legend="Likelihood"))
        if view.index:
            marks.append(Lines(outline(before or view.steps[0].model), "dashed", weight=0.7, legend="Prior"))
        legend = "Posterior" if view.index else "Prior"
        marks.append(Areas(outline(model), "accent", opacity=0.3, legend=legend, glide="belief"))
        marks.append(Lines(outline(model), "accent", weight=0.6, glide="outline"))
        if view.shows("samples"):
            marks.append(Points(thetas[:, :2], "dot", 1 + np.arange(SAMPLES), size=1.2, glide="thetas"))
        yield Chart(
            f"{name}, with 95% ellipses" if straight and layer == "weights" else name, marks,
            x_label=f"intercept θ₀{of_z}", y_label=("slope θ₁" if straight else "θ₁") + of_z,
            x_range=window[:2], y_range=window[2:], equal=layer == "weights", place="beside", layer=layer, id=layer,
        )  # fmt: skip


def evidence_chart(scores: Array, degree: int) -> Chart:
    """A degree that is too low can score thousands less, so the chart is cut off below the last."""
    points, best = np.c_[np.arange(len(scores)), scores], int(scores.argmax())
    depth = 1.5 * max(scores[best] - min(scores[-1], scores[degree]), 2, 1e-9 * abs(scores[best]))
    marks = [
        Lines(np.maximum(points, (0, scores[best] - 20 * depth)), "plain"),
        Points(points[scores > scores[best] - depth], "dot"),
        Points(points[[best]], "star", legend=f"Best, degree {best}"),
        Points(points[[degree]], "active", legend="Now"),
    ]
    y_range = (scores[best] - depth, scores[best] + 0.2 * depth)
    return Chart("Log evidence", marks, x_label="degree", x_whole=True, y_range=y_range)
