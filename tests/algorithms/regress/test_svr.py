import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.svm import SVR

from playground import Dataset, dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import registry
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.paper import assert_cells, by_equation, column, matrix, tables_at
from tests.algorithms.families.smo_steps import assert_same_smo_steps

SINE = dataset("sine")
KERNELS = {
    "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
    "square": ({"kernel": "polynomial"}, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
    "rbf": ({"sigma": 0.5}, {"gamma": 2}),
}


def facts(run):
    return {fact.id: fact.number for fact in frame_of(run).facts}


@pytest.mark.parametrize(("cost", "epsilon"), [(0.05, 0.3), (1, 0), (20, 0.2)])
@pytest.mark.parametrize("kernel", KERNELS)
def test_matches_scikit_learn(kernel, cost, epsilon):
    ours, theirs = KERNELS[kernel]
    run = fit("svr", SINE, C=cost, epsilon=epsilon, **ours)
    reference = SVR(C=cost, epsilon=epsilon, tol=1e-7, **theirs).fit(SINE.x[:, None], SINE.y)
    assert run.summary["converged"]
    assert_allclose(run.predict(SINE.x), reference.predict(SINE.x[:, None]), atol=5e-3)
    assert_array_equal(run.summary["support"], reference.support_)
    assert run.summary["intercept"] == pytest.approx(reference.intercept_[0], abs=5e-3)
    assert facts(run)["primal-objective"] == pytest.approx(run.summary["dual_objective"], rel=2e-3)


@pytest.mark.parametrize(("cost", "epsilon"), [(0.05, 0.3), (1, 0), (5, 0.2)])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_fast_fit_takes_the_plain_steps(kernel, cost, epsilon):
    data = SINE.changed(points=SINE.points / (3, 1))
    plain, fast = both_ways(registry.find("svr"), data, {"C": cost, "epsilon": epsilon, **KERNELS[kernel][0]})
    assert_same_smo_steps(plain, fast)
    assert plain.summary["converged"]
    assert_allclose(plain.predict(data.x), fast.predict(data.x), atol=5e-3)
    assert plain.summary["intercept"] == pytest.approx(fast.summary["intercept"], abs=5e-3)
    assert facts(plain)["primal-objective"] == pytest.approx(facts(fast)["primal-objective"], rel=5e-3)


def test_blackboard_example():
    run = fit("svr", Dataset([(0, 0), (1, 1), (2, 2)]), kernel="linear", C=10, epsilon=0.5)
    assert_allclose(run.predict([0, 2]), [0.5, 1.5])
    assert_allclose(run.summary["beta"], [-0.25, 0.25])


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e8, 0), (1, 1e8)])
def test_the_units_of_y_change_nothing(scale, shift):
    moved = SINE.changed(points=np.c_[SINE.x, SINE.y * scale + shift])
    run, plain = fit("svr", moved, C=1e3 * scale, epsilon=0.1 * scale), fit("svr", SINE, C=1e3, epsilon=0.1)
    assert run.model.machine.newton
    assert_allclose((run.predict(SINE.x) - shift) / scale, plain.predict(SINE.x), atol=1e-4)


def test_the_newton_finish_reaches_the_least_slack():
    run, n = fit("svr", SINE, kernel="polynomial", degree=5, C=1e4, epsilon=0.1), len(SINE)
    # With so large a C, the problem is all but a linear programme.
    powers, bounds = np.vander(SINE.x, 6), [(None, None)] * 6 + [(0, None)] * n
    within = np.block([[powers, -np.eye(n)], [-powers, -np.eye(n)]]), np.r_[SINE.y, -SINE.y] + 0.1
    best = linprog(np.r_[np.zeros(6), np.ones(n)], *within, bounds=bounds)
    assert run.model.machine.newton
    slack = np.maximum(np.abs(SINE.y - run.predict(SINE.x)) - 0.1, 0)
    assert slack.sum() == pytest.approx(best.fun, rel=1e-5)


def test_a_tube_that_holds_every_point_is_flat_and_has_no_support():
    run = fit("svr", SINE, epsilon=10)
    assert not len(run.summary["support"]) and "no support vectors" in run.steps[-1].caption
    assert_allclose(run.predict([-1, 5]), (SINE.y.min() + SINE.y.max()) / 2)


def test_each_step_raises_the_dual_by_moving_two_equal_pulls():
    for before, after in itertools.pairwise(fit("svr", SINE).steps[:15]):
        change = after.model.beta - before.model.beta
        assert after.metrics["dual"] > before.metrics["dual"]
        assert np.count_nonzero(change) == 2 and change.sum() == pytest.approx(0)


def test_slack_runs_from_a_boxed_point_to_the_nearer_edge():
    run = fit("svr", SINE, epsilon=0.2)
    marks = {mark.legend: mark.xy for mark in frame_of(run).marks}
    starts, ends = marks["Slack ξ"].transpose(1, 0, 2)
    assert_array_equal(starts, marks["Support, |β| = C"])
    curve = run.predict(starts[:, 0])
    assert_allclose(ends[:, 1], curve + 0.2 * np.sign(starts[:, 1] - curve))


def test_the_tables_of_a_worked_example():
    run = fit("svr", Dataset([(0, 0), (1, 2), (4, 6)]), kernel="linear", C=10, epsilon=1)
    first, last = tables_at(run, 1), tables_at(run)
    assert_cells(first["pair"], ("3", "i", "α", -3, 0, 0.25), ("1", "j", "α*", 1, 0, 0.25))
    assert_cells(first["move"], (4, 16, 0.25, 0.25))
    assert_cells(last["multipliers"], (1, 0, 0, -0.25, 1, -1, 0), (2, 1, 2, 0, 2, 0, 0), (3, 4, 6, 0.25, 5, 1, 0))
    assert_cells(last["weights"], (1, 0, -0.25, 0), (3, 4, 0.25, 1))
    assert_cells(last["dual"], (1, 0.5))
    assert frame_of(run).equation == "f(x) = 1 + x"


@pytest.mark.parametrize(("kernel", "shift"), [("linear", 2000), ("square", 0), ("square", 30), ("rbf", 0)])
def test_the_tables_and_the_equation_agree_with_the_model(kernel, shift):
    data = Dataset(np.random.default_rng(0).normal(size=(8, 2)) + shift)
    run = fit("svr", data, C=2, epsilon=0.2, **KERNELS[kernel][0])
    for step in (0, 2, -1):
        tables, values = tables_at(run, step), run.steps[step].model.predict(data.x)
        by_rule = matrix(tables["kernel"]) @ column(tables["multipliers"], "β") + tables["dual"].rows[0][0]
        assert_allclose([by_rule, column(tables["multipliers"], "f(x)")], [values] * 2, atol=1e-4)
        if kernel != "rbf":
            assert_allclose(by_equation(run, step, x=data.x), values, atol=0.05)


def test_the_curve_at_the_points_is_the_sum_over_the_support_vectors():
    run = fit("svr", SINE, C=3, epsilon=0.1)
    for step in (0, 9, -2, -1):
        assert_allclose(run.predict(SINE.x, step), run.predict(SINE.x[::-1], step)[::-1], atol=1e-10)
