"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.trees import depth_limit, least_leaf_size
from playground.core import choice


@dataclass(frozen=True)
class Params:
    max_depth: int | None = depth_limit()
    criterion: str = choice(
        {"gini": "Gini", "entropy": "Entropy"},
        label="Impurity",
        help="How to measure the mixing of classes in a node. A fall in entropy is the information gain.",
    )
    min_leaf: int = least_leaf_size()
