import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import playground
from playground.algorithms.cluster.hierarchical import ALGORITHM
from playground.algorithms.cluster.hierarchical.dendrogram import Layout
from playground.algorithms.cluster.hierarchical.fast import LinkedTree
from playground.algorithms.cluster.hierarchical.fit import Tree
from playground.conformance.soundness import frame_of
from playground.core import Dataset, Lines, Points
from playground.engine.run import Run
from tests.algorithms.both_ways import both_ways

POINTS = np.random.default_rng(0).normal(size=(30, 2))
each_linkage = pytest.mark.parametrize("method", ["ward", "single", "complete", "average"])


def fit(points=POINTS, **params):
    return playground.fit("hierarchical", Dataset(points), **params)


def grip(run):
    return next(mark for mark in frame_of(run).charts[0].marks if isinstance(mark, Points) and mark.handle)


@each_linkage
def test_merges_and_cuts_match_scipy(method):
    reference = linkage(POINTS, method)
    assert_allclose(fit(linkage=method).summary["merges"], reference)
    for k in (1, 4, 20):
        labels = fit(linkage=method, k=k).summary["labels"]
        assert set(labels) == set(range(k)) and adjusted_rand_score(labels, fcluster(reference, k, "maxclust")) == 1
    labels = fit(linkage=method, cut=[[1, 0.6]]).summary["labels"]
    assert adjusted_rand_score(labels, fcluster(reference, 0.6, "distance")) == 1


@each_linkage
@settings(max_examples=8)
@given(seed=st.integers(0, 1000), decimals=st.sampled_from([0, 9]))
def test_the_fast_fit_makes_the_same_merges_among_ties_too(method, seed, decimals):
    data = Dataset(np.random.default_rng(seed).normal(0, 2, (40, 2)).round(decimals))
    plain, fast = both_ways(ALGORITHM, data, {"linkage": method})
    assert_allclose(fast.summary["merges"], plain.summary["merges"])


@each_linkage
def test_the_drawn_distance_is_the_merges_height(method):
    run = fit(linkage=method)
    for index in (1, 15, 25):
        marks = frame_of(run, index, probe=False).marks
        sizes = [len(mark.xy) for mark in marks if mark.legend.startswith("Cluster")]
        line = next(mark for mark in marks if isinstance(mark, Lines) and mark.legend and not mark.layer)
        length = np.linalg.norm(np.diff(line.xy, axis=-2), axis=-1).mean()
        factor = np.sqrt(2 * np.prod(sizes) / sum(sizes)) if method == "ward" else 1
        assert factor * length == pytest.approx(run.model.Z[index - 1, 2])


def test_one_more_cluster_splits_one_and_renumbers_no_other():
    fewer, more = (fit(k=k).summary["labels"] for k in (4, 5))
    assert_array_equal(fewer[more < 4], more[more < 4])
    assert len(set(fewer[more == 4])) == 1


def test_taking_hold_of_the_cut_changes_nothing_and_it_stays_in_reach():
    mark = grip(run := fit(k=5))
    held = fit(**mark.handle.sets, **{mark.handle.parameter: mark.xy})
    assert_array_equal(held.summary["labels"], run.summary["labels"])
    for cut, k in (([-50, -3], 30), ([900, 900], 1)):
        run = fit(cut=[cut])
        (x, y), chart = grip(run).xy[0], frame_of(run).charts[0]
        assert run.model.k == k and chart.x_range[0] < x < chart.x_range[1] and chart.y_range[0] < y < chart.y_range[1]


def test_each_branch_is_one_stretch_of_leaves_and_single_links_are_the_heights():
    layout, members = Layout(fit(linkage="single").model), [[row] for row in range(30)]
    for a, b in layout.pairs:
        members.append(members[a] + members[b])
        assert_array_equal(layout.points_of(len(members) - 1), POINTS[members[-1]])
    assert_allclose(np.linalg.norm(np.diff(layout.links(), axis=1), axis=2).ravel(), layout.heights[30:])


