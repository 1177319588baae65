"""Three groups of unlike size and shape, each with one peak."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(2)
    long = blob(rng, 45, (-2.4, 0.2), 1.2, 0.6, 70)
    return together(long, blob(rng, 30, (2.3, 1.6), 0.8, 0.8), blob(rng, 15, (1.6, -2.2), 0.6, 0.5))
