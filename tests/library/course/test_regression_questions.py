"""The right answers of the lessons from Loss to Gaussian processes, worked out on their own scenes."""

from dataclasses import replace
from math import factorial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground import fit
from playground.algorithms.regress.glm.fit import response
from playground.engine import pane_edits
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson, lesson_ids

CHAPTERS = ("Linear regression", "Overfitting and regularisation", "Beyond the straight line")


class Asked:
    """The stage that has a question."""

    def __init__(self, name, key):
        stages = lesson(name).stages
        index = next(at for at, stage in enumerate(stages) if stage.question and stage.question.id == key)
        self.stage, self.later = stages[index], [stage.scene for stage in stages[index + 1 :]]
        self.question, self.scene, self.data = self.stage.question, self.stage.scene, self.stage.scene.data
        self.right = next((option.text for option in self.question.options if option.right), None)

    def run(self, scene=None, pane=0, **params):
        scene = scene or self.scene
        return fit(scene.panes[pane].algorithm, scene.data, **{**scene.panes[pane].params, **params})

    def takes(self, number):
        return Judge(self.stage).verdict(Answer(number=float(number))).right

    def met_by(self, name, *values):
        judge = Judge(self.stage)
        scenes = (pane_edits.with_values(judge.start, 0, {name: value}) for value in values)
        return [judge.verdict(Answer(scene=scene)).right for scene in scenes]


def least_squares(data):
    return np.poly1d(np.polyfit(data.x, data.y, 1))


def level(data):
    return np.poly1d([data.y.mean()])


def zero(data):
    return np.poly1d([0])


def test_each_lesson_has_an_aim_a_recap_and_questions_to_its_end():
    lessons = [each for each in map(lesson, lesson_ids()) if each.chapter in CHAPTERS]
    questions = [question for each in lessons for question in each.questions]
    assert all(each.aim and each.recap and len(each.questions) >= 3 and each.stages[-1].question for each in lessons)
    assert all(question.hint and question.solution for question in questions)
    assert sum(question.kind in ("predict", "goal") for question in questions) > len(questions) / 3


@pytest.mark.parametrize(
    ("name", "key", "right", "wrong"),
    [
        ("batch-against-stochastic", "ending", least_squares, level),
        ("normal-equations", "one-step", least_squares, level),
        ("under-and-overfitting", "more-data", lambda _: lambda x: 2 * np.sin(x), least_squares),
        ("ridge-and-lasso", "huge", level, zero),
        ("scale-before-you-penalise", "units", level, least_squares),
        ("locally-weighted-regression", "wide", least_squares, lambda _: lambda x: 2 * np.sin(x)),
        ("one-score-three-families", "bernoulli", lambda _: lambda x: 1 / (1 + np.exp(-x)), least_squares),
        ("exponential-family", "intercept", level, lambda data: np.poly1d([np.log(data.y.mean())])),
        ("the-kernel-trick", "linear", least_squares, lambda data: np.poly1d(np.polyfit(data.x, data.y, 3))),
        ("gaussian-process", "first", lambda _: lambda x: 1.2 * np.exp(-((x + 2) ** 2) / 2), zero),
    ],
)
def test_the_solution_s_curve_passes_and_the_misconception_s_fails(name, key, right, wrong):
    asked = Asked(name, key)
    judge, x = Judge(asked.stage), np.linspace(*asked.scene.shown_viewport.bounds[:2], 60)
    guesses = ([np.c_[x, shape(asked.data)(x)].tolist()] for shape in (right, wrong))
    assert [judge.verdict(Answer(guess=guess)).right for guess in guesses] == [True, False]


@pytest.mark.parametrize(
    ("name", "key", "parameter", "good", "bad"),
    [
        ("loss", "by-hand", "line", [[[-3, -0.65], [3, 2.65]]], [[[-3, -0.5], [3, 3]]]),
        ("learning-rate", "forty-steps", "learning_rate", [0.1, 0.4], [0.05, 0.44]),
        ("batch-against-stochastic", "calm", "batch_size", [5], [2]),
        ("under-and-overfitting", "degree", "degree", [3, 4, 5], [2, 6]),
        ("early-stopping", "stop", "iterations", [10_000], [200, 10**7]),
        ("locally-weighted-regression", "tune", "tau", [0.4], [0.05, 1]),
        ("ridge-and-lasso", "mix", "mix", [0.3, 0.5], [1]),
        ("exponential-family", "switch", "family", ["poisson"], ["bernoulli"]),
        ("parametric-or-not", "few-numbers", "degree", [3, 5], [2, 6]),
        ("gaussian-process", "length", "length_scale", [1, 1.5], [0.7, 2]),
    ],
)
def test_a_goal_is_met_where_its_solution_says(name, key, parameter, good, bad):
    assert Asked(name, key).met_by(parameter, *good, *bad) == [True] * len(good) + [False] * len(bad)


def test_the_goal_by_hand_is_within_three_percent_of_the_least_cost():
    asked = Asked("loss", "by-hand")
    assert 1 < asked.question.conditions[0].value / asked.run().summary["loss"] < 1.03
    assert_allclose(asked.run().summary["coefficients"], [1, 0.58], atol=0.005)


