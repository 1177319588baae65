"""The last step alone, for a drag."""

from numpy.random import Generator

from playground.algorithms.sequence.kalman.params import Params
from playground.algorithms.sequence.kalman.fit import Belief, Track, backward, forward
from playground.core import Dataset, Step, Steps

PAUSE = 256
"""Beliefs between chances to drop the fit."""


def warm(data: Dataset, params: Params, rng: Generator, earlier: Belief) -> Steps[Belief]:
    track, taken = Track(data, params), 0
    for walk in (forward(track, params), backward(track))[: 1 + (params.question == "smooth")]:
        for belief in walk:
            last, taken = belief, taken + 1
            if taken % PAUSE == 0:
                yield None
    yield Step(last, kind=last.kind)
