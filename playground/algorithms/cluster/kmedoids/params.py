"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.clustering import ring_of_starts
from playground.core import Array, choice, integer, positions, standardising


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Clusters k", help="How many medoids to choose.")
    metric: str = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "hamming": "Hamming"},
        label="Dissimilarity",
        help="The straight line, the sum along the axes, or how many coordinates differ once rounded to whole numbers.",
    )
    method: str = choice(
        {"alternate": "Alternate", "pam": "PAM swaps"},
        label="Method",
        help="Alternate between choosing medoids and assigning points, or keep making the best swap of a medoid.",
    )
    init: str = choice(
        {"random": "Random", "manual": "By hand"},
        label="Start",
        help="From random clusters, or for PAM random medoids, or else from medoids that you choose.",
    )
    centres: Array = positions(
        ring_of_starts, sized_by="k", settles=True, by_hand=True, when={"init": "manual"},
        label="Starting medoids", help="Type or drag them. Each takes the nearest point that is still free.",
    )  # fmt: skip
    restarts: int = integer(
        1, low=1, high=50, when={"init": "random"},
        label="Restarts", help="Run from this many starts, and show the run that ends lowest.",
    )  # fmt: skip
    standardise: bool = standardising(when={"metric": ("euclidean", "manhattan")})
