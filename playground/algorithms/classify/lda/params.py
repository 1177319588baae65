"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.generative import class_priors
from playground.core import (
    Array, CannotFit, Offer, choice, real,
)  # fmt: skip
from playground.numerics.gaussians import is_singular


@dataclass(frozen=True)
class Params:
    estimate: str = choice(
        {"mle": "Max. likelihood", "unbiased": "Unbiased"},
        label="Estimate",
        help="Divide the pooled scatter by n, or by n less the number of classes.",
    )
    shrinkage: float = real(
        0.0, low=0, high=1, label="Shrinkage γ", help="Blend the covariance with a round one of the same mean variance."
    )
    priors: Array = class_priors()


def require_spread(variance: float) -> None:
    if not variance:
        raise CannotFit("Each class sits on a single spot, so there is no spread to measure. Add more points.")


def require_width(covariance: Array) -> None:
    if is_singular(covariance):
        raise CannotFit(
            "Within the classes the points spread in one direction only, so the covariance is singular: its ellipse "
            "has no width. Raise the shrinkage, or add points off that line.",
            Offer("Set shrinkage to 0.1", params={"shrinkage": 0.1}, id="shrink"),
        )
