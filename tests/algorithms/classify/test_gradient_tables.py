"""The perceptron, logistic and softmax regression and the network, set against pencil and paper."""

import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from playground import Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Mesh, Points, registry
from tests.algorithms.both_ways import both_ways

SIX = Dataset([[1, 2], [2, 1], [0, 1], [3, 3], [1, 0], [2, 2]], [0, 1, 0, 1, 1, 0])
X = np.c_[np.ones(6), SIX.points]


def tables(run, step):
    return {table.id: table for table in run.tables(step=step)}


def cells(table, first=1):
    return np.array([row[first:] for row in table.rows], dtype=float)


def column(table, heading):
    return np.array([row[table.columns.index(heading)] for row in table.rows])


def scattered(seed, classes, shift=0):
    rng, labels = np.random.default_rng(seed), np.arange(24) % classes
    return Dataset(rng.normal(size=(24, 2)) * [1, 3] + 0.5 * labels[:, None] + [shift, 0], labels)


def test_the_perceptron_by_hand():
    run = fit("perceptron", Dataset([[13, 3], [2, 7]], [1, 0]), start=[1, 1, 1], learning_rate=0.5)
    first = tables(run, 1)
    assert list(first["visits"].rows) == [(1, 13, 3, 1, 17, 1, 0), (2, 2, 7, 0, 10, 1, -1)]
    assert list(first["update"].rows) == [(1, 0, 0, 0, 1, 1, 1), (2, -0.5, -1, -3.5, 0.5, 0, -2.5)]
    assert frame_of(run, 1).equation == "h(x) = 1 if 0.5 − 2.5x₂ ≥ 0"


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_the_perceptron_s_visits_are_those_of_exact_arithmetic(seed, classes):
    rng = np.random.default_rng(seed)
    data, tenths = Dataset(rng.integers(-3, 4, (6, 2)), np.arange(6) % classes), rng.integers(-3, 4, (classes, 3))
    tenths[0] *= classes > 2
    run = fit("perceptron", data, start=tenths[classes == 2 :] / 10, learning_rate=0.1, epochs=5)
    theta, expected = tenths * Fraction(1, 10), []
    for visit in range(6 * run.summary["epochs"]):
        x, y = np.r_[1, data.points[visit % 6]].astype(int), data.labels[visit % 6]
        scores = theta @ x
        h = int(scores[1] >= 0) if classes == 2 else scores.argmax()
        expected.append([visit % 6 + 1, *map(float, scores[classes == 2 :])])
        theta[y] += x * Fraction(1, 10)
        theta[h] -= x * Fraction(1, 10)
        theta[0] *= int(classes > 2)
    rows = [row for table in run.tables() if table.id == "visits" for row in table.rows]
    assert_allclose([[row[0], *row[4 : 5 if classes == 2 else 7]] for row in rows], expected, rtol=1e-9)


@pytest.mark.parametrize("solver", ["newton", "batch"])
def test_logistic_regression_by_hand(solver):
    theta, y = np.array([0.5, 1, -1]), SIX.labels
    run = fit("logistic", SIX, start=theta, solver=solver, learning_rate=0.5, iterations=1)
    h, found = expit(X @ theta), tables(run, 1)
    gradient, H = (h - y) @ X / 6, X.T * (h * (1 - h)) @ X / 6
    assert_allclose(cells(found["scores"]), np.c_[SIX.points, y, X @ theta, h, y - h])
    assert_allclose(cells(found["gradient"])[:, :3], (y - h)[:, None] * X)
    if solver == "newton":
        move = np.linalg.solve(H, gradient)
        assert_allclose(cells(found["hessian"]), H)
        assert_allclose(cells(found["update"]), np.c_[theta, gradient, move, new := theta - move])
    else:
        assert_allclose(cells(found["update"]), np.c_[theta, gradient, -gradient / 2, new := theta - gradient / 2])
    assert_allclose(column(found["losses"], "p(y|x)"), expit((2 * y - 1) * (X @ new)))


def test_softmax_by_hand_takes_the_points_in_turn_at_a_fixed_rate():
    data, theta = Dataset(SIX.points, [0, 1, 2] * 2), np.array([[1.0, 0, 1], [0, 1, 0], [2, -1, 0]])
    values = {"init": "manual", "start": theta.tolist(), "solver": "sgd", "learning_rate": 0.5, "iterations": 8}
    runs = both_ways(registry.find("softmax"), data, values)
    for step in range(1, 9):
        x, y = X[(step - 1) % 6], np.eye(3)[(step - 1) % 3]
        theta = theta + 0.5 * np.outer(y - softmax(theta @ x), x)
        assert_allclose([run.steps[step].model.coefficients for run in runs], [theta] * 2)
    found = tables(fit("softmax", data, **values), 1)
    assert list(found["scores"].rows) == [(1, 1, 2, 3, 1, 1)]
    assert_allclose(cells(found["errors"])[0], [1, 0, 0] - softmax([3, 1, 1]))


