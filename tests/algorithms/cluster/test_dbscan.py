import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import playground
from playground.algorithms.cluster.dbscan import ALGORITHM
from playground.algorithms.cluster.dbscan.fast import k_distances
from playground.algorithms.cluster.dbscan.picture import depth_in_discs
from playground.conformance.soundness import frame_of
from playground.core import Areas, Bounds, Dataset, grid_points, number
from playground.engine.compose import SampleGrid, compose_pane, view_of
from tests.algorithms.both_ways import both_ways

# With ε = 1 and m = 4, the point at the origin is a border point of both crosses, and the last is noise.
CROSSES = Dataset([[1, 0], [2, 0], [1, 1], [1, -1], [0, 0], [-0.9, 0], [-1.8, 0], [-1.2, 0.9], [-1.2, -0.9], [5, 5]])


def assert_matches_scikit_learn(data, **params):
    run = playground.fit("dbscan", data, **params)
    reference = DBSCAN(eps=run.params.eps * (1 + 1e-9), min_samples=run.params.min_points).fit(data.points)
    np.testing.assert_array_equal(run.summary["clusters"], reference.labels_)
    np.testing.assert_array_equal(run.summary["core"], reference.core_sample_indices_)
    np.testing.assert_array_equal(run.predict(data.points), reference.labels_)


def probed(run, at, step=-1):
    view = view_of(run, step % len(run.steps), SampleGrid(Bounds.around(run.data.points)), ())
    return " ".join(compose_pane(run, view, at).workings[0].lines[1:])


@pytest.mark.parametrize("params", [{}, {"eps": 0.2, "min_points": 3}, {"eps": 0.6, "min_points": 12}, {"eps": 50}])
@pytest.mark.parametrize(("name", "size"), [("blobs", 150), ("moons", 400), ("rings", 1500), ("word-counts", 200)])
def test_matches_scikit_learn(name, size, params):
    assert_matches_scikit_learn(playground.dataset(name, size=size, classes=3, seed=size), **params)


@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=40),
    st.sampled_from([0.5, 1, 2**0.5, 2]),
    st.integers(1, 6),
)
def test_matches_scikit_learn_on_ties_and_repeats(points, eps, min_points):
    assert_matches_scikit_learn(Dataset(points), eps=eps, min_points=min_points)


@pytest.mark.parametrize(("eps", "min_points"), [(0.5, 6), (1, 30), (2**0.5, 60), (1, 200)])
def test_the_fast_path_matches_scikit_learn_on_ties_and_repeats(eps, min_points):
    data = Dataset(1e8 + np.random.default_rng(0).normal(0, 4, (900, 2)).round())
    assert_matches_scikit_learn(data, eps=eps, min_points=min_points)


def test_points_typed_exactly_eps_apart_are_neighbours():
    data = Dataset([[0.1, 0], [0.2, 0], [0.3, 0], [0.4, 0]])
    assert playground.fit("dbscan", data, eps=0.1, min_points=2).summary["clusters"].tolist() == [0] * 4


def test_a_shared_border_point_goes_to_the_first_cluster_and_joins_nothing():
    run = playground.fit("dbscan", CROSSES, eps=1, min_points=4)
    assert run.summary["clusters"].tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 1, -1]
    assert (run.summary["core"].tolist(), run.summary["noise"].tolist()) == ([0, 5], [9])


def test_predicts_the_first_cluster_in_reach_or_noise():
    data, queries = playground.dataset("blobs", size=400), np.random.default_rng(0).uniform(-5, 5, (3000, 2))
    run = playground.fit("dbscan", data, eps=0.25, min_points=3)
    core, total = run.summary["core"], run.summary["cluster_count"]
    first = np.where(cdist(queries, data.points[core]) <= 0.25, run.summary["clusters"][core], total).min(axis=1)
    assert total > 8
    np.testing.assert_array_equal(run.predict(queries), np.where(first == total, -1, first))
    np.testing.assert_array_equal(run.scores(queries).argmax(axis=1), first)


def test_clusters_only_grow_and_by_eps_at_a_time():
    data = playground.dataset("moons")
    run = playground.fit("dbscan", data, eps=0.6)
    clusters, core = [step.model.labels() for step in run.steps], run.model.core
    assert (clusters[0] == -1).all()
    for before, after, step in zip(clusters, clusters[1:], run.steps[1:], strict=False):
        assert (after == before)[before >= 0].all()
        if "takes in" in step.caption:
            new = after != before
            assert f"takes in {new.sum()} point" in step.caption
            assert cdist(data.points[new], data.points[core & (before == after.max())]).min(axis=1).max() <= 0.6


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e8, 0), (1, 1e8)])
def test_units_do_not_matter(scale, shift):
    data = playground.dataset("blobs")
    runs = [playground.fit("dbscan", each) for each in (data, data.changed(points=data.points * scale + shift))]
    np.testing.assert_array_equal(*(run.summary["clusters"] for run in runs))


