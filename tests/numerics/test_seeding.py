import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from playground.numerics.seeding import kmeans_plus_plus


def test_kmeans_plus_plus_picks_in_proportion_to_squared_distance():
    points, rng = np.array([[0.0, 0], [1, 0], [3, 0]]), np.random.default_rng(0)
    counts = np.zeros((3, 3))
    for _ in range(2000):
        counts[tuple(kmeans_plus_plus(points, np.arange(3), 2, rng))] += 1
    squares = cdist(points, points) ** 2
    assert_allclose(counts / 2000, squares / squares.sum(axis=1, keepdims=True) / 3, atol=0.025)
