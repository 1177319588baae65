from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from playground import dataset, fit
from playground.algorithms.families.trees.table import joined, table
from playground.conformance.soundness import frame_of
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation.scoring import error
from playground.library.lessons import lesson


@cache
def stage(name, index):
    """The stage's run, the model on show, and its scene."""
    scene, cache = lesson(name).stages[index].scene, RunCache()
    cache.open(scene)
    cache.finish()
    (run,) = cache.runs
    return run, run.steps[-1 if scene.step is None else scene.step].model, scene


def splits(model):
    return np.count_nonzero(~table(model.nodes).is_leaf())


def best_stump(data):
    return DecisionTreeClassifier(max_depth=1).fit(data.points, data.labels)


def test_the_class_guesses_the_tree_s_first_cut_and_then_sees_the_best_one():
    run, model, scene = stage("trees", 1)
    guess, best = stage("trees", 0)[2], best_stump(run.data).tree_
    assert guess.hide_model and guess.data == scene.data and not scene.hide_model
    assert splits(model) == 1
    assert (model.nodes.axis[0], model.nodes.threshold[0]) == pytest.approx((best.feature[0], best.threshold[0]))


def test_the_tree_ends_with_five_pure_leaves():
    run, model, _ = stage("trees", 2)
    assert [splits(step.model) for step in run.steps] == [0, 1, 2, 3, 4, 4]
    assert_array_equal(np.count_nonzero(model.nodes.value[table(model.nodes).is_leaf()], axis=1), [1] * 5)


def test_a_diagonal_takes_one_line_or_a_staircase():
    run, _, _ = stage("trees", 3)
    points, labels = run.data.points, run.data.labels
    assert SVC(kernel="linear", C=1000).fit(points, labels).score(points, labels) == 1
    leaves = [fit("tree", run.data, max_depth=depth).summary["leaves"] for depth in (2, 3)]
    assert leaves[0] < leaves[1] < run.summary["leaves"]


def test_the_first_tree_of_the_forest_fences_off_single_points_of_its_sample():
    run, model, scene = stage("forests", 1)
    drawn, style = model.drawn, frame_of(run, scene.step).style
    assert len(model.trees) == 1 and run.params.features == 1
    assert_array_equal(style.faded, drawn == 0)
    assert style.sizes[drawn > 1].min() > style.sizes[drawn <= 1].max()
    assert np.count_nonzero(np.bincount(table(model.trees[0]).leaves_at(run.data.points[drawn > 0])[0]) == 1) >= 3


def test_two_trees_tie_where_they_disagree():
    run, model, _ = stage("forests", 2)
    first, second = joined(model.trees).votes(run.data.points).T
    assert (first != second).sum() > 10
    assert_array_equal(model.scores(run.data.points)[:, 0] == 0.5, first != second)


def test_a_hundred_trees_follow_the_moons_and_are_sure_only_deep_inside_a_class():
    run, model, scene = stage("forests", 4)
    moons = dataset("moons", size=1000, noise=0)
    one, hundred = (np.mean(run.predict(moons.points, step) != moons.labels) for step in (0, -1))
    assert len(model.trees) == 100 and hundred < 0.03 and hundred < one / 3
    near, *deep = run.scores([scene.probe, [-3, 1.3], [2.5, -1.7]]).max(axis=1)
    assert near < 0.75 and min(deep) > 0.95


def test_the_out_of_bag_error_falls_and_levels_off():
    errors = [step.model.oob_error for step in stage("forests", 6)[0].steps]
    assert (round(100 * errors[0]), round(100 * errors[-1])) == (21, 9)
    assert np.ptp(errors[59:]) < 0.015


def test_the_first_stump_s_misses_swell_to_half_the_weight():
    first, swollen = (stage("boosting", index)[1] for index in (0, 1))
    assert (first.missed.sum(), len(first.missed)) == (10, 60)
    assert_allclose(first.w, 1 / 60)
    assert swollen.w[first.missed].sum() == pytest.approx(0.5)


def test_the_second_stump_trades_heavy_points_for_light_ones():
    run, second, scene = stage("boosting", 2)
    heavy = second.w > 1 / 60
    assert len(second.trees) == 2 and heavy.sum() == 10
    assert second.missed.any() and not second.missed[heavy].any()
    assert_array_equal(run.steps[scene.step + 1].model.w > second.w, second.missed)


def test_five_stumps_do_what_none_can_alone():
    run, model, _ = stage("boosting", 4)
    assert len(model.trees) == 5 and error(run, run.split.train) == 0
    assert best_stump(run.data).score(run.data.points, run.data.labels) < 1


def test_gradient_boosting_starts_at_the_mean_and_adds_half_a_tree():
    (run, flat, _), (later, added, _) = (stage("gradient-boosting", index) for index in (0, 1))
    x, y = run.data.points.T
    assert len(flat.waiting.heights) == 4
    assert_allclose(flat.predict(x), y.mean())
    assert_allclose(added.predict(x), y.mean() + flat.waiting(x) / 2)
    losses = {step.model: step.metrics["loss"] for step in (*run.steps, *later.steps)}
    assert losses[added] < losses[flat] / 2


def test_eight_trees_make_the_wave():
    run, model, _ = stage("gradient-boosting", 2)
    x, y = run.data.points.T
    wave = 2 * np.sin(x)
    assert len(model.trees) == 8
    assert np.std(model.predict(x) - wave) < wave.std() / 4
    assert np.std(y - model.predict(x)) < y.std() / 4


def test_further_trees_overfit():
    run, _, _ = stage("gradient-boosting", 3)
    tested = [error(run, run.split.validation, step) for step in range(0, len(run.steps), 2)]
    assert 0 < np.argmin(tested) < 10 and tested[-1] > 1.5 * min(tested)
    assert error(run, run.split.train) < error(run, run.split.train, 0) / 20
