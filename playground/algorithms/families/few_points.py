"""Default widths for a handful of clicks, whose overall spread says little about the size of their groups."""

import numpy as np

from playground.core import Array
from playground.numerics.distances import rounded, squared_distances

FEW, MANY = 15, 36
"""Between these numbers of points, a width passes over to the rule for a large sample."""


def _reach(points: Array, size: int) -> float:
    """The radius within which nine points in ten have a group of this size, themselves included."""
    distances = np.sqrt(np.sort(squared_distances(points, points), axis=1)[:, min(size, len(points)) - 1])
    return float(np.quantile(distances, 0.9, method="lower"))


def group_size(points: Array) -> int:
    """3, or 2 where some points lie in pairs, far from any third."""
    return 2 if len(points) > 3 and _reach(points, 3) > 4 * _reach(points, 2) > 0 else 3


def by_neighbours(points: Array, factor: float, for_many: float) -> float:
    """A multiple of the distance between neighbours if the points are few, and `for_many` if they are not."""
    if not 3 < len(points) < MANY or (reach := _reach(points, group_size(points))) < 1e-25:
        return for_many
    return rounded(for_many * (factor * reach / for_many) ** fewness(len(points)))


def fewness(size: int) -> float:
    """1 for a few points, falling to 0 for many."""
    return float(np.clip((MANY - size) / (MANY - FEW), 0, 1))
