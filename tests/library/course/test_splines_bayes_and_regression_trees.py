"""What three regression lessons claim, each on its own stage's scene."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground import Dataset, fit
from playground.core import registry
from playground.engine.pane_edits import with_values
from playground.engine.run import Run
from playground.lessons.judging import Judge
from playground.lessons.questions import Answer
from playground.library.lessons import lesson

BAYES, SPLINES, TREES = "bayesian-regression", "splines", "regression-trees"


def run_of(name, index, **params):
    scene = with_values(lesson(name).stages[index].scene, 0, params)
    (pane,) = scene.panes
    return Run(registry.find(pane.algorithm), scene.data, pane.params, scene.seed, holdout=scene.holdout).finish()


def answer(name, index):
    return lesson(name).stages[index].question.value


def rmse(run, part):
    points = getattr(run.split, part)
    return np.sqrt(np.mean((run.predict(points.x) - points.y) ** 2))


@pytest.mark.parametrize(
    ("name", "index", "fair", "mistaken"),
    [
        (BAYES, 1, [(-2.6, -3), (2.8, 3)], [(-3, -1), (3, 1.9)]),
        (TREES, 0, [(0, 1.4), (4.4, 1.4), (4.6, 7.2), (9, 7.2)], [(0, 3), (6.5, 3), (6.5, 8.5), (9, 8.5)]),
    ],
)
def test_a_fair_sketch_passes_and_a_misconception_does_not(name, index, fair, mistaken):
    judge = Judge(lesson(name).stages[index])
    assert [judge.verdict(Answer(guess=[guess])).right for guess in (fair, mistaken)] == [True, False]


def test_one_point_fixes_a_sum_of_weights_and_two_fix_a_slightly_flattened_line():
    _, first, second, *_ = (step.model for step in run_of(BAYES, 0).steps)
    assert first.m.sum() == pytest.approx(1, abs=0.05)
    assert first.deviation(np.ones(1)) < 0.3 and np.sqrt(first.S[1, 1]) > 0.7
    assert_allclose(second.predict(np.array([1, -1])), [1, -1.2], atol=0.06)
    assert second.m[1] < 1.1


def test_the_band_widens_outwards_and_more_points_leave_only_the_noise():
    run = run_of(BAYES, 2)
    assert len(run.data) == 6 and (np.diff(run.model.deviation(np.array([0.8, 2, 3]))) > 0).all()
    many = fit("bayesian-linear", Dataset(np.tile(run.data.points, (500, 1))), **run.values)
    assert 2 * np.hypot(many.model.deviation(np.array([3])), run.params.noise) == pytest.approx(0.6, abs=0.005)


def test_a_narrow_prior_is_ridge_regression():
    run = run_of(BAYES, 3)
    Phi = np.vander(run.data.x, 2, increasing=True)
    assert_allclose(run.model.m, np.linalg.solve(Phi.T @ Phi + answer(BAYES, 3) * np.eye(2), Phi.T @ run.data.y))
    assert (np.abs(run.model.m) < 0.6 * np.abs(run_of(BAYES, 2).model.m)).all()


def test_only_the_cubic_has_enough_evidence_though_degree_8_fits_closer():
    runs = [run_of(BAYES, 4, degree=degree) for degree in range(10)]
    assert [degree for degree, run in enumerate(runs) if run.summary["log_evidence"] > -25] == [3]
    assert rmse(runs[8], "train") < rmse(runs[3], "train")


def test_knots_near_the_turns_meet_the_goal_and_five_knots_make_nine():
    assert rmse(run_of(SPLINES, 0), "train") > 1
    assert rmse(run_of(SPLINES, 0, places=[[-1.4, 0], [1.8, 0]]), "train") < 0.5
    assert run_of(SPLINES, 1, knots=5, places=None).model.df == answer(SPLINES, 1)


def test_a_huge_penalty_leaves_the_least_squares_line():
    run = run_of(SPLINES, 2, penalty=1e12)
    assert_allclose(run.predict(run.data.x), fit("linear", run.data).predict(run.data.x), atol=1e-6)
    assert run.model.df == pytest.approx(2) and run_of(SPLINES, 2).model.df > 30


def test_validation_prefers_a_moderate_penalty_and_training_the_least():
    runs = [run_of(SPLINES, 4, penalty=penalty) for penalty in (1e-5, 1e-3, 0.01, 0.1, 1, 3)]
    assert [rmse(run, "validation") < 0.58 for run in runs] == [False, False, True, True, True, False]
    assert (np.diff([rmse(run, "train") for run in runs]) > 0).all() and round(runs[3].model.df) == 8


def test_the_small_tree_has_the_quoted_cuts_means_and_fall():
    run = run_of(TREES, 1)
    start, first, second = (step.model for step in run.steps[:3])
    x = np.array([4.5, 4.51, 6.5, 6.51, 20])
    assert start.predict(x)[0] == 4.25 and first.predict(x).tolist() == [1.5, 7, 7, 7, 7]
    assert second.predict(x).tolist() == [1.5, 5.5, 5.5, 8.5, 8.5] and run.predict([6.51, 20]).tolist() == [8.5, 8.5]
    assert second.fall == pytest.approx(answer(TREES, 1))


def test_the_full_tree_overfits_and_greed_costs_a_level():
    full = run_of(TREES, 3)
    assert full.summary["leaves"] == len(full.split.train) and full.summary["rss"] == 0
    runs = {depth: run_of(TREES, 3, max_depth=depth) for depth in range(1, 8)}
    assert [depth for depth, run in runs.items() if rmse(run, "validation") < 0.53] == [3]
    assert abs(runs[1].summary["edges"][0]) > 1.5
    assert np.abs(runs[3].summary["edges"][:, None] - [-2, 0, 2]).min(axis=0).max() < 0.3
