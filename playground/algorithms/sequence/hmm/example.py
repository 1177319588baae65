"""Readings of a heater that goes on and off, so noisy that no single one tells which."""

import numpy as np

from playground.core import Dataset, Example

LEVELS, NOISE = (20.0, 22.0), 1.2
STATES = np.repeat([0, 1, 0, 1, 0], [12, 14, 10, 13, 11])


def readings() -> Dataset:
    temperatures = np.random.default_rng(6).normal(np.take(LEVELS, STATES), NOISE)
    return Dataset(np.c_[1 + np.arange(len(STATES)), temperatures.round(4)], axes=("time", "temperature"))


EXAMPLE = Example(
    readings,
    params={"observe": "y", "names": ("Off", "On"), "means": tuple((-1.0, level) for level in LEVELS), "sigma": NOISE},
    layers={"state-graph": True},
    equal=False,
)
