from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from sklearn.linear_model import Ridge

from playground import Dataset, PlaygroundError, dataset, fit
from playground.algorithms.regress.bayesian_linear import ALGORITHM, evidence_by_degree
from playground.algorithms.regress.bayesian_linear.picture import outline
from playground.conformance.soundness import frame_of
from playground.core import STANDARDISE
from playground.engine.automatic import follow, settle
from playground.engine.pane_edits import with_values
from playground.engine.scene import Pane, Scene
from playground.numerics.gaussians import squared_mahalanobis
from tests.algorithms.both_ways import both_ways

DATA = dataset("sine", size=70)


def fitted(data=DATA, degree=1):
    return fit("bayesian-linear", data, degree=degree, prior_sigma=2, noise=0.5)


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_the_posterior_and_the_evidence_match_the_closed_forms(degree):
    summary, Phi = fitted(degree=degree).summary, np.vander(DATA.x, degree + 1, increasing=True)
    assert_allclose(summary["coefficients"], Ridge(0.25 / 4, fit_intercept=False).fit(Phi, DATA.y).coef_)
    assert_allclose(summary["covariance"], np.linalg.inv(np.eye(degree + 1) / 4 + Phi.T @ Phi / 0.25))
    marginal = multivariate_normal(cov=4 * Phi @ Phi.T + 0.25 * np.eye(len(DATA)))
    assert summary["log_evidence"] == pytest.approx(marginal.logpdf(DATA.y))


def test_each_step_is_a_gaussian_process_with_a_linear_kernel_on_the_points_so_far():
    x, steps = np.linspace(-6, 6, 7), fitted().steps
    assert [step.iteration for step in steps] == [*range(31), 60, 70, 70]
    for step in (steps[1], steps[2], steps[31]):
        reference = GaussianProcessRegressor(4 * DotProduct(1), alpha=0.25, optimizer=None)
        reference.fit(DATA.x[: step.iteration, None], DATA.y[: step.iteration])
        assert_allclose(
            [step.model.predict(x), step.model.deviation(x)], reference.predict(x[:, None], return_std=True)
        )


def test_the_ellipse_holds_95_percent_of_the_samples():
    model = fitted(degree=2).steps[4].model
    samples = model.sample(np.random.default_rng(0), 20_000)[:, :2]
    edge, drawn = (squared_mahalanobis(each, model.m[None, :2], model.S[:2, :2]) for each in (outline(model), samples))
    assert np.mean(drawn < edge.mean()) == pytest.approx(0.95, abs=0.005)


def test_the_strip_holds_the_lines_within_two_sigma_of_the_newest_point():
    chart = next(chart for chart in frame_of(fitted(), 3).charts if chart.id == "weights")
    strip = next(mark.xy for mark in chart.marks if mark.legend == "Likelihood")
    assert_allclose(np.sort(strip @ [1, DATA.x[2]] - DATA.y[2]), [-1, -1, 1, 1])


def test_the_chart_of_evidence_agrees_with_each_degrees_own_fit():
    run = fitted()
    *_, chart = evidence_by_degree(DATA, run.params, np.random.default_rng(0))
    scores = [fitted(degree=degree).summary["log_evidence"] for degree in range(7)]
    assert_allclose(next(mark.xy for mark in chart.marks if mark.role == "star"), [[np.argmax(scores), max(scores)]])


def test_years_are_fitted_accurately_until_their_powers_are_refused():
    nile = dataset("nile")
    run = fit("bayesian-linear", nile, degree=2, prior_sigma=1e8, noise=150)
    assert_allclose(run.predict(nile.x), np.polynomial.Polynomial.fit(nile.x, nile.y, 2)(nile.x), rtol=1e-4)
    with pytest.raises(PlaygroundError, match="rounding") as refusal:
        fit("bayesian-linear", nile, degree=9, standardise=False)
    assert refusal.value.mend is STANDARDISE


def test_one_point_pins_only_its_own_height():
    model = fitted(Dataset([[1, 1]])).model
    near, far = model.deviation(np.array([1.0, -1.0]))
    assert near < 0.5 and far == pytest.approx(2 * np.sqrt(2))


