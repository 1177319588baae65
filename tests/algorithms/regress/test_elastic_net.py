import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, LassoLars, Ridge

from playground import Dataset, fit
from playground.algorithms.regress.elastic_net.picture import path_study
from playground.conformance.soundness import frame_of
from playground.core import registry
from tests.algorithms.both_ways import both_ways


def wave(seed=0, size=40, left=-3):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, size)
    return Dataset(np.c_[x + left, 0.3 * x + np.sin(1.5 * x) + rng.normal(0, 0.3, size)])


def terms(data, degree, standardise=True):
    powers = data.x[:, None] ** np.arange(1, degree + 1)
    return (powers - powers.mean(axis=0)) / (powers.std(axis=0) if standardise else 1)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize(("seed", "penalty", "mix"), [(0, 1, 0.5), (1, 5, 1), (2, 30, 0.9), (3, 0.2, 1), (4, 4, 0)])
def test_matches_scikit_learn(seed, penalty, mix, standardise):
    data = wave(seed)
    z = terms(data, 5, standardise)
    model = ElasticNet(alpha=penalty / 80, l1_ratio=mix, tol=1e-13, max_iter=10**6) if mix else Ridge(penalty / 2)
    model.fit(z, data.y)
    run = fit("elastic-net", data, degree=5, penalty=penalty, mix=mix, standardise=standardise)
    assert run.summary["converged"]
    assert_allclose(run.summary["penalised_coefficients"], model.coef_, atol=1e-6)
    assert list(run.summary["coefficients"][1:] == 0) == list(model.coef_ == 0)
    assert_allclose(run.predict(data.x), model.predict(z), atol=1e-6)
    assert_allclose(np.polyval(run.summary["coefficients"][::-1], data.x), model.predict(z), atol=1e-6)


@pytest.mark.parametrize(("left", "degree", "penalty"), [(0, 8, 0.01), (10, 5, 0.01), (0, 14, 0.1), (2000, 4, 0.1)])
def test_the_lasso_converges_on_nearly_equal_terms(left, degree, penalty):
    data = wave(left=left)
    z = terms(data, degree)
    lars = LassoLars(alpha=penalty / 80, max_iter=5000).fit(z, data.y)
    run = fit("elastic-net", data, degree=degree, penalty=penalty, mix=1)
    beta = run.summary["penalised_coefficients"]
    objective = np.sum((run.predict(data.x) - data.y) ** 2) + penalty * np.abs(beta).sum()
    assert run.summary["converged"]
    assert_allclose(run.summary["objective"], objective)
    assert objective <= (np.sum((lars.predict(z) - data.y) ** 2) + penalty * np.abs(lars.coef_).sum()) * (1 + 1e-9)


def test_what_cannot_be_proved_optimal_is_not_called_converged():
    run = fit("elastic-net", wave(left=2000), degree=12, penalty=1e-3, mix=1, standardise=False)
    assert run.steps[-1].caption.startswith("Not converged")
    assert not run.summary["converged"]


@pytest.mark.parametrize(("left", "degree"), [(-3, 1), (-3, 6), (2000, 14)])
def test_no_penalty_is_least_squares(left, degree):
    data = wave(left=left)
    run = fit("elastic-net", data, degree=degree, penalty=0)
    assert_allclose(run.predict(data.x), np.polynomial.Chebyshev.fit(data.x, data.y, degree)(data.x), atol=1e-7)


@pytest.mark.parametrize("size", [3, 6, 40])
def test_the_objective_never_rises_even_with_more_terms_than_points(size):
    run = fit("elastic-net", wave(size=size), degree=9, penalty=0.05, mix=1)
    assert (np.diff([step.metrics["loss"] for step in run.steps]) <= 1e-10).all()
    assert run.summary["converged"]
    assert np.count_nonzero(run.summary["penalised_coefficients"]) < size


def test_a_constant_power_gets_no_coefficient():
    run = fit("elastic-net", Dataset([[-0.3, 0], [0.3, 2], [0.3, 2], [-0.3, 0], [0.3, 2]]), degree=2, mix=0)
    assert run.summary["coefficients"][2] == 0


def test_standardising_changes_which_terms_the_lasso_keeps():
    scaled, plain = (
        fit("elastic-net", wave(), degree=6, penalty=20, mix=1, standardise=each) for each in (True, False)
    )
    assert list(scaled.summary["coefficients"] == 0) != list(plain.summary["coefficients"] == 0)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_the_path_marks_the_fitted_coefficients(mix):
    run = fit("elastic-net", wave(), degree=5, penalty=3, mix=mix)
    *_, chart = path_study(run.data, run.params, None)
    assert_allclose(chart.marks[-1].xy, np.c_[[3] * 5, run.summary["penalised_coefficients"]], atol=1e-6)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_the_ellipse_touches_the_ball_at_the_answer(mix):
    data = wave(left=-1)
    run = fit("elastic-net", data, degree=2, penalty=8, mix=mix)
    (chart,) = (chart for chart in frame_of(run).charts if chart.layer == "ellipses")
    marks = {mark.legend: mark.xy for mark in chart.marks}

    def errors(betas):
        return ((betas @ terms(data, 2).T + data.y.mean() - data.y) ** 2).sum(axis=-1)

    answer = errors(run.summary["penalised_coefficients"])
    assert_allclose(errors(marks["Same error"]), answer)
    assert answer - 1e-9 <= errors(marks["Same penalty"]).min() <= answer * 1.001


