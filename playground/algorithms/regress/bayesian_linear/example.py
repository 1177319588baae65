"""A few points near x = 0, where the intercept and the slope are about equally in doubt."""

import numpy as np

from playground.core import Dataset


def points() -> Dataset:
    x = np.array([1.2, -1.0, 0.3, -0.5, 1.6, -1.5, 0.8, -0.1])
    return Dataset(np.c_[x, 0.9 * x - 0.4 + np.random.default_rng(1).normal(0, 0.4, len(x))].round(2))
