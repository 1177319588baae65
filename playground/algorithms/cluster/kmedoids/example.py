"""Three blobs, and outliers that would drag a mean away from one of them."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(1)
    blobs = [blob(rng, 22, centre, 0.6, 0.6) for centre in ((-3.4, 2.2), (-2.8, -2.2), (1, -0.6))]
    return together(*blobs, np.array([[5.6, 2.9], [6, 1.2], [4.6, 3.8], [5.7, -3.2]]))
