"""Nearest neighbours among places sorted by x, which are seldom far apart in that order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.core import Array

BLOCK = 16_000
"""Pairs at a time, which then stay in the processor's cache."""
FEW = 120
TIE = 1 + 1e-9


class Nearest(NamedTuple):
    """For each row: the nearest other, its cost, and a floor for the cost of the next nearest."""

    other: Array
    cost: Array
    runner_up: Array


def two_least(costs: Array) -> Nearest:
    rows, other = np.arange(len(costs)), costs.argmin(axis=1)
    least = costs[rows, other]
    costs[rows, other] = np.inf
    runner_up = costs[rows, costs.argmin(axis=1)]
    costs[rows, other] = least
    return Nearest(other, least, runner_up)


@np.errstate()  # which also restores the buffer's size
def search(
    places: Array,
    adjust: Callable[[Array, Array, Array], object],
    factors: Array | float = 1.0,
    matters: Callable[[Nearest], Array] = lambda found: found.runner_up <= TIE * found.cost,
    known: Nearest | None = None,
) -> Nearest:
    """The columns of `places` are x, y and a tag, and x rises. A window widens round each for as long as it `matters`.

    `adjust(squares, own tags, others' tags)` turns squared distances into costs, in place. No cost may be less than
    the square times the place's factor. What is `known` is brought up to date in place.
    """
    # NumPy would copy short rows into buffers, which is slower than taking them one by one.
    np.setbufsize(64)
    m, x = places.shape[1], places[0]
    found = known or Nearest(np.zeros(m, int), np.zeros(m), np.zeros(m))
    rows, width = np.flatnonzero(matters(found)), m if m <= FEW else 2 * int(m**0.5)
    beyond = np.concatenate([[-np.inf], x, [np.inf]])
    while len(rows):
        firsts = np.minimum(np.maximum(rows - width // 2, 0), m - width)
        windows = np.ndarray((3, m - width + 1, width), float, places, strides=(8 * m, 8, 8))
        for start in range(0, len(rows), size := BLOCK // width + 1):
            some, first = rows[start : start + size], firsts[start : start + size]
            own, (across, up, tags) = places[:, some, None], (axis[first] for axis in windows)
            across -= own[0]
            up -= own[1]
            across *= across
            up *= up
            across += up
            adjust(across, own[2], tags)
            across[np.arange(len(some)), some - first] = np.inf
            other, found.cost[some], found.runner_up[some] = two_least(across)
            found.other[some] = first + other
        if width == m:
            break
        floors = np.full(m, np.inf)
        floors[rows] = np.minimum(x[rows] - beyond[firsts], beyond[firsts + width + 1] - x[rows]) ** 2
        np.minimum(found.runner_up, floors * factors, out=found.runner_up)
        rows = rows[matters(found)[rows]]
        width = m if len(rows) * m < 2 * BLOCK else min(3 * width, m)
    return found
