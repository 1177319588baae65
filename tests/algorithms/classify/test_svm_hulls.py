import numpy as np
import pytest
from scipy.spatial import ConvexHull

from playground.algorithms.classify.svm.hulls import convex_hull


@pytest.mark.parametrize("seed", range(5))
def test_has_the_corners_that_qhull_finds(seed):
    points = np.random.default_rng(seed).integers(0, 12, (40, 2)).astype(float)
    hull, corners = convex_hull(points).tolist(), points[ConvexHull(points).vertices].tolist()
    first = corners.index(hull[0])
    assert hull == corners[first:] + corners[: first + 1]


def test_collinear_points_give_a_segment():
    assert convex_hull(np.array([(1.0, 1), (0, 0), (2, 2)])).tolist() == [[0, 0], [2, 2], [0, 0]]
