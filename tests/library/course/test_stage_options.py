"""The tools, controls, scores and live figures of every stage, and what it takes from the stage before."""

import re
from dataclasses import replace

import numpy as np
import pytest

from playground.core.parameters import applies
from playground.engine.automatic import settle
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.markup import with_figures
from playground.lessons.following import Following
from playground.library.lessons import lesson, lesson_ids

TOOL_CALLED_FOR = {r"[Mm]ove the probe|\bProbe ": "probe", r"Sketch": "pen", r"Add (a point|some points)": "add"}


def shown(scene):
    """The first pane's run, and every pane's frame."""
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    return cache.runs[0], cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=20)], scene.step).panes


@pytest.mark.parametrize("name", lesson_ids())
def test_every_stage_names_what_its_own_scene_offers(name):
    following = Following(lesson(name))
    for index, stage in enumerate(following.lesson.stages):
        scene = following.scene(index)
        run, panes = shown(replace(scene, hide_model=False))
        assert len(stage.controls) <= 3
        assert all(applies(run.algorithm.parameters[control].when, vars(run.params)) for control in stage.controls)
        assert {*(stage.scores or ()), *re.findall(r"\{\{(.+?)\}\}", stage.words)} <= panes[0].values.keys()
        assert all(stage.tool == tool for call, tool in TOOL_CALLED_FOR.items() if re.search(call, stage.words))
        # The claims are tested on the stage's own scene, so that must be the one which opens.
        assert settle(replace(scene, ghost=stage.scene.ghost)) == settle(stage.scene)
        for pane in panes if scene.ghost else ():
            (ghost,) = (mark for mark in pane.marks if mark.legend == "The earlier model")
            assert np.isfinite(ghost.xy).any()


def test_loss_carries_on_from_the_dragged_line_and_quotes_its_cost():
    start = Following(lesson("loss"))
    first, grips = start.scene(0), [[-3, -0.7], [3, 2.7]]
    dragged = start.with_scene(0, first.with_pane(0, params={**first.panes[0].params, "line": grips}))
    cost = np.mean((np.polyval(np.polyfit(*np.transpose(grips), 1), first.data.x) - first.data.y) ** 2) / 2
    for index in (1, 2):
        run, (pane,) = shown(dragged.scene(index))
        assert run.params.line.tolist() == grips
        assert f"{cost:.4g}" in with_figures(dragged.lesson.stages[index].words, pane.values)
