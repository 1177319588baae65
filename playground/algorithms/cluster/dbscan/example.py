"""A ring round a blob and a wave, which no straight borders can part, among stray points."""

import numpy as np

from playground.algorithms.families.clustering.examples import blob, together
from playground.core import Dataset


def points() -> Dataset:
    rng = np.random.default_rng(1)
    angles, heights = np.linspace(0, 2 * np.pi, 100, endpoint=False), np.linspace(-3.6, 3.6, 65)
    ring = np.c_[2.8 * np.cos(angles) - 1.9, 2.8 * np.sin(angles)]
    wave = np.c_[3.7 + 0.9 * np.sin(1.2 * heights), heights]
    shapes = np.r_[ring, wave] + rng.normal(0, 0.15, (len(ring) + len(wave), 2))
    return together(shapes, blob(rng, 30, (-1.9, 0), 0.4, 0.4), rng.uniform((-5.2, -3.9), (5.2, 3.9), (26, 2)))
