"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.trees import depth_limit
from playground.core import integer


@dataclass(frozen=True)
class Params:
    trees: int = integer(100, low=1, high=500, slider=(1, 200), label="Trees", help="How many trees vote.")
    max_depth: int | None = depth_limit()
    features: int = integer(
        1,
        low=1,
        high=2,
        label="Features per split",
        help="With 1, each split may use just one feature, drawn at random. With 2 it takes the better: plain bagging.",
    )
