"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.families.polynomials.picture import theta_names
from playground.core import Array, choice, flag, integer, numbers

GAUSSIAN, BERNOULLI, POISSON = ({"family": name} for name in ("gaussian", "bernoulli", "poisson"))


@dataclass(frozen=True)
class Params:
    family: str = choice(
        {"gaussian": "Gaussian", "bernoulli": "Bernoulli", "poisson": "Poisson"},
        label="Family",
        help="The distribution of y: any number, 0 or 1, or a count. New points snap to what it allows.",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x in the score η.")
    by_hand: bool = flag(
        False, by_hand=True, label="By hand",
        help="Start from a θ that you type, and take whole Newton steps, even where they overshoot.",
    )  # fmt: skip
    start: Array = numbers(
        lambda data, params: np.zeros(params.degree + 1), columns=lambda data, params: theta_names(params.degree + 1),
        by_hand=True, when={"by_hand": True}, label="Starting θ", help="The coefficients of 1, x, x², … in η.",
    )  # fmt: skip
