from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import label
from scipy.spatial import Delaunay

from playground.conformance.soundness import frame_of
from playground.engine.compute.run_cache import RunCache
from playground.engine.point_edits import removed
from playground.library.lessons import lesson


def fitted(scene):
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    (run,) = cache.runs
    assert run.summary["converged"]
    return run


def stages(name, *indices):
    return [fitted(lesson(name).stages[index].scene) for index in indices]


def wrong(run):
    return run.predict(run.data.points) != run.data.labels


def margins(run):
    return (2 * run.data.labels - 1) * run.scores(run.data.points)[:, 1]


def turn(before, after):
    first, second = (complex(*run.summary["coefficients"][1:]) for run in (before, after))
    return abs(np.angle(second / first, deg=True))


def shortest_segments(run):
    return [mark.xy for mark in frame_of(run).marks if mark.legend == "Shortest segment"]


def within_hull(points, corners):
    return Delaunay(corners).find_simplex(points, tol=1e-6) >= 0


@pytest.mark.parametrize("stage", [1, 2])
def test_the_boundary_bisects_the_shortest_segment_at_right_angles(stage):
    run = fitted(lesson("hulls").stages[stage].scene)
    (ends,) = shortest_segments(run)
    assert all(within_hull(ends[group], run.data.points[run.data.labels == group]) for group in (0, 1))
    # No point is inside the street, so no segment between the hulls is shorter than it is wide.
    assert margins(run).min() == pytest.approx(1)
    assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(run.summary["margin_width"])
    assert_allclose(run.scores(ends)[:, 1], [-1, 1])


def test_a_corner_narrows_and_turns_the_street_and_then_ruins_it():
    wide, narrow, ruined = stages("hulls", 1, 2, 3)
    assert narrow.summary["margin_width"] < 0.6 * wide.summary["margin_width"]
    assert turn(wide, narrow) > 15
    assert_array_equal(ruined.data.points[1:], wide.data.points[1:])
    assert within_hull(ruined.data.points[0], ruined.data.points[ruined.data.labels == 1])
    assert wrong(ruined).any() and not shortest_segments(ruined)
    assert np.flatnonzero(wrong(ruined)).tolist() == [0]


def test_deleting_plain_points_moves_nothing():
    whole, bare = stages("support-vectors", 1, 2)
    support, scene = whole.summary["support"], lesson("support-vectors").stages[1].scene
    assert_allclose(margins(whole)[support], [1, 1, 1])
    assert_array_equal(bare.data.points, whole.data.points[support])
    plain = np.setdiff1d(np.arange(len(whole.data)), support)
    assert len(plain) == 13
    for run in (bare, *(fitted(replace(scene, data=removed(scene.data, row))) for row in plain)):
        assert_allclose(run.summary["coefficients"], whole.summary["coefficients"], atol=1e-6)


def test_deleting_a_support_vector_makes_the_street_jump():
    whole, jumped = stages("support-vectors", 1, 4)
    top = max(whole.summary["support"], key=lambda row: whole.data.y[row])
    assert_array_equal(jumped.data.points, removed(whole.data, top).points)
    assert jumped.summary["margin_width"] > 1.1 * whole.summary["margin_width"]
    assert turn(whole, jumped) > 15
    before, after = ({tuple(run.data.points[row]) for row in run.summary["support"]} for run in (whole, jumped))
    assert len(after - before) == 1


def test_a_higher_cost_narrows_the_street_and_shrinks_the_slack():
    runs = stages("soft-margin", 0, 1, 2)
    assert [run.params.C for run in runs] == [0.01, 0.1, 1000]
    widths, support = [run.summary["margin_width"] for run in runs], [len(run.summary["support"]) for run in runs]
    slack = [np.maximum(1 - margins(run), 0).sum() for run in runs]
    assert (np.diff([widths, support, slack]) < 0).all()
    assert np.mean(np.abs(margins(runs[0])) < 0.999) > 0.5
    assert support[-1] <= 6
    points, labels = runs[0].data.points, runs[0].data.labels
    assert within_hull(points[labels == 1], points[labels == 0]).any() and slack[-1] > 1


def test_a_line_fails_then_comes_a_ring_and_then_islands():
    line, ring, islands, tested = stages("kernels", 0, 2, 3, 4)
    assert wrong(line).mean() == pytest.approx(1 / 3, abs=0.05)
    assert (ring.params.sigma, islands.params.sigma) == (1.5, 0.1)
    grid = np.linspace(-4, 4, 200)
    pieces = [label(run.field(grid, grid).argmax(axis=2) == 0)[1] for run in (ring, islands)]
    assert pieces[0] == 1 and pieces[1] >= 5
    assert not wrong(ring).any() and not wrong(islands).any()
    assert wrong(tested).sum() >= 3 and not np.isin(tested.data.ids[wrong(tested)], tested.split.train.ids).any()
    scene = lesson("kernels").stages[4].scene
    assert not wrong(fitted(scene.with_pane(0, params=ring.values))).any()


def test_the_probe_adds_up_a_bump_on_each_support_vector():
    scene = lesson("kernels").stages[2].scene
    run = fitted(scene)
    centres, positions = run.data.points[run.summary["support"]], np.r_[[scene.probe], run.data.points]
    bumps = np.exp(-((positions[:, None] - centres) ** 2).sum(axis=2) / (2 * run.params.sigma**2))
    design, scores = np.c_[bumps, np.ones(len(bumps))], run.scores(positions)[:, 1]
    assert_allclose(design @ np.linalg.lstsq(design, scores, rcond=None)[0], scores, atol=1e-6)
