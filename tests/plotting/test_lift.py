import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.numerics.monomials import Monomials, powers_up_to
from playground.plotting.lift import plane_for

POINTS = np.random.default_rng(0).normal([1, -0.5], [1, 1.5], (40, 2))


def quadratics(*rows, units=(1, 1)):
    return lambda points: (np.array([[0] * 6, *rows]) @ Monomials.plain(powers_up_to(2)).at(points / units)).T


@pytest.mark.parametrize("units", [(1, 1), (1e5, 1e-3), (1e-9, 1e-9)])
@pytest.mark.parametrize(
    ("rows", "letters"),
    [
        ([[-2, 0, 0, 1, 0, 3]], ("x₁", "x₂")),
        ([[-2, 0, 0, 1, 0, 3], [1, 0, 0, -1, 0, 2]], ("x₁", "x₂")),
        ([[-2, 1, -1, 1, 0.5, 2]], ("u", "v")),
        ([[0, 0, 0, 0, 1, 0]], ("u", "v")),
        ([[1, 0, -1, 1, 0, 0]], ("u", "v")),
    ],
    ids=["ellipse", "three classes", "tilted", "hyperbola", "parabola"],
)
def test_the_scores_are_linear_in_the_lifted_plane(rows, letters, units):
    scores, points = quadratics(*rows, units=units), POINTS * units
    plane = plane_for(points, scores)
    assert plane.letters == letters
    assert_allclose(np.c_[np.ones(40), plane.lifted(points)] @ plane.weights.T, scores(points), atol=1e-8)


def test_conics_with_different_axes_get_no_boundary():
    plane = plane_for(POINTS, quadratics([1, 1, 0, 1, 0, 1], [0, 0, 1, 1, 1, 0]))
    assert plane.weights is None
    assert_allclose(plane.lifted(POINTS), POINTS**2)
