"""Moving through a lesson, and building one."""

import secrets
from dataclasses import replace
from typing import Any

from playground.core import PlaygroundError
from playground.gui.document import ready
from playground.gui.player import Player
from playground.gui.state import MECHANISM, State
from playground.lessons.following import Following
from playground.lessons.lesson import MAX_STAGES, Lesson, Stage


def open_stage(state: State, index: int) -> None:
    if state.lesson and 0 <= index < len(state.lesson.stages) and index != state.stage_index:
        state.commit()
        # Going on is a step of its own, so that undo shows each edit at the stage where it was made.
        state.change(state.content.at(index))
        if state.stage and state.stage.tool:
            state.set_mode(tool=state.stage.tool)


def turn(state: State, stages: int) -> None:
    open_stage(state, state.stage_index + stages)


def is_changed(state: State) -> bool:
    return isinstance(held := state.content.held, Following) and state.stage_index in held.changes


def reset_stage(state: State) -> None:
    state.commit()
    if isinstance(held := state.content.held, Following) and is_changed(state):
        state.change(state.content.at(state.stage_index, held.without_changes_to(state.stage_index)))


def start_over(state: State) -> None:
    state.commit()
    if state.lesson:
        state.change(state.content.at(0, Following(state.lesson)))


def present(state: State, on: bool) -> None:
    """A lesson that is being built is followed meanwhile, so that revealing a model does not rewrite its stage."""
    state.commit()
    if on and state.content.building:
        state.change(replace(state.content, building=False), undoable=False)
        state.resumes_building = state.document
    elif not on and state.resumes_building is state.document and state.lesson and not state.marked_up:
        state.presenting = False
        build(state)
    state.set_mode(presenting=on, blank=False, page=MECHANISM, resumes_building=state.resumes_building if on else None)


def keep_changes(state: State) -> None:
    """What was done while following the lesson becomes part of it."""
    state.commit()
    if isinstance(held := state.content.held, Following) and held.changes:
        # The stage stays as it is on screen, with its model revealed.
        kept = Following(held.written_in()).with_scene(state.stage_index, state.scene)
        state.change(replace(state.content, held=kept))


def require_editable(state: State) -> None:
    if state.lesson and state.lesson.is_students_copy:
        raise PlaygroundError("This is the students' copy. To change the lesson, open the teacher's own file.")


def build(state: State) -> None:
    """Edit the lesson in hand, without what has been done while following it, or start one from the scene."""
    state.commit()
    require_editable(state)
    held = state.content.held
    if not isinstance(held, Following):
        first = Following(Lesson("My lesson", (Stage("", ready(state.on_screen())),)))
        state.change(replace(state.content, held=first, building=True))
    elif not state.content.building:
        built = state.content.at(state.stage_index, Following(held.lesson), building=True)
        state.change(built, undoable=bool(held.changes))


def stop_building(state: State) -> None:
    state.commit()
    state.change(replace(state.content, building=False), undoable=False)


def _rewrite(state: State, stages: list[Stage], current: int) -> None:
    assert state.lesson
    if len(stages) > MAX_STAGES:
        raise PlaygroundError(f"A lesson has up to {MAX_STAGES} stages. Go on in another.")
    state.change(state.content.at(current, Following(replace(state.lesson, stages=tuple(stages)))))


def _stages(state: State) -> list[Stage]:
    state.commit()
    return list(state.lesson.stages) if state.lesson else []


def add_stage(state: State, duplicate: bool = False) -> None:
    """After the current one, with its picture. A duplicate has its words and its ink too."""
    stages, index = _stages(state), state.stage_index
    scene = replace(state.scene, ghost=None)
    fresh = Stage(
        "", replace(scene, ink=(), hide_model=False), controls=stages[index].controls, scores=stages[index].scores
    )
    twin = (question := stages[index].question) and replace(question, id=secrets.token_hex(4))
    stages.insert(index + 1, replace(stages[index], scene=scene, question=twin) if duplicate else fresh)
    _rewrite(state, stages, index + 1)


def remove_stage(state: State) -> None:
    stages, index = _stages(state), state.stage_index
    if len(stages) > 1:
        del stages[index]
        _rewrite(state, stages, min(index, len(stages) - 1))


def move_stage(state: State, start: int, end: int) -> None:
    stages = _stages(state)
    if start != end and 0 <= end < len(stages):
        stages.insert(end, stages.pop(start))
        _rewrite(state, stages, end)


def change_stage(state: State, typed: bool = False, **changes: Any) -> None:
    state.commit()
    if state.lesson:
        held = Following(state.lesson.with_stage(state.stage_index, **changes))
        state.change(replace(state.content, held=held), typing=(state.stage_index, *changes) if typed else None)


def change_lesson(state: State, **changes: Any) -> None:
    state.commit()
    if state.lesson:
        state.change(replace(state.content, held=Following(replace(state.lesson, **changes))), typing=tuple(changes))


def reveal(state: State) -> None:
    state.edit(replace(state.scene, hide_model=False))


def click_on(state: State, player: Player) -> None:
    """A clicker's forward: reveal the model, then go through the steps, then to the next stage."""
    if state.blank:
        state.set_mode(blank=False)
    elif state.content.building:
        turn(state, 1)
    elif state.scene.hide_model:
        reveal(state)
    elif state.frame:
        before, handover = player.position, _step_of_next_stage(state)
        if not player.stride(1) or (handover is not None and before < handover <= player.position):
            turn(state, 1)


def _step_of_next_stage(state: State) -> int | None:
    """Where the next stage takes up the same fit, if it does. Its words belong to that step."""
    if state.lesson is None or state.stage_index + 1 == len(state.lesson.stages):
        return None
    now, later = (stage.scene for stage in state.lesson.stages[state.stage_index : state.stage_index + 2])
    fits = [(each.data, each.seed, [(pane.algorithm, pane.params) for pane in each.panes]) for each in (now, later)]
    return later.step if fits[0] == fits[1] else None


def click_back(state: State, player: Player) -> None:
    """Back through the steps as far as the one that the stage opened on, then to the stage before."""
    opening = state.stage.scene.step if state.stage else 0
    stepped_on = opening is not None and player.position > opening and not state.scene.hide_model
    if (stepped_on or not state.stage_index) and not state.content.building:
        player.stride(-1)
    else:
        turn(state, -1)
