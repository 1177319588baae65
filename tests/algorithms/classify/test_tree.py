from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.tree import DecisionTreeClassifier

from playground import Dataset, fit
from playground.algorithms.classify.tree import ALGORITHM
from playground.algorithms.classify.tree.diagram import tree_diagram
from playground.algorithms.families.trees.diagram import MAX_QUESTIONS, MAX_ROWS, Layout
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import table
from playground.conformance.soundness import frame_of
from playground.core import Lines, Points, Text
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.tree_paper import SIX, arbitrary, assert_rows, column, tables

BY_HAND = Dataset(np.c_[np.arange(6), np.zeros(6)], list("AAABBA"))


def blobs(seed, classes, size=300):
    return Dataset(*make_blobs(size, centers=classes, cluster_std=4, random_state=seed))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("seed", "classes", "depth", "least"), [(0, 2, 3, 1), (1, 4, 3, 1), (2, 7, None, 15)])
def test_it_matches_scikit_learn(seed, classes, depth, least, criterion):
    data = blobs(seed, classes)
    run = fit("tree", data, max_depth=depth, min_leaf=least, criterion=criterion)
    reference = DecisionTreeClassifier(criterion=criterion, max_depth=depth, min_samples_leaf=least, random_state=0)
    reference.fit(data.points, data.labels)
    assert run.summary == {"leaves": reference.get_n_leaves(), "depth": reference.get_depth()}
    assert_allclose(run.scores(data.points), reference.predict_proba(data.points))


@given(
    st.integers(0, 999),
    st.sampled_from([2, 5, 30, 10**6]),
    st.sampled_from(["gini", "entropy"]),
    st.sampled_from([1, 1, 3, 50]),
    st.sampled_from([2, None]),
)
def test_the_fast_path_takes_the_plain_steps(seed, ticks, criterion, least, depth):
    rng = np.random.default_rng(seed)
    data = Dataset(rng.integers(ticks, size=(40, 2)), rng.integers(3, size=40))
    with patch.multiple(ALGORITHM.fast.fit.__module__, LONG=10):
        plain, fast = both_ways(ALGORITHM, data, {"criterion": criterion, "min_leaf": least, "max_depth": depth})
    assert fast.took_fast_path
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.caption) == (theirs.kind, theirs.caption)
        assert_array_equal(ours.model.nodes.threshold, theirs.model.nodes.threshold)
        assert_array_equal(ours.model.scores(data.points + 0.5), theirs.model.scores(data.points + 0.5))


def test_each_step_adds_one_leaf_until_every_point_is_right():
    data = blobs(3, 20, 100)
    run = fit("tree", data)
    leaves = [len(set(table(step.model.nodes).leaves_at(data.points)[0])) for step in run.steps]
    assert leaves == [*range(1, run.summary["leaves"] + 1), run.summary["leaves"]]
    assert_array_equal(run.predict(data.points), data.labels)


def test_the_captions_and_the_working_follow_a_calculation_by_hand():
    run = fit("tree", BY_HAND)
    assert [step.caption for step in run.steps] == [
        "Start with one leaf of 6 points and impurity 0.444.",
        "Split 6 points at x₁ ≤ 2.5: impurity falls by 0.222.",
        "Split 3 points at x₁ ≤ 4.5: impurity falls by 0.444.",
        "Done: 3 leaves, and each holds just one class.",
    ]
    assert frame_of(run, 1, probe=False).workings[1].lines[-1] == "Gain = 0.4444 − (3 × 0 + 3 × 0.4444) / 6 = 0.2222"


def test_the_chart_of_gains_peaks_at_the_chosen_cut():
    chart = next(chart for chart in frame_of(fit("tree", BY_HAND), 1).charts if chart.layer == "gains")
    (curve,) = (mark.xy for mark in chart.marks if isinstance(mark, Lines))
    assert_allclose(curve[:, 1], [2 / 45, 1 / 9, 2 / 9, 1 / 36, 2 / 45])
    assert_allclose(chart.marks[-1].xy, [[0.5, 2 / 9]])


def test_a_split_that_gains_nothing_still_opens_the_way_to_xor():
    run = fit("tree", Dataset([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]))
    assert run.steps[1].caption.endswith("falls by 0.")
    assert run.summary["leaves"] == 4


