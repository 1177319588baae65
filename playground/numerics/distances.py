"""Distances between points of the plane."""

from typing import Any

import numpy as np

from playground.core import Array, Dataset


def squared_distances(points: Array, others: Array) -> Array:
    """(len(points), len(others)). Differences are taken first, so coordinates near 1e8 lose nothing."""
    across = np.subtract.outer(points[:, 0], others[:, 0])
    up = np.subtract.outer(points[:, 1], others[:, 1])
    across *= across
    up *= up
    across += up
    return across


def spread(values: Array) -> float:
    """The root-mean-square distance from the mean, of numbers or of points; 1 where there is none to speak of."""
    if len(values) < 2:
        return 1.0
    deviation = float(np.sqrt(np.var(values, axis=0).sum()))
    return deviation if deviation > max(1e-25, 1e-14 * np.abs(values).max()) else 1.0


def rounded(value: float) -> float:
    """Two significant digits, for a default that a person could have typed."""
    return float(f"{value:.2g}")


def half_spread(data: Dataset, params: Any) -> float:
    """A default width for a kernel on the plane."""
    return rounded(spread(data.points) / 2)
