import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron

from playground import Dataset, dataset, fit
from playground.algorithms.classify.perceptron import ALGORITHM
from playground.algorithms.classify.perceptron.fast import is_surrounded
from playground.conformance.soundness import frame_of
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.tree_paper import awkward


def corners(seed, classes=2, noise=0.5, size=200):
    labels = np.arange(size) % classes
    centres = np.array([[0, 0], [5, 1], [1, 5], [6, 6]])
    return Dataset(centres[labels] + np.random.default_rng(seed).normal(0, noise, (size, 2)), labels)


def test_steps_by_hand():
    run = fit("perceptron", Dataset([[1, 2], [3, -1]], [0, 1]), shuffle=False, learning_rate=0.5)
    assert_array_equal([step.model.theta[1] for step in run.steps[1:3]], [[-0.5, -0.5, -1], [0, 1, -1.5]])
    assert (run.summary["mistakes"], run.summary["converged"]) == (2, True)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(seed):
    """The first row is of class 0, so both count the tie at θ = 0 as a mistake."""
    data = corners(seed, noise=2)
    reference = Perceptron(shuffle=False, max_iter=4, tol=None, eta0=0.3).fit(data.points, data.labels)
    found = fit("perceptron", data, shuffle=False, epochs=4, learning_rate=0.3).summary["coefficients"]
    assert_allclose(found, [*reference.intercept_, *reference.coef_[0]], atol=1e-12)


@pytest.mark.parametrize(("classes", "noise"), [(3, 0.5), (4, 2)])
def test_more_classes_agree_with_a_plain_loop(classes, noise):
    data, theta = corners(0, classes, noise), np.zeros((classes, 3))
    for features, label in 3 * list(zip(np.c_[np.ones(len(data)), data.points], data.labels, strict=True)):
        if (guess := (theta @ features).argmax()) != label:
            theta[label] += features
            theta[guess] -= features
    assert_allclose(fit("perceptron", data, shuffle=False, epochs=3).summary["coefficients"], theta)


@pytest.mark.parametrize("classes", [2, 4])
def test_each_step_is_one_mistake_until_there_are_none(classes):
    data = corners(1, classes)
    run = fit("perceptron", data)
    assert run.summary["converged"]
    assert_array_equal(run.predict(data.points), data.labels)
    for index, step in enumerate(run.steps[1:-1]):
        row = step.model.mistake.row
        assert run.predict(data.points[row], index) == step.model.mistake.guess != data.labels[row]


def test_one_flipped_label_means_never():
    run = fit("perceptron", corners(0).added([[0, 0]], 1))
    assert (run.summary["converged"], run.summary["separable"]) == (False, False)
    assert "never converge" in run.steps[-1].caption


def test_running_out_of_epochs_does_not_mean_never():
    data = corners(0)
    run = fit("perceptron", data.changed(points=data.points + 500), epochs=1)
    assert (run.summary["converged"], run.summary["separable"]) == (False, True)
    assert "but it will" in run.steps[-1].caption


def test_the_rate_only_scales_the_weights():
    slow, fast = (fit("perceptron", corners(2), learning_rate=rate).summary["coefficients"] for rate in (0.01, 10))
    assert_allclose(1000 * slow, fast)


def test_rings_are_parted_by_a_line_in_the_lift():
    run = fit("perceptron", dataset("rings", noise=0), degree=2, terms="squares")
    assert run.summary["converged"]
    lifted = next(chart for chart in frame_of(run).charts if chart.id == "lift")
    (line,) = (mark.xy for mark in lifted.marks if mark.role == "main")
    level, *slopes = run.summary["coefficients"]
    assert_allclose(line[np.isfinite(line[:, 0])] @ slopes, -level)


def test_standardising_takes_the_units_out_of_the_axis_names():
    data = dataset("penguins")
    assert all("(mm)" in name for name in data.axes)
    (offer,) = (
        offer for offer in frame_of(fit("perceptron", data, standardise=False)).offers if offer.id == "standardise"
    )
    mended = offer.edit(data, np.random.default_rng(0))
    assert list(mended.axes) == [name.replace(" (mm)", ", standardised") for name in data.axes]
    assert_allclose(mended.points.std(axis=0), 1)


def test_a_mistake_is_found_after_many_right_answers():
    data = corners(0, size=1000).added([[0, 0]], 1)
    run = fit("perceptron", data, shuffle=False, epochs=1)
    assert run.steps[-2].model.mistake.row == 1000


@pytest.mark.parametrize("size", [2, 3, 60, 700])
@pytest.mark.parametrize("values", [{}, {"epochs": 2, "shuffle": False, "learning_rate": 0.1}, {"standardise": True}])
def test_the_fast_path_takes_the_plain_steps(size, values):
    def told(step):
        model, mistake = step.model, step.model.mistake
        update = mistake and (mistake.row, mistake.guess, mistake.before.tolist())
        return step.kind, step.iteration, step.converged, model.theta.tolist(), model.epoch, model.visits, update

    for name, data in awkward(size).items():
        plain, fast = both_ways(ALGORITHM, data, values)
        assert list(map(told, plain.steps)) == list(map(told, fast.steps)), name
        assert [step.metrics for step in plain.steps] == [step.metrics for step in fast.steps], name
        assert plain.steps[-1].caption == fast.steps[-1].caption


def test_rare_mistakes_are_found_too():
    data = corners(0, size=400).added([[5, 1]], 0)
    assert is_surrounded(data)
    plain, fast = both_ways(ALGORITHM, data, {})
    assert [step.caption for step in plain.steps] == [step.caption for step in fast.steps]


def test_a_point_is_surrounded_only_if_strictly_inside():
    square = [[0, 0], [0, 2], [2, 0], [2, 2]]
    found = [is_surrounded(Dataset([*square, at], list("AAAAB"))) for at in ([1, 1], [0, 1], [1, 2], [3, 1])]
    assert found == [True, False, False, False]
