"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.trees import least_leaf_size
from playground.core import choice, integer, real


@dataclass(frozen=True)
class Params:
    rounds: int = integer(30, low=1, high=500, slider=(1, 200), label="Rounds", help="How many trees to add.")
    learning_rate: float = real(
        0.2, low=0.001, high=1, log=True, label="Learning rate ν", help="The share of each tree that is added."
    )
    max_depth: int = integer(
        2, low=1, high=6, label="Tree depth", help="The depth of each tree. A tree of depth 1 is a single step."
    )
    min_leaf: int = least_leaf_size()
    loss: str = choice(
        {"squared": "Squared", "absolute": "Absolute"},
        label="Loss",
        help="Absolute error cuts on the residuals' signs alone, so an outlier pulls no harder than the rest.",
    )
    start: str = choice(
        {"best": "Best constant", "zero": "Zero"},
        label="Start at",
        help="The best constant is the mean of y, or for absolute error its median. Some books start at 0.",
    )
