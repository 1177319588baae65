"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.classify.svm.units import MOST_COST, usual_cost
from playground.algorithms.families.smo import KERNELS
from playground.core import (
    choice, integer, real, standardising, width,
)  # fmt: skip
from playground.numerics.distances import half_spread


@dataclass(frozen=True)
class Params:
    kernel: str = choice(
        KERNELS,
        default="rbf",
        label="Kernel",
        help="How alike two points count as. It decides which shapes the decision boundary can take.",
    )
    C: float = real(
        None,
        auto=usual_cost,
        low=1e-6,
        high=MOST_COST,
        log=True,
        slider=(0.01, 1e4),
        label="Cost C",
        help="The price of each unit of slack ξ, the hinge loss. A large C makes the margin hard. Books that "
        "regularise the summed hinge loss with (λ/2)‖w‖² have λ = 1/C. Auto is 1, or more where small units would "
        "leave no boundary.",
    )
    sigma: float = width(
        half_spread,
        when={"kernel": "rbf"},
        label="Width σ",
        help="How far a point's influence reaches, in axis units. scikit-learn's gamma is γ = 1/2σ².",
    )
    degree: int = integer(
        2, low=1, high=10, when={"kernel": "polynomial"}, label="Degree d", help="The highest power in the boundary."
    )
    standardise: bool = standardising()
