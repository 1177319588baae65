"""The parts of the clusterers' opening examples, whose points have no labels."""

import numpy as np
from numpy.random import Generator

from playground.core import Array, Dataset


def blob(rng: Generator, size: int, centre: tuple[float, float], along: float, across: float, tilt: float = 0) -> Array:
    """Gaussian points, with their deviations along and across a direction in degrees."""
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    return centre + rng.normal(0, (along, across), (size, 2)) @ np.array([[cos, sin], [-sin, cos]])


def together(*parts: Array) -> Dataset:
    return Dataset(np.concatenate(parts).round(4))
