"""Groups within groups, with few enough points to follow each merge."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(3)
    centres = (-3.4, 1.9), (-1.6, 2.5), (-2, -2.1), (2.8, 1), (3.2, -1.1)
    return together(*(blob(rng, 6, centre, 0.45, 0.45) for centre in centres))