@given(
    st.integers(0, 99), st.integers(1, 40), st.integers(1, 7), st.sampled_from([0, 0.1, 5]),
    st.sampled_from([0, 0.5, 1]), st.booleans(),
)  # fmt: skip
def test_the_fast_path_takes_the_same_steps(seed, size, degree, penalty, mix, standardise):
    data, values = wave(seed, size), {"degree": degree, "penalty": penalty, "mix": mix, "standardise": standardise}
    plain, fast = both_ways(registry.find("elastic-net"), data, values)
    for one, other in zip(plain.steps, fast.steps, strict=True):
        assert (one.kind, one.iteration) == (other.kind, other.iteration)
        if one.kind != "skip":
            assert one.converged == other.converged
            assert_allclose(one.model.beta, other.model.beta, rtol=1e-6, atol=1e-8)
            assert_allclose(one.model.predict(data.x), other.model.predict(data.x), atol=1e-7)
    # The exact solve goes where the plain sweeps lead, though they may give up on the way.
    assert fast.summary["converged"] and fast.summary["objective"] <= plain.summary["objective"] + 1e-9
    if plain.summary["converged"]:
        assert_allclose(plain.predict(data.x), fast.predict(data.x), atol=1e-5)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_the_plain_sweeps_end_at_the_exact_solve_and_are_worded_alike(mix):
    plain, fast = both_ways(registry.find("elastic-net"), wave(), {"degree": 6, "penalty": 3, "mix": mix})
    assert plain.steps[-1].kind == "skip" and plain.steps[-1].caption == fast.steps[-1].caption
    for key in ("coefficients", "penalised_coefficients", "objective"):
        assert_allclose(plain.summary[key], fast.summary[key], rtol=1e-6, atol=1e-8)


def test_ridge_charges_half_of_lambda_as_its_words_say():
    data = wave()
    run = fit("elastic-net", data, degree=4, penalty=6, mix=0)
    beta, facts = run.summary["penalised_coefficients"], {fact.id: fact.number for fact in frame_of(run).facts}
    assert facts["penalty"] == pytest.approx(3 * beta @ beta)
    assert_allclose(beta, Ridge(alpha=3).fit(terms(data, 4), data.y).coef_, atol=1e-5)
    assert "(λ/2) Σβ²" in run.algorithm.parameters["penalty"].help


def tables(run, step):
    return {table.id: table for table in run.tables(step=step)}


def test_a_soft_threshold_by_hand():
    run = fit("elastic-net", Dataset([[-1, 1], [0, 1], [1, 4]]), degree=2, penalty=3, mix=1, standardise=False)
    worked = tables(run, 1)
    assert_allclose(worked["pull"].rows, [[1, -1, 1, -1, -1, 1, 1], [2, 0, 1, 0, -1, 0, 0], [3, 1, 4, 1, 2, 2, 1]])
    assert_allclose([row[1:] for row in worked["thresholds"].rows], [[0.75, 6, 3, 4, 0.75], [0, 2, 0, 4 / 3, 0]])
    assert frame_of(run).equation == "h(x) = 2 + 0.75x"


@pytest.mark.parametrize("seed", range(4))
def test_the_tables_agree_with_each_update_and_with_the_answer(seed):
    data = Dataset(np.random.default_rng(seed).normal(size=(9, 2)))
    for run in both_ways(registry.find("elastic-net"), data, {"degree": 3, "mix": seed / 3, "penalty": 0.5}, seed):
        steps = [frame_of(run, index, probe=False).tables for index in (2, -1)]
        (thresholds, pull, _), (last, errors, _) = steps
        assert_allclose([2 * pull.total[-2], thresholds.rows[1][2]], run.steps[2].model.rho)
        assert_allclose([row[-1] for row in last.rows], run.model.beta, atol=1e-6)
        assert_allclose(errors.total[-1], run.model.error)


@pytest.mark.parametrize(("mix", "degree"), [(0, 2), (1, 2), (0.5, 4)])
def test_the_rims_of_the_error_and_the_penalty_touch_and_do_not_cross(mix, degree):
    run = fit("elastic-net", Dataset(np.random.default_rng(0).normal(size=(12, 2))), degree=degree, mix=mix)
    (chart,) = (chart for chart in frame_of(run).charts if chart.id == "surface")
    error, ball = (mark.xy[:, :2] for mark in chart.marks if mark.legend)
    on_error, on_ball = ((mix * np.abs(xy) + (1 - mix) / 2 * xy**2).sum(axis=1) for xy in (error, ball))
    assert_allclose(on_ball, np.nanmin(on_error), rtol=1e-6)