@pytest.mark.parametrize(
    ("data", "params", "reason"),
    [
        (BY_HAND, {"max_depth": 1}, "the depth limit is 1"),
        (BY_HAND, {"min_leaf": 3}, "no cut leaves 3 points on each side"),
        (Dataset([[0, 0], [0, 0], [1, 1]], [0, 1, 1]), {}, "points that coincide"),
    ],
)
def test_the_last_caption_says_why_leaves_are_still_mixed(data, params, reason):
    assert reason in fit("tree", data, **params).steps[-1].caption


def test_the_probe_never_rounds_an_answer_into_a_falsehood():
    tree, at = table(fit("tree", BY_HAND).model.nodes), np.array([2.50001, 0])
    assert Questions(BY_HAND).answered(tree, tree.path(at), at).rows[0] == ("x₁ ≤ 2.5", "2.50001", "no")


def test_thresholds_far_from_zero_keep_their_digits():
    assert "x₁ ≤ 1,000,002.5:" in fit("tree", BY_HAND.changed(points=BY_HAND.points + 1e6)).steps[1].caption


def test_a_threshold_between_rounded_measurements_is_not_rounded_onto_one():
    data = Dataset([[30, 0], [44.7, 0], [44.8, 0], [60, 0]], list("AABB"))
    assert "x₁ ≤ 44.75:" in fit("tree", data).steps[1].caption


@pytest.mark.parametrize(
    ("axes", "names"),
    [
        (("age", "income"), ["age", "income"]),
        (("bill_length_mm", "bill_depth_mm"), ["length", "depth"]),
        (("measurement 1", "measurement 2"), ["x₁", "x₂"]),
        (("1", "2"), ["x₁", "x₂"]),
    ],
)
def test_questions_name_the_axes_briefly_and_never_alike(axes, names):
    assert Questions(BY_HAND.changed(axes=axes)).names == names


def test_the_boundary_lies_on_the_cuts():
    (boundary,) = (mark for mark in frame_of(fit("tree", BY_HAND)).marks if getattr(mark, "role", "") == "main")
    assert set(boundary.xy[np.isfinite(boundary.xy[:, 0]), 0].round(3)) == {2.5, 4.5}


def test_the_diagram_of_a_deep_tree_stays_small_and_reaches_any_leaf():
    tree = table(fit("tree", blobs(0, 5)).model.nodes)
    paths = [tree.path_to(leaf) for leaf in np.flatnonzero(tree.is_leaf()).tolist()]
    assert max(map(len, paths)) > 2 * MAX_ROWS
    for path in paths:
        layout = Layout(tree, path)
        assert layout.columns <= MAX_QUESTIONS + 1 and layout.rows <= MAX_ROWS
        assert path[-1] in layout.places
        assert sum(node in layout.places for node in path) + sum(layout.skipped.values()) == len(path)


def test_the_diagram_folds_more_in_a_small_room_and_still_reaches_any_leaf():
    tree = table(fit("tree", blobs(0, 5)).model.nodes)
    for leaf in np.flatnonzero(tree.is_leaf()).tolist():
        layout = Layout(tree, tree.path_to(leaf), room=(220, 220))
        assert layout.columns <= 5 and layout.rows <= 3 and leaf in layout.places


def test_the_diagram_accounts_for_every_leaf():
    run = fit("tree", blobs(0, 5))
    (marks,) = (chart.marks for chart in frame_of(run, probe=False).charts if chart.place == "beside")
    folded = [int(mark.text.split()[0]) for mark in marks if isinstance(mark, Text) and mark.text.endswith("leaves")]
    assert (
        sum(folded) + sum(isinstance(mark, Points) and mark.role == "data" for mark in marks) == run.summary["leaves"]
    )


def test_leaves_that_are_mixed_for_different_reasons_get_both():
    data = Dataset(np.c_[[0, 0, 0, 0, 1, 2, 3, 4, 5], np.zeros(9)], list("AAABCCBCC"))
    caption = fit("tree", data, max_depth=2).steps[-1].caption
    assert caption.endswith("2 still mixed, as the depth limit is 2 or no cut can separate points that coincide.")


