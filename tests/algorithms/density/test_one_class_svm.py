import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KernelDensity
from sklearn.svm import OneClassSVM

from playground import Dataset, dataset, fit
from playground.algorithms.families.smo.optimum import solve_by_newton
from playground.core import grid_points, registry
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import assert_cells, column, matrix, tables_at
from tests.algorithms.families.smo_steps import assert_same_smo_steps

POINTS = np.random.default_rng(0).normal(size=(60, 2))
CLOUD = Dataset(POINTS)


@pytest.mark.parametrize(("nu", "sigma"), [(0.01, 1), (0.11, 0.5), (0.2, 1), (0.77, 3)])
def test_matches_scikit_learn_whose_weights_sum_to_nu_n(nu, sigma):
    run = fit("one-class-svm", CLOUD, nu=nu, sigma=sigma)
    reference = OneClassSVM(nu=nu, gamma=0.5 / sigma**2, tol=1e-8).fit(POINTS)
    assert_allclose(run.score_samples(POINTS), reference.score_samples(POINTS) / (60 * nu), atol=1e-4)
    assert run.summary["threshold"] == pytest.approx(reference.offset_[0] / (60 * nu), abs=1e-4)
    assert_array_equal(run.summary["support"], reference.support_)


@pytest.mark.parametrize("sigma", [0.02, 0.4, 1, 30])
@pytest.mark.parametrize("nu", [0.001, 0.1, 0.33, 0.99, 1])
def test_nu_bounds_both_shares_and_only_points_at_the_bound_are_outliers(nu, sigma):
    run = fit("one-class-svm", CLOUD, nu=nu, sigma=sigma)
    outliers, summary = np.flatnonzero(run.predict(POINTS)), run.summary
    assert summary["converged"] and summary["alpha"].sum() == pytest.approx(1)
    assert len(outliers) <= 60 * nu <= len(summary["support"])
    assert_array_equal(outliers, summary["outliers"])
    assert set(outliers) <= set(summary["support"][summary["alpha"] == summary["alpha"].max()])


def test_with_nu_of_one_the_score_is_a_kernel_density_estimate_rescaled():
    scores = fit("one-class-svm", CLOUD, nu=1, sigma=0.5).score_samples(POINTS)
    density = np.exp(KernelDensity(bandwidth=0.5).fit(POINTS).score_samples(POINTS))
    assert_allclose(scores, density * 2 * np.pi * 0.5**2)


def test_the_newton_finish_matches_scikit_learn():
    data = dataset("blobs", size=200)
    run = fit("one-class-svm", data, nu=0.05, sigma=0.5)
    (machine,) = finish([run.steps[0].model.machine])
    reference = OneClassSVM(nu=0.05, gamma=2, tol=1e-8).fit(data.points)
    assert machine.newton
    assert_allclose(machine.E, reference.score_samples(data.points) / 10, atol=1e-6)


def finish(machines):
    def solving():
        yield (yield from solve_by_newton(machines))

    return list(solving())[-1]


def test_each_step_moves_weight_to_the_lower_score():
    for before, after in itertools.pairwise(fit("one-class-svm", CLOUD).steps[:15]):
        change = after.model.machine.alpha - before.model.machine.alpha
        gains, loses = before.model.score_samples(POINTS[[change.argmax(), change.argmin()]])
        assert gains < loses and after.metrics["dual"] > before.metrics["dual"]


@pytest.mark.parametrize(("nu", "sigma"), [(0.01, 1), (0.11, 0.5), (0.77, 3), (1, 1)])
def test_the_fast_fit_takes_the_plain_steps(nu, sigma):
    plain, fast = both_ways(registry.find("one-class-svm"), CLOUD, {"nu": nu, "sigma": sigma})
    assert_same_smo_steps(plain, fast)
    assert_allclose(plain.score_samples(POINTS), fast.score_samples(POINTS), atol=2e-3 * plain.model.machine.unit)


def test_the_fast_field_is_the_plain_score_at_any_step():
    run, xs, ys = fit("one-class-svm", CLOUD), np.linspace(-2, 3, 7), np.linspace(-3, 2, 5)
    for step in run.steps[::5]:
        assert_allclose(run.field_of(step.model, xs, ys).ravel(), step.model.score_samples(grid_points(xs, ys)))


def test_the_tables_of_a_worked_example():
    run, k = fit("one-class-svm", Dataset([(0, 0), (2, 0)]), nu=0.5, sigma=1), np.exp(-2)
    first, last = tables_at(run, 1), tables_at(run)
    assert_cells(first["pair"], ("2", "i", k, 0, 0.5), ("1", "j", 1, 1, 0.5))
    assert_cells(first["move"], (1 - k, 2 - 2 * k, 0.5, 0.5))
    assert_cells(last["multipliers"], (1, 0, 0, 0.5, (1 + k) / 2, 0, "no"), (2, 2, 0, 0.5, (1 + k) / 2, 0, "no"))
    assert_cells(last["dual"], (1, 1, (1 + k) / 2, -(1 + k) / 4))


@pytest.mark.parametrize("step", [0, 2, -1])
def test_the_tables_agree_with_the_model(step):
    run = fit("one-class-svm", Dataset(POINTS[:8]), nu=0.6, sigma=1)
    tables = tables_at(run, step)
    alpha, scores, slack = (column(tables["multipliers"], heading) for heading in ("α", "s(x)", "ξ"))
    assert_allclose([matrix(tables["kernel"]) @ alpha, run.steps[step].model.score_samples(POINTS[:8])], [scores] * 2)
    assert_allclose(slack, np.maximum(tables["dual"].rows[0][2] - scores, 0), atol=1e-9)
