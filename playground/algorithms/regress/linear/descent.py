"""A descent's learning rate, its order of points, and when it stops."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.linear.params import MOST_ITERATIONS, MOST_UPDATES, USUAL_UPDATES, Params
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Array, point_uniforms

SINGLE_STEPS = 40
"""How many steps are shown one by one, before the timeline begins to skip."""


class Descent:
    def __init__(self, surface: CostSurface, params: Params) -> None:
        self.surface, self.batch, self.size = surface, params.solver == "batch", params.batch_size
        self.decays = params.decay and not self.batch
        self.limit = 2 / float(surface.curvatures[0])
        """Batch descent diverges at any higher α."""
        self.alpha = params.learning_rate or float(f"{0.3 / self._curvature():.1e}")
        self.bounces = self.batch and abs(self.alpha / self.limit - 1) < 1e-12
        # An α that falls faster than 1/(t · the least curvature) would stall short of the optimum.
        self.half_life = round(1 / np.clip(self.alpha * surface.curvatures[-1] / 2, 1e-3, 0.1))
        # A stable batch step never raises J, whereas a stochastic one can leap and still come back.
        usual = surface.least + surface.excess(surface.start) + surface.spread**2
        self._ceiling = min((100 if self.batch else 1e6) * usual, 1e300)
        wanted = params.iterations or (MOST_ITERATIONS if self.batch and not self.bounces else USUAL_UPDATES)
        self.iterations = wanted if self.batch else min(wanted, MOST_UPDATES)
        self.shown = set(milestones(self.iterations))
        if not self.batch:  # often enough to show the jitter
            self.shown.update(range(0, self.iterations, self.iterations // 100 | 1))

    def _curvature(self) -> float:
        """The most that a step can meet: a small batch can be far more curved than the whole cost."""
        whole = float(self.surface.curvatures[0])
        if self.batch or self.size >= len(self.surface.y):
            return whole
        return whole * (1 - 1 / self.size) + float((self.surface.X**2).sum(axis=1).max()) / self.size

    def alpha_at(self, t: int) -> float:
        return self.alpha / (1 + (t - 1) / self.half_life) if self.decays else self.alpha

    def diverged(self, theta: Array) -> bool:
        return not self.surface.excess(theta) <= self._ceiling

    def finished(self, t: int, theta: Array) -> bool:
        return t == self.iterations or self.diverged(theta) or self.converged(theta)

    def converged(self, theta: Array, rows: int = 0) -> bool:
        """LMS gives its number of rows, and need only come near, unless a fixed α would make that mere luck."""
        surface = self.surface
        if self.decays or rows == len(surface.y):
            return surface.excess(theta) <= surface.least / 100 or surface.within(theta, 1e-3)
        return surface.within(theta, 1e-6)


def milestones(iterations: int) -> Iterator[int]:
    """The iterations to show. Strides are odd, so that a zigzag survives."""
    t = 0
    while t < iterations:
        t = min(t + (1 if t < SINGLE_STEPS else t // 10 | 1), iterations)
        yield t


def batches(descent: Descent, rng: Generator) -> Iterator[Array]:
    """Rows without end: each pass takes every point once, in a fresh order that stays with the points."""
    ids, size = descent.surface.ids, descent.size
    passes = max(1, 256 // len(ids))
    while True:
        for order in np.argsort(point_uniforms(ids, rng, passes), axis=0).T:
            for first in range(0, len(ids), size):
                yield order[first : first + size]
