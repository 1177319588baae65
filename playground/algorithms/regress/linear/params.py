"""The settings, with their defaults and limits."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playground.algorithms.families.polynomials.basis import MAX_DEGREE, Basis
from playground.algorithms.families.polynomials.picture import theta_names
from playground.algorithms.regress.linear.surface import usual_height
from playground.core import (
    Array, Bounds, Dataset, choice, flag, integer, positions,
    real, width,
)  # fmt: skip
from playground.core.parameters import Numbers

DESCENT, STOCHASTIC = {"solver": ("batch", "sgd")}, {"solver": "sgd"}
NOT_BY_HAND = {"by_hand": (None, False)}


class Start(Numbers):
    """A typed [θ₀, θ₁, …], or the place [[θ₀, θ₁]] to which a line's start was dragged in the chart of contours."""

    def _convert(self, value: Any) -> tuple[Any, ...]:
        is_place = np.ndim(value) == 2 and len(value) == 1
        return (super()._convert(value[0]),) if is_place else super()._convert(value)

    def adapted(self, given: Array, auto: Array) -> Array:
        if given.ndim == 1:
            return super().adapted(given, auto)
        return given if given.size == auto.size else auto[None]


def a_poor_guess(data: Dataset, params: "Params") -> Array:
    box = Bounds.around(data.points)
    return box.centre + np.array([[-0.3, 0.0], [0.3, 0.0]]) * box.width


def usual_start(data: Dataset, params: "Params") -> Array:
    return np.r_[0 if params.by_hand else usual_height(data.y, params.solver), np.zeros(params.degree)]


def likeliest_sigma(data: Dataset, params: "Params") -> float:
    if not len(data):
        return 1.0
    noise = np.std(data.y - Basis(data.x, params.degree).least_squares(data.y)(data.x))
    return float(f"{max(noise, Bounds.around(data.points).height / 200, 1e-28):.3g}")


START = Start(
    auto=usual_start, columns=lambda data, params: theta_names(params.degree + 1), by_hand=True, when=DESCENT,
    label="Starting θ", help="Type it, or drag it in the chart of contours, whose coordinates it is in.",
)  # fmt: skip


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
    decay: bool = flag(
        True, when=STOCHASTIC | NOT_BY_HAND, label="Decay α", help="Shrink α as 1/t, so that the jitter settles."
    )
    standardise: bool = flag(
        True, when=DESCENT | NOT_BY_HAND, label="Standardise",
        help="Descend on features of mean 0 and deviation 1. The best curve is the same, but far easier to reach.",
    )  # fmt: skip
    by_hand: bool = flag(
        None, auto=lambda data, params: np.ndim(params.start) == 1, settles=True, follows=("start",), by_hand=True,
        when=DESCENT, label="By hand",
        help="Descend as on paper: on x itself, at a fixed α, visiting the points in the order of their rows. Unless "
        "it is set, it is on once a starting θ is typed.",
    )  # fmt: skip
    start: Array = field(default=None, metadata={"parameter": START})  # type: ignore[arg-type]
    own_line: bool = flag(False, when={"degree": 1}, label="Your own line", help="Drag a line, and compare its cost.")
    line: Array = positions(
        a_poor_guess, settles=True, when={"own_line": True, "degree": 1},
        label="Your line's grips", help="Drag them on the canvas.",
    )  # fmt: skip
    sigma: float = width(
        likeliest_sigma, slider=(1 / 5, 5), label="Noise σ",
        help="The width of the bells in the Likelihood layer. It has no effect on the fit.",
    )  # fmt: skip

    def __post_init__(self) -> None:
        if self.by_hand:
            object.__setattr__(self, "standardise", False)
            object.__setattr__(self, "decay", False)
