"""Kernel LMS."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.smoothness.evidence import likeliest_scales
from playground.core import (
    REGRESS, Algorithm, CannotFit, Dataset, Example, FastPath, Formula, Layer, choice, integer, number, real,
    width,
)  # fmt: skip
from playground.core.standardise import STANDARDISE
from playground.numerics.distances import rounded, spread
from playground.numerics.kernels import Polynomial, Rbf

MOST_ITERATIONS = 10**9
MAX_RANK = 1000


def middling_sigma(data: Dataset, params: "Params") -> float:
    return rounded(spread(data.x) / 4)


def usual_sigma(data: Dataset, params: "Params") -> float:
    """Descent is slow to find a curve's finest detail, so σ is less than a Gaussian process's length scale."""
    if params.kernel != "rbf":
        return middling_sigma(data, params)
    sigma = 0.75 * likeliest_scales(data).length
    if len(data) > MAX_RANK:  # K has nearly three eigenvalues that matter for each σ along x.
        sigma = max(sigma, np.median(np.diff(np.sort(data.x)[:: 1 + 3 * len(data) // MAX_RANK])))
    return rounded(sigma)


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        {"polynomial": "Polynomial", "rbf": "RBF"},
        default="rbf",
        label="Kernel",
        help="The basis function that each point adds to the curve.",
    )
    sigma: float = width(
        usual_sigma,
        tolerance=1.5,
        slider=(1 / 50, 20),
        unit=middling_sigma,
        when={"kernel": "rbf"},
        label="Width σ",
        help="How wide each point's basis function is, in units of x. Auto is three quarters of the length "
        "scale that a Gaussian process would choose. Libraries take γ = 1/2σ².",
    )
    degree: int = integer(
        3, low=1, high=10, when={"kernel": "polynomial"}, label="Degree d", help="The highest power of x in the curve."
    )
    learning_rate: float | None = real(
        None,
        low=1e-100,
        high=1e6,
        none="Auto",
        log=True,
        slider=(1e-6, 1),
        label="Learning rate α",
        help="The share of its error that each β gains in a step. Auto is about 1 over K's largest eigenvalue.",
    )
    iterations: int | None = integer(
        None,
        low=1,
        high=MOST_ITERATIONS,
        none="Auto",
        log=True,
        slider=(1, 10**6),
        label="Iterations",
        help="Auto stops when more steps would gain little. With RBF, that leaves the curve short of many noisy "
        "points, but takes it right through a few that are well apart, noise and all.",
    )


def chosen_kernel(data: Dataset, params: Params) -> Polynomial | Rbf:
    if params.kernel == "rbf":
        return Rbf(params.sigma)
    if np.abs(data.x).max() > 10 ** (45 / params.degree):
        raise CannotFit(f"x is too large for degree {params.degree}. Standardise the axes, or lower it.", STANDARDISE)
    return Polynomial(params.degree)


def too_narrow(sigma: float, points: int) -> CannotFit:
    return CannotFit(f"σ = {number(sigma)} is too narrow for {points:,} points. Widen σ, or take a sample.")


def out_of_reach(degree: int) -> CannotFit:
    problem = f"The powers of x up to {degree} are so unlike in size that descent would never reach the curve."
    return CannotFit(f"{problem} Standardise the axes, or lower the degree.", STANDARDISE)


def too_high() -> CannotFit:
    problem = "Kernel LMS has no intercept, and y varies so little for its size that descent would never follow it."
    return CannotFit(f"{problem} Standardise the axes.", STANDARDISE)


from . import example, fast, fit, picture

ALGORITHM = Algorithm(
    id="kernel-lms",
    name="Kernel LMS",
    task=REGRESS,
    order=50,
    params=Params,
    fit=fit.fit,
    key_function="update",
    picture=picture,
    fast=FastPath(fit=fast.fit, needed=lambda data, params: len(data) > 400),
    example=Example(example.points, params={"sigma": 0.64}, equal=False),
    main_settings=("kernel", "sigma", "degree", "iterations"),
    main_facts=("loss", "coefficients"),
    idea="Gradient descent from θ = 0 only ever adds multiples of the points' own features, so it is enough to keep "
    "one coefficient β for each point. The features then appear only in dot products, which the kernel gives "
    "directly, even when there are infinitely many.",
    formulas=[
        Formula(r"h(x) = \sum_i \beta_i \, k(x_i, x)"),
        Formula(r"\beta \leftarrow \beta + \alpha (y - K \beta)"),
        Formula(r"k(x, z) = (1 + x z)^d", when={"kernel": "polynomial"}),
        Formula(r"k(x, z) = \exp(-(x - z)^2 / 2\sigma^2)", when={"kernel": "rbf"}),
    ],
    things_to_try=[
        "Place five points, and step: each basis function grows until the sum meets its point.",
        "With the polynomial kernel, show the explicit features: the same curve at every step.",
        "With RBF, ask for a million iterations: J creeps down as the curve starts to chase the noise.",
    ],
    layers=[
        Layer("Basis functions", when={"kernel": "rbf"}, id="basis-functions"),
        Layer("Each point's term", on=False, when={"kernel": "polynomial"}, id="terms"),
        Layer("Explicit features", on=False, when={"kernel": "polynomial"}, id="explicit-features"),
        Layer("Residuals", on=False, id="residuals"),
        Layer("Loss", id="loss"),
        Layer("Coefficients", on=False, id="coefficients"),
    ],
    invariant_to=("scale",),  # It has no intercept, so the height of y = 0 matters.
    max_points=5000,
)
