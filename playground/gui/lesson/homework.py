"""The commands round questions: writing and checking them, the students' copy, the recap, and marking."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from playground.core import PlaygroundError, registry
from playground.core.errors import FileProblem
from playground.engine.compute.worker import Worker
from playground.files.scenes import LESSON_SUFFIX, write_document
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background
from playground.interaction.commands.builder import change_lesson, change_stage
from playground.interaction.front import Cancelled
from playground.interaction.session import Session
from playground.lessons.following import Following
from playground.lessons.giveaways import giveaways
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson, require_teachers
from playground.lessons.questions import Question
from playground.library.variants import can_vary
from playground.marking.solvable import all_flaws, ids_to_prove

FLAWS_SHOWN = 4


class Homework:
    def __init__(self, window: QWidget, session: Session, worker: Worker) -> None:
        self._window, self._worker, self._session = window, worker, session
        self._state, self._documents, self._answering = session.state, session.documents, session.answering

    def _lesson(self) -> Lesson:
        self._state.commit()
        if not isinstance(held := self._state.content.held, Following):
            raise PlaygroundError("Open or build a lesson first.")
        return held.lesson

    def edit_question(self) -> None:
        from playground.gui.lesson.question_dialog import QuestionDialog

        if not self._documents.start_building():
            return
        state = self._state
        stage, scene = state.stage, state.scene
        assert stage
        # The model may be hidden, and its figures with it.
        judge = Judge(replace(stage, question=Question("", "cells", "")), self._worker.finished_runs)
        with suppress(Cancelled):
            steps = {"now": scene.step, "next": None if scene.step is None else scene.step + 1, "end": None}
            frames = in_background(
                self._window, "Fitting", lambda _: {moment: judge.frame(scene, step) for moment, step in steps.items()}
            )
            facts, tables = frames["now"].facts, {moment: frame.tables for moment, frame in frames.items()}
            labels = {name: each.label for name, each in registry.find(scene.panes[0].algorithm).parameters.items()}
            dialog = QuestionDialog(self._window, stage.question, list(facts), tables, labels, can_vary(scene))
            if not prompts.answer(dialog):
                return
            question = dialog.question
            if question and question.kind in ("predict", "cells") and (question.moment == "now" or scene.step is None):
                scene = replace(scene, hide_model=True)
            change_stage(state, question=question, scene=replace(stage.scene, hide_model=scene.hide_model))
            if question and question.kind == "goal" and dialog.record.isChecked():
                self._answering.record_solution()

    def edit_derivation(self) -> None:
        from playground.gui.lesson.derivation_dialog import DerivationDialog

        if not (self._documents.start_building() and (stage := self._state.stage)):
            return
        judge = Judge(replace(stage, question=Question("", "cells", "")), self._worker.finished_runs)
        with suppress(Cancelled):
            frame = in_background(self._window, "Fitting", lambda _: judge.frame(stage.scene, stage.scene.step))
            prompts.answer(DerivationDialog(self._window, self._state, frame))

    def edit_summary(self) -> None:
        if not self._documents.start_building():
            return
        lesson = self._lesson()
        fields = {"Aim": lesson.aim, "Recap": lesson.recap}

        def use(aim: str, recap: str) -> None:
            change_lesson(self._state, aim=aim, recap=recap)

        hint = "The gallery shows the aim, and the lesson ends with the recap."
        prompts.answer(prompts.Questions(self._window, "Aim and recap", fields, use, hint))

    def _flaws(self, lesson: Lesson) -> str:
        require_teachers(lesson)

        def look(progress: Callable[[float], None]) -> list[str]:
            return [*all_flaws(lesson, ids_to_prove(None), progress), *giveaways(lesson)]

        found = in_background(self._window, "Checking the lesson", look)
        return " ".join(found[:FLAWS_SHOWN]) + f" And {len(found) - FLAWS_SHOWN} more." * (len(found) > FLAWS_SHOWN)

    def check(self) -> None:
        with suppress(Cancelled):
            found = self._flaws(self._lesson())
            self._state.messages.say(found or "Every stage fits, and every question can be solved.")

    def save_for_students(self, for_practice: bool) -> None:
        lesson, own = self._lesson(), self._state.document.path
        with suppress(Cancelled):
            if (found := self._flaws(lesson)) and not prompts.choice(self._window, found, ["Save all the same"]):
                return
            stem = f"{self._documents.stem} {'practice' if for_practice else 'assignment'}"
            if path := prompts.file_to_save(self._window, "Save for students", stem, LESSON_SUFFIX):
                if own and path.resolve() == own.resolve():
                    raise FileProblem(
                        "That is your own copy, whose solutions and notes would be lost. Choose another name."
                    )
                write_document(path, lesson.for_practice() if for_practice else lesson.for_marks())
                what = "It gives feedback at once." if for_practice else "It holds no key: mark with your own file."
                self._state.messages.say(f"Saved {path}. {what}")

    def recap(self) -> None:
        from playground.gui.lesson.recap import Recap

        if self._state.stage_index + 1 == len(self._lesson().stages):
            self._answering.keep(finished=True)
        self._answering.catch_up()
        prompts.answer(dialog := Recap(self._window, self._session))
        dialog.then()

    def mark(self) -> None:
        from playground.gui.lesson.marking_view import MarkingView

        prompts.answer(MarkingView(self._window, self._state, self._lesson(), self._documents.stem))
