"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import MAX_DEGREE, Basis
from playground.algorithms.regress.linear.surface import usual_height
from playground.core import (
    Array, Bounds, Dataset, choice, flag, integer, positions,
    real, width,
)  # fmt: skip

DESCENT, STOCHASTIC = {"solver": ("batch", "sgd")}, {"solver": "sgd"}


def a_poor_guess(data: Dataset, params: "Params") -> Array:
    box = Bounds.around(data.points)
    return box.centre + np.array([[-0.3, 0.0], [0.3, 0.0]]) * box.width


def usual_start(data: Dataset, params: "Params") -> Array:
    return np.array([[usual_height(data.y, params.solver), 0.0]])


def likeliest_sigma(data: Dataset, params: "Params") -> float:
    if not len(data):
        return 1.0
    noise = np.std(data.y - Basis(data.x, params.degree).least_squares(data.y)(data.x))
    return float(f"{max(noise, Bounds.around(data.points).height / 200, 1e-28):.3g}")


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"normal": "Exact", "batch": "Batch", "sgd": "Stochastic"},
        label="Solver",
        help="The normal equations, descent on every point's gradient, or descent on a few points at a time (LMS).",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x among the features.")
    learning_rate: float | None = real(
        None, low=1e-30, high=1e6, slider=(1e-4, 3), log=True, none="Auto", when=DESCENT,
        label="Learning rate α", help="The step's length, as a multiple of the gradient.",
    )  # fmt: skip
    iterations: int | None = integer(
        None, low=1, high=10**12, slider=(1, 100_000), log=True, none="Auto", when=DESCENT,
        label="Iterations",
        help="Auto runs batch descent until it converges, and LMS for 1,000 updates. LMS takes a million at most.",
    )  # fmt: skip
    batch_size: int = integer(
        1, low=1, high=1000, log=True, when=STOCHASTIC, label="Batch size", help="How many points each update uses."
    )
    decay: bool = flag(True, when=STOCHASTIC, label="Decay α", help="Shrink α as 1/t, so that the jitter settles.")
    standardise: bool = flag(
        True, when=DESCENT, label="Standardise",
        help="Descend on features of mean 0 and deviation 1. The best curve is the same, but far easier to reach.",
    )  # fmt: skip
    start: Array = positions(
        usual_start, in_chart=True, when=DESCENT | {"degree": 1},
        label="Starting θ", help="Drag it in the chart of contours, whose coordinates it is in.",
    )  # fmt: skip
    own_line: bool = flag(False, when={"degree": 1}, label="Your own line", help="Drag a line, and compare its cost.")
    line: Array = positions(
        a_poor_guess, settles=True, when={"own_line": True, "degree": 1},
        label="Your line's grips", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        likeliest_sigma, slider=(1 / 5, 5), label="Noise σ",
        help="The width of the bells in the Likelihood layer. It has no effect on the fit.",
    )  # fmt: skip
