"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.regress.elastic_net.strength import usual_penalty
from playground.core import flag, integer, real


@dataclass(frozen=True)
class Params:
    degree: int = integer(1, low=1, high=MAX_DEGREE, label="Degree", help="The terms are x, x², … up to this power.")
    penalty: float = real(
        None, low=0, high=1e30, slider=(1e-3, 1e8), log=True, auto=usual_penalty, settles=True,
        unit=lambda data, params: usual_penalty(data, params) or 1.0, follows=("degree", "mix"),
        label="Regularisation λ",
        help="Ridge adds (λ/2) Σβ² to the summed squared error, and the lasso λ Σ|β|. At 0 this is least squares. "
        "scikit-learn's alpha is λ/2 in Ridge, and λ/2n in Lasso and ElasticNet. Auto is 1, or less where the units "
        "would make that flatten the curve.",
    )  # fmt: skip
    mix: float = real(
        0.5,
        low=0,
        high=1,
        label="Mix α",
        help="0 is ridge (L2), 1 is the lasso (L1), and between is both. scikit-learn calls it l1_ratio.",
    )
    standardise: bool = flag(
        True, label="Standardise",
        help="Scale each power to deviation 1 first. Without it, terms with large values are almost free.",
    )  # fmt: skip
