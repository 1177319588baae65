"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.core import choice, integer, standardising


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
        help="Alternate from a random assignment, or start from random medoids and keep making the best swap.",
    )
    restarts: int = integer(
        1, low=1, high=50, label="Restarts", help="Run from this many starts, and show the run that ends lowest."
    )
    standardise: bool = standardising(when={"metric": ("euclidean", "manhattan")})
