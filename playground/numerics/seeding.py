"""Starting points that are spread apart."""

import numpy as np
from numpy.random import Generator

from playground.core import Array, point_uniforms
from playground.numerics.distances import squared_distances


def kmeans_plus_plus(X: Array, ids: Array, k: int, rng: Generator) -> Array:
    """k rows, each with a chance ∝ D², where D is to the nearest pick."""
    D2, rows = np.ones(len(X)), list[int]()
    # A race of exponential clocks draws so, and each stays with its point.
    for clock in -np.log(point_uniforms(ids, rng, k).T):
        row = int(np.argmax(D2 / clock))
        from_pick = squared_distances(X[row : row + 1], X)[0]
        D2 = np.minimum(D2, from_pick) if rows else from_pick
        rows.append(row)
    return np.array(rows)
