import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from playground import Dataset, fit


def overlapping(seed, classes):
    rng = np.random.default_rng(seed)
    labels = np.arange(30 * classes) % classes
    return Dataset(rng.normal(1, 0.8, (classes, 2))[labels] + rng.normal(size=(len(labels), 2)), labels)


@pytest.mark.parametrize(("classes", "degree", "penalty"), [(3, 1, 1), (4, 2, 0.1), (20, 1, 5)])
def test_agrees_with_scikit_learn(classes, degree, penalty):
    data = overlapping(classes, classes)
    features = PolynomialFeatures(degree, include_bias=False).fit_transform(data.points)
    reference = LogisticRegression(C=1 / penalty, solver="newton-cg", tol=1e-10).fit(features, data.labels)
    run = fit("softmax", data, degree=degree, penalty=penalty)
    assert_allclose(run.summary["coefficients"], np.c_[reference.intercept_, reference.coef_], atol=1e-5)
    assert_allclose(run.scores(data.points), reference.predict_proba(features), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_without_a_penalty_it_is_logistic_regression(classes):
    data = overlapping(0, classes)
    rows, odds = (fit(name, data).summary["coefficients"] for name in ("softmax", "logistic"))
    assert_allclose(rows.sum(axis=0), 0, atol=1e-12)
    assert_allclose((rows[1:] - rows[0]).squeeze(), odds, atol=1e-8)


@pytest.mark.parametrize(("solver", "tolerance"), [("batch", 0.01), ("sgd", 0.2)])
def test_descent_reaches_newtons_optimum(solver, tolerance):
    newton, descent = (fit("softmax", overlapping(1, 3), penalty=1, solver=each) for each in ("newton", solver))
    assert descent.summary["converged"]
    assert_allclose(descent.summary["coefficients"], newton.summary["coefficients"], atol=tolerance)


@pytest.mark.parametrize("solver", ["newton", "batch"])
def test_the_loss_never_rises(solver):
    losses = [step.metrics["loss"] for step in fit("softmax", overlapping(2, 5), solver=solver).steps]
    assert losses[0] == pytest.approx(np.log(5))
    assert (np.diff(losses) < 1e-12).all()
