"""Building a lesson: the commands that change the lesson itself."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from playground.core import PlaygroundError
from playground.engine.house_style import HouseStyle
from playground.files.scenes import to_json
from playground.interaction.document import ready
from playground.interaction.state import State
from playground.lessons.following import Following
from playground.lessons.lesson import MAX_STAGES, Lesson, Stage


def keep_changes(state: State) -> None:
    """What was done while following the lesson becomes part of it."""
    state.commit()
    if isinstance(held := state.content.held, Following) and held.changes:
        # The stage stays as it is on screen, with its model revealed.
        kept = Following(held.written_in()).with_scene(state.stage_index, state.scene)
        state.change(replace(state.content, held=kept))


def require_editable(state: State) -> None:
    if state.lesson and state.lesson.handout:
        raise PlaygroundError("This is the students' copy. To change the lesson, open the teacher's own file.")


def build(state: State) -> None:
    """Edit the lesson in hand, without what has been done while following it, or start one from the scene."""
    state.commit()
    require_editable(state)
    held = state.content.held
    if not isinstance(held, Following):
        house = None if state.display.house == HouseStyle() else state.display.house
        stage = Stage("", ready(state.on_screen()))
        first = Following(Lesson("My lesson", (stage,), id=secrets.token_hex(10), house=house))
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
    scene = replace(state.scene, ghost=stages[index].scene.ghost if duplicate else None)
    fresh = Stage(
        "",
        replace(scene, ink=(), hands=(), hide_model=False),
        controls=stages[index].controls,
        scores=stages[index].scores,
    )
    twin = (question := stages[index].question) and replace(question, id=secrets.token_hex(4))
    stages.insert(index + 1, replace(stages[index], scene=scene, question=twin) if duplicate else fresh)
    _rewrite(state, stages, index + 1)


def insert_stages(state: State, source: Lesson, places: Sequence[int]) -> None:
    """After the current one. A stage that is parted from the one before it brings along what it took from that."""
    stages, index, following = _stages(state), state.stage_index, Following(source)
    taken = [source.stages[at] if at and at - 1 in places else following.alone(at) for at in sorted(places)]
    taken = [
        replace(
            each, scene=ready(each.scene), question=each.question and replace(each.question, id=secrets.token_hex(4))
        )
        for each in taken
    ]
    if index + 1 < len(stages) and state.lesson:
        stages[index + 1] = Following(state.lesson).alone(index + 1)
    is_blank = len(stages) == 1 and not (
        stages[0].words or stages[0].title or stages[0].question or stages[0].derivation
    )
    is_blank = is_blank and not (stages[0].notes or state.document.is_only_copy or _was_own_work(state))
    stages[index + 1 - is_blank : index + 1] = taken
    _rewrite(state, stages, index + len(taken) - is_blank)


def _was_own_work(state: State) -> bool:
    opened = state.origin.opened
    return bool(state.scene.ink) or not (opened.is_example or not len(state.data)) or state.data != opened.scene.data


def copied_stage(state: State) -> str:
    """As a lesson of one stage, for the clipboard."""
    state.commit()
    if not isinstance(held := state.content.held, Following) or held.lesson.handout:
        raise PlaygroundError("Open a lesson that is not a students' copy, and go to the stage to copy.")
    return to_json(replace(held.lesson, stages=(held.alone(state.stage_index),)))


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
