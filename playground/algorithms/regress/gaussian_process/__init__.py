"""Gaussian process regression."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.smoothness.evidence import Scales, likeliest_scales
from playground.core import REGRESS, Algorithm, Chart, Dataset, Example, FastPath, Formula, Layer, choice, width
from playground.numerics.distances import rounded, spread

ONE_BY_ONE = 40
PRIOR = ("kernel", "prior_mean")
LEAST_NOISE = 1e-4
"""As a share of the amplitude. With less, rounding would leave two close points' covariance singular."""


def likeliest(data: Dataset, params: "Params") -> Scales:
    """They are chosen together, whichever of them are set, so that setting one moves no other."""
    return likeliest_scales(data, params.kernel, params.prior_mean == "mean")


def usual_height(data: Dataset, params: "Params") -> float:
    return rounded(spread(data.y if params.prior_mean == "mean" else np.r_[data.y, -data.y]))


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        {"rbf": "RBF", "matern": "Matérn 3/2"}, label="Kernel", help="RBF expects smooth curves, Matérn rougher ones."
    )
    prior_mean: str = choice(
        {"mean": "Mean of y", "zero": "Zero"}, label="Prior mean m", help="What to expect far from every point."
    )
    length_scale: float = width(
        lambda data, params: rounded(likeliest(data, params).length), follows=PRIOR, tolerance=1.5,
        slider=(1 / 100, 20), unit=lambda data, _: rounded(spread(data.x) / 2), label="Length scale ℓ",
        help="How far along x heights stay alike. Auto chooses ℓ, a and s together, by the marginal likelihood.",
    )  # fmt: skip
    amplitude: float = width(
        lambda data, params: rounded(likeliest(data, params).amplitude), follows=PRIOR, tolerance=2,
        unit=usual_height, label="Amplitude a", help="The prior's standard deviation of a height.",
    )  # fmt: skip
    noise: float = width(
        lambda data, params: rounded(likeliest(data, params).noise), follows=PRIOR, tolerance=1.5,
        slider=(1 / 1000, 3), unit=lambda data, _: rounded(spread(data.y)), label="Noise s",
        help="The standard deviation of a point about the curve.",
    )  # fmt: skip


def arrivals(total: int) -> Iterator[tuple[int, str]]:
    """How many points each step has seen: none, then one more at a time, then batches that double."""
    yield (n := 0), "prior"
    while n < total:
        n = n + 1 if n < ONE_BY_ONE else min(2 * n, total)
        yield n, "point" if n <= ONE_BY_ONE else "batch"


from . import example, fast, fit, picture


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
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > ONE_BY_ONE),
    example=Example(
        example.points,
        params={"length_scale": 1.2, "amplitude": 1.7, "noise": 0.15},
        layers={"likelihood": True},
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
