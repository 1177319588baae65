"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.core import (
    CannotFit, Dataset, Offer, integer,
)  # fmt: skip

MAX_DEPTH = 8


@dataclass(frozen=True)
class Params:
    rounds: int = integer(50, low=1, high=500, slider=(1, 200), label="Rounds", help="How many trees to add.")
    max_depth: int = integer(
        1, low=1, high=MAX_DEPTH, label="Tree depth", help="The depth of each tree. A tree of depth 1 is a stump."
    )


def no_better_than_chance(data: Dataset, params: Params) -> CannotFit:
    cause = f"The first tree, of depth {params.max_depth}, is no better than guessing, so there is nothing to boost."
    if params.max_depth == MAX_DEPTH or len(np.unique(data.points, axis=0)) <= params.max_depth + 1:
        return CannotFit(f"{cause} Move the classes apart.")
    deeper = params.max_depth + 1
    mend = Offer(f"Set the depth to {deeper}", params={"max_depth": deeper}, id="deepen")
    return CannotFit(f"{cause} Use deeper trees.", mend)
