"""What trees and their ensembles share."""

from typing import Any

from playground.core import integer


def depth_limit(default: int | None = None) -> Any:
    meaning = "The most questions on the way to any leaf."
    return integer(default, low=1, high=100, slider=(1, 15), none="No limit", label="Max depth", help=meaning)


def least_leaf_size() -> Any:
    meaning = "The fewest points that a leaf may hold."
    return integer(1, low=1, high=10_000, slider=(1, 50), label="Min leaf size", help=meaning)
