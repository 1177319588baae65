"""What the chapter on densities and outliers says, checked on its own scenes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

import playground
from playground.core import Dataset
from tests.library.course.stages import at, slope_of

OUTLIERS = [12, 37]


def density(place, points, h=1.0):
    return np.mean(multivariate_normal(place, h**2).pdf(points))


def modes(data, h, **params):
    return len(playground.fit("mean-shift", data, bandwidth=h, **params).summary["modes"])


def test_the_kernels_heights_and_their_mean():
    stage = at("kernel-density", "sum")
    assert [round(density([0, 0], [d, 0]), 3) for d in (0, 1, 6)] == [0.159, 0.097, 0]
    assert density([0, 0], [2, 0], 0.7) == pytest.approx(np.exp(-4 / (2 * 0.7**2)) / (2 * np.pi * 0.7**2))
    found = density([0, 0], stage.data.points)
    assert stage.takes(found) and np.exp(stage.run().score_samples([[0, 0]])[0]) == pytest.approx(found)


def test_the_likelihood_wants_spikes_and_leaving_out_does_not():
    stage = at("kernel-density", "bandwidth")
    points = stage.data.points
    assert modes(stage.data, 0.2) > 20 and modes(stage.data, 2) == 1
    assert (np.diff([stage.fact("log-likelihood", bandwidth=h) for h in (0.02, 0.2, 0.6, 2)]) < 0).all()
    others = [density(place, np.delete(points, row, axis=0), 0.2) for row, place in enumerate(points)]
    assert stage.fact("left-out") == pytest.approx(np.log(others).mean())
    assert stage.met_by("bandwidth", 0.2, 0.45, 0.8, 2) == [False, True, True, False]


def test_without_the_outliers_two_ordinary_points_are_flagged():
    stage = at("kernel-density", "clean")
    found, clean = stage.run().summary, stage.run(data=Dataset(np.delete(stage.data.points, OUTLIERS, axis=0))).summary
    assert found["outliers"].tolist() == OUTLIERS and len(clean["outliers"]) == 2
    assert clean["threshold"] > found["threshold"]


def test_the_flagged_record_has_two_common_values():
    stage = at("kernel-density", "geyser")
    assert stage.run().predict([[2.0, 82], [4.9, 84], [1.8, 47]]).tolist() == [-1, 0, 0] and "2.0" in stage.right
    near = np.abs(stage.data.points - [2.0, 82]) <= [0.2, 3]
    assert near.sum(axis=0).min() > 50 and not near.all(axis=1).any()


@pytest.mark.parametrize("h", [0.6, 1, 2.5])
def test_the_shift_is_a_step_along_the_gradient_that_cannot_go_downhill(h):
    points, x = at("mean-shift", "shift-by-hand").data.points, np.array([3.0, 2.0])
    a = np.sum((x - points) ** 2, axis=1)
    w, c, p = np.exp(-a / (2 * h**2)), 1 / (2 * np.pi * h**2 * 3), density(x, points, h)
    m, gradient = w @ points / w.sum(), slope_of(lambda x: density(x, points, h), x)
    assert p == pytest.approx(c * w.sum())
    assert_allclose([c / h**2 * w @ (points - x), c / h**2 * (m - x) * w.sum()], [gradient] * 2, atol=1e-9)
    assert_allclose(m - x, h**2 * gradient / p, atol=1e-6)
    gains = (a - np.sum((m - points) ** 2, axis=1)) / (2 * h**2)
    assert density(m, points, h) == pytest.approx(c * w @ np.exp(gains))
    assert w @ gains > 0 and density(m, points, h) > c * w @ (1 + gains) > p


def test_the_first_shift_by_hand():
    weights, shift = at("mean-shift", "weights-by-hand"), at("mean-shift", "shift-by-hand")
    points = shift.data.points
    w = np.exp(-cdist(points, points, "sqeuclidean") / 2)
    assert_allclose([weights.column("weights", name, step=1) for name in weights.question.columns], w)
    assert_allclose([shift.column("shifts", name, step=1) for name in shift.question.columns], points.T @ w / w.sum(0))


def test_real_modes_last_over_many_bandwidths():
    assert [modes(at("mean-shift", "one").data, h) for h in (0.3, 0.5, 1, 1.5, 2)] == [18, 3, 3, 3, 1]
    stage = at("mean-shift", "geyser")
    assert [modes(stage.data, h, standardise=True) for h in (0.2, 0.4, 0.85)] == [2, 2, 2] and stage.takes(2)


def test_each_outlier_is_a_cluster_until_the_kernels_are_wide():
    narrow, wide = (at("mean-shift", "strays").run(bandwidth=h).summary["labels"] for h in (0.7, 1.5))
    assert np.bincount(narrow)[narrow[OUTLIERS]].tolist() == [1, 1] and np.bincount(wide)[wide[OUTLIERS]].min() > 10


def test_the_multipliers_solve_the_stated_problem():
    stage = at("one-class-svm", "most")
    alpha, scores, slack = (stage.column("multipliers", name).astype(float) for name in ("α", "s(x)", "ξ"))
    gamma, price, rho = 1 / (2 * 1.5**2), 1 / (0.2 * 60), stage.fact("threshold")
    assert_allclose(scores, rbf_kernel(stage.data.points, gamma=gamma) @ alpha, atol=1e-9)
    assert alpha.sum() == pytest.approx(1) and alpha.min() >= 0 and alpha.max() <= price + 1e-12
    assert_allclose(alpha[slack > 0], price)
    # The cost meets the dual's value, so both are optimal.
    assert alpha @ scores / 2 - rho + price * slack.sum() == pytest.approx(-alpha @ scores / 2, abs=1e-3)
    other = OneClassSVM(nu=0.2, gamma=gamma).fit(stage.data.points)
    assert_allclose(other.score_samples(stage.data.points) * price, scores, atol=2e-3)
    assert stage.takes(0.4 * 60)


@pytest.mark.parametrize("nu", [0.05, 0.4, 0.9])
def test_nu_n_stays_between_the_bars(nu):
    found = at("one-class-svm", "What ν means").run(nu=nu).summary
    assert len(found["outliers"]) <= 60 * nu <= len(found["support"])


def test_a_narrow_kernel_keeps_the_far_points_and_rejects_ordinary_new_ones():
    stage = at("one-class-svm", "width")
    narrow, wide, points = stage.run(), stage.run(sigma=2), stage.data.points
    assert not narrow.predict(points).any() and wide.predict(points[-4:]).all()
    assert_allclose(narrow.summary["alpha"][-4:], narrow.summary["threshold"], rtol=0.01)
    new = np.random.default_rng(0).normal(points[:28].mean(axis=0), points[:28].std(axis=0), (300, 2))
    assert np.mean(narrow.predict(new) < 0) > 0.3


def test_nearly_a_proportion_nu_of_a_clean_cloud_is_rejected_from_its_rim():
    stage = at("one-class-svm", "clean")
    radii, outliers = np.hypot(*stage.data.points.T), stage.run().summary["outliers"]
    assert len(radii) == 50 and 13 <= len(outliers) <= 15 and radii[outliers].min() > np.median(radii)
