import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.discrete.discrete_model import MNLogit

from playground import CannotFit, Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Text, grid_points


def blobs(seed, classes=2, apart=1.0):
    labels = np.arange(90) % classes
    centres = apart * np.c_[np.cos(2 * np.pi * labels / classes), np.sin(2 * np.pi * labels / classes)]
    return Dataset(centres + np.random.default_rng(seed).normal([2, -1], 1, (90, 2)), labels)


@pytest.mark.parametrize(("seed", "classes", "degree"), [(0, 2, 1), (1, 2, 2), (2, 3, 1), (3, 4, 2)])
def test_agrees_with_statsmodels(seed, classes, degree):
    data = blobs(seed, classes)
    features = PolynomialFeatures(degree).fit_transform(data.points)
    reference, run = MNLogit(data.labels, features).fit(disp=False), fit("logistic", data, degree=degree)
    assert_allclose(run.summary["coefficients"], reference.params.T.squeeze(), atol=1e-7)
    assert_allclose(run.summary["standard_errors"], reference.bse.T.squeeze(), rtol=1e-6)
    assert_allclose(run.summary["loss"], -reference.llf / len(data))
    assert_allclose(run.scores(data.points), reference.predict(features), atol=1e-8)
    assert (run.summary["converged"], run.summary["separable"]) == (True, False)


@pytest.mark.parametrize(("degree", "penalty"), [(1, 30), (3, 0.5)])
def test_the_penalty_is_in_axis_units_and_spares_the_intercept(degree, penalty):
    data = blobs(4)
    features = PolynomialFeatures(degree, include_bias=False).fit_transform(data.points)
    reference = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12).fit(features, data.labels)
    found = fit("logistic", data, degree=degree, penalty=penalty).summary["coefficients"]
    assert_allclose(found, [*reference.intercept_, *reference.coef_[0]], atol=1e-7)


@pytest.mark.parametrize(
    ("settings", "tolerance"),
    [({"solver": "batch"}, 0.01), ({"solver": "batch", "standardise": False}, 0.01), ({"solver": "sgd"}, 0.3)],
)
def test_descent_reaches_newtons_optimum(settings, tolerance):
    newton, descent = (fit("logistic", blobs(5), penalty=2, **each).summary for each in ({}, settings))
    assert descent["converged"]
    assert_allclose(descent["coefficients"], newton["coefficients"], atol=tolerance)


def test_a_batch_step_is_the_rate_times_the_mean_gradient():
    data = blobs(0)
    run = fit("logistic", data, solver="batch", standardise=False, learning_rate=0.1, iterations=1)
    assert_allclose(run.summary["coefficients"], 0.1 * (data.labels - 0.5) @ np.c_[np.ones(90), data.points] / 90)
    assert run.steps[-1].caption.startswith("Not converged after 1 step:")


@pytest.mark.parametrize("settings", [{}, {"solver": "batch", "iterations": 60}])
def test_on_separable_data_the_weights_only_grow(settings):
    run = fit("logistic", blobs(0, apart=6), **settings)
    assert (run.summary["separable"], run.summary["converged"]) == (True, False)
    assert "no maximum exists" in run.steps[-1].caption
    assert (np.diff([step.metrics["norm"] for step in run.steps]) > 0).all()


def test_a_penalty_or_a_crossing_point_restores_the_maximum():
    data = blobs(0, apart=6)
    penalised, crossed = fit("logistic", data, penalty=1), fit("logistic", data.added([[8, -1]], 1))
    assert (penalised.summary["converged"], penalised.summary["separable"]) == (True, True)
    assert (crossed.summary["converged"], crossed.summary["separable"]) == (True, False)


def test_one_class_apart_from_the_rest_leaves_no_maximum():
    data = blobs(0, classes=3)
    run = fit("logistic", data.changed(points=data.points + 20 * (data.labels == 2)[:, None]))
    assert "partly separable" in run.steps[-1].caption


def test_high_powers_of_large_numbers_converge_under_a_penalty():
    data = blobs(0, apart=2)
    assert fit("logistic", data.changed(points=15 * data.points + 60), degree=6, penalty=1).summary["converged"]


