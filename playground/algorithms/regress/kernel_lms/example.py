"""So few points of a wave that each one's basis function can be told from the rest."""

import numpy as np

from playground.core import Dataset


def points() -> Dataset:
    x = np.linspace(-4, 4, 10)
    return Dataset(np.c_[x, 2 * np.sin(x) + np.random.default_rng(0).normal(0, 0.3, len(x))].round(4))
