"""Each clusterer's opening example shows what it is for, and its tables match its plot."""

import numpy as np
import pytest

from playground import fit
from playground.conformance.soundness import frame_of
from playground.core import Table, registry
from playground.engine.evaluation.scoring import adjusted_rand_index
from playground.library.sources import of_example

each_clusterer = pytest.mark.parametrize("name", ["kmeans", "kmedoids", "em", "dbscan"])


def example(name, **changes):
    scene = of_example(registry.find(name)).scene
    return fit(name, scene.data, **{**scene.panes[0].params, **changes})


def agreement(run, sizes):
    """With the parts that the points were made in. Any points after those are strays."""
    parts = np.repeat(range(len(sizes)), sizes)
    return adjusted_rand_index(parts, run.predict(run.data.points[: len(parts)]) + 1)


def assert_markers_are_in_the_plot(frame):
    drawn = frame.style.groups if frame.style.blend is None else frame.style.blend.argmax(axis=1)
    tables = [line for working in frame.workings for line in working.lines if isinstance(line, Table)]
    assert {table.group(row) for table in tables for row in range(table.height)} <= {None, *drawn.tolist()}


@each_clusterer
def test_it_fits_without_advice_and_has_its_main_facts(name):
    run = example(name)
    frame = frame_of(run)
    assert run.steps[-1].converged is not False and not frame.offers and not frame.problem
    assert tuple(fact.id for fact in frame.main_facts) == run.algorithm.main_facts


def test_kmeans_takes_a_few_rounds_to_find_the_blobs():
    run = example("kmeans")
    assert len(run.steps) >= 8 and agreement(run, [45, 45, 45]) > 0.95


def test_two_starts_dragged_roughly_into_the_lone_blob_end_at_a_local_minimum():
    best, rng = example("kmeans").summary["inertia"], np.random.default_rng(0)
    starts = np.array([[4, 0], [4, 0], [-3, -2]]) + rng.normal(0, 0.5, (20, 3, 2))
    ends = [example("kmeans", init="manual", centres=each).summary["inertia"] for each in starts]
    assert np.mean(np.array(ends) > 2 * best) >= 0.8


def test_a_medoid_stays_in_its_blob_where_the_mean_is_dragged_out():
    run = example("kmedoids")
    model, points = run.steps[-1].model, run.data.points
    group, middle = model.c[-1], points[44:66].mean(axis=0)
    medoid, mean = points[model.m[group]], points[model.c == group].mean(axis=0)
    assert agreement(run, [22, 22, 22]) == 1
    assert np.linalg.norm(mean - middle) > 3 * np.linalg.norm(medoid - middle)


def test_the_gaussians_tilt_both_ways_and_share_some_points():
    run = example("em")
    model = run.steps[-1].model
    correlations = model.Sigma[:, 0, 1] / np.sqrt(model.Sigma[:, 0, 0] * model.Sigma[:, 1, 1])
    assert correlations.min() < -0.6 and correlations.max() > 0.6
    assert np.count_nonzero(model.scores(run.data.points).max(axis=1) < 0.9) >= 5


def test_dbscan_finds_shapes_that_kmeans_cannot_and_leaves_noise():
    run, sizes = example("dbscan"), [100, 65, 30]
    clusters = run.steps[-1].model.labels()
    assert clusters.max() == 2 and np.count_nonzero(clusters < 0) >= 8
    assert agreement(run, sizes) > 0.95 and agreement(fit("kmeans", run.data, restarts=10), sizes) < 0.6


@each_clusterer
def test_a_table_shows_only_markers_that_are_in_the_plot(name):
    run = example(name)
    for index in (0, 1, 2, 3, -1):
        assert_markers_are_in_the_plot(frame_of(run, index))


def test_a_centroid_without_points_has_no_marker():
    assert_markers_are_in_the_plot(frame_of(example("kmeans", init="manual", centres=[[-3, 0], [3, 0], [0, 90]])))


def test_the_probe_joins_no_centroid_while_they_are_being_picked():
    run = example("kmeans", init="kmeans++")
    assert frame_of(run, 0).probe_answer.startswith("Distance² = ")
    assert frame_of(run).probe_answer.startswith("Joins centroid ")