def test_the_sums_by_hand_agree_with_the_fits():
    cost, slope = Asked("loss", "cost"), Asked("normal-equations", "slope")
    assert cost.takes(cost.run().summary["loss"])
    assert_allclose(cost.run().predict([-4, 4]), [y for _, y in cost.scene.ink[0].path])
    assert slope.takes(slope.run().summary["coefficients"][1])
    price = Asked("batch-against-stochastic", "price")
    assert price.takes(price.run().steps[-1].iteration / len(price.data))
    weight = Asked("locally-weighted-regression", "weight")
    assert weight.takes(np.exp(-1 / (2 * weight.run().params.tau ** 2)))


def test_the_rate_s_limit_comes_from_the_hessian():
    asked = Asked("learning-rate", "limit")
    design = np.c_[np.ones(5), asked.data.x]
    assert_allclose(np.linalg.eigvalsh(design.T @ design / 5), [1, 8])
    assert asked.takes(2 / 8) and not asked.takes(1 / 8)


def test_a_stray_point_draws_the_line_part_of_the_way():
    asked = Asked("loss", "stray")
    before, after = (asked.run(scene).predict([1.5])[0] for scene in (asked.scene, asked.later[0]))
    assert asked.later[0].data.points[-1].tolist() == [1.5, -2.2]
    assert -2 < after < before - 0.3 and "part of the way" in asked.right


def test_doubling_sigma_leaves_the_line():
    asked = Asked("least-squares-is-likelihood", "sigma")
    assert_allclose(asked.run().predict([0, 1]), asked.run(sigma=1.4).predict([0, 1]))
    assert asked.right == "It stays where it is"


def test_only_the_unpenalised_fit_ignores_the_units():
    asked = Asked("scale-before-you-penalise", "invariant")
    rescaled = replace(asked.scene, data=asked.data.changed(points=asked.data.points / [1000, 1]))

    def change(**params):
        one, other = (
            asked.run(scene, 1, degree=1, **params).predict(scene.data.x) for scene in (asked.scene, rescaled)
        )
        return np.abs(one - other).max()

    assert change(penalty=0) < 1e-6 < 0.05 < change(mix=0) and asked.right == "Plain least squares"


def test_a_poisson_slope_multiplies_the_mean():
    asked = Asked("one-score-three-families", "slope")
    means = asked.run().predict([1, 2, 3])
    assert_allclose(means[1:] / means[:-1], 1.27, atol=0.005)
    assert "1.27" in asked.right and round(asked.run().summary["coefficients"][1], 2) == 0.24


@pytest.mark.parametrize(
    ("family", "y", "width", "b", "a"),
    [
        ("bernoulli", np.arange(2), 1, np.ones_like, lambda eta: np.log(1 + np.exp(eta))),
        (
            "gaussian",
            np.arange(-9, 9, 0.1),
            0.1,
            lambda y: np.exp(-(y**2) / 2) / np.sqrt(2 * np.pi),
            lambda eta: eta**2 / 2,
        ),
        ("poisson", np.arange(20), 1, lambda y: 1 / np.array([factorial(each) for each in y]), np.exp),
    ],
)
def test_each_family_s_parts_make_a_distribution_whose_mean_is_the_response(family, y, width, b, a):
    eta = 0.7
    chances = b(y) * np.exp(eta * y - a(eta)) * width
    slope = (a(eta + 1e-5) - a(eta - 1e-5)) / 2e-5
    assert chances.sum() == pytest.approx(1)
    assert_allclose([chances @ y, slope], response(np.array(eta), family))


def test_the_exponential_family_s_numbers():
    coin, counts, classes = (Asked("exponential-family", key) for key in ("log-odds", "intercept", "softmax"))
    assert (len(coin.data), coin.data.y.sum()) == (10, 8) and coin.takes(coin.run().summary["coefficients"][0])
    assert (len(counts.data), counts.data.y.sum()) == (17, 92)
    assert_allclose(counts.run().predict([0, 8]), 92 / 17)
    assert len(classes.data.classes) == 3 and classes.takes(np.e / np.exp([1, 0, 0]).sum())


def test_a_polynomial_keeps_its_size():
    asked = Asked("parametric-or-not", "which")
    assert len(asked.run().summary["coefficients"]) == 13 and "13" in asked.right


def test_the_squares_ring_the_inner_class_but_miss_the_corners():
    rings, corners = Asked("feature-maps", "lifted"), Asked("feature-maps", "corners")
    radii, angles = np.hypot(*rings.data.points.T), np.linspace(0, 2 * np.pi, 60)
    gap = np.mean([radii[rings.data.labels == label].mean() for label in (0, 1)])
    circle = gap * np.c_[np.cos(angles), np.sin(angles)]
    assert Judge(rings.stage).verdict(Answer(guess=[circle.tolist()])).right
    assert np.mean((corners.data.points.prod(axis=1) < 0) == corners.data.labels) > 0.95


def test_a_gaussian_process_is_unsure_in_the_gap_and_forgets_far_away():
    widest, far = Asked("gaussian-process", "widest"), Asked("gaussian-process", "far")
    assert widest.run().model.deviation(np.array([-1.3, 0.8, -4])).argmax() == 1 and "0.8" in widest.right
    model, x = far.run().model, np.array([20.0])
    assert_allclose([model.predict(x), model.deviation(x)], [[0], [1]], atol=1e-9)
    assert "prior's band" in far.right
