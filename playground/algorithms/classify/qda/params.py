"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.generative import class_priors
from playground.core import Array, choice, real


@dataclass(frozen=True)
class Params:
    estimate: str = choice(
        {"mle": "Max. likelihood", "unbiased": "Unbiased"},
        label="Estimate",
        help="Divide a class's scatter by its number of points, or by one less.",
    )
    shrinkage: float = real(
        0.0,
        low=0,
        high=1,
        label="Shrinkage γ",
        help="Blend each covariance with a round one of the same mean variance. A class on a single spot borrows "
        "the pooled variance.",
    )
    priors: Array = class_priors()
