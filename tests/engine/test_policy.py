"""The compute thread's policy, with no thread and a clock that ticks once for each look."""

import itertools
from dataclasses import replace

import playground
from playground.engine.compose import SampleGrid
from playground.engine.policy import GRACE, Request, serve
from playground.engine.run_cache import RunCache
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
