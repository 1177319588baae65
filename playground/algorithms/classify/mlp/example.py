"""One class inside the other, which no line can part but a few can fence in."""

import numpy as np

from playground.core import Dataset, Example


def island(size: int = 120) -> Dataset:
    rng, labels = np.random.default_rng(0), np.arange(size) % 2
    angles, radii = (
        rng.uniform(0, 2 * np.pi, size),
        np.where(labels, rng.normal(3, 0.25, size), rng.uniform(0.3, 1.4, size)),
    )
    return Dataset.indexed((radii[:, None] * np.c_[1.3 * np.cos(angles), np.sin(angles)]).round(4), labels, "AB")


EXAMPLE = Example(island, params={"units": 3}, layers={"loss": False})
