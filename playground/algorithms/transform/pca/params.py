"""The settings, with their defaults and limits."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.core import (
    Array, Bounds, CannotFit, Dataset, Offer, choice, flag, integer,
    positions,
)  # fmt: skip

MAX_STEPS = 30
ONE_AXIS = {"components": 1}

NoSpread = partial(CannotFit, "The points are all in one place, so no direction has any variance. Add one elsewhere.")
CannotWhiten = partial(
    CannotFit,
    "The points lie on one line, and a variance of 0 cannot be scaled to 1. Add a point off the line.",
    Offer("Turn whitening off", params={"whiten": False}, id="no-whitening"),
)


def a_poor_guess(data: Dataset, params: "Params") -> Array:
    box = Bounds.around(data.points, margin=0)
    return box.centre + np.array([[-0.06 * box.width, 0.48 * box.height]])


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"power": "Power iteration", "hand": "By hand"},
        label="Find the axis",
        help="Multiply by the covariance until the axis stops turning, or turn it yourself by its grip.",
    )
    axis: Array = positions(
        a_poor_guess, settles=True, label="Your axis",
        help="It runs from the mean through this grip. Power iteration starts there.",
    )  # fmt: skip
    components: int = integer(1, low=1, high=2, label="Components", help="How many coordinates each point keeps.")
    standardise: bool = flag(
        False, label="Standardise", help="First divide each feature by its deviation, so that units play no part."
    )
    whiten: bool = flag(False, label="Whiten", help="Last, divide each component by its deviation.")
