"""LDA in pictures and words: the line, and the axis to project on."""

import numpy as np

from playground.algorithms.classify.lda.params import Params
from playground.algorithms.classify.lda.fit import LDA
from playground.algorithms.families.generative.discriminants import (
    draw_gaussians,
    means_caption,
    probe,
    summary,
    thinned,
)
from playground.algorithms.families.generative.estimators import working
from playground.algorithms.families.generative.picture import listed
from playground.core import Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Step, View
from playground.numerics.gaussians import fisher_direction, normal_log_densities
from playground.plotting import ellipse, line_across, segments

__all__ = ["caption", "draw", "probe", "summary", "working"]

TICK_PIXELS = 6


def caption(step: Step[LDA], before: Step[LDA] | None, data: Dataset, params: Params) -> str:
    if step.kind == "means":
        return means_caption(step.model)
    if step.kind == "priors":
        return f"Weigh by the priors ({listed(step.model.prior)}): with one covariance, boundaries are straight."
    divisor = len(data) if params.estimate == "mle" else len(data) - len(data.classes)
    shrunk = f", shrink by {params.shrinkage:.2g}" if params.shrinkage else ""
    return f"Add up the scatter round each mean, divide by {divisor:,}{shrunk}: one covariance for all."


def draw(model: LDA, view: View) -> Drawing:
    yield from draw_gaussians(model, view, _explain(model, view))
    if view.shows("projection-axis") or view.shows("projected-points"):
        yield from _projection(model, view)


def _explain(model: LDA, view: View) -> Drawing:
    yield Fact.of("covariance-parameters", "Covariance parameters", 3)
    if view.step.kind == "covariance" and view.shows("ellipses"):
        for group, mean in enumerate(model.mu):
            own = np.cov(view.data.points[view.data.labels == group].T, bias=True)
            yield Lines(ellipse(mean, own, 2), "dashed", group, layer="ellipses", legend="Its own 2σ")


def _projection(model: LDA, view: View) -> Drawing:
    centre = np.average(model.mu, axis=0, weights=view.data.class_counts)
    apart = model.mu - centre
    best, ratio = fisher_direction((apart.T * view.data.class_counts) @ apart / len(view.data), model.Sigma)
    # It points from the first class towards the last. Means that coincide have no axis.
    axis = None if ratio < 1e-18 else best if best @ (apart[-1] - apart[0]) >= 0 else -best
    marks: list[Mark] = []
    if axis is not None:
        normal = np.array([-axis[1], axis[0]])
        line = line_across(view.bounds, normal, -normal @ centre)
        yield Lines(line, "accent", weight=0.5, layer="projection-axis", legend="Projection axis")
        some = thinned(view.data)
        along = (some.points - centre) @ axis
        feet = centre + along[:, None] * axis
        tick = TICK_PIXELS * normal / np.hypot(*(normal / view.pixel))
        for group in range(len(model.mu)):
            own = feet[some.labels == group]
            yield Lines(segments(own - tick, own + tick), "plain", group)
        if view.shows("projected-points"):
            yield Lines(segments(some.points, feet), "faint", layer="projected-points")
            marks = _densities(model, centre, axis, along, some.labels)
    title = "Prior × density along the projection axis"
    yield Chart(title, marks, x_label="distance from the overall mean", y_ticks={}, layer="projected-points")


def _densities(model: LDA, centre: Array, axis: Array, along: Array, labels: Array) -> list[Mark]:
    means, variance = (model.mu - centre) @ axis, axis @ model.Sigma @ axis
    places = np.unique(means[:, None] + np.sqrt(variance) * np.linspace(-4, 4, 41))
    logs = normal_log_densities(places, means, np.full(len(means), variance))
    heights = model.prior[:, None] * np.exp(logs)
    marks: list[Mark] = []
    for group, height in enumerate(heights):
        curve = np.c_[places, height]
        marks += [Areas(np.r_[[[places[0], 0]], curve, [[places[-1], 0]]], "fill", group)]
        marks += [Lines(curve, "plain", group)]
    rug = -heights.max() * (0.08 + 0.3 * labels / max(len(means), 3))
    return [*marks, Points(np.c_[along, rug], "data", labels, size=0.55)]
