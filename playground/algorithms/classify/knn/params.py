"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.core import (
    CannotFit,
    Dataset,
    standardising,
)
from playground.core import Offer, choice, integer

MAX_POINTS_WITH_NOISE = 5000
"""A k-d tree is no help in many dimensions, so every pair of points is compared."""


@dataclass(frozen=True)
class Params:
    k: int = integer(
        5,
        low=1,
        high=1000,
        log=True,
        slider=(1, 200),
        label="Neighbours k",
        help="How many of the nearest points vote.",
    )
    metric: str = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"},
        label="Distance",
        help="In a straight line, summed over the axes, or the largest along any one axis.",
    )
    weights: str = choice(
        {"uniform": "Equal", "distance": "1 / distance"},
        label="Votes",
        help="One vote for each neighbour, or more weight for the nearer ones.",
    )
    noise_dimensions: int = integer(
        0,
        low=0,
        high=100,
        label="Noise dimensions",
        help="Give each point this many hidden coordinates, which are random and about as spread out as x₁ and x₂.",
    )
    standardise: bool = standardising()


def require_enough_points(data: Dataset, params: Params) -> None:
    if params.k > len(data):
        fewer = max(1, len(data) // 2 - 1) | 1
        mend = Offer(f"Set k to {fewer}", params={"k": fewer}, id="lower-k")
        raise CannotFit(f"k = {params.k} needs at least {params.k} points. Add points, or lower k.", mend)
    if params.noise_dimensions and len(data) > MAX_POINTS_WITH_NOISE:
        mend = Offer("Remove the noise dimensions", params={"noise_dimensions": 0}, id="remove-noise")
        raise CannotFit(f"Noise dimensions work with up to {MAX_POINTS_WITH_NOISE:,} points. Take a sample.", mend)
