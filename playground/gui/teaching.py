"""Moving through a lesson."""

from dataclasses import replace

from playground.gui.player import Player
from playground.gui.state import MECHANISM, Course, State
from playground.library.sources import Opened


def open_stage(state: State, course: Course, stage: int) -> None:
    if 0 <= stage < len(course.lesson.stages):
        state.load(Opened(course.lesson.stages[stage].scene, course.lesson.title), replace(course, stage=stage))


def turn(state: State, stages: int) -> None:
    if state.course:
        open_stage(state, state.course, state.course.stage + stages)


def present(state: State, on: bool) -> None:
    state.set_mode(presenting=on, blank=False, page=MECHANISM)


def reveal(state: State) -> None:
    state.edit(replace(state.scene, hide_model=False))


def click_on(state: State, player: Player) -> None:
    """A clicker's forward: reveal the model, then go through the steps, then to the next stage."""
    if state.blank:
        state.set_mode(blank=False)
    elif state.scene.hide_model:
        reveal(state)
    elif state.frame:
        before, handover = player.position, _step_of_next_stage(state.course)
        if not player.stride(1) or (handover is not None and before < handover <= player.position):
            turn(state, 1)


def _step_of_next_stage(course: Course | None) -> int | None:
    """Where the next stage takes up the same fit, if it does. Its words belong to that step."""
    if course is None or course.stage + 1 == len(course.lesson.stages):
        return None
    now, later = (stage.scene for stage in course.lesson.stages[course.stage : course.stage + 2])
    fits = [(each.data, each.seed, [(pane.algorithm, pane.params) for pane in each.panes]) for each in (now, later)]
    return later.step if fits[0] == fits[1] else None


def click_back(state: State, player: Player) -> None:
    """Back through the steps as far as the one that the stage opened on, then to the stage before."""
    course = state.course
    opening = course.lesson.stages[course.stage].scene.step if course else 0
    stepped_on = opening is not None and player.position > opening and not state.scene.hide_model
    if stepped_on or not course or not course.stage:
        player.stride(-1)
    else:
        turn(state, -1)
