"""What the pictures of LDA and QDA share. Their models have `mu`, `Sigma`, `prior` and `log_joint`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.generative.picture import (
    EQUAL_PRIORS, LogJoint, awaiting_probe, bayes_rule_at, class_ellipses, class_table, leading_classes,
    log_joint_regions, priors_fact, sampled,
)  # fmt: skip
from playground.core import Array, Contours, Dataset, Drawing, Lines, Points, Regions, Table, View, Working, number
from playground.numerics.gaussians import from_standard_normals, log_peaks, squared_mahalanobis
from playground.plotting import segments

MAX_SPOKES = 600
ENTRIES = ("Var x₁", "Var x₂", "Cov")


def means_caption(model: Any) -> str:
    return f"Average each of the {len(model.mu)} classes. On the means alone, the nearest one would win."


def _covariances(model: Any) -> Array:
    return np.broadcast_to(model.Sigma, (len(model.mu), 2, 2))


def summary(model: Any, data: Dataset, params: Any) -> dict[str, Any]:
    return {"means": model.mu, "covariances": _covariances(model), "priors": model.prior}


def sample(model: Any, groups: Array, rng: Generator) -> Array:
    return from_standard_normals(rng.normal(size=(len(groups), 2)), model.mu[groups], _covariances(model)[groups])


def draw_gaussians(model: Any, view: View, explanation: Drawing) -> Drawing:
    """The explanation is shown once there are covariances."""
    if view.step.kind == "priors":
        yield log_joint_regions(model, view, view.xs, view.ys)
        yield from sampled(view, model.prior, lambda groups, rng: sample(model, groups, rng))
        yield priors_fact(model.prior)
    else:
        logs = view.field_of(LogJoint(model), view.xs, view.ys)
        yield Regions(view.xs, view.ys, logs, boundary="ghost", layer="regions", legend="Boundary so far")
    if view.step.kind == "means":
        some, sizes = thinned(view.data), view.data.class_counts
        for group, mean in enumerate(model.mu):
            yield Lines(segments(some.points[some.labels == group], mean), "faint", group)
        rows = [(f"{size:,}", number(x, 4), number(y, 4)) for size, (x, y) in zip(sizes, model.mu, strict=True)]
        yield Working("The means", [class_table(("Points", "Mean x₁", "Mean x₂"), rows)])
    else:
        if view.shows("contour"):
            yield Contours(
                view.xs, view.ys, view.field.max(axis=2), [0.9], "thin", layer="contour", legend="Posterior = 0.9"
            )
        yield from class_ellipses(model.mu, _covariances(model))
        yield from explanation
    yield Points(model.mu, "centre", np.arange(len(model.mu)), legend="Mean")
    yield awaiting_probe()


def probe(model: Any, at: Array, view: View) -> Drawing:
    distances = np.sqrt(squared_mahalanobis(at[None], model.mu, model.Sigma)[0])
    shown = leading_classes(model.log_joint(at[None])[0])
    if view.step.kind == "means":
        winner = int(distances.argmin())
        yield Lines(segments(at, model.mu[shown]), "thin")
        yield Lines(segments(at, model.mu[winner]), "accent", winner)
        table = class_table(("Distance",), [(number(gap),) for gap in np.hypot(*(model.mu - at).T)], shown)
        name = view.data.classes[winner]
        lines: list[str | Table] = [table, f"The mean of class {name} is the nearest."]
        yield Working("At the probe", lines, answer=f"Nearest mean: {name[:20]}")
        yield awaiting_probe(hint="The next step brings the likelihoods.")
        return
    for group in shown.tolist():
        yield Lines(segments(at, model.mu[group]), "dashed", group)
    peaks = np.exp(log_peaks(_covariances(model)))
    rows = [(number(peak), f"{number(distance)} σ") for peak, distance in zip(peaks, distances, strict=True)]
    table = class_table(("Peak density", "Mahalanobis d"), rows, shown)
    lines = [table, "Likelihood = peak × exp(−d²/2), for the Mahalanobis distance d."]
    if view.step.kind == "covariance":
        lines.append(EQUAL_PRIORS)
    # With priors of 1, the product is the likelihood.
    log_likelihoods = replace(model, prior=np.ones(len(peaks))).log_joint(at[None])[0]
    yield from bayes_rule_at(at, view, model.prior, log_likelihoods, lines, log_peaks(model.Sigma).max())


def entries(covariance: Array) -> list[str]:
    return [number(covariance[place]) for place in ((0, 0), (1, 1), (0, 1))]


def thinned(data: Dataset) -> Dataset:
    """Few enough points to draw a line from each."""
    return data.select(np.arange(0, len(data), -(-len(data) // MAX_SPOKES)))