def test_the_lit_path_is_unbroken_where_the_diagram_skips_questions():
    data = blobs(0, 5)
    tree = table(fit("tree", data).model.nodes)
    path = tree.path_to(len(tree.axis) - 1)
    marks = tree_diagram(tree, tree, Questions(data), path, lit=path).marks
    lit = [mark.xy.reshape(-1, 2) for mark in marks if isinstance(mark, Lines) and mark.role == "accent"]
    assert len(path) > MAX_ROWS + 1
    assert sorted((branch[0, 1], branch[-1, 1]) for branch in lit) == [(row + 1, row) for row in range(-MAX_ROWS, 0)]


def test_the_candidates_of_a_split_are_those_on_paper():
    found = tables(fit("tree", SIX), 2)
    assert_rows(found["candidates"], [
        ("x₁ ≤ 3.5", "[0, 1]", "[1, 2]", 0, 4 / 9, 1 / 24), ("x₁ ≤ 4.5", "[0, 2]", "[1, 1]", 0, 1 / 2, 1 / 8),
        ("x₁ ≤ 5.5", "[1, 2]", "[0, 1]", 4 / 9, 0, 1 / 24), ("x₂ ≤ 1.5", "[1, 0]", "[0, 3]", 0, 0, 3 / 8),
        ("x₂ ≤ 3", "[1, 1]", "[0, 2]", 1 / 2, 0, 1 / 8), ("x₂ ≤ 4.5", "[1, 2]", "[0, 1]", 4 / 9, 0, 1 / 24),
    ])  # fmt: skip
    assert found["candidates"].active == [3]
    assert_rows(found["split"], [("Before", 1, 3, 4, 3 / 8), ("Yes", 1, 0, 1, 0), ("No", 0, 3, 3, 0)])
    assert column(found["run"], "Gain") == pytest.approx(["", 1 / 4, 3 / 8])
    entropy = tables(fit("tree", SIX, criterion="entropy"), 1)["candidates"].rows[1]
    assert entropy == pytest.approx(("x₁ ≤ 2.5", "[2, 0]", "[1, 3]", 0, 0.811278, 0.459148))


@pytest.mark.parametrize(("size", "criterion", "least"), [(30, "gini", 1), (200, "entropy", 4)])
def test_the_active_candidate_is_the_split_that_was_made(size, criterion, least):
    run = fit("tree", arbitrary(size, size), criterion=criterion, min_leaf=least, max_depth=4)
    for index, step in enumerate(run.steps[1:-1], 1):
        found = tables(run, index)["candidates"]
        cut, *_, gain = found.rows[found.active[0]]
        assert f" {cut}:" in step.caption and gain == pytest.approx(step.model.gain)
        assert gain == pytest.approx(max(column(found, "Gain")))
    assert sum(column(tables(run, -1)["leaves"], "n")) == size


def play_tennis():
    """Outlook and humidity, from table 3.2 of Mitchell's Machine Learning."""
    outlook, humidity = [0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2], [0, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0]
    data = Dataset(np.c_[outlook, humidity], list("NNYYYNYNYYYYYN"), axes=["Outlook", "Humidity"])
    return data.changed(scales=[("Sunny", "Overcast", "Rain"), ("High", "Normal")])


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_branch_for_each_category_gains_what_mitchell_finds(criterion):
    run = fit("tree", play_tennis(), criterion=criterion)
    candidates, _, outlook, humidity, _ = frame_of(run, 1, probe=False).workings
    assert "follow the order of the categories" in candidates.lines[-1]
    assert outlook.lines[1] == "Information gain = 0.9403 − 0.6935 = 0.2467"
    assert humidity.lines[1] == "Information gain = 0.9403 − 0.7885 = 0.1518"
    assert column(tables(run, 1)["branches-1"], "Counts") == ["[3, 2]", "[0, 4]", "[2, 3]"]
    # The first cut is on humidity, so the next node has the seven humid days.
    assert column(tables(run, 2)["branches-1"], "Counts") == ["[3, 0]", "[0, 2]", "[1, 1]"]


def test_numbers_get_no_table_of_branches():
    assert "branches-1" not in tables(fit("tree", SIX), 1)
    mixed = play_tennis().changed(scales=[("Sunny", "Overcast", "Rain"), None])
    assert {"branches-1", "branches-2"} & tables(fit("tree", mixed), 1).keys() == {"branches-1"}
