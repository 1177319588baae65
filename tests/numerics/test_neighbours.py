import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from playground.core import grid_points
from playground.numerics.neighbours import Search
from playground.numerics.work import finished

NORMS = [1, 2, np.inf]
SHAPES = {
    "cloud": lambda cloud: cloud,
    "uneven": lambda cloud: cloud * np.logspace(-9, 2, len(cloud))[:, None],
    "lattice": np.round,
    "huddles": lambda cloud: np.sign(cloud) + 1e-11 * cloud,
    "one spot": np.ones_like,
    "diagonal": lambda cloud: cloud[:, :1] * [1, -1],
    "upright": lambda cloud: cloud * [0, 1],
    "circle": lambda cloud: cloud / np.hypot(*cloud.T)[:, None],
    "offset": lambda cloud: cloud + 1e8,
    "tiny": lambda cloud: cloud * 1e-25,
    "huge": lambda cloud: cloud * 1e25,
}


def points_and_positions(shape, size):
    points, axis = SHAPES[shape](np.random.default_rng(size).normal(size=(size, 2))), np.linspace(-2, 2, 21)
    return points, np.r_[points[::3], points.mean(axis=0) + (np.ptp(points) or 1) * grid_points(axis, axis)]


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("size", "k"), [(1, 1), (2, 1), (3, 3), (700, 1), (700, 5), (900, 40), (300, 300)])
def test_the_neighbours_are_those_of_a_k_d_tree(size, k, shape, norm):
    points, positions = points_and_positions(shape, size)
    search, expected = Search(points, norm), KDTree(points).query(positions, range(1, k + 1), p=norm)[0]
    distances, rows = search.nearest(positions, k)
    close = {"rtol": 1e-14, "atol": 1e-15 * np.ptp(points) * (norm == np.inf)}
    assert_allclose(distances, expected, **close)
    assert_allclose(np.linalg.norm(points[rows] - positions[:, None], norm, axis=2), expected, **close)
    assert_allclose(finished(search.to_kth(positions, k)), expected[:, -1], **close)
    assert np.diff(np.sort(rows)).all()


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("shape", SHAPES)
def test_cutting_into_regions_loses_no_neighbour(shape, norm, monkeypatch):
    monkeypatch.setattr("playground.numerics.neighbours.REGION", 2000)
    test_the_neighbours_are_those_of_a_k_d_tree(700, 5, shape, norm)
    test_heights_are_a_third_coordinate(shape, norm)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("shape", ["cloud", "lattice"])
def test_heights_are_a_third_coordinate(shape, norm):
    (points, positions), heights = points_and_positions(shape, 900), np.random.default_rng(0).uniform(0, 2, 900)
    expected = KDTree(np.c_[points, heights]).query(np.pad(positions, ((0, 0), (0, 1))), 7, p=norm)[0]
    assert_allclose(Search(points, norm, heights).nearest(positions, 7)[0], expected)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("shape", ["cloud", "lattice", "huddles", "one spot"])
def test_few_of_the_pairs_are_measured(shape, norm):
    points, positions = points_and_positions(shape, 12_000)
    measured = sum(block.costs.size for block in Search(points, norm).blocks(positions, 5))
    assert measured < 0.25 * len(points) * len(positions)


def test_no_positions_have_no_neighbours():
    assert Search(np.zeros((3, 2))).nearest(np.empty((0, 2)), 2)[1].shape == (0, 2)
