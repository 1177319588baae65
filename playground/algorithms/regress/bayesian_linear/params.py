"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.regress.bayesian_linear.prior import usual_noise, usual_prior
from playground.core import flag, integer, width

HAS_SLOPE = {"degree": range(1, MAX_DEGREE + 1)}


@dataclass(frozen=True)
class Params:
    degree: int = integer(
        1, low=0, high=MAX_DEGREE, slider=(0, 9), label="Degree", help="The highest power of x among the features."
    )
    standardise: bool = flag(
        None, label="Standardise", auto=lambda data, params: params.prior_sigma is None, settles=True,
        help="Take powers of z, which is x scaled to run from −1 to 1, and centre the prior on the mean of y, so that "
        "units play no part. Unless it is set, it is off if τ is given at the start, and otherwise on.",
    )  # fmt: skip
    prior_sigma: float = width(
        usual_prior, slider=(1 / 100, 10), follows=("degree",), tolerance=2, label="Prior τ",
        help="The prior's standard deviation of each weight, the intercept too.",
    )  # fmt: skip
    noise: float = width(
        usual_noise, slider=(1 / 10, 20), follows=("degree",), label="Noise σ",
        help="The standard deviation of a point about the curve. It is taken as known.",
    )  # fmt: skip