@pytest.mark.parametrize("size", [150, 2000])
def test_defaults_find_the_blobs(size):
    data = playground.dataset("blobs", size=size, noise=0.2)
    assert playground.fit("dbscan", data).summary["cluster_count"] == 3


def test_default_eps_suits_all_the_points_when_rows_alternate():
    run = playground.fit("dbscan", playground.dataset("rings", size=2000))
    assert len(run.summary["core"]) / 2000 == pytest.approx(0.9, abs=0.04)


def test_hundreds_of_clusters_have_their_own_numbers_but_bounded_scores():
    data = Dataset(np.c_[np.arange(300), np.zeros(300)])
    run = playground.fit("dbscan", data, eps=0.1, min_points=1)
    assert run.predict(data.points).tolist() == list(range(300))
    assert run.scores([[5, 0], [299, 0], [5, 5]]).argmax(axis=1).tolist() == [5, 99, 100]


def test_a_huge_eps_lists_no_pairs():
    run = playground.fit("dbscan", playground.dataset("blobs", size=30_000), eps=100, min_points=5)
    assert (run.summary["clusters"] == 0).all()


def test_with_no_core_point_all_is_noise_and_the_offer_mends_it():
    data = playground.dataset("blobs")
    run = playground.fit("dbscan", data, eps=1e-3)
    assert (run.predict(data.points) == -1).all()
    assert playground.fit("dbscan", data, **frame_of(run).offers[0].params).summary["cluster_count"] == 3


def test_agreement_is_of_the_clusters_even_when_colours_repeat():
    data = playground.dataset("blobs")
    run = playground.fit("dbscan", data, eps=0.3, min_points=1)
    frame, expected = frame_of(run), adjusted_rand_score(data.labels, run.summary["clusters"])
    assert frame.style.groups.max() < 20 < run.summary["cluster_count"]
    assert frame.facts[-1].value == number(round(expected, 3))


def test_the_probe_tells_the_kinds_apart():
    run = playground.fit("dbscan", CROSSES, eps=1, min_points=4)
    assert "5 ≥ 4, so it is a core point" in probed(run, (1.01, 0))
    assert "3 < 4" in probed(run, (0, 0)) and "border point" in probed(run, (0, 0))
    assert "noise" in probed(run, (5, 5))
    assert "Cluster 2 is the first" in probed(run, (-1.4, 0.3))
    assert "yet" in probed(run, (-1.4, 0.3), step=1)


def test_the_reach_is_outlined_at_eps_from_the_core_points():
    data = playground.dataset("blobs")
    run = playground.fit("dbscan", data, eps=0.7)
    areas = [mark for mark in frame_of(run).marks if isinstance(mark, Areas)]
    assert len(areas) == run.summary["cluster_count"]
    for area in areas:
        cores = data.points[run.model.core & (run.summary["clusters"] == area.group)]
        outline = area.xy[Bounds.around(data.points).contains(area.xy)]
        np.testing.assert_allclose(cdist(outline, cores).min(axis=1), 0.7, rtol=0.06)


def test_depth_in_discs_matches_brute_force():
    xs, ys, centres = np.linspace(-3, 3, 41), np.linspace(-2, 2, 23), np.random.default_rng(0).normal(0, 2, (30, 2))
    plain = 0.5 - cdist(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), centres).min(axis=1).reshape(23, 41)
    np.testing.assert_allclose(np.maximum(depth_in_discs(xs, ys, centres, 0.5), -0.1), np.maximum(plain, -0.1))


@given(st.integers(1, 80), st.sampled_from([0.3, 0.6, 1, 2]), st.integers(1, 6), st.booleans(), st.integers(0, 99))
def test_the_fast_path_takes_the_plain_steps(size, eps, m, tied, seed):
    points, axis = np.random.default_rng(seed).normal(0, 2, (size, 2)), np.linspace(-4, 4, 9)
    points, nodes = points.round() if tied else points, grid_points(axis, axis)
    plain, fast = both_ways(ALGORITHM, Dataset(points), {"eps": eps, "min_points": m})
    assert fast.took_fast_path
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.caption) == (theirs.kind, theirs.caption)
        assert [sorted(rows) for rows in ours.model.wave] == [sorted(rows) for rows in theirs.model.wave]
        np.testing.assert_array_equal(ours.model.labels(), theirs.model.labels())
        np.testing.assert_array_equal(ours.model.predict(nodes), theirs.model.predict(nodes))
    np.testing.assert_allclose(*(np.hypot(*(points - points[run.model.via]).T) for run in (plain, fast)))
    np.testing.assert_allclose(k_distances(plain.model, m), k_distances(fast.model, m))
    np.testing.assert_array_equal(fast.field(axis, axis), plain.field(axis, axis))
    quick = ALGORITHM.fast.field(plain.model, axis, axis)
    np.testing.assert_array_equal(quick, plain.field(axis, axis))
