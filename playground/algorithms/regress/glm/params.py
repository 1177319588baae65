"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.core import choice, integer

GAUSSIAN, BERNOULLI, POISSON = ({"family": name} for name in ("gaussian", "bernoulli", "poisson"))


@dataclass(frozen=True)
class Params:
    family: str = choice(
        {"gaussian": "Gaussian", "bernoulli": "Bernoulli", "poisson": "Poisson"},
        label="Family",
        help="The distribution of y: any number, 0 or 1, or a count. New points snap to what it allows.",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x in the score η.")
