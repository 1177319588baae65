"""Mean shift: climb the kernel density from each point to a mode."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.mean_shift.params import Params
from playground.core import Array, Dataset, Step, Steps, worth_showing
from playground.numerics import softmax, squared_distances

AT_REST = 1e-4  # in bandwidths: a shorter shift ends a climb
SAME_MODE = 0.5  # in bandwidths: climbs that end this close share a mode
MAX_SHIFTS = 2000
MAX_SCORED = 100  # any further modes share the last one's score


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Climb"]:
    yield from find_modes(data.points, params.bandwidth, shift)


def find_modes(X: Array, h: float, m: Callable) -> Steps["Climb"]:
    """A climber sets out from each point. Where they stop are the modes."""
    none = np.empty((0, 2))  # no modes yet
    yield Step(Climb(X, h, X, len(X), none), kind="start")
    for t, (Y, moving) in enumerate(climb(X, X, h, m), start=1):
        if worth_showing(t) or not moving:
            yield Step(Climb(X, h, Y, moving, none), kind="shift", iteration=t)
        else:
            yield None  # nothing to show, but the window can interrupt here
    end = Climb(X, h, Y, moving, distinct(Y, SAME_MODE * h))
    yield Step(end, kind="group", iteration=t + 1, converged=not moving)


def climb(Y: Array, X: Array, h: float, m: Callable) -> Iterator[tuple]:
    """Repeat y ← m(y). Each time, give the climbers and how many move."""
    moving = np.arange(len(Y))  # the rows of those that are not at rest
    for _ in range(MAX_SHIFTS):
        before, Y = Y[moving], Y.copy()
        Y[moving] = after = m(before, X, h)
        moving = moving[np.hypot(*(after - before).T) > AT_REST * h]
        yield Y, len(moving)
        if not len(moving):
            return


def shift(Y: Array, X: Array, h: float) -> Array:
    """m(y) = Σ wᵢxᵢ / Σ wᵢ for each row y, with wᵢ = exp(−‖y − xᵢ‖² / 2h²)"""
    log_w = squared_distances(Y, X) / (-2 * h**2)
    return softmax(log_w) @ X  # softmax gives wᵢ / Σ wᵢ without underflow


def distinct(Y: Array, radius: float) -> Array:
    """Keep a climber, drop all those within the radius of it, repeat."""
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
        """The nearest mode to each row, or -1 while there are none."""
        if not len(self.modes):
            return np.full(len(Y), -1)
        return squared_distances(Y, self.modes).argmin(axis=1)

    def predict(self, Q: Array) -> Array:
        """A climber can set out from any position."""
        for Y, _ in climb(Q, self.X, self.h, shift):
            Q = Y
        return self.mode_at(Q)

    def scores(self, Q: Array) -> Array:
        return self.one_hot(self.predict(Q))

    def one_hot(self, c: Array) -> Array:
        """1 for the mode reached, else 0."""
        columns = np.clip(len(self.modes), 1, MAX_SCORED)
        return np.eye(columns).take(c, axis=0, mode="clip")
