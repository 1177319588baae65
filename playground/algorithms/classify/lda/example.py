"""Points on which the nearest mean is a poor guide."""

import numpy as np

from playground.core import Dataset


def tilted_side_by_side() -> Dataset:
    """Two classes with one tilted covariance, so that the boundary leans away from square to their means."""
    labels = np.arange(120) % 2
    scatter = np.random.default_rng(4).multivariate_normal((0, 0), [[1.5, 1.3], [1.3, 1.7]], len(labels))
    return Dataset.indexed(np.round(scatter + np.array([[-1.3, 0], [1.3, 0]])[labels], 4), labels, ("A", "B"))