def test_a_penalty_that_floats_cannot_hold_is_refused():
    with pytest.raises(CannotFit, match="too far from the origin"):
        fit("logistic", Dataset(blobs(0).points + 1e8, blobs(0).labels), degree=4, penalty=1)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e8, 0), (1, 1e8)])
def test_units_do_not_change_the_probabilities(scale, shift):
    data = blobs(1)
    moved = data.changed(points=data.points * scale + shift)
    expected = fit("logistic", data, degree=2).scores(data.points)
    assert_allclose(fit("logistic", moved, degree=2).scores(moved.points), expected, atol=1e-6)


def test_under_a_penalty_the_standard_errors_are_the_posterior_s_deviations():
    data = blobs(0)
    run, X = fit("logistic", data, penalty=5), np.c_[np.ones(90), data.points]
    precision = X.T * run.scores(data.points).prod(axis=1) @ X + np.diag([0, 5, 5])
    assert_allclose(run.summary["standard_errors"], np.sqrt(np.linalg.inv(precision).diagonal()))


def test_there_are_no_standard_errors_without_one_finite_optimum():
    apart, data = blobs(0, apart=6), blobs(0)
    runs = [
        fit("logistic", apart),
        fit("logistic", apart, penalty=1),
        fit("logistic", data, iterations=1),
        fit("logistic", data.changed(points=np.c_[data.x, 2 * data.x])),
    ]
    assert all(run.summary["standard_errors"] is None for run in runs)
    assert not [table for run in runs for table in run.tables(step=-1) if table.id == "standard-errors"]


def test_collinear_axes_are_named():
    data = blobs(0)
    assert "not unique" in fit("logistic", data.changed(points=np.c_[data.x, 2 * data.x])).steps[-1].caption


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"solver": "batch", "learning_rate": 1e5, "penalty": 10}, "blew up"),
        ({"solver": "sgd", "learning_rate": 1e6, "penalty": 10}, "blew up"),
        ({"solver": "batch", "learning_rate": 100, "iterations": 40}, "overshoot"),
        ({"solver": "sgd", "decay": False, "iterations": 40}, "only if its rate decays"),
    ],
)
def test_a_failed_descent_says_why(settings, words):
    run = fit("logistic", blobs(0), **settings)
    assert not run.summary["converged"]
    assert words in run.steps[-1].caption


@pytest.mark.parametrize("classes", [2, 3])
def test_the_field_holds_the_probabilities(classes):
    run, xs, ys = fit("logistic", blobs(0, classes), degree=3), np.linspace(-40, 40, 41), np.linspace(-3, 2, 9)
    assert_allclose(run.field(xs, ys).reshape(-1, classes), run.scores(grid_points(xs, ys)), atol=1e-6)


def test_the_probe_adds_up():
    table, total, *_ = frame_of(fit("logistic", blobs(0))).workings[0].lines
    assert sum(row[-1] for row in table.rows) == pytest.approx(table.total[-1])
    assert table.total[-1] == pytest.approx(float(total.split()[-1].rstrip(".").replace("−", "-")), abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_a_distant_minimum_is_not_taken_for_separation(seed):
    """Points in general position of two classes are wholly separable or not at all."""
    rng = np.random.default_rng(seed)
    labels = np.arange(250) % 2
    run = fit("logistic", Dataset(rng.normal(size=(250, 2)) + 1.7 * labels[:, None], labels), degree=8)
    assert "partly" not in run.steps[-1].caption


@pytest.mark.parametrize(("algorithm", "classes", "labels"), [("logistic", 2, 5), ("softmax", 3, 3)])
def test_each_contour_s_label_names_the_class_whose_probability_it_gives(algorithm, classes, labels):
    run = fit(algorithm, blobs(0, classes, apart=1.3))
    texts = [mark for mark in frame_of(run).marks if isinstance(mark, Text) and mark.layer == "contours"]
    assert len(texts) == labels
    for text in texts:
        group = 1 if text.group is None else text.group
        name, share = text.text.split(" = ")
        assert name == f"P({run.data.classes[group]})"
        assert run.scores([text.xy])[0, group] == pytest.approx(float(share), abs=0.01)
