"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.core import Array, Bounds, Dataset, choice, flag, integer, positions

ONE_AXIS = {"components": 1}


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
        a_poor_guess, settles=True, by_hand=True, label="Your axis",
        help="It runs from the mean through this grip. Power iteration starts there.",
    )  # fmt: skip
    components: int = integer(1, low=1, high=2, label="Components", help="How many coordinates each point keeps.")
    standardise: bool = flag(
        False, label="Standardise", help="First divide each feature by its deviation, so that units play no part."
    )
    whiten: bool = flag(False, label="Whiten", help="Last, divide each component by its deviation.")
