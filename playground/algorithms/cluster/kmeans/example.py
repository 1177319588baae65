"""Three round blobs, which k-means takes a few rounds to find."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(1)
    return together(*(blob(rng, 45, centre, 0.8, 0.8) for centre in ((-3.2, -1.3), (0, 1.8), (3.2, -1.3))))
