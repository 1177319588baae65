"""Each classifier's opening example shows what the classifier is for."""

import numpy as np
import pytest

from playground import fit
from playground.core import Areas, Points, Text, registry
from playground.engine.compose import SampleGrid, compose_pane, view_of
from playground.library.sources import of_example


def opened(algorithm, step=-1, probe=None, **params):
    scene = of_example(registry.find(algorithm)).scene
    (pane,) = scene.panes
    run = fit(algorithm, scene.data, **{**pane.params, **params})
    layers = [layer for layer, on in pane.offered_layers(run.algorithm).items() if on]
    view = view_of(run, step % len(run.steps), SampleGrid(scene.viewport.on(620, 480), 620, 480, cell=20), layers)
    return run, compose_pane(run, view, probe or scene.probe)


def accuracy(run, step=-1):
    return np.mean(run.predict(run.data.points, step % len(run.steps)) == run.data.labels)


def large(frame):
    return {fact.id: fact.value for fact in frame.main_facts}


def test_knn_opens_on_a_close_vote():
    run, frame = opened("knn")
    assert frame.probe_answer == "B: 3 of 5 votes"
    assert opened("knn", k=2)[1].probe_answer == "A: 1 of 2 votes, a tie"
    assert opened("knn", weights="distance")[1].probe_answer.endswith("% of the vote")
    assert run.summary["leave_one_out_accuracy"] < accuracy(run)


def test_bayes_opens_on_a_mixed_cell_among_empty_ones():
    run, frame = opened("bayes")
    assert frame.probe_answer == "P(A) = 66.7%" and run.summary["undecided"] > 0
    assert opened("bayes", priors=[0.3, 0.7])[1].probe_answer.startswith("P(B)")


def test_naive_bayes_needs_both_axes():
    run, _ = opened("naive-bayes")
    assert max(accuracy(run, 0), accuracy(run, 1)) + 0.1 < accuracy(run)


def test_lda_needs_its_covariance():
    run, _ = opened("lda")
    assert accuracy(run, 0) + 0.05 < accuracy(run)
    assert opened("lda", 0, probe=(2, -2))[1].probe_answer == "Nearest mean: B"


def test_qda_curves_round_a_class_that_a_line_cannot_part():
    run, frame = opened("qda")
    assert large(frame)["boundary"] == "Ellipse"
    assert accuracy(run) > accuracy(fit("lda", run.data)) + 0.03


def test_the_whole_tree_is_in_its_diagram_and_the_probe_reads_a_mixed_leaf():
    run, frame = opened("tree", probe=(0, 1))
    (diagram,) = frame.charts
    assert sum(isinstance(mark, Points) and mark.role == "data" for mark in diagram.marks) == run.summary["leaves"] == 6
    assert frame.probe_answer == "P(A) = 23/29 = 0.79"


def test_the_forest_shows_six_whole_trees_that_differ():
    _, frame = opened("forest")
    (tiles,) = (chart for chart in frame.charts if chart.place == "beside")
    areas = [np.ptp(mark.xy, axis=1).prod(axis=1).sum() for mark in tiles.marks if isinstance(mark, Areas)]
    by_class = np.reshape(areas, (6, 2))
    np.testing.assert_allclose(by_class.sum(axis=1), 620 / 480)
    assert len(np.unique(by_class[:, 0].round(6))) == 6


def test_boosting_mends_what_one_stump_misses():
    run, _ = opened("adaboost")
    assert accuracy(run, 0) < 0.85 and accuracy(run) == 1


@pytest.mark.parametrize(("algorithm", "ending"), [("forest", "of 100 trees"), ("adaboost", "% of the vote")])
def test_a_vote_is_told_once_and_not_as_a_probability(algorithm, ending):
    _, frame = opened(algorithm, probe=(-3, 1))
    assert frame.probe_answer.startswith("A: ") and frame.probe_answer.endswith(ending)
    assert not any(isinstance(mark, Text) for mark in frame.marks)


def test_a_few_points_hold_up_the_svms_curve():
    run, frame = opened("svm", probe=(-3, 1))
    straight, straight_frame = opened("svm", kernel="linear")
    assert run.steps[-1].converged and len(run.summary["support"]) < len(run.data) / 4
    assert accuracy(run) > accuracy(straight) + 0.05
    assert list(large(frame)) == ["support-vectors", "training-accuracy"]
    assert list(large(straight_frame)) == ["margin-width", "support-vectors"]
    assert frame.probe_answer.startswith("f(x) = −") and frame.probe_answer.endswith("so A")
