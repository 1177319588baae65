"""Each regressor's opening example shows what it is for."""

import numpy as np
import pytest

from playground import Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Text, number, registry
from playground.library.sources import of_example

NAMES = ["linear", "elastic-net", "lwr", "glm", "gradient-boosting", "kernel-lms"]


def scene_of(name):
    return of_example(registry.find(name)).scene


def example(name, **changes):
    scene = scene_of(name)
    return fit(name, scene.data, **{**scene.panes[0].params, **changes})


def r_squared(run):
    return 1 - np.mean((run.predict(run.data.x) - run.data.y) ** 2) / run.data.y.var()


@pytest.mark.parametrize("name", [*NAMES, "gaussian-process"])
def test_it_fits_without_advice_and_has_its_main_facts(name):
    run = example(name)
    frame = frame_of(run)
    assert run.steps[-1].converged is not False and not frame.offers and not frame.problem
    assert tuple(fact.id for fact in frame.main_facts) == run.algorithm.main_facts


@pytest.mark.parametrize("name", NAMES)
def test_the_probe_says_its_value_once(name):
    run = example(name)
    frame = frame_of(run)
    ((x, _),) = next(mark for mark in frame.marks if getattr(mark, "role", "") == "active").xy
    value = number(run.predict([x])[0], 4)
    assert frame.probe_answer.endswith(f" = {value}")
    assert not [mark for mark in frame.marks if isinstance(mark, Text) and value in mark.text]


def test_a_line_explains_most_of_the_least_squares_example():
    assert 0.7 < r_squared(example("linear")) < 0.95


def test_the_lasso_drops_terms_that_ridge_keeps():
    assert np.count_nonzero(example("elastic-net").steps[-1].model.beta == 0) == 3
    assert np.count_nonzero(example("elastic-net").steps[-1].model.beta) == 3
    assert example("elastic-net", mix=0).steps[-1].model.beta.all()


@pytest.mark.parametrize("name", ["lwr", "gradient-boosting", "kernel-lms"])
def test_it_follows_a_curve_that_a_line_cannot(name):
    run = example(name)
    assert r_squared(run) > 0.85 and r_squared(fit("linear", run.data)) < 0.4


def test_the_local_line_opens_among_the_points():
    scene = scene_of("lwr")
    assert np.count_nonzero(np.abs(scene.data.x - scene.probe[0]) < example("lwr").params.tau) >= 5


def test_the_poisson_mean_stays_positive_where_a_line_does_not():
    x = scene_of("glm").data.x
    assert example("glm").predict(x).min() > 0 > example("glm", family="gaussian").predict(x).min()


def test_the_bumps_meet_every_point_so_the_loss_reads_zero():
    assert frame_of(example("kernel-lms")).main_facts[0].value == "0"


def test_the_band_swells_in_the_gap_and_the_probe_gives_it_once():
    run = example("gaussian-process")
    model, frame = run.steps[-1].model, frame_of(run)
    assert model.deviation(np.array([0.5]))[0] > 4 * model.deviation(run.data.x).max()
    assert frame.probe_answer.startswith("μ ± 2σ = ") and not [mark for mark in frame.marks if isinstance(mark, Text)]


def test_a_bernoulli_probe_gives_a_probability_that_is_never_certain():
    x = np.arange(10.0)
    mixed, parted = ([0, 1, 0, 1, 0, 1, 0, 1, 0, 1], x > 0)
    answers = [frame_of(fit("glm", Dataset(np.c_[x, y]), family="bernoulli")).probe_answer for y in (mixed, parted)]
    assert answers[0].startswith("P(y = 1) = 0.4") and answers[1] == "P(y = 1) > 0.99"
