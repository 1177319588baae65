import kmedoids
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

from playground import CannotFit, Dataset, fit
from playground.algorithms.cluster.kmedoids import ALGORITHM
from playground.algorithms.cluster.kmedoids.fast import find_medoid
from playground.conformance.soundness import frame_of
from playground.core import grid_points
from tests.algorithms.both_ways import both_ways

METRICS = ["euclidean", "manhattan", "hamming"]


def blobs(size, seed):
    return Dataset(make_blobs(size, centers=4, cluster_std=2, random_state=seed)[0])


def matrix(points, metric):
    if metric == "hamming":
        return 2 * cdist(points.round(), points.round(), "hamming")
    return cdist(points, points, "cityblock" if metric == "manhattan" else metric)


@pytest.mark.parametrize(("size", "k", "seed"), [(61, 2, 0), (150, 4, 1), (700, 3, 2)])
def test_alternating_matches_the_kmedoids_package(size, k, seed):
    data = blobs(size, seed)
    run = fit("kmedoids", data, k=k, seed=seed)
    theirs = kmedoids.alternating(matrix(data.points, "euclidean"), run.steps[1].model.m.copy())
    assert_allclose(run.summary["cost"], theirs.loss)
    assert sorted(run.summary["medoids"]) == sorted(theirs.medoids)


@pytest.mark.parametrize("metric", METRICS[:2])
@pytest.mark.parametrize(("size", "k", "seed"), [(60, 2, 0), (150, 4, 1), (300, 6, 2)])
def test_pam_matches_the_kmedoids_package(metric, size, k, seed):
    data = blobs(size, seed)
    run = fit("kmedoids", data, k=k, metric=metric, method="pam", seed=seed)
    theirs = kmedoids.pam(matrix(data.points, metric), run.steps[0].model.m.copy())
    assert_allclose(run.summary["cost"], theirs.loss)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["alternate", "pam"])
@pytest.mark.parametrize("k", [1, 4])
def test_it_descends_to_a_local_minimum_among_many_ties(metric, method, k):
    points = np.random.default_rng(k).integers(0, 6, (50, 2)).astype(float)
    run = fit("kmedoids", Dataset(points), k=k, metric=metric, method=method)
    gaps, medoids, groups = matrix(points, metric), run.summary["medoids"], run.predict(points)
    assert (np.diff([step.metrics["cost"] for step in run.steps if step.metrics]) <= 1e-9).all()
    assert_allclose(run.summary["cost"], gaps[medoids].min(axis=0).sum())
    assert_array_equal(groups, run.model.c)
    for group, medoid in enumerate(medoids):
        members = groups == group
        assert gaps[medoid, members].sum() <= gaps[members][:, members].sum(axis=1).min() + 1e-9
        if method == "pam":
            others = gaps[np.delete(medoids, group)].min(axis=0, initial=np.inf)
            assert np.minimum(gaps, others).sum(axis=1).min() >= run.summary["cost"] - 1e-9


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["alternate", "pam"])
def test_more_restarts_never_end_higher(metric, method):
    data = Dataset(np.random.default_rng(0).integers(0, 7, (60, 2)))
    runs = [fit("kmedoids", data, k=5, metric=metric, method=method, restarts=restarts) for restarts in range(1, 7)]
    assert (np.diff([run.summary["cost"] for run in runs]) <= 1e-9).all()


def test_an_outlier_does_not_drag_the_medoid():
    line = [[0, 0], [1, 0], [2, 0], [3, 0]]
    assert [fit("kmedoids", Dataset([*line, [x, 0]]), k=1).summary["medoids"][0] for x in (4, 4000)] == [2, 2]


def test_a_manhattan_tie_over_an_area_has_one_winner():
    run = fit("kmedoids", Dataset([[0.1, 0.1], [0.8, 0.8]]), k=2, metric="manhattan")
    assert not run.field(np.linspace(1, 3, 40), np.linspace(-3, 0, 40)).argmax(axis=2).any()


@pytest.mark.parametrize("metric", METRICS)
def test_the_field_is_the_scores(metric):
    run = fit("kmedoids", blobs(60, 0), metric=metric)
    xs, ys = np.linspace(-5, 5, 13), np.linspace(-2, 9, 11)
    assert_allclose(run.field(xs, ys).reshape(-1, 3), run.scores(grid_points(xs, ys)))


def test_the_probe_works_the_distance_out():
    run = fit("kmedoids", Dataset([[0, 0], [10, 10]]), k=2, metric="manhattan")
    assert frame_of(run).workings[0].lines[-1] == "Medoid 2 is the nearest: 6.2 + 2.6 = 8.8."


def test_refusals_name_the_remedy():
    with pytest.raises(CannotFit, match="once rounded, but there is only 1"):
        fit("kmedoids", Dataset([[0.1, 0.2], [0.3, -0.4]]), k=2, metric="hamming")
    with pytest.raises(CannotFit, match="5,000") as refusal:
        fit("kmedoids", blobs(5001, 0), method="pam")
    assert fit("kmedoids", blobs(5001, 0), **refusal.value.mend.params).summary["converged"]


@pytest.mark.parametrize(("metric", "theirs"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
@pytest.mark.parametrize("seed", range(3))
def test_ruling_members_out_never_loses_the_medoid(metric, theirs, seed):
    cloud = np.random.default_rng(seed).normal(size=(300, 2))
    ring = cloud / np.hypot(*cloud.T)[:, None]
    for points in (cloud, cloud.round(), cloud**5, cloud[:, [0, 0]], cloud + 1e8, cloud * [1e5, 1e-3], ring, 0 * cloud):
        sums = cdist(points, points, theirs).sum(axis=1)
        assert_allclose(sums[find_medoid(points, np.full(300, True), seed, metric)], sums.min(), rtol=1e-10)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["alternate", "pam"])
@given(st.sampled_from([30, 280]), st.integers(1, 4), st.integers(1, 2), st.booleans(), st.integers(0, 99))
def test_the_fast_path_takes_the_plain_steps(metric, method, size, k, restarts, tied, seed):
    points = blobs(size, seed).points
    values = {"k": k, "metric": metric, "method": method, "restarts": restarts}
    plain, fast = both_ways(ALGORITHM, Dataset(points.round() if tied else points), values, seed)
    assert fast.took_fast_path
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.caption, ours.converged) == (theirs.kind, theirs.caption, theirs.converged)
        assert_array_equal(ours.model.m, theirs.model.m)
        assert_array_equal(ours.model.c, theirs.model.c)
