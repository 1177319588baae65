"""What the lessons on PCA and ICA say, checked on their own scenes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import playground
from playground.conformance.soundness import frame_of
from playground.core import Dataset
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson


def fitted(name, index, points=None, **params):
    scene = lesson(name).stages[index].scene
    data = scene.data if points is None else Dataset(points)
    return playground.fit(scene.panes[0].algorithm, data, **{**scene.panes[0].params, **params})


def facts(run, index=-1):
    return {fact.id: fact.number for fact in frame_of(run, index).facts}


@pytest.mark.parametrize(
    ("name", "index", "fair", "mistaken"),
    [
        ("pca", 4, [[(-6, 10), (2.5, -2.5)]], [[(-8, -3), (6, 2.6)]]),
        (
            "ica",
            0,
            [[(-4.5, -1.2), (5, 1.4)], [(-1.8, -3.4), (2.2, 3.6)]],
            [[(-4.5, -3.3), (5, 3.5)], [(-2, 3), (2, -3)]],
        ),
    ],
)
def test_a_fair_sketch_passes_and_the_usual_mistake_does_not(name, index, fair, mistaken):
    judge = Judge(lesson(name).stages[index])
    assert [judge.verdict(Answer(guess=guess)).right for guess in (fair, mistaken)] == [True, False]


def test_the_best_axis_and_the_fixed_sum():
    best, hand = facts(fitted("pca", 3, components=1)), facts(fitted("pca", 1))
    assert (round(best["kept"], 2), round(best["angle"]), round(best["explained"], 2)) == (3.65, 20, 0.83)
    assert hand["kept"] == pytest.approx(best["kept"], abs=1e-4)
    start = facts(fitted("pca", 0))
    assert start["kept"] + start["lost"] - 1.5 == pytest.approx(lesson("pca").stages[1].question.value, abs=0.005)


def test_power_iteration_is_slowed_by_roundness_and_not_by_size():
    run = fitted("pca", 2)
    points, (first, second) = run.data.points, run.summary["variances"]
    along, across = run.summary["directions"] @ np.transpose([step.model.u for step in run.steps[:3]])
    assert_allclose((across / along)[1:] / (across / along)[:-1], second / first)
    turned = (points - run.summary["mean"]) @ run.summary["directions"].T
    thin, round_ = (len(fitted("pca", 2, turned * [1, width], axis=[[1, 1]]).steps) for width in (0.1, 2))
    assert thin < len(fitted("pca", 2, 10 * points, axis=10 * run.params.axis).steps) == len(run.steps) < round_


def test_the_outlier_takes_the_axis_until_it_is_dragged_in():
    run = fitted("pca", 5)
    *others, outlier = run.data.points
    without = fitted("pca", 5, others).model
    assert len(others) == 20 and round(abs(without.U[1] @ (outlier - without.mu))) == 11
    assert abs(run.model.u @ without.u) < 0.35
    assert abs(fitted("pca", 5, [*others, outlier / 4]).model.u @ without.u) > 0.99


def test_least_squares_is_flatter_and_x_on_y_is_steeper():
    run = fitted("pca-in-practice", 1)
    assert 0 < facts(run)["least-squares-slope"] < facts(run)["slope"] < 1 / np.polyfit(run.data.y, run.data.x, 1)[0]


def test_fisher_is_nearly_the_direction_that_pca_drops():
    hand, best = (facts(fitted("pca-in-practice", index)) for index in (2, 3))
    assert hand["angle"] == pytest.approx(best["angle"], abs=0.2) and best["separation"] < 0.01
    run = fitted("pca-in-practice", 3)
    second = facts(fitted("pca-in-practice", 2, axis=[run.model.mu + run.model.U[1]]))
    assert 0.98 * best["fisher"] < second["separation"] <= best["fisher"]


def test_the_larger_numbers_take_the_axis_unless_standardised():
    run = fitted("pca-in-practice", 4)
    seconds = run.data.points * [60, 1]
    assert_allclose([run.data.x.std(), *seconds.std(axis=0)], [1.1, 68, 14], rtol=0.04)
    assert abs(run.model.u[1]) > 0.99 and abs(fitted("pca-in-practice", 4, seconds).model.u[0]) > 0.98
    assert_allclose(fitted("pca-in-practice", 4, standardise=True).model.u ** 2, 0.5)


def test_whitened_points_have_no_first_component():
    run = fitted("pca-in-practice", 5)
    again = playground.fit("pca", Dataset(run.transform(run.data.points)))
    assert 100 * facts(again)["explained"] == pytest.approx(lesson("pca-in-practice").stages[5].question.value)


def test_whitened_sources_are_uncorrelated_but_dependent():
    run = fitted("ica", 1)
    z1, z2 = run.steps[1].model.transform(run.data.points).T
    assert facts(run, 1)["correlation"] == 0 and z2[np.abs(z1) > 1.7].std() < 0.5 * z2[np.abs(z1) < 0.5].std()


def test_the_mixes_are_more_gaussian_than_the_sources():
    assert_allclose(fitted("ica", 2, angle=-40).summary["kurtosis"], -1.2, atol=0.1)
    assert np.abs(fitted("ica", 2).summary["kurtosis"]).max() < 0.8


def test_a_quarter_turn_swaps_the_sources_and_flips_one():
    one, other = (fitted("ica", 3, angle=angle) for angle in (-40, 50))
    assert_allclose(other.model.W, [one.model.W[1], -one.model.W[0]])
    assert facts(other)["non-gaussianity"] > 2.2 and round(fitted("ica", 4).model.theta) == -40


def test_gaussian_sources_give_a_low_j_whose_peak_moves_with_the_sample():
    run = fitted("ica", 5)
    assert "could be Gaussian" in run.steps[-1].caption and facts(run)["non-gaussianity"] < 0.6
    samples = (playground.dataset("correlated", size=300, noise=0.45, seed=seed) for seed in range(6))
    assert np.ptp([playground.fit("ica", data).model.theta for data in samples]) > 30
