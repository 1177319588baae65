"""Gaussian process regression."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS, Algorithm, Chart, Dataset, Example, Exercise, FastPath, Formula, Layer
from playground.numerics.distances import spread

from . import example, fast, fit, picture
from .params import Params


def likelihood_by_length(data: Dataset, params: Params, rng: Generator) -> Iterator[Chart | None]:
    prior = fit.choose_prior(data.y, params)
    shortest = np.clip(prior.length / 3, spread(data.x) / 400, spread(data.x) / 40)
    lengths, scores = np.union1d(np.geomspace(shortest, 10 * spread(data.x), 41), prior.length), []
    for length in lengths:
        posterior = yield from fast.condition_quickly(replace(prior, length=length), data.x, data.y)
        scores.append(posterior.log_likelihood)
        yield None
    yield picture.likelihood_chart(lengths, np.array(scores), prior.length)


ALGORITHM = Algorithm(
    id="gaussian-process",
    name="Gaussian process",
    task=REGRESS,
    order=60,
    params=Params,
    fit=fit.fit,
    key_function="condition",
    exercise=Exercise(
        {
            "K": "(n, n): the kernel at each pair of points. At the first step n is 0",
            "y": "(n,): the points' heights",
            "m": "a number: the prior mean",
            "s": "a number: the noise's standard deviation",
        },
        "(n, n): L, the lower triangular Cholesky factor of C\n(n,): α",
        {"K": [[3.0, 2], [2, 4]], "y": [7.0, 0], "m": 1.0, "s": 1.0},
    ),
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > fit.ONE_BY_ONE),
    example=Example(
        example.points,
        params={"length_scale": 1.2, "amplitude": 1.7, "noise": 0.15},
        layers={"likelihood": True, "kernel": True},
        equal=False,
    ),
    main_settings=("length_scale", "noise", "kernel"),
    main_facts=("log-likelihood", "training-rmse"),
    idea="Before any data, treat the curve's heights as jointly Gaussian, with a kernel that makes nearby heights "
    "alike. Each point then rules out the curves that pass far from it. What is left is Gaussian too, so every x has a "
    "mean and a band, which is honest only as far as the kernel and the noise are right.",
    formulas=[
        Formula(r"k(x, z) = a^2 \exp(-(x - z)^2 / 2\ell^2)", when={"kernel": "rbf"}),
        Formula(r"k = a^2 (1 + r) e^{-r}, \; r = \frac{\sqrt{3} |x - z|}{\ell}", when={"kernel": "matern"}),
        Formula(r"C = K + s^2 I"),
        Formula(r"\mu(x) = m + k^T C^{-1} (y - m)"),
        Formula(r"\sigma^2(x) = a^2 - k^T C^{-1} k"),
    ],
    things_to_try=[
        "Erase a stretch of points: the band swells in the gap.",
        "Drag a point straight up: the mean follows, but the band keeps its width.",
        "Lower the noise until the mean chases every point.",
        "Show the likelihood, and move ℓ to either side of its peak.",
    ],
    layers=[
        Layer("Band", id="band"),
        Layer("Samples", id="samples"),
        Layer("Band for new points", on=False, id="predictive-band"),
        Layer("Kernel", on=False, id="kernel"),
        Layer("Likelihood", on=False, study=likelihood_by_length, id="likelihood"),
    ],
    max_points=5000,
)
