import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from playground.algorithms.cluster.kmeans.rounds import NearestCentres, settled_centres
from playground.algorithms.families.clustering.fit import kmeans_plus_plus, nearest_centres
from playground.algorithms.families.clustering.picture import voronoi_cell
from playground.core import Bounds


def test_kmeans_plus_plus_picks_in_proportion_to_squared_distance():
    points, rng = np.array([[0.0, 0], [1, 0], [3, 0]]), np.random.default_rng(0)
    counts = np.zeros((3, 3))
    for _ in range(2000):
        counts[tuple(kmeans_plus_plus(points, np.arange(3), 2, rng))] += 1
    squares = cdist(points, points) ** 2
    assert_allclose(counts / 2000, squares / squares.sum(axis=1, keepdims=True) / 3, atol=0.025)


@pytest.mark.parametrize("k", [1, 2, 9])
@pytest.mark.parametrize("tied", [False, True])
def test_skipping_safe_points_changes_no_assignment(k, tied):
    rng = np.random.default_rng(k)
    snapped = np.round if tied else np.asarray
    points, centres = snapped(rng.normal(0, 8, (9000, 2))), snapped(rng.normal(0, 8, (k, 2)))
    assign = NearestCentres(points)
    for _ in range(12):
        assert_array_equal(assign(centres), nearest_centres(points, centres))
        centres = snapped(centres + rng.normal(0, 0.5, (k, 2)))


@pytest.mark.parametrize("seed", range(3))
def test_updating_only_the_switchers_ends_where_lloyd_does(seed):
    points = np.random.default_rng(seed).normal(size=(1500, 2))
    rounds = settled_centres(points, points[:5], 500)
    with pytest.raises(StopIteration) as end:
        while True:
            next(rounds)
    assert_allclose(end.value.value, KMeans(5, init=points[:5], n_init=1, tol=0).fit(points).cluster_centers_)


@pytest.mark.parametrize("k", [1, 2, 20])
def test_voronoi_cells_tile_the_view_and_are_nearest_their_centres(k):
    centres = np.random.default_rng(k).normal(0, 2, (k, 2))
    centres = np.r_[centres, centres[:1]]
    area = 0
    for group in range(len(centres)):
        cell = voronoi_cell(centres, group, Bounds(-3, 3, -2, 2))
        gaps = cdist(cell, centres)
        assert_allclose(gaps[:, group], gaps.min(axis=1))
        area += (cell[:-1, 0] @ cell[1:, 1] - cell[1:, 0] @ cell[:-1, 1]) / 2
    assert_allclose(area, 24)