def test_a_fit_that_is_under_way_can_be_drawn():
    run = Run(ALGORITHM, Dataset(POINTS), {})
    for _ in range(11):
        run.advance()
    assert frame_of(run).main_facts[0].number == 20
    assert frame_of(run.finish()).main_facts[0].number == 3


def test_a_new_position_takes_the_nearest_points_cluster():
    run, queries = fit(), np.random.default_rng(1).normal(size=(50, 2))
    assert_array_equal(run.predict(queries), run.summary["labels"][cdist(queries, POINTS).argmin(axis=1)])


def test_a_cut_between_equal_heights_says_so():
    assert "close call" in fit([[0, 0], [1, 0], [2, 0]], linkage="single", k=2).steps[-1].caption


@pytest.mark.parametrize(("n", "numbered"), [(15, 15), (16, 0)])
def test_the_numbers_switch_names_the_most_points_that_it_numbers(n, numbered):
    assert ALGORITHM.all_layers["Numbers, up to 15 points"].id == "numbers"
    assert sum(mark.layer == "numbers" for mark in frame_of(fit(POINTS[:n])).marks) == numbered


CLOUD = np.random.default_rng(0).normal(size=(400, 2))
IN_ROUNDS = {
    "cloud": CLOUD,
    "a few ties": CLOUD.round(3),
    "some duplicates": np.r_[CLOUD, CLOUD[:20]],
    "far away": CLOUD + 1e8,
    "tiny": CLOUD * 1e-20,
    "upright line": CLOUD * [0, 1],
    "islands": CLOUD + 50 * (np.arange(400) % 3)[:, None],
    "two": CLOUD[:2],
    "three": CLOUD[:3],
}
AWKWARD = {
    "many ties": CLOUD.round(1),
    "one place": 0 * CLOUD[:50],
    "widening gaps": np.c_[1.05 ** np.arange(150), np.zeros(150)],
    "one": CLOUD[:1],
}


@each_linkage
@pytest.mark.parametrize("name", IN_ROUNDS | AWKWARD)
def test_rounds_make_the_plain_steps(method, name):
    plain, fast = both_ways(ALGORITHM, Dataset((IN_ROUNDS | AWKWARD)[name]), {"linkage": method, "k": 1})
    assert name in AWKWARD or isinstance(fast.model, LinkedTree)
    assert_allclose(fast.model.Z, plain.model.Z, rtol=1e-9)
    assert [(step.kind, step.model.k) for step in fast.steps] == [(step.kind, step.model.k) for step in plain.steps]


@each_linkage
def test_merges_whose_heights_differ_only_by_rounding_may_change_places_in_the_same_tree(method):
    runs = both_ways(ALGORITHM, Dataset(CLOUD.round(2)), {"linkage": method})
    assert_allclose(*(cophenet(run.summary["merges"]) for run in runs))


@each_linkage
def test_the_most_points_match_scipy_and_a_drag_skips_to_the_same_cut(method):
    points = np.random.default_rng(1).normal(size=(ALGORITHM.max_points, 2))
    run = fit(points, linkage=method)
    assert_allclose(run.summary["merges"], linkage(points, method))
    drag = Run.of(run.identity)
    drag.earlier_model = run.model
    assert frame_of(drag.finish()).facts == frame_of(run).facts and drag.is_warm
    assert_array_equal(drag.model.Z, run.model.Z)


@pytest.mark.parametrize(("merges", "k"), [(399, 1), (399, 7), (399, 400), (250, 150), (250, 170)])
def test_the_layouts_clusters_and_links_are_the_trees(merges, k):
    whole = fit(CLOUD, linkage="single").model
    tree = Tree(CLOUD, whole.Z[:merges], k)
    assert_array_equal(Layout(tree).clusters(k), tree.node_labels())
    assert_array_equal(np.sort(Layout(tree).links(), axis=1), np.sort(Layout(whole).links()[:merges], axis=1))
