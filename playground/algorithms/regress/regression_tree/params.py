"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.trees import depth_limit, least_leaf_size


@dataclass(frozen=True)
class Params:
    max_depth: int | None = depth_limit(3)
    min_leaf: int = least_leaf_size()
