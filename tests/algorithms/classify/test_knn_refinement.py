import numpy as np
import pytest
from numpy.testing import assert_array_equal

from playground.algorithms.classify.knn.refinement import antialiased, refined_field
from playground.core import grid_points


def sloping_vote(points):
    above = points[:, 1] > 0.13 * points[:, 0] + 0.0123
    return np.array([~above, above], dtype=float)


def plain_field(xs, ys):
    return sloping_vote(grid_points(xs, ys)).reshape(2, len(ys), len(xs))


@pytest.mark.parametrize("shape", [(1, 1), (1, 400), (400, 1), (3, 353), (360, 211)])
def test_a_straight_boundary_is_exact_on_a_grid_of_any_shape(shape):
    xs, ys = (np.linspace(-1, 1, size) for size in shape)
    assert_array_equal(refined_field(sloping_vote, xs, ys, np.empty((0, 2)), np.empty(0)), plain_field(xs, ys))


def test_antialiasing_puts_the_boundary_between_the_nodes_and_changes_no_winner():
    xs = ys = np.linspace(-1, 1, 101)
    plain = np.moveaxis(plain_field(xs, ys), 0, -1)
    smooth = antialiased(sloping_vote, xs, ys, plain)
    heights = [np.interp(0.5, column, ys) for column in smooth[..., 1].T]
    assert np.abs(heights - (0.13 * xs + 0.0123)).max() < 0.25 * (ys[1] - ys[0])
    assert_array_equal(smooth.argmax(axis=2), plain.argmax(axis=2))
