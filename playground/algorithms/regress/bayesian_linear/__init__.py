"""Bayesian linear regression."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import MAX_DEGREE, Basis, powers
from playground.core import (
    REGRESS, STANDARDISE, Algorithm, CannotFit, Chart, Dataset, Example, Formula, Layer, integer, width,
)  # fmt: skip
from playground.numerics.distances import rounded, spread

ONE_BY_ONE = 30
HAS_SLOPE = {"degree": range(1, MAX_DEGREE + 1)}


def usual_prior(data: Dataset, params: "Params") -> float:
    """Wide enough to hold the least-squares line."""
    line = Basis(data.x, 1).least_squares(data.y).in_axis_units if len(data) else np.zeros(1)
    return rounded(min(max(float(np.abs(line).max()), spread(data.y)), 1e30))


def usual_noise(data: Dataset, params: "Params") -> float:
    """The scatter about the least-squares curve, if there are points to spare for measuring it."""
    if (spare := len(data) - params.degree - 1) < 3:
        return rounded(spread(data.y) / 4)
    misses = data.y - Basis(data.x, params.degree).least_squares(data.y)(data.x)
    return rounded(max(math.sqrt(misses @ misses / spare), spread(data.y) / 50))


@dataclass(frozen=True)
class Params:
    degree: int = integer(
        1, low=0, high=MAX_DEGREE, slider=(0, 9), label="Degree", help="The highest power of x among the features."
    )
    prior_sigma: float = width(
        usual_prior, slider=(1 / 100, 10), label="Prior τ",
        help="The prior's standard deviation of each weight, the intercept too.",
    )  # fmt: skip
    noise: float = width(
        usual_noise, slider=(1 / 10, 20), label="Noise σ",
        help="The standard deviation of a point about the curve. It is taken as known.",
    )  # fmt: skip


def is_workable(data: Dataset, params: Params) -> bool:
    """Whether the prior outlasts rounding when a point is set against it."""
    return bool(
        powers(np.abs(data.x).max(keepdims=True), params.degree).max() * params.prior_sigma < 1e13 * params.noise
    )


def require_workable(data: Dataset, params: Params) -> None:
    if not is_workable(data, params):
        raise CannotFit(
            "The prior allows heights so far beyond the noise that rounding would spoil the posterior. Standardise the "
            "axes, lower the degree or τ, or raise σ.",
            STANDARDISE,
        )


from . import example, fit, picture


def evidence_by_degree(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    scores = []
    for degree in range(max(6, params.degree) + 1):
        if is_workable(data, other := replace(params, degree=degree)):
            *_, last = fit.fit(data, other, rng)
            assert last
            scores.append(fit.log_evidence(last.model, data.x, data.y, other))
        yield None
    yield picture.evidence_chart(np.array(scores), params.degree)


ALGORITHM = Algorithm(
    id="bayesian-linear",
    name="Bayesian regression",
    task=REGRESS,
    order=55,
    params=Params,
    fit=fit.fit,
    key_function="update",
    picture=picture,
    example=Example(example.points, params={"prior_sigma": 1, "noise": 0.4}, equal=False),
    main_settings=("prior_sigma", "noise", "degree"),
    main_facts=("points-seen", "log-evidence"),
    idea="Keep a distribution over the weights θ, and not one best θ. It starts as the prior. Each point multiplies it "
    "by a likelihood, which favours the curves that pass near that point, and the posterior is the next point's prior. "
    "Its mean is ridge regression with the penalty (σ/τ)²‖θ‖², and its spread gives every prediction a band.",
    formulas=[
        Formula(r"\theta \sim N(0, \tau^2 I), \; y \sim N(\theta^T \phi, \sigma^2)"),
        Formula(r"p(\theta \mid y) \propto p(\theta) \, p(y \mid \theta)"),
        Formula(r"S^{-1} = I / \tau^2 + \Phi^T \Phi / \sigma^2"),
        Formula(r"m = S \, \Phi^T y / \sigma^2"),
        Formula(r"y_* \sim N(m^T \phi, \; \phi^T S \phi + \sigma^2)"),
    ],
    things_to_try=[
        "Step from the start: each point is a strip in weight space, and the posterior is where the strips cross.",
        "Bunch the points at one x: the height there is known, but the lines fan out.",
        "Lower τ: the prior pulls the line towards y = 0, as ridge regression does.",
        "Show the evidence on curved data: it peaks at a moderate degree, with no points held out.",
    ],
    layers=[
        Layer("Samples", id="samples"),
        Layer("Band for new points", id="predictive-band"),
        Layer("Band for the curve", on=False, id="band"),
        Layer("Weight space", when=HAS_SLOPE, id="weights"),
        Layer("Close-up", on=False, when=HAS_SLOPE, id="close-up"),
        Layer("Evidence by degree", on=False, study=evidence_by_degree, id="evidence"),
    ],
)
