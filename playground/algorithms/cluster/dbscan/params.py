"""The settings, with their defaults and limits."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.few_points import MANY, fewness, group_size
from playground.core import (
    Dataset,
    integer,
    point_order,
    standardising,
    width,
)
from playground.numerics.distances import rounded, spread
from playground.numerics.neighbours import Search
from playground.numerics.work import finished


def usual_min_points(data: Dataset, params: Any) -> int:
    """Among a few clicks, three make a group. In a large sample's thin tails, even five might huddle by chance."""
    if 0 < len(data) < MANY:
        return group_size(data.points)
    return int(np.clip(round(np.sqrt(len(data)) / 2.5), 5, 50))


def usual_eps(data: Dataset, params: Any) -> float:
    """A radius at which about nine points in ten are core points. Among a few, chance leaves wider gaps."""
    if len(data) > 1:
        sample = data.points[point_order(data.ids, np.random.default_rng(0))[:1000]]
        distances = finished(Search(data.points).to_kth(sample, min(max(params.min_points, 2), len(data))))
        # Repeated points are 0 apart, which says nothing of the scale.
        if (distances > 1e-25).any():
            # Interpolating among a few distances would give a lone stray a say.
            reach = np.quantile(distances[distances > 1e-25], 0.9, method="lower" if len(data) < MANY else "linear")
            return rounded(float(reach) * (1 + 0.8 * math.sqrt(fewness(len(data))) * (params.min_points <= 3)))
    return rounded(spread(data.points) / 4)


@dataclass(frozen=True)
class Params:
    min_points: int = integer(
        None, low=1, high=200, log=True, auto=usual_min_points, settles=True,
        label="Min. points m", help="How many points a core point has within ε, itself included.",
    )  # fmt: skip
    eps: float = width(usual_eps, slider=(1 / 8, 8), label="Radius ε", help="Points this close are neighbours.")
    standardise: bool = standardising()
