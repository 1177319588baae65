from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.core import point_order, registry
from playground.core.true_curves import TrueCurve
from playground.engine import pane_edits, point_edits
from playground.engine.automatic import follow, settle
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.evaluation import diagnostics, measures, scoring, studies
from playground.engine.holdout import TEST, Holdout, folds_of
from playground.engine.scene import Pane, Scene

MOONS = playground.dataset("moons", size=60, noise=0.7)
QUICK = {"mlp": {"epochs": 5}, "forest": {"trees": 5}}
IRIS = playground.dataset("iris")


def held_out_points(data, share, seed):
    return Holdout(share).parts(data, seed, True) == TEST


def frame_of(scene):
    (cache := RunCache()).open(scene)
    cache.finish()
    return cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=8)]).panes[0]


@pytest.mark.parametrize("name", [each.id for each in registry.algorithms() if each.task.scoring])
def test_test_points_reach_neither_the_fit_nor_its_defaults(name):
    regress = registry.find(name).task == "regress"
    data = playground.dataset("sine", size=30) if regress else MOONS
    rows = np.flatnonzero(held_out_points(data, 0.3, 0))
    answers = []
    for each in (data, point_edits.moved(data, rows, data.points[rows] * 50 + 7)):
        whole = settle(Scene(each, (Pane(name, QUICK.get(name, {})),)))
        scene = follow(whole, replace(whole, test_share=0.3))
        run = playground.fit(name, each, test_share=0.3, **scene.panes[0].params)
        answers.append(run.predict(data.x) if regress else run.scores(data.points))
    np.testing.assert_array_equal(*answers)


def test_an_edit_moves_no_other_point_into_or_out_of_the_test_share():
    before = held_out_points(MOONS, 0.3, 5)
    edited = point_edits.removed(MOONS, [0, 1]).added([[0, 0]], 0)
    assert held_out_points(edited, 0.3, 5)[:-1].tolist() == before[2:].tolist()
    assert before.mean() == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize("name", ["knn", "svm", "logistic", "tree"])
def test_evaluate_matches_scikit_learn_for_all_classes_and_for_one_at_a_threshold(name):
    run = playground.fit(name, IRIS, test_share=0.3, validation_share=0.2, stratify=True)
    assert [np.bincount(IRIS.labels[rows]).tolist() for rows in run.rows.values()] == [[25] * 3, [10] * 3, [15] * 3]
    points, truth = IRIS.points[run.rows["test"]], IRIS.labels[run.rows["test"]]
    got, predicted, column = run.evaluate("test"), run.predict(points), run.scores(points)[:, 1]
    assert got["confusion"].tolist() == metrics.confusion_matrix(truth, predicted).tolist()
    expected = metrics.precision_recall_fscore_support(truth, predicted, average="macro")[:3]
    assert [got["precision"], got["recall"], got["f1"]] == pytest.approx(expected)
    got = run.evaluate("test", positive=IRIS.classes[1], threshold=0.1)
    expected = metrics.precision_recall_fscore_support(truth == 1, column >= 0.1, average="binary")[:3]
    assert [got["precision"], got["recall"], got["f1"]] == pytest.approx(expected)
    assert got["auc"] == pytest.approx(metrics.roc_auc_score(truth == 1, column))
    rates = metrics.roc_curve(truth == 1, column, drop_intermediate=False)[:2]
    np.testing.assert_allclose(measures.roc_curve(truth == 1, column), np.c_[rates])


def test_the_roc_ranks_by_the_classs_own_score_so_a_middle_class_under_a_line_is_near_chance():
    assert playground.fit("svm", IRIS, kernel="linear").evaluate("train", positive=IRIS.classes[1])["auc"] < 0.8


def test_probabilities_that_have_rounded_to_0_or_1_are_ranked_by_their_log_odds():
    data = playground.Dataset([[-1, 0], [1, 0], [-900, 0], [-800, 0], [800, 0], [900, 0]], [0, 1, 0, 0, 0, 1])
    run = playground.api.fitting.Run(
        registry.find("logistic"), data, {"penalty": 0.1}, parts=np.array([0, 0, 2, 2, 2, 2])
    ).finish()
    assert len(np.unique(run.scores(data.points[4:])[:, 1])) == 1 and run.evaluate("test")["auc"] == 1


def test_validation_alone_holds_out_the_points_that_a_test_share_did_and_the_folds_share_out_the_rest():
    test, validation = (playground.fit("knn", MOONS, **{name: 0.3}) for name in ("test_share", "validation_share"))
    assert test.rows["test"].tolist() == validation.rows["validation"].tolist()
    runs = [playground.fit("knn", IRIS, test_share=0.2, stratify=True, fold=fold) for fold in range(1, 6)]
    assert sorted(np.concatenate([*(run.rows["validation"] for run in runs), runs[0].rows["test"]])) == list(range(150))
    assert {tuple(np.bincount(IRIS.labels[run.rows["validation"]])) for run in runs} == {(8, 8, 8)}
    *_, (*_, mean, _) = studies.folds(runs[0])
    assert mean.number == pytest.approx(1 - np.mean([run.evaluate("validation")["accuracy"] for run in runs]))


