"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.generative import class_priors
from playground.core import (
    Array, CannotFit, Dataset, Offer, choice, count, real,
)  # fmt: skip
from playground.numerics.gaussians import is_singular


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


def require_spread(variance: float) -> None:
    if not variance:
        raise CannotFit("No class has any spread to measure. Give each class three points or more, not in a line.")


def require_width(covariances: Array, data: Dataset) -> None:
    flat = is_singular(covariances)
    if flat.any():
        group = int(flat.argmax())
        size = int(data.class_counts[group])
        cause = f"has only {count(size, 'point')}" if size < 3 else "lies on a line"
        raise CannotFit(
            f"Class “{data.classes[group]}” {cause}, so its covariance is singular: its ellipse has no width. "
            "Raise the shrinkage, or spread more points round it.",
            Offer("Set shrinkage to 0.1", params={"shrinkage": 0.1}, id="shrink"),
        )
