import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from playground.numerics.kernels import Polynomial, Rbf

POINTS = np.random.default_rng(0).normal(size=(120, 2))


def result_of(generator):
    try:
        while True:
            next(generator)
    except StopIteration as stop:
        return stop.value


@pytest.mark.parametrize("dimensions", [1, 2])
@pytest.mark.parametrize("degree", [1, 2, 7])
def test_the_dot_products_of_the_features_are_the_polynomial_kernel(degree, dimensions):
    points, kernel = POINTS[:, :dimensions], Polynomial(degree)
    expected = polynomial_kernel(points, degree=degree, gamma=1, coef0=1)
    assert_allclose(kernel(points, points), expected, atol=1e-9)
    assert_allclose(kernel.features(points) @ kernel.features(points).T, expected, atol=1e-8)


def test_rbf_loses_nothing_far_from_the_origin():
    assert_allclose(Rbf(0.5)(POINTS + 1e8, POINTS + 1e8), rbf_kernel(POINTS, gamma=2), atol=1e-7)


def test_the_factor_is_as_accurate_as_asked_or_gives_up():
    features = result_of(Rbf(2).factor(POINTS, 1e-8, 100))
    assert_allclose(features @ features.T, rbf_kernel(POINTS, gamma=1 / 8), atol=1e-8, rtol=0)
    assert result_of(Rbf(0.01).factor(POINTS, 1e-8, 100)) is None


@pytest.mark.parametrize("sigma", [0.01, 2])
def test_rbf_rows_are_exactly_those_of_the_whole_matrix(sigma):
    points, kernel = np.random.default_rng(0).normal(size=(20, 2)), Rbf(sigma)
    assert np.array_equal(list(map(kernel.rows(points), range(20))), kernel(points, points))
