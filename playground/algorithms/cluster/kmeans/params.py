"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.clustering import ring_of_starts
from playground.core import (
    Array,
    choice,
    integer,
    positions,
    standardising,
)


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Clusters k", help="How many centroids to place.")
    init: str = choice(
        {"random": "Random", "kmeans++": "k-means++", "manual": "By hand"},
        label="Start",
        help="Random points, points spread apart by k-means++, or centroids that you drag into place.",
    )
    centres: Array = positions(
        ring_of_starts,
        sized_by="k",
        settles=True,
        by_hand=True,
        when={"init": "manual"},
        label="Starting centroids",
        help="Drag them on the canvas.",
    )
    restarts: int = integer(
        1,
        low=1,
        high=50,
        when={"init": ("random", "kmeans++")},
        label="Restarts",
        help="Run from this many starts, and show the run that ends lowest.",
    )
    standardise: bool = standardising()
