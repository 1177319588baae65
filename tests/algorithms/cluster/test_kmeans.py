from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from playground import CannotFit, Dataset, fit
from playground.algorithms.cluster.kmeans import ALGORITHM
from playground.algorithms.families.clustering.picture import MAX_SPOKES
from playground.conformance.soundness import frame_of
from playground.core import Lines, Text, grid_points
from tests.algorithms.both_ways import both_ways


def blobs(size=150, k=4, seed=0, deviation=1.0):
    return Dataset(make_blobs(size, centers=k, cluster_std=deviation, random_state=seed)[0])


@pytest.mark.parametrize(("size", "k", "seed"), [(40, 1, 0), (100, 2, 1), (200, 5, 2), (3000, 7, 3)])
def test_matches_scikit_learn_from_the_same_start(size, k, seed):
    data = blobs(size, seed=seed, deviation=2)
    ours = fit("kmeans", data, centres=data.points[:k])
    theirs = KMeans(k, init=data.points[:k], n_init=1, tol=0).fit(data.points)
    assert_allclose(ours.summary["centres"], theirs.cluster_centers_)
    assert_allclose(ours.summary["inertia"], theirs.inertia_)
    assert_array_equal(ours.predict(data.points), theirs.labels_)


@pytest.mark.parametrize("init", ["random", "kmeans++"])
@pytest.mark.parametrize("seed", range(4))
def test_the_objective_never_rises(init, seed):
    run = fit("kmeans", blobs(seed=seed), k=6, init=init, seed=seed)
    inertias = [step.metrics["inertia"] for step in run.steps if step.metrics]
    assert (np.diff(inertias) <= 1e-9).all() and run.summary["converged"]


def test_assigning_and_moving_are_separate_steps():
    run = fit("kmeans", Dataset([[0, 0], [2, 0], [10, 0], [12, 0]]), centres=[[0, 0], [2, 0]])
    assert [step.model.mu[:, 0].tolist() for step in run.steps] == [
        [0, 2],
        [0, 2],
        [0, 8],
        [0, 8],
        [1, 11],
        [1, 11],
    ]
    assert [step.metrics["inertia"] for step in run.steps[1:]] == [164, 56, 24, 4, 4]


def test_restarts_find_fifteen_clusters():
    centres = 10 * grid_points(np.arange(5.0), np.arange(3.0))
    points, labels = make_blobs(1500, centers=centres, random_state=0)
    planted = sum(points[labels == group].var(axis=0).sum() * 100 for group in range(15))
    assert_allclose(fit("kmeans", Dataset(points), k=15, init="kmeans++", restarts=20).summary["inertia"], planted)


@pytest.mark.parametrize("seed", range(5))
def test_more_restarts_never_end_higher_even_with_tied_distances(seed):
    data = Dataset(np.random.default_rng(seed).integers(0, 6, (60, 2)))
    inertias = [fit("kmeans", data, k=5, restarts=restarts, seed=seed).summary["inertia"] for restarts in range(1, 7)]
    assert (np.diff(inertias) <= 1e-9).all()


def test_an_empty_cluster_stays_put_is_explained_and_can_be_mended():
    data = blobs(k=2)
    run = fit("kmeans", data, centres=[[0, 0], [1, 4], [100, 100]])
    frame = frame_of(run)
    assert run.summary["centres"][2].tolist() == [100, 100]
    assert "1 centroid has no points" in frame.caption
    assert [mark.text for mark in frame.marks if isinstance(mark, Text)] == ["no points"]
    assert len(set(fit("kmeans", data, **frame.offers[0].params).predict(data.points))) == 3


def test_repeated_points_count_once():
    data = Dataset([[0.1, 0.1]] * 30 + [[0.7, 0.3]])
    assert fit("kmeans", data, k=2).summary["inertia"] == 0
    with pytest.raises(CannotFit, match="only 2") as refusal:
        fit("kmeans", data, k=3)
    assert refusal.value.mend.params == {"k": 2}


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e8), (1e-9, 0), (1e8, 0)])
def test_units_do_not_matter(scale, shift):
    data = blobs()
    plain, moved = fit("kmeans", data, k=4), fit("kmeans", Dataset(data.points * scale + shift), k=4)
    assert_allclose(moved.summary["inertia"] / scale**2, plain.summary["inertia"], rtol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e-22, 1e13])
def test_the_field_is_the_scores(scale):
    run = fit("kmeans", Dataset(blobs().points * scale), k=4)
    xs, ys = np.linspace(-5, 5, 13) * scale, np.linspace(-2, 9, 11) * scale
    assert_allclose(run.field(xs, ys).reshape(-1, 4), run.scores(grid_points(xs, ys)), rtol=1e-6)


def test_thousands_of_points_get_a_sample_of_spokes():
    marks = frame_of(fit("kmeans", blobs(3000))).marks
    assert sum(len(mark.xy) for mark in marks if isinstance(mark, Lines) and mark.layer == "spokes") == MAX_SPOKES


@given(
    st.integers(8, 120),
    st.integers(1, 6),
    st.sampled_from(["random", "kmeans++"]),
    st.integers(1, 3),
    st.integers(0, 99),
    st.sampled_from([0, 1000]),
)
def test_the_fast_path_takes_the_plain_steps(size, k, init, restarts, seed, few):
    values = {"k": k, "init": init, "restarts": restarts}
    with patch.multiple(ALGORITHM.fast.fit.__module__, FEW=few):
        plain, fast = both_ways(ALGORITHM, blobs(size, seed=seed), values, seed)
    assert fast.took_fast_path and [step.caption for step in plain.steps] == [step.caption for step in fast.steps]
    assert_allclose([step.model.mu for step in plain.steps], [step.model.mu for step in fast.steps])
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert_array_equal(ours.model.c, theirs.model.c)
        assert ours.metrics == pytest.approx(theirs.metrics) and ours.converged == theirs.converged


@pytest.mark.parametrize("rounds", [1, 500])
def test_the_fast_path_keeps_ties_empty_clusters_and_the_limit_on_rounds(rounds):
    data = Dataset(grid_points(np.arange(5.0), np.arange(4.0)))
    values = {"k": 4, "init": "manual", "centres": ((2, 0), (0, 0), (50, 50), (0, 2))}
    with (
        patch.multiple(ALGORITHM.fit.__module__, MAX_ROUNDS=rounds),
        patch.multiple(ALGORITHM.fast.fit.__module__, MAX_ROUNDS=rounds),
    ):
        plain, fast = both_ways(ALGORITHM, data, values)
    for ours, theirs in zip(plain.steps, fast.steps, strict=True):
        assert (ours.kind, ours.converged) == (theirs.kind, theirs.converged)
        assert_array_equal(ours.model.c, theirs.model.c)
        assert_array_equal(ours.model.mu, theirs.model.mu)
