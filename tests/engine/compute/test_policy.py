"""The compute thread's policy, with no thread and a clock that ticks once for each look."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import playground
from playground.conformance.soundness import typical
from playground.core import registry
from playground.engine import point_edits
from playground.engine.compose import SampleGrid
from playground.engine.compute.policy import GRACE, Request, serve
from playground.engine.compute.run_cache import RunCache
from playground.engine.scene import Pane, Scene

DATA = playground.dataset("moons", size=30)
SLOW = Scene(DATA, (Pane("adaboost", {"rounds": 60}),))
LENS = SampleGrid(SLOW.shown_viewport.bounds, 200, 150)


def frames(cache, scene, superseded=False, tick=0.0, **request):
    clock = itertools.count(0, tick).__next__
    served = serve(cache, Request(0, scene, (LENS,), **request), lambda: superseded, clock)
    return [frame for frame in served if frame is not None]


def test_a_superseded_fit_gets_its_grace_and_shows_what_it_has():
    (frame,) = frames(RunCache(), SLOW, superseded=True, tick=GRACE / 9.5)
    assert (frame.provisional, frame.steps) == (True, 10)
    assert frame.panes[0].caption.startswith("Still fitting")


def test_a_quick_fit_finishes_though_superseded():
    (frame,) = frames(RunCache(), SLOW, superseded=True)
    assert not frame.provisional


def test_a_long_fit_shows_progress_and_ends_as_a_direct_fit_does():
    *early, last = frames(RunCache(), SLOW, tick=0.02)
    assert len(early) > 3 and all(frame.provisional for frame in early)
    assert last.panes[0].caption == playground.fit("adaboost", DATA, rounds=60).steps[-1].caption


def test_scrubbing_zooming_and_probing_never_refit():
    cache = RunCache()
    frames(cache, SLOW)
    (run,) = cache.runs
    (frame,) = frames(cache, replace(SLOW, step=3, probe=(0, 0), viewport=SLOW.shown_viewport))
    assert cache.runs[0] is run and frame.step == 3


def test_diagnostics_come_after_the_picture_and_are_dropped_first():
    scene = Scene(DATA, (Pane("knn"),))
    first, *_, last = frames(RunCache(), scene, diagnosed=0)
    assert first.panes[0].marks and first.panes[0].confusion is None and last.panes[0].sweep_chart
    for hurry in ({"draft": True}, {"superseded": True}):
        (only,) = frames(RunCache(), scene, diagnosed=0, **hurry)
        assert only.panes[0].confusion is None


def dragged(scene, x):
    return replace(scene, data=point_edits.moved(scene.data, np.array([0]), np.array([[x, 0.0]])))


def settled(scene):
    return frames(RunCache(), scene)[-1].panes[0]


def test_in_a_drag_an_early_step_stands_in_and_the_rest_is_shown_when_the_mouse_rests():
    cache, scene = RunCache(), Scene(DATA, (Pane("mlp"),))
    (early,) = frames(cache, scene, tick=1e-3, draft=True)
    assert early.provisional and early.panes[0].marks and early.panes[0].caption.startswith("Still fitting")
    assert frames(cache, scene)[-1].panes[0].caption == settled(scene).caption
    (whole,) = frames(RunCache(), Scene(DATA, (Pane("tree"),)), tick=1e-3, draft=True)
    assert not whole.provisional


@pytest.mark.parametrize("algorithm", [each for each in registry.algorithms() if each.fast.fit], ids=lambda a: a.id)
def test_the_settled_frame_owes_nothing_to_the_drag_before_it(algorithm):
    cache, scene = RunCache(), Scene(typical(algorithm, 24), (Pane(algorithm.id),))
    frames(cache, scene)
    for x in (0.5, 1.0):
        (draft,) = frames(cache, moved := dragged(scene, x), draft=True)
        assert draft.panes[0].marks and not draft.panes[0].problem
        if cache.runs[0].done:
            assert draft.panes[0].main_facts[0].number == pytest.approx(settled(moved).main_facts[0].number, rel=0.01)
    pane, direct = frames(cache, moved)[-1].panes[0], settled(moved)
    assert (pane.caption, pane.facts, pane.took_fast_path) == (direct.caption, direct.facts, direct.took_fast_path)
    assert all(
        np.array_equal(*(getattr(m, "xy", 0) for m in pair), True)
        for pair in zip(pane.marks, direct.marks, strict=True)
    )


@pytest.mark.parametrize("kernel", ["rbf", "linear", "polynomial"])
@pytest.mark.parametrize("change", [{}, {"C": 30}, {"C": 0.05}, {"sigma": 0.7}, {"kernel": "rbf"}])
def test_a_warm_svm_reaches_the_cold_ones_optimum(kernel, change):
    data, params = playground.dataset("blobs", size=45, noise=0.8), {"kernel": kernel, "sigma": 1.5}
    cache, scene = RunCache(), Scene(data, (Pane("svm", params),))
    frames(cache, scene)
    frames(cache, later := dragged(scene, 1.0).with_pane(0, params=params | change), draft=True)
    (warm,), cold = cache.runs, playground.fit("svm", later.data, **params | change)
    assert warm.is_warm and not cache.finished
    np.testing.assert_allclose(warm.scores(data.points), cold.scores(data.points), atol=0.02)
    np.testing.assert_array_equal(warm.predict_rows(later.data), warm.predict(later.data.points))


def test_charts_lag_behind_a_drag_but_catch_up():
    cache, scene = RunCache(), Scene(DATA, (Pane("linear"),))
    (still,) = frames(cache, scene)

    def charts_at(seconds):
        request = Request(0, dragged(scene, seconds), (LENS,), draft=True)
        return next(filter(None, serve(cache, request, lambda: False, lambda: seconds))).panes[0].charts

    assert charts_at(1.0) == charts_at(1.1) == still.panes[0].charts
    assert not set(charts_at(1.2)) & set(still.panes[0].charts)
