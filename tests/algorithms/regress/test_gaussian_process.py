import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

from playground import Dataset, fit
from playground.algorithms.regress.gaussian_process import ALGORITHM, likelihood_by_length
from playground.algorithms.regress.gaussian_process.fast import InBasis, InPanels
from playground.algorithms.regress.gaussian_process.fit import Posterior, Prior
from playground.algorithms.regress.gaussian_process.picture import mixed_waves, samples, waves
from playground.conformance.soundness import assert_sound, frame_of
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import assert_cells, column, matrix, tables_at

QUERIES = np.linspace(-12, 12, 97)


def wave(seed=0, size=30):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, size).round(1 if seed % 2 else 9)
    return Dataset(np.c_[x, 5 + np.sin(2 * x) + rng.normal(0, 0.3, size)])


def reference(run, seen=None, length=None):
    params, data = run.params, run.data
    length = length or params.length_scale
    kernel = params.amplitude**2 * (RBF(length) if params.kernel == "rbf" else Matern(length, nu=1.5))
    process = GaussianProcessRegressor(kernel, alpha=params.noise**2, optimizer=None)
    return process.fit(data.points[:seen, :1], data.y[:seen] - run.summary["prior_mean"])


@pytest.mark.parametrize(
    ("seed", "size", "params", "solver"),
    [
        (0, 30, {}, Posterior),
        (1, 30, {"kernel": "matern", "prior_mean": "zero"}, Posterior),
        (2, 300, {"kernel": "matern"}, InPanels),
        (3, 300, {"length_scale": 0.02}, InPanels),
        (4, 300, {}, InBasis),
        (5, 300, {"length_scale": 0.2, "noise": 0.01}, InBasis),
        (6, 300, {"length_scale": 50, "prior_mean": "zero"}, InBasis),
    ],
)
def test_it_matches_scikit_learn_on_the_points_seen_so_far(seed, size, params, solver):
    run = fit("gaussian-process", wave(seed, size), **params)
    assert type(run.model) is solver
    for step in (run.steps[1], run.steps[7], run.steps[-3], run.steps[-1]):
        expected = reference(run, step.iteration)
        mean, deviation = expected.predict(QUERIES[:, None], return_std=True)
        assert_allclose(step.model.predict(QUERIES), mean + run.summary["prior_mean"], atol=1e-6)
        assert_allclose(step.model.deviation(QUERIES), deviation, atol=1e-7)
        assert step.model.log_likelihood == pytest.approx(expected.log_marginal_likelihood())


@pytest.mark.parametrize("rough", [False, True])
def test_the_waves_have_the_kernel_s_covariance(rough):
    prior = Prior("matern" if rough else "rbf", length=1.5, m=0, a=1, s=1)
    assert_allclose(
        waves(prior, QUERIES) @ waves(prior, QUERIES).T, prior.k(QUERIES, QUERIES), atol=5e-3 if rough else 1e-9
    )


@pytest.mark.parametrize("kernel", ["rbf", "matern"])
def test_sampled_curves_have_the_posterior_s_mean_and_covariance(kernel):
    run, x = fit("gaussian-process", wave(), kernel=kernel), np.linspace(-5, 5, 21)
    mean, covariance = reference(run).predict(x[:, None], return_cov=True)
    curves, deviation = samples(run.model, x, run.data, np.random.default_rng(0), 6000), np.sqrt(covariance.diagonal())
    assert np.abs((curves.mean(axis=1) - run.summary["prior_mean"] - mean) / deviation).max() < 0.06
    assert np.abs((np.cov(curves) - covariance) / np.outer(deviation, deviation)).max() < 0.06


def test_sampled_curves_stay_put_when_the_view_pans_or_a_far_point_is_erased():
    data, params = wave().added([[-9, 5]], before=0), {"length_scale": 0.5, "amplitude": 1, "noise": 0.3}
    runs = [fit("gaussian-process", each, prior_mean="zero", **params) for each in (data, data.select(data.x > -9))]
    whole, part = (
        samples(run.model, x, run.data, np.random.default_rng(0))
        for run, x in zip(runs, (QUERIES, QUERIES[40:]), strict=True)
    )
    assert_allclose(whole[40:], part, atol=1e-9)


def test_the_captions_and_workings_follow_a_calculation_by_hand():
    data = Dataset([[0, 5], [0, 1]])
    run = fit("gaussian-process", data, prior_mean="zero", length_scale=1e9, amplitude=2, noise=1)
    assert [step.caption for step in run.steps[:-1]] == [
        "The prior: before any point is seen, every height is 0 ± 4 (mean ± 2σ).",
        "Point 1: expected y = 0 ± 4.5, and saw 5.",
        "Point 2: expected y = 4 ± 2.7, and saw 1.",
    ]
    assert_cells(tables_at(run, 1)["update"], (1, 5, 0, 4, 0.8, 4, 0.8))
    assert_cells(tables_at(run)["kernel"], (1, 5, 4), (2, 4, 5))
    assert_cells(tables_at(run)["weights"], (1, 0, 5, 5, 7 / 3, 8 / 3), (2, 0, 1, 1, -5 / 3, 8 / 3))
    probed = frame_of(run, 1).workings[0]
    assert_cells(probed.lines[1], ("1", 5, 4, 0.8, 4, 3.2))
    assert probed.lines[3] == "σ² = a² − Σwᵢkᵢ = 4 − 3.2 = 0.8"


