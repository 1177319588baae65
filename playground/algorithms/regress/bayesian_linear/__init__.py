"""Bayesian linear regression."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS, Algorithm, Chart, Dataset, Example, Exercise, FastPath, Formula, Layer

from . import fast, example, fit, picture
from .params import HAS_SLOPE, Params
from .refusals import is_workable, require_workable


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
    exercise=Exercise(
        {
            "m": "(d,): the mean of θ so far",
            "R": "(d, d): upper triangular, with RᵀR = S⁻¹",
            "Phi": "(n, d): φ(x) of each new point",
            "y": "(n,): their y",
            "sigma": "a number: the noise σ",
        },
        "(d,): the new mean m′\n(d, d): the new R, which is np.linalg.cholesky(S′⁻¹).T",
        {"m": [0.0, 0], "R": [[1.0, 0], [0, 1]], "Phi": [[1.0, 0], [1, 0], [1, 2]], "y": [0.0, 2, 6], "sigma": 1.0},
    ),
    check=require_workable,
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > 200),
    example=Example(example.points, params={"prior_sigma": 1, "noise": 0.4}, equal=False),
    main_settings=("prior_sigma", "noise", "degree"),
    main_facts=("points-seen", "log-evidence"),
    idea="Keep a distribution over the weights θ, and not one best θ. It starts as the prior. Each point multiplies it "
    "by a likelihood, which favours the curves that pass near that point, and the posterior is the next point's prior. "
    "Its mean is ridge regression with the penalty (σ/τ)²‖θ‖², and its spread gives every prediction a band. "
    "With Standardise on, the formulas measure y and θ₀ from the mean of y.",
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
        "Lower τ: the prior pulls the line level, as ridge regression does.",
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
