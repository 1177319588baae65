import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import PolynomialFeatures

from playground.core import grid_points
from playground.numerics.monomials import Monomials, powers_up_to

POINTS = np.random.default_rng(0).normal([3, -1], [2, 0.5], (20, 2))


def test_features_are_in_the_textbook_order():
    basis = Monomials.plain(powers_up_to(3))
    assert basis.names == ["1", "x", "y", "x²", "xy", "y²", "x³", "x²y", "xy²", "y³"]
    assert_allclose(basis.at(POINTS).T, PolynomialFeatures(3).fit_transform(POINTS))


@pytest.mark.parametrize("powers", [powers_up_to(1), powers_up_to(4), powers_up_to(2, "squares")])
def test_expansion_and_planes_give_the_same_polynomial(powers):
    basis = Monomials.around(POINTS, powers)
    weights = np.random.default_rng(1).normal(size=(3, len(powers)))
    xs, ys = np.linspace(0, 5, 7), np.linspace(-2, 1, 4)
    nodes = grid_points(xs, ys)
    expected = weights @ basis.at(nodes)
    assert_allclose(weights @ basis.expansion @ Monomials.plain(powers).at(nodes), expected, atol=1e-9)
    assert_allclose(basis.planes(weights, xs, ys).reshape(3, -1), expected, atol=1e-9)
