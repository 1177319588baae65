"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.smoothness.evidence import likeliest_scales
from playground.core import Dataset, choice, integer, real, width
from playground.numerics.distances import rounded, spread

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
        by_hand=True,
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
