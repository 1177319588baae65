import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from playground.algorithms.cluster.kmeans.fit import cost
from playground.conformance.soundness import frame_of
from playground.core import Bounds, Lines, Points
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.library.lessons import lesson


def opened(scene):
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    return cache


def stages(name):
    return [opened(stage.scene) for stage in lesson(name).stages]


def on_show(cache):
    return cache.runs[0].steps[-1 if cache.scene.step is None else cache.scene.step]


def groups(run):
    return run.predict(run.data.points)


def chart_marks(cache, kind):
    (chart,) = cache.frame([SampleGrid(Bounds(-5, 5, -5, 5), cell=25)]).panes[0].charts
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def overlap(blobs, clusters):
    table = np.zeros((blobs.max() + 1, clusters.max() + 1), dtype=int)
    np.add.at(table, (blobs, clusters), 1)
    return table > 0


def test_only_the_classifier_follows_the_labels():
    (by_blob, first), (by_height, second), _, (third,) = (cache.runs for cache in stages("supervised-or-not"))
    assert_array_equal(groups(by_blob), groups(first))
    assert_array_equal(groups(by_blob), by_blob.data.labels)
    assert_array_equal(groups(by_height), by_height.data.y < 0)
    across, up = np.abs([run.summary["coefficients"][1:] for run in (by_blob, by_height)])
    assert across[0] > 3 * across[1] and up[1] > 3 * up[0]
    assert (third.data.labels == -1).all()
    for later in (second, third):
        assert_array_equal(later.data.points, first.data.points)
        assert_array_equal(later.summary["centres"], first.summary["centres"])


def test_lloyd_recolours_then_moves_and_the_objective_never_rises():
    caches = stages("lloyd")
    start, assigned, moved, again, end = (on_show(cache).model for cache in caches)
    run = caches[0].runs[0]
    points = run.data.points
    squares = ((points[:, None] - start.mu) ** 2).sum(axis=2)
    assert start.c is None
    assert_array_equal(assigned.mu, start.mu)
    assert_array_equal(assigned.c, squares.argmin(axis=1))
    assert cost(points, assigned.c, assigned.mu) == pytest.approx(squares.min(axis=1).sum())
    assert_array_equal(moved.c, assigned.c)
    assert_allclose(moved.mu, [points[moved.c == group].mean(axis=0) for group in range(3)])
    assert (again.c != moved.c).sum() > 5
    assert (
        cost(points, assigned.c, assigned.mu)
        > cost(points, moved.c, moved.mu)
        > cost(points, again.c, again.mu)
        > cost(points, end.c, end.mu)
    )
    assert_array_equal(end.c, run.steps[-2].model.c)
    assert (np.diff([step.metrics["inertia"] for step in run.steps[1:]]) <= 0).all()


def test_a_bad_start_converges_far_from_the_best():
    _, trapped, restarted, spread = stages("local-minimum")
    bad, good = trapped.runs[0], restarted.runs[0]
    assert bad.summary["converged"]
    assert_array_equal(overlap(bad.data.labels, groups(bad)), [[1, 1, 0], [0, 0, 1], [0, 0, 1]])
    assert good.params.restarts == 10 and adjusted_rand_score(good.data.labels, groups(good)) == 1
    assert good.summary["inertia"] < bad.summary["inertia"] / 5

    for dragged in (0, 1):
        centres = bad.params.centres.tolist()
        centres[dragged] = bad.data.points[bad.data.labels == 1].mean(axis=0).tolist()
        (freed,) = opened(trapped.scene.with_pane(0, params=bad.values | {"centres": centres})).runs
        assert freed.summary["inertia"] == pytest.approx(good.summary["inertia"])

    ends = np.concatenate([mark.xy[:, 1] for mark in chart_marks(spread, Points)]) / good.summary["inertia"]
    assert len(ends) == 20 and np.isclose(ends, 1).sum() > 10 and (ends > 5).sum() == 2


def test_the_elbow_is_at_four():
    caches = stages("choosing-k")
    two, eight, _, four = (cache.runs[0] for cache in caches)
    assert [run.params.k for run in (two, eight, four)] == [2, 8, 4]
    blobs = np.arange(len(four.data)) % 4
    assert adjusted_rand_score(blobs, groups(four)) == 1
    assert_array_equal(overlap(blobs, groups(two)).sum(axis=0), [2, 2])
    assert (overlap(blobs, groups(eight)).sum(axis=1) > 1).sum() >= 2
    assert eight.summary["inertia"] < two.summary["inertia"] / 5
    for cache in caches[1::2]:
        drops = -np.diff(chart_marks(cache, Lines)[0].xy[:, 1])
        assert drops.min() > 0 and drops[:3].min() > 5 * drops[3:].max()


def test_the_mean_follows_the_outlier_and_the_medoid_stays():
    means, medoids = zip(*(cache.runs for cache in stages("medoids")), strict=True)
    centres = np.array([run.summary["centres"] for run in means])
    outliers = np.array([run.data.points[-1] for run in means])
    assert means[0].data.y.argmax() == len(means[0].data) - 1
    assert_allclose(centres[0], medoids[0].data.points[medoids[0].summary["medoids"]], atol=0.2)
    assert_allclose(np.diff(centres[:, 1], axis=0), np.diff(outliers, axis=0) / 8)
    assert centres[-1, 1, 1] > means[-1].data.y[:-1].max()
    for run in medoids[1:]:
        assert_array_equal(run.summary["medoids"], medoids[0].summary["medoids"])


def test_em_blends_then_refits_and_the_likelihood_never_falls():
    caches = stages("em")[:4]
    start, shared, refitted, _ = (on_show(cache).model for cache in caches)
    run = caches[-1].runs[0]
    before, blend, kept = (frame_of(run, cache.scene.step).style.blend for cache in caches[:3])
    assert before is None and not start.Sigma[:, 0, 1].any()
    assert_array_equal(shared.mu, start.mu)
    assert (blend.min(axis=1) > 0.25).mean() > 0.25
    assert_array_equal(kept, blend)
    assert_allclose(refitted.mu, blend.T @ run.data.points / blend.sum(axis=0)[:, None])
    assert all(np.linalg.cond(covariance) > 4 and covariance[0, 1] > 0 for covariance in refitted.Sigma)
    assert (np.diff([step.metrics["likelihood"] for step in run.steps]) >= 0).all()
    assert np.mean(groups(run) == run.data.labels) > 0.9


def test_em_can_converge_on_a_lower_peak():
    good, poor = (opened(stage.scene).runs[0] for stage in lesson("em").stages[3:5])
    assert good.summary["converged"] and poor.summary["converged"]
    assert [round(run.summary["log_likelihood"]) for run in (poor, good)] == [-393, -378]
    assert adjusted_rand_score(poor.data.labels, groups(poor)) < 0.1
