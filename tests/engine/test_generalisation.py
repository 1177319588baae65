from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.core import point_order, registry
from playground.engine import diagnostics, edits, scoring, tuning
from playground.engine.scene import Pane, Scene, held_out_points

MOONS = playground.dataset("moons", size=60, noise=0.7)
QUICK = {"mlp": {"epochs": 5}, "forest": {"trees": 5}}


@pytest.mark.parametrize("name", [each.id for each in registry.algorithms() if each.task.scoring])
def test_test_points_reach_neither_the_fit_nor_its_defaults(name):
    regress = registry.find(name).task == "regress"
    data = playground.dataset("sine", size=30) if regress else MOONS
    rows = np.flatnonzero(held_out_points(data, 0.3, 0))
    answers = []
    for each in (data, edits.moved(data, rows, data.points[rows] * 50 + 7)):
        scene = tuning.with_test_share(tuning.settle(Scene(each, (Pane(name, QUICK.get(name, {})),))), 0.3)
        run = playground.fit(name, each, test_share=0.3, **scene.panes[0].params)
        answers.append(run.predict(data.x) if regress else run.scores(data.points))
    np.testing.assert_array_equal(*answers)


def test_an_edit_moves_no_other_point_into_or_out_of_the_test_share():
    before = held_out_points(MOONS, 0.3, 5)
    edited = edits.removed(MOONS, [0, 1]).added([[0, 0]], 0)
    assert held_out_points(edited, 0.3, 5)[:-1].tolist() == before[2:].tolist()
    assert before.mean() == pytest.approx(0.3, abs=0.03)


def test_the_confusion_matrix_and_the_roc_curve_match_scikit_learn():
    run = playground.fit("knn", MOONS, test_share=0.5)
    test = run.split.test
    expected = metrics.confusion_matrix(test.labels, run.predict(test.points))
    assert diagnostics.confusion(run, -1)[:, :2].tolist() == expected.tolist()
    evidence = run.scores(test.points)[:, 1]
    rates = metrics.roc_curve(test.labels, evidence, drop_intermediate=False)[:2]
    np.testing.assert_allclose(diagnostics.roc_curve(test.labels == 1, evidence), np.c_[rates])
    assert f"area {metrics.roc_auc_score(test.labels, evidence):.3f}" in diagnostics.roc_chart(run, -1).marks[1].legend


def test_the_cross_validated_error_matches_scikit_learn_on_the_same_folds():
    run = playground.fit("knn", MOONS, test_share=0.2)
    *_, curves = diagnostics.errors_by_setting(run, "k")
    train = run.split.train
    folds = PredefinedSplit(np.argsort(point_order(train.ids, np.random.default_rng([0, 3]))) % 5)
    odd = [(int(k), error) for k, error in curves["cross-validated"] if k % 2 and k < 30]
    assert len(odd) > 3
    for k, error in odd:
        theirs = cross_val_predict(KNeighborsClassifier(k), train.points, train.labels, cv=folds)
        assert error == pytest.approx(np.mean(theirs != train.labels))


def test_regression_scores_and_the_rand_index_match_scikit_learn():
    run = playground.fit("linear", playground.dataset("sine"), test_share=0.3, degree=2)
    facts, test = {fact.label: fact.value for fact in scoring.facts(run)}, run.split.test
    for name, metric in (("Test RMSE", metrics.root_mean_squared_error), ("Test R²", metrics.r2_score)):
        assert float(facts[name].replace("−", "-")) == pytest.approx(metric(test.y, run.predict(test.x)), rel=1e-3)
    first, second = np.random.default_rng(0).integers(0, 4, (2, 50))
    assert scoring.adjusted_rand_index(first, second) == pytest.approx(metrics.adjusted_rand_score(first, second))


def test_a_width_that_the_user_set_outlasts_a_new_test_share():
    scene = tuning.with_values(tuning.settle(Scene(MOONS, (Pane("svm"),))), 0, {"sigma": 0.123})
    assert tuning.with_test_share(scene, 0.3) == replace(scene, test_share=0.3)
