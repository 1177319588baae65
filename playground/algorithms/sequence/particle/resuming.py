"""What one fit of a drag leaves for the next: the clouds before the point that has moved, and the random numbers."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.sequence.particle.fit import Estimates
from playground.algorithms.sequence.particle.params import Params
from playground.core import Array

STRETCH = 64
"""Times between two bookmarks, and between chances to drop the fit."""
MOST_KEPT = 2_000_000
"""Random numbers."""


@dataclass(frozen=True, eq=False)
class Bookmark:
    """All that is needed to go on from time t."""

    t: int
    x: Array
    v: Array
    log_w: Array
    rng_state: Any


class Draws(NamedTuple):
    """Those of a stretch of times, and the generator's state on either side."""

    before: Any
    normals: Array
    uniforms: Array
    after: Any


class Resumable(Estimates):
    def __init__(self, z: Array, times: Array, params: Params, rng: Generator) -> None:
        super().__init__(times)
        self.z, self.params, self.seed_state = z, params, rng.bit_generator.state
        self.bookmarks: list[Bookmark] = []
        self._draws: dict[int, Draws] = {}

    def take_over(self, other: Estimates) -> None:
        """Its work, up to the first observation that differs."""
        if not isinstance(other, Resumable) or other.seed_state != self.seed_state:
            return
        self._draws = {t: each for t, each in other._draws.items() if t % STRETCH == 0}
        # The first velocity's spread follows the points, and a random walk has no use for it.
        unused: dict[str, Any] = {"start_speed": self.params.start_speed} if self.params.motion == "level" else {}
        if replace(other.params, **unused) != self.params:
            return
        shared = min(len(self.z) - 1, len(other.z))  # the last time is always worked out afresh
        differs = (self.z[:shared] != other.z[:shared]).any(axis=1) | (self.times[:shared] != other.times[:shared])
        stop = np.append(differs, True).argmax()
        self.bookmarks = [each for each in other.bookmarks if each.t < stop]
        known = self.bookmarks[-1].t + 1 if self.bookmarks else 0
        self.means, self.effective = other.means[:known], other.effective[:known]

    def draws_after(self, mark: Bookmark, length: int, rng: Generator) -> Draws:
        """In the order in which `fit.py` draws them: a time's pushes, and then the offset of its resampling."""
        shape, offsets = (length, *mark.x.shape), length * self.params.resampling
        old = self._draws.get(mark.t)
        if old and (old.before, old.normals.shape, len(old.uniforms)) == (mark.rng_state, shape, offsets):
            return old
        rng.bit_generator.state, normals, uniforms = mark.rng_state, np.empty(shape), []
        for row in normals:
            rng.standard_normal(out=row)
            if offsets:
                uniforms.append(rng.random())
        draws = Draws(mark.rng_state, normals, np.array(uniforms), rng.bit_generator.state)
        if (mark.t + length) * mark.x.size <= MOST_KEPT:
            self._draws[mark.t] = draws
        return draws
