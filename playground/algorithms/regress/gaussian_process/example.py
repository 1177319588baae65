"""A few readings of a wave, with a gap in which the band swells."""

import numpy as np

from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(0)
    x = rng.permutation(np.r_[np.linspace(-4, -1.4, 6), np.linspace(1.4, 4, 6)])
    return Dataset(np.c_[x, 0.7 * np.cos(1.6 * x) + 0.55 * x + rng.normal(0, 0.15, len(x))].round(4))
