"""The scene that meets a goal: a learner's saved one, and the author's solution."""

from dataclasses import replace
from functools import partial

from playground.core import PlaygroundError
from playground.engine import pane_edits
from playground.engine.scene import Scene
from playground.interaction.commands.builder import build, change_stage
from playground.interaction.front import Front
from playground.interaction.state import State
from playground.lessons import rules
from playground.lessons.questions import Answer

MOVES, MOVE_TIME = 48, 25
"""The settings go to a solution in so many moves, of so many milliseconds."""


class SolutionPlayer:
    def __init__(self, state: State, front: Front) -> None:
        self._state, self._front = state, front
        self._way: tuple[Scene, Scene] | None = None

    def start(self, solved: Scene) -> None:
        self._way = self._state.scene, rules.with_fit_of(self._state.scene, solved)
        self._move(self._way, 0)

    def stop(self) -> None:
        self._way = None

    def _move(self, way: tuple[Scene, Scene], moves: int) -> None:
        if way is not self._way:
            return
        if moves < MOVES:
            self._state.preview(pane_edits.part_way(*way, moves / MOVES))
            self._front.later(MOVE_TIME, partial(self._move, way, moves + 1))
        else:
            self._state.edit(way[1])


def is_on_screen(state: State, answer: Answer | None) -> bool:
    return bool(answer and answer.scene and not any(rules.changes(answer.scene, state.scene)))


def put_on_screen(state: State, answer: Answer | None) -> None:
    if answer and answer.scene:
        state.edit(rules.with_fit_of(state.scene, answer.scene))


def keep_solution(state: State) -> None:
    """What the author had to change is allowed."""
    assert state.stage and state.stage.question
    stage, question = state.stage, state.stage.question
    solved, changed = rules.to_judge(stage.scene, state.scene), tuple(rules.changes(stage.scene, state.scene))
    if rules.SPLIT in changed:
        raise PlaygroundError("A question cannot let learners change which points are held out. Reset the stage.")
    build(state)
    allowed = tuple(dict.fromkeys((*question.allowed, *changed)))
    change_stage(state, question=replace(question, solved=solved, allowed=allowed))
