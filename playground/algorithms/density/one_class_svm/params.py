"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.few_points import by_neighbours
from playground.core import Dataset, real, standardising, width
from playground.numerics.distances import half_spread


def usual_width(data: Dataset, params: "Params") -> float:
    return by_neighbours(data.points, 1.3, half_spread(data, params))


@dataclass(frozen=True)
class Params:
    nu: float = real(
        0.1,
        low=0.001,
        high=1,
        slider=(0.01, 1),
        label="Fraction ν",
        help="At most this share of the points are left outside, and at least this share are support vectors.",
    )
    sigma: float = width(
        usual_width,
        label="Width σ",
        help="How far a point's influence reaches, in axis units. scikit-learn's gamma is γ = 1/2σ².",
    )
    standardise: bool = standardising()
