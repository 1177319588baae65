"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.smoothness.evidence import Scales, likeliest_scales
from playground.core import Dataset, choice, width
from playground.numerics.distances import rounded, spread

PRIOR = ("kernel", "prior_mean")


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
