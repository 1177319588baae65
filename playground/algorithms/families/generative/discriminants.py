"""What the pictures of LDA and QDA share. Their models have `mu`, `Sigma`, `prior` and `log_joint`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.generative.estimators import covariances, densities_at, log_odds
from playground.algorithms.families.generative.hills import hills
from playground.algorithms.families.generative.log_odds import log_odds_equation
from playground.algorithms.families.generative.picture import (
    EQUAL_PRIORS, LogJoint, awaiting_probe, bayes_rule_at, class_ellipses, leading_classes, log_joint_regions,
    priors_fact, sampled,
)  # fmt: skip
from playground.algorithms.families.generative.working import class_table
from playground.core import SURFACE, Array, Contours, Dataset, Drawing, Lines, Points, Regions, View, Working
from playground.numerics.gaussians import from_standard_normals, log_peaks
from playground.plotting import segments

MAX_SPOKES = 600


def means_caption(model: Any) -> str:
    return f"Average each of the {len(model.mu)} classes. On the means alone, the nearest one would win."


def summary(model: Any, data: Dataset, params: Any) -> dict[str, Any]:
    return {"means": model.mu, "covariances": covariances(model), "priors": model.prior}


def sample(model: Any, groups: Array, rng: Generator) -> Array:
    return from_standard_normals(rng.normal(size=(len(groups), 2)), model.mu[groups], covariances(model)[groups])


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
        some = thinned(view.data)
        for group, mean in enumerate(model.mu):
            yield Lines(segments(some.points[some.labels == group], mean), "faint", group)
    else:
        if view.shows("contour"):
            yield Contours(
                view.xs, view.ys, view.field.max(axis=2), [0.9], "thin", layer="contour", legend="Posterior = 0.9"
            )
        yield from class_ellipses(model.mu, covariances(model))
        yield from explanation
    yield Points(model.mu, "centre", np.arange(len(model.mu)), legend="Mean")
    yield from log_odds_equation(view, log_odds)
    if view.shows(SURFACE.id):
        yield hills(model, view)
    yield awaiting_probe()


def probe(model: Any, at: Array, view: View) -> Drawing:
    shown = leading_classes(model.log_joint(at[None])[0])
    if view.step.kind == "means":
        squares = np.sum((model.mu - at) ** 2, axis=1)
        winner = int(squares.argmin())
        yield Lines(segments(at, model.mu[shown]), "thin")
        yield Lines(segments(at, model.mu[winner]), "accent", winner)
        columns, name = {"Distance²": squares, "Distance": np.sqrt(squares)}, view.data.classes[winner]
        table = class_table("distances", "From the probe to each mean", view.data, columns, active=[winner])
        yield Working(
            table.title, [table, f"The mean of class {name} is the nearest."], answer=f"Nearest mean: {name[:20]}"
        )
        yield awaiting_probe(hint="The next step brings the likelihoods.")
        return
    for group in shown.tolist():
        yield Lines(segments(at, model.mu[group]), "dashed", group)
    # With priors of 1, the product is the likelihood.
    logs = replace(model, prior=np.ones(len(model.mu))).log_joint(at[None])[0]
    remark = EQUAL_PRIORS if view.step.kind == "covariance" else ""
    yield from bayes_rule_at(view, model.prior, {"p(x | c)": logs}, remark, log_peaks(model.Sigma).max())
    yield densities_at(model, at, view.data)


def thinned(data: Dataset) -> Dataset:
    """Few enough points to draw a line from each."""
    return data.select(np.arange(0, len(data), -(-len(data) // MAX_SPOKES)))
