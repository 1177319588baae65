"""Gaussians of different shapes and tilts, which overlap so that some points are shared."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(1)
    return together(
        blob(rng, 80, (-2.2, 0.3), 1.5, 0.45, tilt=55),
        blob(rng, 80, (1.6, 1.2), 1.6, 0.45, tilt=-25),
        blob(rng, 50, (1, -1.7), 0.75, 0.6),
    )
