"""The smoothers' automatic smoothness."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern, WhiteKernel

from playground import Dataset, fit
from playground.algorithms.families.smoothness.evidence import likeliest_scales
from playground.algorithms.regress.lwr.bandwidth import validated_tau
from playground.algorithms.regress.spline.penalty import likeliest_penalty
from playground.conformance.sense import clicked
from playground.core import STANDARDISE, CannotFit, registry
from playground.core.settings import resolve
from playground.engine.automatic import follow, settle
from playground.engine.scene import Pane, Scene

SMOOTHERS = ["spline", "gaussian-process", "lwr", "svr", "kernel-lms"]
SEARCHES = (likeliest_scales, likeliest_penalty, validated_tau)
each_smoother = pytest.mark.parametrize("name", SMOOTHERS)


def scattered(size):
    return np.random.default_rng(size).uniform(0, 20, size)


def noisy(x, curve, noise):
    return Dataset(np.c_[x, curve(x) + np.random.default_rng(0).normal(0, noise, len(x))])


def wave(x):
    return np.sin(3 * x)


CASES = {
    "a quick wave": (scattered(400), wave, 0.1, 0.06),
    "a quicker wave": (scattered(900), lambda x: np.sin(10 * x), 0.2, 0.11),
    "a sparse wave": (scattered(60), wave, 0.1, 0.13),
    "a faint wave": (scattered(600), lambda x: 0.5 * np.sin(x), 1, 0.22),
    "a ripple on a slope": (scattered(400), lambda x: x + 0.5 * np.sin(5 * x), 0.1, 0.08),
    "a chirp": (scattered(400), lambda x: np.sin(x * x / 6), 0.1, 0.07),
    "a step": (scattered(200), lambda x: 1.0 * (x > 9), 0.1, 0.11),
    "a noisy line": (scattered(400), lambda x: x / 4, 1, 0.17),
    "noise alone": (scattered(200), np.zeros_like, 1, 0.2),
    "repeated x": (np.repeat(np.arange(12.0), 20), lambda x: np.sin(1.5 * x), 0.3, 0.16),
    "one far x": (np.r_[scattered(300), 2000], wave, 0.1, 0.07),
    "five points": (np.linspace(-2, 2, 5), lambda x: x * x / 2, 0.05, 0.2),
    "six points": (np.linspace(0, 6, 6), np.sin, 0.05, 0.3),
}


@each_smoother
@pytest.mark.parametrize("case", CASES)
def test_the_default_curve_is_near_the_true_one(name, case):
    x, curve, noise, allowed = CASES[case]
    assert np.sqrt(np.mean((fit(name, noisy(x, curve, noise)).predict(x) - curve(x)) ** 2)) < allowed


@each_smoother
def test_one_wild_point_does_not_hide_a_wave(name):
    x = scattered(400)
    run, away = fit(name, noisy(x, wave, 0.1).added([[10, 100]])), x[np.abs(x - 10) > 4]
    assert np.std(run.predict(away) - wave(away)) < 0.2


@each_smoother
@pytest.mark.parametrize(("factor", "shift"), [((1e-6, 1e6), 0), (1, (1990, 0))])
def test_order_and_units_play_no_part(name, factor, shift):
    data = noisy(scattered(150), wave, 0.2)
    other = Dataset(data.points[::-1] * factor + shift)
    answers = fit(name, other).predict(other.x)[::-1] / other.y.std()
    assert_allclose(answers, fit(name, data).predict(data.x) / data.y.std(), atol=0.06)


@pytest.mark.parametrize(("kernel", "theirs"), [("rbf", RBF(2)), ("matern", Matern(2))])
def test_the_evidence_is_near_the_peak_that_scikit_learn_finds(kernel, theirs):
    data = noisy(scattered(60), np.sin, 0.2)
    best = GaussianProcessRegressor(1.0 * theirs + WhiteKernel(0.1)).fit(data.x[:, None], data.y - data.y.mean())
    ours = fit("gaussian-process", data, kernel=kernel).model.log_likelihood
    assert ours == pytest.approx(best.log_marginal_likelihood_value_, abs=0.5)


def test_the_noise_of_many_points_is_found():
    assert likeliest_scales(noisy(scattered(5000), wave, 0.3)).noise == pytest.approx(0.3, rel=0.05)


def test_the_spline_is_near_the_one_that_scipy_cross_validates():
    data = noisy(np.linspace(0, 20, 200), np.sin, 0.3)
    assert np.std(fit("spline", data).predict(data.x) - make_smoothing_spline(data.x, data.y)(data.x)) < 0.04


def test_tau_is_near_the_least_cross_validation_error_by_brute_force():
    data = noisy(scattered(80), np.sin, 0.3)

    def error(tau):
        rows = []
        for x in data.x:
            roots = np.exp(-((data.x - x) ** 2) / (4 * tau**2))
            rows.append(np.linalg.pinv(np.c_[roots, roots * (data.x - x)])[0] * roots)
        return np.mean((data.y - rows @ data.y) ** 2) / (1 - np.trace(rows) / len(data)) ** 2

    assert error(validated_tau(data)) < 1.03 * min(map(error, np.geomspace(0.15, 5, 25)))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, {}) for name in SMOOTHERS),
        ("spline", {"method": "knots"}),
        ("svr", {"kernel": "linear"}),
        ("kernel-lms", {"kernel": "polynomial"}),
    ],
)
def test_a_drag_searches_for_nothing(name, values):
    scene = settle(Scene(noisy(scattered(50), np.sin, 0.2), (Pane(name, values),)))
    before = [search.cache_info() for search in SEARCHES]
    resolve(registry.find(name), scene.panes[0].params, scene.data.added([[3, 3]]))
    assert [search.cache_info() for search in SEARCHES] == before


@each_smoother
def test_ten_clicks_that_begin_with_a_tight_group(name):
    data = noisy(np.r_[-3.1, -3, -2.9, np.linspace(-2, 4, 7)], np.sin, 0.05)
    run, between = fit(name, data, **clicked(registry.find(name), data).panes[0].params), np.linspace(-3, 4, 50)
    assert np.std(run.predict(between) - np.sin(between)) < 0.2


def test_knots_hold_still_for_a_nudge_and_follow_the_points_elsewhere():
    data = noisy(np.linspace(0, 20, 41), np.sin, 0.1)
    scene = settle(Scene(data, (Pane("spline", {"method": "knots"}),)))
    for shift, wanted in ((0.1, [5, 10, 15]), (100, [105, 110, 115])):
        moved = follow(scene, replace(scene, data=data.changed(points=data.points + shift)))
        assert_allclose(np.array(moved.panes[0].params["places"])[:, 0], wanted)


@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e-9, 0), (1, 1990), (1e6, 0)])
def test_linear_svr_finds_a_line_in_any_units(factor, shift):
    data = noisy(scattered(60), lambda x: x / 4, 0.1)
    run = fit("svr", Dataset(np.c_[data.x * factor + shift, data.y * 1e6]), kernel="linear")
    assert run.evaluate("train")["r2"] > 0.99


@pytest.mark.parametrize(
    ("name", "kernel", "factor", "shift"),
    [
        ("svr", "polynomial", (1e-6, 1), 0),
        ("kernel-lms", "polynomial", 1e-6, 0),
        ("kernel-lms", "polynomial", 1, (1990, 0)),
        ("kernel-lms", "rbf", 1, (0, 1e7)),
    ],
)
def test_units_that_no_setting_can_fit_are_refused_with_a_mend_that_works(name, kernel, factor, shift):
    data = Dataset(noisy(np.linspace(-3, 3, 40), lambda x: x**3 / 3 - 2 * x, 0.1).points * factor + shift)
    with pytest.raises(CannotFit) as refusal:
        fit(name, data, kernel=kernel, degree=3)
    assert refusal.value.mend is STANDARDISE
    assert fit(name, STANDARDISE.edit(data, None), kernel=kernel, degree=3).evaluate("train")["r2"] > 0.97
