"""Going through a lesson's stages, alone or in front of a hall."""

from dataclasses import replace

from playground.interaction.commands.builder import build, stop_building
from playground.interaction.player import Player
from playground.interaction.state import State
from playground.lessons.following import Following
from playground.lessons.questions import MAX_OPTIONS


def open_stage(state: State, index: int) -> None:
    if state.lesson and 0 <= index < len(state.lesson.stages) and index != state.stage_index:
        state.commit()
        was_given = state.stage and state.stage.tool == state.hand.tool
        # Going on is a step of its own, so that undo shows each edit at the stage where it was made.
        state.change(state.content.at(index))
        # A tool that a stage handed over is not for the next one. The learner's own choice stays.
        if state.stage and (state.stage.tool or was_given):
            state.hand.take_tool(state.stage.tool or "add")


def turn(state: State, stages: int) -> None:
    open_stage(state, state.stage_index + stages)


def go_on(state: State) -> None:
    if state.lesson and state.stage_index + 1 == len(state.lesson.stages):
        state.finish_lesson()
    else:
        turn(state, 1)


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
    was_building, resumes = state.content.building, state.display.builds_afterwards is state.document
    if on and was_building:
        stop_building(state)
    if state.display.presenting and not on:
        _hide_answers_again(state)
    state.display.set_presenting(on, state.document if on and (was_building or resumes) else None)
    if resumes and not on and state.lesson and not state.marked_up:
        build(state)


def _hide_answers_again(state: State) -> None:
    """What a hall answered is forgotten, so a rehearsal must leave no question with its answer on show."""
    if not isinstance(held := state.content.held, Following) or held.lesson.handout:
        return
    for index in held.changes:
        if (stage := held.lesson.stages[index]).question:
            held = held.with_scene(
                index, replace(held.scene(index), hide_model=stage.scene.hide_model, step=stage.scene.step)
            )
    if held != state.content.held:
        state.change(state.content.at(state.stage_index, held))


def count_hands(state: State, choice: int, hands: int) -> None:
    assert state.stage and state.stage.question
    counts = [*state.scene.hands, *[0] * MAX_OPTIONS][: len(state.stage.question.options)]
    counts[choice] = hands
    if isinstance(held := state.content.held, Following):
        scene = replace(state.scene, hands=tuple(counts) if any(counts) else ())
        state.change(state.content.at(state.stage_index, held.with_scene(state.stage_index, scene)), typing=choice + 1)


def reveal(state: State) -> None:
    state.edit(replace(state.scene, hide_model=False))


def click_on(state: State, player: Player) -> None:
    """A clicker's forward: reveal the model, then go through the steps, then to the next stage."""
    if state.display.blank:
        state.display.set_blank(False)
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
