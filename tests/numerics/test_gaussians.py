import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm

from playground.core import grid_points
from playground.numerics import gaussians
from playground.numerics.exponentials import softmax_and_log_total


def mixture(seed, k=4):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(k, 2, 2))
    return rng.normal(size=(30, 2)), rng.normal(size=(k, 2)), roots @ roots.mT + 0.01 * np.eye(2)


@pytest.mark.parametrize("seed", range(3))
def test_log_densities_match_scipy(seed):
    points, means, covariances = mixture(seed)
    expected = [multivariate_normal(*each).logpdf(points) for each in zip(means, covariances, strict=True)]
    assert_allclose(gaussians.log_densities(points, means, covariances).T, expected)


def test_axes_of_very_different_scale_lose_nothing():
    points, means, covariances = mixture(0)
    scale = np.array([1e9, 1e-9])
    scaled = gaussians.log_densities(points * scale, means * scale, covariances * np.outer(scale, scale))
    assert_allclose(scaled, gaussians.log_densities(points, means, covariances))


def test_the_grid_matches_the_points():
    _, means, covariances = mixture(1)
    xs, ys, log_weights = np.linspace(-3, 4, 9), np.linspace(-2, 2, 7), np.log([0.1, 0.2, 0.3, 0.4])
    plain = gaussians.log_densities(grid_points(xs, ys), means, covariances) + log_weights
    assert_allclose(gaussians.log_density_planes(xs, ys, means, covariances, log_weights), plain.T.reshape(4, 7, 9))


def test_densities_on_a_line_match_scipy():
    values = np.linspace(-3, 3, 7)
    found = gaussians.normal_log_densities(values, np.array([0.0, 1.0]), np.array([4.0, 0.25]))
    assert_allclose(found, [norm(0, 2).logpdf(values), norm(1, 0.5).logpdf(values)])


def test_only_flat_covariances_are_singular():
    covariances = np.array([[[1, 2], [2, 4]], [[0, 0], [0, 1]], [[1, 0], [0, 0]], [[1e18, 0.5], [0.5, 1e-18]]])
    assert gaussians.is_singular(covariances).tolist() == [True, True, True, False]


def test_draws_have_the_covariance():
    covariance = np.array([[2.0, -1.0], [-1.0, 3.0]])
    root = gaussians.from_standard_normals(np.eye(2), np.zeros((2, 2)), np.array([covariance] * 2))
    assert_allclose(root.T @ root, covariance)


def test_shares_survive_logs_that_would_underflow():
    logs = np.array([[-2000.0, 0.0], [-2001.0, -np.inf]])
    assert_allclose(softmax_and_log_total(logs.copy())[0], softmax(logs, axis=0))


def test_one_covariance_serves_every_mean():
    points, means, covariances = mixture(2)
    expected = [multivariate_normal(mean, covariances[0]).logpdf(points) for mean in means]
    assert_allclose(gaussians.log_densities(points, means, covariances[0]).T, expected)