def test_a_sealed_test_gives_nothing_away():
    layers = dict.fromkeys(("roc", "confusion-matrix", "error-by-hyperparameter", "error-by-step"), True)
    scene = Scene(MOONS, (Pane("tree", layers=layers),), test_share=0.3, sealed=True)
    flipped = np.where(held_out_points(MOONS, 0.3, 0), 1 - MOONS.labels, MOONS.labels)

    def shown(frame):
        marks = [*frame.marks, *(mark for chart in frame.charts for mark in chart.marks)]
        return frame.values, [repr(getattr(mark, "xy", None)) for mark in marks]

    assert shown(frame_of(scene)) == shown(frame_of(replace(scene, data=MOONS.changed(labels=flipped))))
    assert frame_of(scene).values["test-accuracy"] == "Sealed"


def test_a_threshold_moves_the_boundary_to_where_the_score_equals_it():
    run = playground.fit("logistic", MOONS)
    (line,) = [
        mark for mark in frame_of(replace(run.scene, threshold=0.8)).marks if getattr(mark, "role", "") == "main"
    ]
    assert run.scores(line.xy[np.isfinite(line.xy[:, 0])])[:, 1] == pytest.approx(0.8, abs=1e-3)


def test_the_learning_curve_ends_at_scikit_learns_cross_validated_error():
    run = playground.fit("knn", MOONS, k=3)
    *_, (chart,) = studies.learning_curve(run)
    folds = PredefinedSplit(folds_of(MOONS, 0, False))
    theirs = cross_val_predict(KNeighborsClassifier(3), MOONS.points, MOONS.labels, cv=folds)
    assert chart.marks[-1].xy[-1].tolist() == pytest.approx([48, np.mean(theirs != MOONS.labels)])


def test_a_line_has_the_textbooks_variance_on_a_line_and_the_best_lines_bias_on_a_sine():
    def parts(name):
        run = playground.fit("linear", playground.dataset(name, size=100), degree=1)
        *_, items = studies.bias_and_variance(run, TrueCurve(name, 0.5), "")
        return [fact.number for fact in items[-3:]]

    assert parts("line") == [pytest.approx(0, abs=1e-3), pytest.approx(2 * 0.25 / 100, rel=0.35), 0.25]
    x = np.linspace(-4, 4, 999)
    assert parts("sine")[0] == pytest.approx(np.polyfit(x, 2 * np.sin(x), 1, full=True)[1][0] / 999, rel=0.03)


@pytest.mark.parametrize("bias_squared", [0, 0.25, 4])
def test_the_estimate_of_bias_holds_none_of_the_variance(bias_squared):
    rng, truth = np.random.default_rng(0), TrueCurve("sine", 0.5)
    fits = (truth(studies.GRID) + np.sqrt(bias_squared) + 2 * rng.normal(size=(40, 100)) for _ in range(100))
    found = np.mean([studies.decomposed(each, truth) for each in fits], axis=0)
    assert found == pytest.approx([bias_squared, 4, 0.25], abs=0.03)  # variance / 40 would add 0.1


def test_at_a_high_degree_the_bias_does_not_rise_and_every_curve_stays_on_the_chart():
    run = playground.fit("linear", playground.dataset("sine", size=40), degree=12)
    *_, (chart, *_) = studies.bias_and_variance(run, TrueCurve("sine", 0.6), "degree")
    curves = {mark.legend: mark.xy for mark in chart.marks if mark.legend}
    assert all(chart.y_range[0] < xy[:, 1].min() and xy[:, 1].max() < chart.y_range[1] for xy in curves.values())
    degrees, bias = curves["Bias²"].T
    assert 12 in degrees and bias[degrees >= 5].max() < 0.01 < 1.5 < bias[0]


def test_the_five_fits_on_the_plot_are_those_of_the_five_folds():
    data = playground.dataset("sine", size=30)
    frame = frame_of(Scene(data, (Pane("linear", {"degree": 3}, layers={"folds": True}),)))
    for fold in range(1, 6):
        (line,) = (mark.xy for mark in frame.marks if mark.legend == f"Fit {fold}")
        assert line[:, 1] == pytest.approx(playground.fit("linear", data, degree=3, fold=fold).predict(line[:, 0]))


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
    scene = pane_edits.with_values(settle(Scene(MOONS, (Pane("svm"),))), 0, {"sigma": 0.123})
    assert follow(scene, replace(scene, test_share=0.3)) == replace(scene, test_share=0.3)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_an_exact_fit_shows_no_error_and_a_small_error_still_shows(scale):
    def shown(degree):
        data = playground.Dataset(np.array([[0.1, 0.3], [1.7, 0.9], [2.3, 0.2]]) * (1, scale))
        return scoring.facts(playground.fit("linear", data, degree=degree))[0].value

    assert shown(2) == "0" != shown(1)
