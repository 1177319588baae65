"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.core import choice, integer, standardising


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
