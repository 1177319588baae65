"""The tools, controls, scores and live figures of every stage, and what it takes from the stage before."""

import numpy as np

from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.markup import with_figures
from playground.lessons.following import Following
from playground.library.lessons import lesson

TOOL_CALLED_FOR = {r"[Mm]ove the probe|\bProbe ": "probe", r"Sketch": "pen", r"Add (a point|some points)": "add"}


def shown(scene):
    """The first pane's run, and every pane's frame."""
    cache = RunCache()
    cache.open(scene)
    cache.finish()
    return cache.runs[0], cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=20)], scene.step).panes


def test_loss_carries_on_from_the_dragged_line_and_quotes_its_cost():
    start = Following(lesson("loss"))
    first, grips = start.scene(0), [[-3, -0.7], [3, 2.7]]
    dragged = start.with_scene(0, first.with_pane(0, params={**first.panes[0].params, "line": grips}))
    cost = np.mean((np.polyval(np.polyfit(*np.transpose(grips), 1), first.data.x) - first.data.y) ** 2) / 2
    for index in (1, 2):
        run, (pane,) = shown(dragged.scene(index))
        assert run.params.line.tolist() == grips
        assert f"{cost:.4g}" in with_figures(dragged.lesson.stages[index].words, pane.values)
