"""Three round blobs, which k-means takes a few rounds to find. Two starts in the lone one stay there."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(1)
    return together(*(blob(rng, 45, centre, 0.75, 0.75) for centre in ((4, -0.2), (-3.4, -1.7), (-2, 1.8))))
