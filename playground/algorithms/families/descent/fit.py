"""Gradient descent's batches, rate and direction, and the updates to show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import Array, point_order

ALL = slice(None)  # As an index, it takes every point.


@dataclass(frozen=True)
class Descent:
    alpha: float  # the first learning rate
    last: int  # the most updates
    size: int | None = None  # the points in a batch, or None for all
    half_life: float = np.inf  # the updates in which the rate halves

    def rate(self, t: int) -> float:
        """α for update t. A rate that decays falls as 1/t."""
        return self.alpha / (1 + (t - 1) / self.half_life)

    def batches(self, ids: Array, rng: Generator) -> Iterator[Any]:
        """The points of each update, pass after pass, without end."""
        while True:
            yield from one_pass(ids, self.size, rng) if self.size else [ALL]


def one_pass(ids: Array, size: int, rng: Generator, even: bool = False) -> Any:
    """Every point once, in random batches. Unless even, the last is short."""
    if even and size >= len(ids):
        return [ALL]
    order, starts = point_order(ids, rng), range(0, len(ids), size)
    if even:
        return np.array_split(order, len(starts))
    return (order[start : start + size] for start in starts)


class Adam:
    """The gradient's running mean, over the root of its mean square."""

    def __init__(self, size: int) -> None:
        self.t, self.m, self.v = 0, np.zeros(size), np.zeros(size)

    def direction(self, g: Array) -> Array:
        self.t += 1
        self.m += (1 - 0.9) * (g - self.m)
        self.v += (1 - 0.999) * (g * g - self.v)
        # Both means start at 0, which this makes up for.
        correction = (1 - 0.999**self.t) ** 0.5 / (1 - 0.9**self.t)
        return correction * self.m / (np.sqrt(self.v) + 1e-8)


def milestones(last: int, singly: int, part: int, odd: bool) -> list[int]:
    """The updates to show: each one at first, and then ever fewer.
    With odd strides, a zigzag stays in sight."""
    shown = [1]
    while (t := shown[-1]) < last:
        shown.append(min(t + (1 if t < singly else t // part | odd), last))
    return shown