@pytest.mark.parametrize("penalty", [0, 2])
@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(("name", "classes"), [("logistic", 2), ("logistic", 3), ("softmax", 3)])
def test_the_tables_give_the_step_that_was_taken(name, classes, by_hand, penalty):
    data, shape = scattered(classes, classes), (classes - (name == "logistic"), 3)
    start = {"start": np.random.default_rng(0).normal(0, 0.1, shape)} if by_hand else {}
    for solver in ("newton", "batch", "sgd"):
        run = fit(name, data, solver=solver, penalty=penalty, iterations=2, learning_rate=0.1, **start)
        found, alpha = tables(run, 2), run.model.update.alpha
        old, gradient, new = (column(found["update"], heading) for heading in ("θ", "∇J", "New θ"))
        assert_allclose(new, np.ravel(run.summary["coefficients"]))
        if solver == "newton":
            assert_allclose(cells(found["hessian"]) @ (old - new), alpha * gradient, atol=1e-10)
        elif by_hand:
            assert_allclose(new, old - alpha * gradient)
        else:
            g, m, s2 = (column(found["update"], heading).reshape(shape) for heading in ("∇J", "m", "s²"))
            change = -alpha * (g - m * g[:, :1]) / s2
            change[:, 0] -= (m * change).sum(axis=1)
            assert_allclose(new, old + change.ravel())
        assert found["losses"].total[-1] == pytest.approx(run.summary["loss"])


@pytest.mark.parametrize("name", ["logistic", "softmax"])
@pytest.mark.parametrize("size", [3, 1000])
def test_newton_from_a_distant_start_says_that_it_fails(name, size):
    run = fit(name, scattered(0, 2), start=[[0, 0, 0], [size] * 3][name == "logistic" :])
    assert "nearer θ = 0" in run.steps[-1].caption
    assert frame_of(run).workings and run.tables()


@pytest.mark.parametrize("shift", [0, 2000, 1e5])
@pytest.mark.parametrize("name", ["logistic", "softmax"])
def test_the_equation_gives_the_probabilities(name, shift):
    run = fit(name, data := scattered(1, 2, shift))
    score = re.fullmatch(r"P\(.+\) = σ\((.*)\)", frame_of(run).equation)[1].replace("−", "-").replace(",", "")
    values = eval(re.sub(r"(?<=\d)x", "*x", score).replace("₁", "1").replace("₂", "2"), {"x1": data.x, "x2": data.y})
    assert_allclose(expit(values), run.scores(data.points)[:, 1], atol=0.005)


@pytest.mark.parametrize("name", ["logistic", "mlp"])
def test_the_sheet_is_the_probability_with_the_points_at_their_labels(name):
    run = fit(name, data := scattered(2, 2))
    (chart,) = (chart for chart in frame_of(run).charts if chart.id == "surface")
    (sheet,) = (mark.xyz.reshape(-1, 3) for mark in chart.marks if isinstance(mark, Mesh))
    (points,) = (mark.xy for mark in chart.marks if isinstance(mark, Points))
    assert_allclose(sheet[:, 2], run.scores(sheet[:, :2])[:, 1])
    assert_allclose(points, np.c_[data.points, data.labels])


def test_backpropagation_by_hand():
    weights = {"hidden_weights": [[0, 1, 0.5], [1, -1, -1]], "output_weights": [-4, 2, 3]}
    run = fit(
        "mlp", Dataset([[1, 2], [0, 0]], [1, 0]), activation="relu", learning_rate=0.1, one_example=True, **weights
    )
    assert list(tables(run, 1)["forward"].rows) == [("h₁", 0, 2, 2, 2), ("h₂", 1, -3, -2, 0)]
    assert list(tables(run, 2)["forward"].rows) == [("out", -4, 4, 0, 0.5, 1)]
    last, first = tables(run, 3), tables(run, 4)
    assert_allclose(cells(last["update"]), [[-4, 1, -0.5, -0.5, -3.95], [2, 2, -0.5, -1, 2.1], [3, 0, -0.5, 0, 3]])
    assert list(first["backward"].rows) == [("h₁", 2, 1, -1, -1), ("h₂", 0, 0, -1.5, 0)]
    assert_allclose(column(first["update"], "New w"), [0.1, 1.1, 0.7, 1, -1, -1])
    # The first epoch takes the mean of that gradient and the second point's.
    assert column(tables(run, 5)["update"], "New w")[6] == pytest.approx(-4 - 0.1 * (-0.5 + expit(-1)) / 2)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", [{"start": "manual"}, {"solver": "descent", "dropout": 0.3}])
def test_an_epoch_s_tables_add_up_to_its_last_update(settings, classes):
    run = fit("mlp", scattered(0, classes), layers=2, units=3, batch_size=8, epochs=2, **settings)
    found = tables(run, 2)
    inputs = [cells(found["inputs"])[:, -2:], cells(found["activations-1"]), cells(found["activations-2"])]
    errors = cells(found["output"])[:, -1:] if classes == 2 else cells(found["deltas-output"])
    deltas = [cells(found["deltas-1"]), cells(found["deltas-2"]), errors]
    means = [delta.T @ np.c_[np.ones(8), a] / 8 for a, delta in zip(inputs, deltas, strict=True)]
    old, gradient, new = cells(found["update"]).T
    assert_allclose(gradient, np.concatenate(means, axis=None), atol=1e-12)
    assert_allclose(new, old - run.model.alpha * gradient)
    assert "dropout" in settings or column(found["inputs"], "Point").tolist() == list(range(17, 25))


def test_typed_weights_are_the_network_s_first():
    first, deeper, last = [[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]], [13, 14, 15]
    run = fit("mlp", SIX, hidden_weights=first, deeper_weights=deeper, output_weights=last, epochs=1)
    assert column(tables(run, 0)["weights"], "w").tolist() == list(range(1, 16))
