"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import MAX_DEGREE
from playground.algorithms.regress.glm.families import FAMILIES
from playground.core import (
    Array,
    CannotFit,
    Offer,
    choice,
    integer,
    number,
)

GAUSSIAN, BERNOULLI, POISSON = ({"family": name} for name in FAMILIES)


@dataclass(frozen=True)
class Params:
    family: str = choice(
        {"gaussian": "Gaussian", "bernoulli": "Bernoulli", "poisson": "Poisson"},
        label="Family",
        help="The distribution of y: any number, 0 or 1, or a count. New points snap to what it allows.",
    )
    degree: int = integer(1, low=0, high=MAX_DEGREE, label="Degree", help="The highest power of x in the score η.")


def require_allowed(y: Array, family: str) -> None:
    wrong = y[y != FAMILIES[family].nearest_allowed(y)]
    if not len(wrong):
        return
    example = number(wrong[0], 4 if abs(wrong[0] - round(wrong[0])) > 5e-4 * abs(wrong[0]) else 16)
    found = (
        f"one point has y = {example}" if len(wrong) == 1 else f"{len(wrong):,} points have others, such as {example}"
    )
    if family == "poisson":
        label = "Round y, and raise negatives to 0" if y.min() < -0.5 else "Round y to whole numbers"
        mend = Offer(label, lambda data, rng: data.changed(points=snap(data.points, Params(family))), id="round-y")
        raise CannotFit(f"Poisson needs y values that are counts (0, 1, 2, …), but {found}. Round them.", mend)
    near_already = y.min() > -0.5 and y.max() < 1.5 and y.min() < 0.5 < y.max()
    cut = 0.5 if near_already else float(np.median(np.unique(y)))
    label = f"Set y to 1 above {number(cut, 4)}, else 0"
    mend = Offer(label, lambda data, rng: data.changed(points=np.c_[data.x, data.y > cut]), id="threshold-y")
    raise CannotFit(f"Bernoulli needs y values of 0 or 1, but {found}. Split them into 0s and 1s.", mend)


def snap(points: Array, params: Params) -> Array:
    return np.c_[points[:, 0], FAMILIES[params.family].nearest_allowed(points[:, 1])]
