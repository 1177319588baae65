from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from playground import CannotFit, Dataset, dataset, fit
from playground.core import STANDARDISE

UNITS = {
    "years": ((10, 1), (1990, 0)),
    "far": (1, (2000, -500)),
    "tiny": (1e-6, 0),
    "hundredths": (0.01, 0),
    "huge": (1e6, 0),
    "unlike": ((1e-6, 1e6), (0, 1e9)),
}
X = np.linspace(-3, 3, 40)
NOISE = np.random.default_rng(0).normal(0, 0.1, (40, 2))
CURVES = {1: X, 2: X**2 / 2, 3: X**3 / 3 - 2 * X}
LABELS = (np.arange(40) % 3 > 0).astype(int)
BLOBS = Dataset(np.array([[1, -1.5], [4, -1]])[LABELS] + 3 * NOISE, LABELS)
RINGS = Dataset(np.c_[np.cos(X * 5), np.sin(X * 5)] * (1 + 2 * LABELS[:, None]) + NOISE, LABELS)


def moved(data, units):
    factor, shift = UNITS[units]
    return data.changed(points=data.points * factor + shift)


def curve(degree):
    return Dataset(np.c_[X, CURVES[min(degree, 3)] + NOISE[:, 0]])


@pytest.mark.parametrize(("units", "degree"), list(product(UNITS, [1, 2, 3, 8, 14])))
@pytest.mark.parametrize("algorithm", ["bayesian-linear", "elastic-net"])
def test_a_penalised_polynomial_follows_a_clear_curve(algorithm, units, degree):
    run = fit(algorithm, moved(curve(degree), units), degree=degree)
    assert run.evaluate("train")["r2"] > 0.95
    assert run.summary.get("converged", True)


def test_the_penalty_is_1_in_ordinary_units_and_a_given_one_is_kept():
    assert {fit("elastic-net", dataset("sine"), degree=degree).params.penalty for degree in range(1, 15)} == {1}
    assert not fit("elastic-net", moved(curve(1), "tiny"), penalty=1).summary["coefficients"][1]


@pytest.mark.parametrize(("units", "degree"), list(product(UNITS, [1, 2])))
def test_stochastic_descent_reaches_a_far_curve(units, degree):
    assert fit("linear", moved(curve(degree), units), degree=degree, solver="sgd").evaluate("train")["r2"] > 0.98


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize(("data", "degree"), [(BLOBS, 1), (RINGS, 2)])
def test_the_perceptron_converges(data, degree, units):
    run = fit("perceptron", moved(data, units), degree=degree)
    assert run.summary["converged"] and run.evaluate("train")["accuracy"] == 1


def test_the_standardised_perceptron_gives_its_weights_in_axis_units():
    data = moved(BLOBS, "years")
    run, plain = fit("perceptron", data), fit("perceptron", data.in_standard_units().changed())
    scores = np.c_[np.ones(40), data.points] @ run.summary["coefficients"]
    assert_allclose(scores, plain.scores(plain.data.points)[:, 1], atol=1e-8)


def test_the_perceptron_stays_plain_where_that_works_or_its_epochs_are_set():
    assert not fit("perceptron", moved(dataset("blobs", classes=2), "years"), epochs=5).params.standardise
    assert not fit("perceptron", Dataset([[-900, 5], [800, 3]], [0, 1])).params.standardise


@pytest.mark.parametrize("units", ["tiny", "hundredths"])
@pytest.mark.parametrize(
    ("data", "kernel", "degree"), [(BLOBS, "linear", 2), *((RINGS, "polynomial", d) for d in (2, 3))]
)
def test_the_svm_has_a_boundary_in_small_units(data, kernel, degree, units):
    assert fit("svm", moved(data, units), kernel=kernel, degree=degree).evaluate("train")["accuracy"] == 1


def test_a_large_default_cost_gives_the_boundary_of_ordinary_units():
    run = fit("svm", moved(BLOBS, "tiny"), kernel="linear")
    reference = SVC(kernel="linear", C=run.params.C * 1e-12, tol=1e-8).fit(BLOBS.points, LABELS)
    assert_allclose(run.scores(run.data.points)[:, 1], reference.decision_function(BLOBS.points), atol=0.01)
    assert fit("svm", BLOBS, kernel="linear").params.C == 1


@pytest.mark.parametrize(("units", "size"), list(product(["tiny", "huge"], [40, 200])))
def test_the_svm_refuses_powers_that_it_cannot_work_with(units, size):
    with pytest.raises(CannotFit) as refusal:
        fit("svm", moved(dataset("rings", size=size), units), kernel="polynomial", degree=5)
    assert refusal.value.mend.id == STANDARDISE.id
