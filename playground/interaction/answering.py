"""Answering the question of the stage on screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from psygnal import Signal

from playground.core import Mark, PlaygroundError, Points
from playground.engine.arithmetic import typed_number
from playground.engine.ink import Position
from playground.engine.markup import escaped
from playground.engine.scene import Scene
from playground.interaction.attempt import Attempt, Guess, shuffled
from playground.interaction.commands import stages
from playground.interaction.commands.builder import stop_building
from playground.interaction.commands.goals import SolutionPlayer
from playground.interaction.commands.stages import open_stage, reset_stage, reveal
from playground.interaction.document import ready
from playground.interaction.front import Cancelled, Front
from playground.interaction.own_answers import OwnAnswers
from playground.interaction.player import Player
from playground.interaction.state import State
from playground.lessons import guesses, rules
from playground.lessons.cells import Cells
from playground.lessons.following import Following
from playground.lessons.judging import Judge, Verdict, goal_verdict
from playground.lessons.lesson import ASSIGNMENT, Stage
from playground.lessons.questions import MAX_GUESS, Answer, Question, Sheet
from playground.lessons.versions import changed_since, stamped
from playground.library.variants import for_second_try

Found = TypeVar("Found")


def _is_later(step: int | None, *others: int | None) -> bool:
    return all(other is not None and (step is None or step > other) for other in others)


class Answering:
    changed = Signal()
    overlay_changed = Signal()

    def __init__(self, state: State, player: Player, front: Front) -> None:
        self._state, self._player, self._front = state, player, front
        self.overlay: tuple[Mark, ...] = ()
        """The learner's guess, and the truth."""
        self.attempt, self._attempts = Attempt(), dict[str, Attempt]()
        self.kept = self._own = OwnAnswers(front.home, None)
        """The learner's own. While a hall answers, another set that is never written takes their place."""
        self._going_through: object = None
        self._asked: object = None
        self._known_as: object = None
        self.is_recording = False
        """The author is showing how the goal is reached."""
        self._showing = SolutionPlayer(state, front)
        state.document_changed.connect(self._follow)
        state.display.changed.connect(self._follow)
        state.framed.connect(self._watch_goal)
        state.loaded.connect(self.offer_to_go_on)
        self._follow()

    @property
    def question(self) -> Question | None:
        return self._state.stage.question if self._state.stage else None

    @property
    def sheet(self) -> Sheet:
        return self._own.sheet

    @property
    def answer(self) -> Answer | None:
        return self.sheet.answers.get(self.question.id) if self.question else None

    @property
    def is_outdated(self) -> bool:
        """The question has changed since it was answered."""
        return bool(self.answer and (stage := self._own_stage) and changed_since(self.answer, stage))

    @property
    def is_on_own_points(self) -> bool:
        return self._own_stage is self._state.stage

    @property
    def _own_stage(self) -> Stage | None:
        """On its author's points, whichever a second try has."""
        held = self._state.content.held
        return held.lesson.stages[self._state.stage_index] if isinstance(held, Following) else None

    @property
    def _answer_so_far(self) -> Answer:
        return self.answer if self.answer and not self.is_outdated else Answer(tries=0)

    @property
    def _handout(self) -> str:
        return self._state.lesson.handout if self._state.lesson else ""

    @property
    def is_for_marks(self) -> bool:
        return self._handout == ASSIGNMENT

    @property
    def may_show_solution(self) -> bool:
        question = self.question
        has_one = question and (question.solution or question.solved or self._state.display.presenting)
        return bool(has_one and not self._handout)

    @property
    def needs_id(self) -> bool:
        return bool(self._handout and self.question and self.question.varies and not self.sheet.student_id)

    @property
    def _is_own(self) -> bool:
        """What a hall answers, or an author tries, is not kept. A students' copy has neither."""
        is_shown = self._state.display.presenting and not self._handout
        return not (is_shown or self._state.content.building or self.is_recording)

    def _follow(self) -> None:
        state, lesson = self._state, self._state.lesson
        if (asked := (state.place, self.question, state.content.building)) != self._asked:
            self._asked, self.is_recording = asked, False
            self._showing.stop()
        if (known_as := lesson and (lesson.id, lesson.title, lesson.handout)) != self._known_as:
            self._known_as, self.kept = known_as, OwnAnswers(self._front.home, lesson)
        if (going := (state.document, self._is_own, known_as)) != self._going_through:
            self._going_through, self._attempts = going, {}
            self._own = self.kept if self._is_own else OwnAnswers(self._front.home, None)
            self._own.catch_up()
        self.attempt = self._attempts.setdefault(self.question.id, self._resumed()) if self.question else Attempt()
        if self.question and len(self.attempt.order) != len(self.question.options):
            # A hall sees them as the speaker's notes have them.
            is_shuffled = self._is_own and not state.display.presenting
            self.attempt.order = (
                shuffled(self.question, state.rng) if is_shuffled else tuple(range(len(self.question.options)))
            )
        self._show()

    def catch_up(self) -> None:
        """With what has been answered in another window."""
        before = self.sheet.answers
        self._own.catch_up()
        if changed := [key for key in {*before, *self.sheet.answers} if before.get(key) != self.sheet.answers.get(key)]:
            self._attempts = {key: attempt for key, attempt in self._attempts.items() if key not in changed}
            self._follow()

    def offer_to_go_on(self) -> None:
        self._follow()
        state, every = self._state, self._state.lesson.stages if self._state.lesson else ()
        done = [at for at, stage in enumerate(every) if stage.question and stage.question.id in self.sheet.answers]
        if done and (last := done[-1]) > state.stage_index:
            state.messages.say(
                "Your answers so far have been kept.",
                {f"Go to stage {last + 1}": partial(open_stage, state, last)},
            )

    def _resumed(self) -> Attempt:
        question, answer = self.question, self._answer_so_far
        if not (question and answer.is_given) or question.kind in ("write", "goal"):
            return Attempt()
        verdict = None if answer.is_unchecked or self.is_for_marks else Verdict(None, answer.seemed_right, "")
        return Attempt(answer.guess, answer.place_among(question.options), verdict=verdict)

    def _show(self) -> None:
        question, attempt = self.question, self.attempt
        is_guessed = question and question.kind == "predict" and (attempt.guess or attempt.truth is not None)
        overlay = guesses.drawn(attempt.guess, question.target, attempt.truth) if question and is_guessed else ()
        if attempt.cursor and self.is_guessing:
            overlay += (Points(np.array([attempt.cursor]), "grip"),)
        if overlay or self.overlay:
            self.overlay = overlay
            self.overlay_changed.emit()
        self.changed.emit()

    def keep(self, **changes: Any) -> None:
        self._quietly_after_the_first(partial(self._own.keep, **changes))

    def _file(self, answer: Answer) -> None:
        stage = self._own_stage
        assert self.question and stage
        before, is_wrong = self._answer_so_far, answer.tries and not (answer.seemed_right or answer.is_unchecked)
        if not self.is_on_own_points:
            # Only the answer on the author's own points can be marked.
            answer = replace(before, tries=answer.tries, seemed_right=answer.seemed_right or before.seemed_right)
        is_missed = (is_wrong and self.question.kind not in ("write", "goal")) or answer.saw_solution
        missed = before.missed or bool(is_missed and not (before.seemed_right or self.is_for_marks))
        self._quietly_after_the_first(
            partial(self._own.file, self.question.id, stamped(replace(answer, missed=missed), stage))
        )

    def _quietly_after_the_first(self, keep: Callable[[], None]) -> None:
        is_known = self._own.is_unkept
        try:
            keep()
        except PlaygroundError as problem:
            if not is_known:
                self._state.messages.say(f"Your answers will last only until you quit, unless you save them. {problem}")

    def start_over(self) -> None:
        self.keep(answers={}, finished=False, student_id="")
        stages.start_over(self._state)
        self.start_afresh()

    def start_afresh(self) -> None:
        """What is on screen of each question follows the answers as they are now."""
        self._attempts = {}
        self._follow()

    @property
    def holds_timeline(self) -> bool:
        stage, question = self._state.stage, self.question
        is_held = stage and question and question.holds_timeline and stage.scene.step is not None
        is_open = self.is_for_marks or (self.is_open and not self._answer_so_far.seemed_right)
        return bool(is_held and is_open and self._is_own and not self._state.scene.hide_model)

    @property
    def is_attempted(self) -> bool:
        attempt, kind = self.attempt, self.question.kind if self.question else ""
        if kind == "goal" and not self.is_for_marks:
            return not self.is_open or self._answer_so_far.seemed_right
        is_kept = (self.is_for_marks or kind == "write") and self._answer_so_far.is_given
        return bool(is_kept or (attempt.verdict and kind != "goal") or attempt.solution)

    def objection(self, scene: Scene) -> str:
        """Until it is answered. A hall may always ask "what if?"."""
        stage, question, now = self._state.stage, self.question, self._state.content.scene
        if not (stage and question and self._is_own) or self.attempt.solution:
            return ""
        if self.is_for_marks and stage.scene.hide_model and not scene.hide_model:
            return "In an assignment, the model stays hidden."
        is_answered = (self._answer_so_far.seemed_right and self.is_on_own_points) or not self.is_open
        if is_answered and not self.is_for_marks:
            return ""
        reached = (stage.scene.step, now.step, *(line.step for line in stage.derivation if line.step is not None))
        if self.holds_timeline and _is_later(scene.step, *reached):
            return "The next steps would show the answer to this question."
        if not stage.is_judged:
            return ""
        return "" if rules.objection(question, stage.scene, now) else rules.objection(question, stage.scene, scene)

    def _judged(self, ask: Callable[[Judge], Found]) -> Found | None:
        assert self._state.stage
        judge = Judge(self._state.stage, self._front.finished_runs)
        try:
            return self._front.wait_for("Checking", partial(ask, judge))
        except Cancelled:
            return None

    def _scene_of_answer(self) -> Scene | None:
        question, stage = self.question, self._state.stage
        is_needed = question and question.uses_model and question.kind in ("goal", "number")
        return rules.to_judge(stage.scene, self._state.scene) if stage and is_needed else None

    def give(self, **parts: Any) -> None:
        state, question, stage = self._state, self.question, self._state.stage
        assert question and stage
        state.commit()
        before = self._answer_so_far
        has_peeked = stage.scene.hide_model and not state.scene.hide_model and not before.seemed_right
        saw_solution = before.saw_solution or has_peeked
        answer = Answer(**parts, scene=self._scene_of_answer(), tries=before.tries + 1, saw_solution=saw_solution)
        if self.is_for_marks:
            self.attempt.choice = answer.choice
            self._file(answer)
        elif found := self._judged(lambda judge: (judge.verdict(answer), judge)):
            self.attempt.verdict, judge = found
            self.attempt.choice = answer.choice
            # Reading what the other choices would have said costs nothing.
            if not (before.seemed_right and question.kind == "choose"):
                self._file(replace(answer, seemed_right=self.attempt.verdict.right))
            if question.kind == "predict" or self.attempt.verdict.right:
                self._reveal(judge)
        self._show()

    def cells(self) -> Cells | None:
        """Of the table to fill in."""
        if self.attempt.cells is None and self.question and self.question.kind == "cells" and not self.needs_id:
            self.attempt.cells = self._judged(lambda judge: judge.cells)
        return self.attempt.cells

    @property
    def is_open(self) -> bool:
        """The stage's question has been neither answered rightly nor explained."""
        question, verdict = self.question, self.attempt.verdict
        is_over = self.attempt.solution or (verdict and question and (verdict.right or question.kind == "predict"))
        return bool(question and not is_over and not self._state.content.building)

    @property
    def hides_working(self) -> bool:
        """The tables on show would hold the answer."""
        question = self.question
        is_asked = question and question.kind == "cells" and (question.moment == "now" or self._state.step is None)
        return bool(is_asked) and self.is_open

    def give_number(self, text: str) -> None:
        self.give(number=typed_number(text), text=text)

    def jot(self, **parts: Any) -> None:
        """Keep what has been typed or drawn, in case it is never checked."""
        if not (before := self._answer_so_far).seemed_right and self.is_on_own_points:
            self._file(replace(before, **parts, is_unchecked=True))
            self.changed.emit()

    def jot_number(self, text: str) -> None:
        """What cannot be read as a number is kept too, for the teacher to see."""
        value = None
        with suppress(PlaygroundError):
            value = typed_number(text)
        self.jot(number=value, text=text, scene=self._scene_of_answer() if text.strip() else None)

    def write(self, text: str) -> None:
        self._file(Answer(text=text, seemed_right=bool(text.strip())))
        self.changed.emit()

    def _reveal(self, judge: Judge) -> None:
        if self._state.content.building:
            self.attempt.truth = judge.truth if judge.question.kind == "predict" else None
            return
        reveal(self._state)
        if judge.question.kind == "predict":
            self.attempt.truth = judge.truth
        if judge.question.kind in ("predict", "cells"):
            self._state.set_step(judge.step_of_truth)

    def try_again(self) -> None:
        """Once the answer has been seen, on other points if the question allows that."""
        state, attempt, stage = self._state, self.attempt, self._own_stage
        assert self.question and stage
        has_seen = attempt.truth is not None or attempt.solution or attempt.verdict
        self.attempt = self._attempts[self.question.id] = Attempt(order=shuffled(self.question, state.rng))
        if self.is_for_marks:
            self.jot(guess=())
        reset_stage(state)
        if has_seen and not (self.is_for_marks or state.content.building):
            fresh, held = self._judged(lambda _: for_second_try(stage)), state.content.held
            if fresh and fresh is not stage and isinstance(held, Following):
                state.change(state.content.at(state.stage_index, held.afresh(state.stage_index, ready(fresh.scene))))
                state.messages.say("Here are other points, for a second try.")
        self._show()

    def hide_answer(self) -> None:
        """For a presenter who has clicked once too often."""
        assert self.question and self._state.stage
        self._showing.stop()
        self.attempt = self._attempts[self.question.id] = Attempt(order=self.attempt.order)
        self._state.edit(replace(self._state.scene, hide_model=self._state.stage.scene.hide_model))
        self._show()

    def show_hint(self) -> None:
        self.attempt.shows_hint = True
        self._show()

    def show_solution(self) -> None:
        question = self.question
        assert question

        def solve(judge: Judge) -> tuple[Answer, Judge]:
            _ = judge.truth if question.kind == "predict" else None
            return judge.model_answer(), judge

        if not (found := self._judged(solve)):
            return
        self.attempt.solution, judge = found
        if not (answer := self._answer_so_far).seemed_right:
            self._file(replace(answer, saw_solution=True, choice=answer.place_among(question.options)))
        was_hidden = self._state.scene.hide_model
        self._reveal(judge)
        if question.kind == "goal" and question.solved and not self._state.content.building:
            self._showing.start(question.solved)
        elif was_hidden and question.kind != "predict" and self._state.step is None and not self._player.playing:
            self._player.toggle()
        self._show()

    def _watch_goal(self) -> None:
        state, question, stage, frame = self._state, self.question, self._state.stage, self._state.frame
        if not (question and stage and frame and question.kind == "goal") or frame.provisional:
            return
        last = frame.steps - 1
        if frame.step != (last if stage.scene.step is None else min(stage.scene.step, last)):
            return
        objection = "" if self.is_recording else rules.objection(question, stage.scene, frame.scene)
        verdict = goal_verdict(question, frame.panes[0], ticks=not self.is_for_marks)
        verdict = replace(verdict, right=verdict.right and not self.is_for_marks)
        self.attempt.verdict = Verdict(0, False, escaped(objection)) if objection else verdict
        before = self._answer_so_far
        is_learners = not (objection or state.in_gesture or self.attempt.solution or self.is_recording or self.needs_id)
        # In an assignment, trying on must not spoil an answer that was saved on purpose.
        is_final = before.seemed_right or (self.is_for_marks and before.scene and not before.is_unchecked)
        if is_learners and not is_final and any(rules.changes(stage.scene, frame.scene)):
            scene = rules.to_judge(stage.scene, frame.scene)
            answer = replace(before, scene=scene, tries=1, seemed_right=verdict.right, is_unchecked=self.is_for_marks)
            if answer != before:
                self._file(answer)
        self.changed.emit()

    def record_solution(self) -> None:
        stop_building(self._state)
        self.is_recording = True
        self._follow()

    @property
    def is_guessing(self) -> bool:
        """While a prediction is open, the tools that would edit points draw the guess."""
        question, state, attempt = self.question, self._state, self.attempt
        is_open = question and question.kind == "predict" and not (attempt.verdict or attempt.solution or self.needs_id)
        return bool(is_open) and not state.content.building and state.hand.tool in ("add", "spray", "select")

    def guess(self, guess: Guess) -> None:
        if sum(map(len, guess)) <= MAX_GUESS:
            self.attempt.guess = guess
            self._show()

    def put_cursor(self, place: Position | None) -> None:
        self.attempt.cursor = place
        self._show()

    def check_guess(self) -> None:
        self.give(guess=self.attempt.guess)
