"""A round group and a long one, which no one Gaussian would fit, and three strays."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(4)
    groups = np.r_[blob(rng, 25, (-2.3, 0.3), 0.6, 0.6), blob(rng, 32, (1.9, 0), 1.1, 0.45, 50)]
    return together(rng.permutation(groups), np.array([[-0.6, 3], [4, -2.3], [-3.8, -2.7]]))
