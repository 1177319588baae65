import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from playground import Dataset, fit
from playground.algorithms.classify.logistic import fit as logistic
from playground.algorithms.classify.softmax import fit as softmax
from playground.algorithms.families.log_loss.fit import cost, hessian
from playground.algorithms.families.log_loss.picture import why_it_ended
from playground.core import grid_points, registry
from playground.numerics.log_loss import LogLoss, _cross_entropy, _error, separation
from playground.numerics.monomials import Monomials, powers_up_to
from playground.numerics.work import finished
from tests.algorithms.both_ways import both_ways


def scattered(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, 5)
    labels = np.arange(rng.integers(6, 50)) % classes
    points = rng.choice([0.5, 2, 4]) * rng.normal(size=(classes, 2))[labels] + rng.normal(size=(len(labels), 2))
    return Dataset(points.round() if seed % 3 == 0 else points, labels)


def separation_by_linear_programming(data, powers):
    """Albert and Anderson: a maximum exists just when positive weights make the margins' gradients cancel."""
    features, unit = Monomials.around(data.points, powers).at(data.points).T, np.eye(len(data.classes))
    pairs = [(row, other) for row, own in enumerate(data.labels) for other in range(len(unit)) if other != own]
    margins = np.array([np.kron(unit[data.labels[row]] - unit[other], features[row]) for row, other in pairs])
    ones, zeros = np.ones(len(margins)), np.zeros(margins.shape[1])
    if linprog(zeros, -margins, -ones, bounds=(None, None)).success:
        return "separable"
    return "minimum" if linprog(ones, A_eq=margins.T, b_eq=zeros, bounds=(1, None)).success else "partly separable"


def test_separation_agrees_with_linear_programming():
    cases = [(scattered(seed), powers_up_to(1 + seed % 2)) for seed in range(30)]
    expected = [separation_by_linear_programming(*case) for case in cases]
    assert [separation(*case) for case in cases] == expected
    assert len(set(expected)) == 3


@pytest.mark.parametrize("seed", [1, 11])
@pytest.mark.parametrize("code", [logistic, softmax])
@pytest.mark.parametrize("scaling", ["none", "standard", "white"])
def test_derivatives_agree_with_finite_differences(scaling, code, seed):
    data = scattered(seed)
    assert (len(data.classes) == 2) == (seed == 11)
    loss = finished(LogLoss.of(data, powers_up_to(2), 0.7, False, scaling))

    def gradient(theta, rows=slice(None)):
        Phi = loss.Phi[:, rows]
        return code.gradient(code.h(theta, Phi), loss.Y[:, rows], Phi) + theta @ loss.L

    theta, nudge = np.random.default_rng(0).normal(0, 0.2, (2, len(loss.Y), len(loss.Phi)))
    assert_allclose(cost(loss, theta), (loss.at(theta).loss, loss.at(theta).data_loss))
    ahead, behind = theta + 1e-6 * nudge, theta - 1e-6 * nudge
    assert_allclose(np.vdot(gradient(theta), nudge), (loss.at(ahead).loss - loss.at(behind).loss) / 2e-6, rtol=1e-6)
    bend = np.tensordot(hessian(code.h(theta, loss.Phi), loss.Phi, loss.L), nudge)
    assert_allclose(bend, (gradient(ahead) - gradient(behind)) / 2e-6, atol=1e-6)
    assert_allclose(np.mean([gradient(theta, [row]) for row in range(len(data))], axis=0), gradient(theta))


def test_a_sure_answer_keeps_its_tiny_loss_and_error():
    Z, Y = np.array([[0.0], [50]]), np.array([[0.0], [1]])
    assert_allclose(_cross_entropy(Z, Y), np.exp(-50))
    assert_allclose(_error(logistic.h(Z, np.ones((1, 1))), Y)[:, 0], [np.exp(-50), -np.exp(-50)])


@given(st.sampled_from(["logistic", "softmax", "perceptron"]), st.integers(0, 99), st.integers(1, 3))
def test_the_fast_field_holds_the_plain_scores(name, seed, degree):
    run = fit(name, scattered(seed), degree=degree, **{"epochs" if name == "perceptron" else "iterations": 3})
    xs, ys = np.linspace(-6, 7, 9), np.linspace(-5, 4, 70)
    scores = run.scores(grid_points(xs, ys))
    assert_allclose(run.field(xs, ys).reshape(scores.shape), scores, atol=1e-6)


@given(
    st.sampled_from(["logistic", "softmax"]),
    st.sampled_from(["batch", "sgd"]),
    st.sampled_from([0, 0.5]),
    st.booleans(),
    st.integers(0, 99),
)
def test_fast_descent_takes_the_plain_steps(name, solver, penalty, standardise, seed):
    values = {"solver": solver, "penalty": penalty, "standardise": standardise, "iterations": 80}
    plain, fast = both_ways(registry.find(name), scattered(seed), values, seed)
    assert fast.took_fast_path and [step.caption for step in plain.steps] == [step.caption for step in fast.steps]
    assert_allclose(*([step.model.theta for step in run.steps] for run in (plain, fast)), atol=1e-9)


@given(st.integers(1, 3), st.sampled_from([0, 0.5]), st.sampled_from([0, 1, 9]), st.integers(0, 99))
def test_fast_newton_takes_the_plain_steps(degree, penalty, gap, seed):
    labels = np.arange(60) % 2
    data = Dataset(np.random.default_rng(seed).normal(size=(60, 2)) + gap * labels[:, None], labels)
    plain, fast = both_ways(registry.find("logistic"), data, {"degree": degree, "penalty": penalty})
    assert fast.took_fast_path and len({why_it_ended(run.steps[-1], run.params) for run in (plain, fast)}) == 1
    assert_allclose(*([step.metrics["loss"] for step in run.steps] for run in (plain, fast)), rtol=1e-6)
    assert_allclose(plain.scores(data.points), fast.scores(data.points), atol=1e-6)


@given(st.sampled_from(["logistic", "softmax"]), st.integers(1, 2), st.sampled_from([0, 0.5]), st.integers(0, 99))
def test_fast_newton_takes_the_plain_steps_with_more_classes(name, degree, penalty, seed):
    data = scattered(seed)
    plain, fast = both_ways(registry.find(name), data, {"degree": degree, "penalty": penalty})
    assert fast.took_fast_path and plain.steps[-1].caption == fast.steps[-1].caption
    assert_allclose(*([step.metrics["loss"] for step in run.steps] for run in (plain, fast)), rtol=1e-6)
    assert_allclose(plain.scores(data.points), fast.scores(data.points), atol=1e-6)