def test_the_band_never_widens_and_ignores_the_heights():
    data, params = wave(size=100), {"length_scale": 0.7, "amplitude": 1, "noise": 0.3}
    run, flat = (fit("gaussian-process", each, **params) for each in (data, Dataset(data.points * (1, 0))))
    assert [step.iteration for step in run.steps] == [*range(41), 80, 100, 100]
    assert np.diff([step.model.deviation(QUERIES) for step in run.steps], axis=0).max() < 1e-12
    assert_allclose(flat.model.deviation(QUERIES), run.model.deviation(QUERIES))


@pytest.mark.parametrize(("kernel", "size"), [("rbf", 250), ("rbf", 400), ("matern", 400)])
def test_too_little_noise_for_repeated_x_is_raised_and_owned_up_to(kernel, size):
    x = wave(1, size).x
    run = fit("gaussian-process", Dataset(np.c_[x, np.sin(x)]), kernel=kernel, amplitude=1, noise=1e-30)
    assert "the noise is taken as 0.0001" in run.steps[-1].caption
    assert_allclose(run.predict(x), np.sin(x), atol=1e-4)
    assert run.model.deviation(x).min() > 0 and run.model.deviation(x).max() < 1.001e-4
    assert_sound(run, "no noise")


@pytest.mark.parametrize("size", [30, 300])
@pytest.mark.parametrize(("shift", "scale"), [(1e8, 1), (0, 1e-9)])
def test_units_do_not_matter(shift, scale, size):
    data = wave(size=size)
    moved = Dataset(data.points * scale + shift)
    expected = fit("gaussian-process", data).predict(data.x)
    assert_allclose((fit("gaussian-process", moved).predict(moved.x) - shift) / scale, expected, atol=1e-5)


def test_the_default_noise_is_near_the_true_one():
    assert fit("gaussian-process", wave(size=200)).params.noise == pytest.approx(0.3, abs=0.04)


def test_the_likelihood_chart_stars_scikit_learn_s_best_length_scale():
    run = fit("gaussian-process", wave())
    *_, chart = likelihood_by_length(run.data, run.params, None)
    lengths = chart.marks[0].xy[:, 0]
    scores = [reference(run, length=length).log_marginal_likelihood() for length in lengths]
    assert_allclose(chart.marks[1].xy, [[lengths[np.argmax(scores)], max(scores)]])


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from([5, 41, 150, 280]), st.sampled_from(["rbf", "matern"]), st.floats(0.05, 5), st.integers(0, 99))
def test_the_fast_path_takes_the_plain_steps(size, kernel, length, seed):
    plain, fast = both_ways(ALGORITHM, wave(seed, size), {"kernel": kernel, "length_scale": length})
    assert fast.took_fast_path and [step.caption for step in plain.steps] == [step.caption for step in fast.steps]
    for ours, theirs in zip(*([step.model for step in run.steps[-4:]] for run in (plain, fast)), strict=True):
        assert_allclose(ours.predict(QUERIES), theirs.predict(QUERIES), atol=1e-8)
        assert_allclose(ours.variance(QUERIES), theirs.variance(QUERIES), atol=1e-8)
        assert_allclose(ours.solve(ours.y), theirs.solve(ours.y), atol=1e-6)
        assert ours.log_likelihood == pytest.approx(theirs.log_likelihood)


@pytest.mark.parametrize("kernel", ["rbf", "matern"])
def test_the_tables_agree_with_the_model(kernel):
    for run in both_ways(ALGORITHM, data := wave(size=7), {"kernel": kernel}):
        tables = tables_at(run, 7)
        _, _, offsets, alpha, means = matrix(tables["weights"]).T
        assert_allclose(matrix(tables["kernel"]) @ alpha, offsets, atol=1e-9)
        assert_allclose(means, run.predict(data.x))
        assert_allclose(column(tables["update"], "New μ"), means[-1])
        assert_allclose(column(tables["update"], "New σ²"), run.model.variance(data.x[-1:]))


@pytest.mark.parametrize("kernel", ["rbf", "matern"])
@pytest.mark.parametrize("length", [0.01, 0.4, 3, 1e6])
def test_interpolating_the_waves_changes_only_the_rounding(kernel, length):
    prior, rng = Prior(kernel, length, m=0, a=1, s=1), np.random.default_rng(0)
    x, mix = rng.uniform(-3, 5, 700), rng.normal(size=(192, 3))
    assert_allclose(mixed_waves(prior, x, mix), waves(prior, x) @ mix, atol=1e-10)