def test_the_standardised_posterior_is_the_textbooks_on_scaled_x_and_centred_y():
    data = DATA.changed(points=DATA.points * (3, 1) + (20, 50))
    run = fit("bayesian-linear", data, degree=3, standardise=True, prior_sigma=2, noise=0.5)
    Z = np.vander(np.interp(data.x, (data.x.min(), data.x.max()), (-1, 1)), 4)
    prior = multivariate_normal(np.full(len(data), data.y.mean()), 4 * Z @ Z.T + 0.25 * np.eye(len(data)))
    mean = data.y.mean() + 4 * Z @ Z.T @ np.linalg.solve(prior.cov, data.y - data.y.mean())
    assert run.summary["log_evidence"] == pytest.approx(prior.logpdf(data.y))
    Phi = np.vander(data.x, 4, increasing=True)
    assert_allclose([run.predict(data.x), Phi @ run.summary["coefficients"]], [mean, mean])
    covariance = Z @ np.linalg.inv(np.eye(4) / 4 + Z.T @ Z / 0.25) @ Z.T
    assert_allclose(Phi @ run.summary["covariance"] @ Phi.T, covariance, atol=1e-8)


def test_the_default_prior_has_about_the_most_evidence():
    run = fit("bayesian-linear", DATA, degree=9)
    for factor in (1 / 3, 3):
        other = fit("bayesian-linear", DATA, degree=9, standardise=True, prior_sigma=factor * run.params.prior_sigma)
        assert other.summary["log_evidence"] < run.summary["log_evidence"]


def test_setting_the_prior_in_the_window_does_not_change_what_it_is_a_prior_on():
    scene = settle(Scene(dataset("nile"), (Pane("bayesian-linear"),)))
    scene = with_values(scene, 0, {"prior_sigma": 200})
    scene = follow(scene, replace(scene, data=scene.data.select(np.arange(40))))
    assert scene.panes[0].params["standardise"] is True


def cells(run, step):
    return {table.id: [row[1:] for row in table.rows] for table in run.tables(step=step)}


def test_one_point_by_hand():
    run = fit("bayesian-linear", Dataset([[1, 3], [2, 2]]), prior_sigma=1, noise=1)
    worked, deviation = cells(run, 1), np.sqrt(2 / 3)
    assert_allclose(worked["precision"], [[2, 1, 3], [1, 2, 3]])
    assert_allclose(worked["belief"], [[1, deviation, 2 / 3, -1 / 3], [1, deviation, -1 / 3, 2 / 3]])
    assert_allclose(worked["new-points"], [[1, 3, 3, 3]])
    assert frame_of(run, 1).equation == "Mean of y = 1 + x"


@pytest.mark.parametrize("seed", range(4))
def test_each_point_adds_its_row_to_the_precision(seed):
    data = Dataset(np.random.default_rng(seed).normal(3, 2, (6, 2)))
    run = fit("bayesian-linear", data, degree=seed, standardise=bool(seed % 2))
    before, after = (np.array(cells(run, step)["precision"]) for step in (3, 4))
    assert_allclose(after[:, -1] - before[:, -1], cells(run, 4)["new-points"][0][-seed - 1 :], rtol=1e-6)
    assert_allclose(np.linalg.solve(after[:, :-1], after[:, -1]), run.steps[4].model.m, rtol=1e-5)


@pytest.mark.parametrize("size", [1, 3, 250])
@pytest.mark.parametrize("values", [{}, {"degree": 6}, {"degree": 2, "prior_sigma": 3}])
def test_the_fast_path_takes_the_plain_steps(size, values):
    plain, fast = both_ways(ALGORITHM, Dataset(np.random.default_rng(0).normal(size=(size, 2)).round(1)), values)
    for ours, theirs in zip(fast.steps, plain.steps, strict=True):
        assert (ours.kind, ours.iteration) == (theirs.kind, theirs.iteration)
        assert_allclose(ours.model.m, theirs.model.m, atol=1e-8)
        assert_allclose(ours.model.S, theirs.model.S, rtol=1e-6, atol=1e-10)
