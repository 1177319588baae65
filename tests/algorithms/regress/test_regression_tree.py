from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeRegressor

from playground import Dataset, dataset, fit
from playground.algorithms.regress.regression_tree import ALGORITHM, picture
from playground.algorithms.regress.regression_tree.fit import rss_after
from playground.conformance.soundness import frame_of
from playground.core import Bounds, Text
from tests.algorithms.both_ways import both_ways
from tests.algorithms.families.tree_paper import SIX, arbitrary, assert_rows, awkward, column, tables

DATA, QUERIES = dataset("sine", size=60), np.linspace(-5, 5, 101)


@pytest.mark.parametrize(("depth", "least"), [(1, 1), (3, 1), (None, 1), (None, 5), (4, 3)])
@pytest.mark.parametrize("data", [DATA, Dataset(np.c_[DATA.x.round(), DATA.y])], ids=["distinct", "tied"])
def test_it_matches_scikit_learn(data, depth, least):
    run = fit("regression-tree", data, max_depth=depth, min_leaf=least)
    reference = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=least).fit(data.x[:, None], data.y)
    assert_allclose(run.predict(QUERIES), reference.predict(QUERIES[:, None]))
    assert (run.summary["leaves"], run.summary["depth"]) == (reference.get_n_leaves(), reference.get_depth())


def test_the_best_leaf_is_split_first():
    run = fit("regression-tree", DATA, max_depth=None)
    for splits in (2, 5, 9):
        reference = DecisionTreeRegressor(max_leaf_nodes=splits + 1).fit(DATA.x[:, None], DATA.y)
        assert_allclose(run.predict(QUERIES, splits), reference.predict(QUERIES[:, None]))


def test_each_candidates_error_is_the_sum_over_its_two_sides_even_far_from_zero():
    y, cuts = DATA.y, np.arange(1, len(DATA))
    assert_allclose(rss_after(y + 1e8, cuts), [i * y[:i].var() + (len(y) - i) * y[i:].var() for i in cuts], rtol=1e-6)


def test_the_ringed_candidate_is_the_lowest_and_is_the_error_after_the_step():
    run = fit("regression-tree", DATA)
    for index, step in enumerate(run.steps[1:-1], 1):
        chart = next(chart for chart in frame_of(run, index, probe=False).charts if chart.id == "candidates")
        ((t, error),) = next(mark.xy for mark in chart.marks if mark.role == "active")
        assert t == step.model.nodes.threshold[step.model.newest]
        assert error == pytest.approx(min(mark.xy[:, 1].min() for mark in chart.marks))
        assert error == pytest.approx(np.sum((DATA.y - step.model.predict(DATA.x)) ** 2))


def test_the_diagram_gives_the_question_and_each_leafs_mean_and_size():
    run = fit("regression-tree", Dataset([[1, 1], [2, 2], [4, 7]]), max_depth=1)
    chart = next(chart for chart in frame_of(run).charts if chart.id == "diagram")
    words = {mark.text.strip() for mark in chart.marks if isinstance(mark, Text)}
    assert words == {"x ≤ 3", "yes", "no", "1.5\nn = 2", "7\nn = 1"}


@pytest.mark.parametrize(
    ("points", "params", "reason"),
    [
        ([[0, 0.1], [1, 0.1], [2, 0.1]], {}, "1 leaf, and every point is fitted exactly"),
        ([[0, 0], [0, 1]], {}, "the same x"),
        ([[0, 0], [1, 1], [2, 5]], {"min_leaf": 2}, "no cut leaves 2 points"),
        ([[0, 0], [1, 1], [2, 5]], {"max_depth": 1}, "the depth limit is 1"),
    ],
)
def test_it_says_why_it_stopped(points, params, reason):
    assert reason in fit("regression-tree", Dataset(points), **params).steps[-1].caption


def test_the_candidates_of_a_split_are_those_on_paper():
    found = tables(fit("regression-tree", SIX), 2)
    assert_rows(found["candidates"], [
        ("x ≤ 2.5", 3, 3, 0, 10, 10), ("x ≤ 3.5", 2.5, 10 / 3, 0.5, 26 / 3, 55 / 6),
        ("x ≤ 4.5", 10 / 3, 2.5, 14 / 3, 4.5, 55 / 6), ("x ≤ 5.5", 2.75, 4, 8.75, 0, 8.75),
    ])  # fmt: skip
    assert found["candidates"].active == [3]
    assert_rows(found["leaves"], [("x ≤ 1.5", 1, 1, 0), ("1.5 < x ≤ 5.5", 4, 2.75, 8.75), ("5.5 < x", 1, 4, 0)])
    assert column(found["run"], "RSS") == pytest.approx([40 / 3, 10, 8.75])


@pytest.mark.parametrize("least", [1, 4])
def test_the_active_candidate_is_the_split_that_was_made(least):
    run = fit("regression-tree", arbitrary(least, 60), min_leaf=least)
    for index, step in enumerate(run.steps[1:-1], 1):
        found = tables(run, index)
        sums, (before, yes, no) = column(found["candidates"], "Sum"), column(found["split"], "RSS")
        assert [sums[found["candidates"].active[0]], min(sums), before - step.model.fall] == pytest.approx(
            [yes + no] * 3
        )
    assert_allclose(column(tables(run, -1)["leaves"], "ȳ"), run.summary["heights"], atol=1e-12)


@pytest.mark.parametrize("size", [1, 2, 3, 40])
@pytest.mark.parametrize(("depth", "least"), [(None, 1), (4, 3)])
def test_the_fast_path_takes_the_plain_steps(size, depth, least):
    for data in awkward(size).values():
        plain, fast = both_ways(ALGORITHM, data, {"max_depth": depth, "min_leaf": least})
        for ours, theirs in zip(plain.steps, fast.steps, strict=True):
            assert (ours.caption, ours.model.newest) == (theirs.caption, theirs.model.newest)
            assert_array_equal(ours.model.nodes.threshold, theirs.model.nodes.threshold)
            assert_array_equal(ours.model.predict(data.x), theirs.model.predict(data.x))


def test_a_deep_tree_on_many_points_matches_scikit_learn():
    rng = np.random.default_rng(0)
    data = Dataset(np.c_[rng.permutation(4000), rng.normal(size=4000)])
    run = fit("regression-tree", data, max_depth=None, min_leaf=8)
    reference = DecisionTreeRegressor(min_samples_leaf=8).fit(data.x[:, None], data.y)
    assert run.took_fast_path
    assert_allclose(run.predict(data.x), reference.predict(data.x[:, None]))
    assert run.summary["depth"] == reference.get_depth()


def test_a_thinned_graph_reaches_as_high_and_as_low_in_each_column_of_pixels():
    line = np.c_[np.arange(10_000) / 100, np.random.default_rng(0).normal(size=10_000)]
    thin = picture.thinned(line, SimpleNamespace(bounds=Bounds(0, 100, -4, 4), pixel=(1, 1)))
    assert len(thin) <= 400
    for pixel, heights in enumerate(line[:, 1].reshape(100, 100)):
        kept = thin[thin[:, 0] // 1 == pixel, 1]
        assert (kept[0], kept.min(), kept.max(), kept[-1]) == (heights[0], heights.min(), heights.max(), heights[-1])
