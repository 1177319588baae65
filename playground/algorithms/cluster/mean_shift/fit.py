"""Mean shift: climb the kernel density from each point to a mode."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.mean_shift.params import Params
from playground.core import Array, Dataset, Step, Steps, worth_showing
from playground.numerics.distances import squared_distances
from playground.numerics.exponentials import softmax

AT_REST = 1e-4  # in bandwidths: a shorter shift ends a climb
SAME_MODE = 0.5  # in bandwidths: climbs that end this close share a mode
MAX_SHIFTS = 2000
MAX_SCORED = 100  # any further modes share the last one's score
Shift = Callable[[Array], Array]


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Climb"]:
    X, h = data.points, params.bandwidth
    yield from find_modes(X, h, lambda Y: shift(Y, X, h))


def find_modes(X: Array, h: float, m: Shift) -> Steps["Climb"]:
    none = np.empty((0, 2))
    yield Step(Climb(X, h, X, len(X), none), kind="start")
    for t, (Y, moving) in enumerate(climb(X, h, m), start=1):
        if worth_showing(t) or not moving:
            yield Step(Climb(X, h, Y, moving, none), kind="shift", iteration=t)
        else:
            yield None
    end = Climb(X, h, Y, moving, distinct(Y, SAME_MODE * h))
    yield Step(end, kind="group", iteration=t + 1, converged=not moving)


def shift(Y: Array, X: Array, h: float) -> Array:
    """m(y) = Σ wᵢxᵢ / Σ wᵢ for each row y, with wᵢ = exp(−‖y − xᵢ‖² / 2h²)"""
    return softmax(squared_distances(Y, X) / (-2 * h**2)) @ X


def climb(Y: Array, h: float, m: Shift) -> Iterator[tuple[Array, int]]:
    """After each shift, where the climbers are and how many still move."""
    moving = np.arange(len(Y))
    for _ in range(MAX_SHIFTS):
        before, Y = Y[moving], Y.copy()
        Y[moving] = after = m(before)
        moving = moving[np.hypot(*(after - before).T) > AT_REST * h]
        yield Y, len(moving)
        if not len(moving):
            return


def distinct(Y: Array, radius: float) -> Array:
    """One of each bunch of climbers."""
    modes = []
    while len(Y):
        modes.append(Y[0])
        Y = Y[np.hypot(*(Y - Y[0]).T) > radius]
    return np.array(modes)


@dataclass(frozen=True)
class Climb:
    X: Array  # the points, which stay where they are
    h: float
    Y: Array  # the climber that set out from each
    moving: int  # how many have not come to rest
    modes: Array  # none until the climbs have ended

    def mode_at(self, Y: Array) -> Array:
        """The nearest, or -1 while there are none."""
        if not len(self.modes):
            return np.full(len(Y), -1)
        return squared_distances(Y, self.modes).argmin(axis=1)

    def path(self, Q: Array) -> Iterator[Array]:
        """A climber can set out from any position."""
        for Y, _ in climb(Q, self.h, lambda Y: shift(Y, self.X, self.h)):
            yield Y

    def predict(self, Q: Array) -> Array:
        for Y in self.path(Q):
            Q = Y
        return self.mode_at(Q)

    def scores(self, Q: Array) -> Array:
        return self.one_hot(self.predict(Q))

    def one_hot(self, c: Array) -> Array:
        """1 for the mode reached, else 0."""
        columns = np.clip(len(self.modes), 1, MAX_SCORED)
        return np.eye(columns).take(c, axis=0, mode="clip")
