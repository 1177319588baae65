"""The commands round questions: writing and checking them, the students' copy, the recap, and marking."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from playground.core import PlaygroundError, count, registry
from playground.core.errors import FileProblem
from playground.files.scenes import LESSON_SUFFIX, write_document
from playground.gui import prompts, teaching
from playground.gui.background import Cancelled, in_background
from playground.lessons.checking import flaws
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson
from playground.lessons.questions import Question

if TYPE_CHECKING:
    from playground.gui.window import Window

FLAWS_SHOWN = 4


def _lesson(window: "Window") -> Lesson:
    window.state.commit()
    if not isinstance(held := window.state.to_save(), Lesson):
        raise PlaygroundError("Open or build a lesson first.")
    return held


def edit_question(window: "Window") -> None:
    from playground.gui.dialogs.question import QuestionDialog

    if not window.documents.start_building():
        return
    state = window.state
    stage, scene = state.stage, state.scene
    assert stage
    # The model may be hidden, and its figures with it.
    judge = Judge(replace(stage, question=Question("", "write", "")), window.compute.worker.finished_runs)
    with suppress(Cancelled):
        facts = in_background(window, "Fitting", lambda _: judge.frame(scene, scene.step)).facts
        labels = {name: each.label for name, each in registry.find(scene.panes[0].algorithm).parameters.items()}
        if not prompts.answer(dialog := QuestionDialog(window, stage.question, list(facts), labels)):
            return
        question = dialog.question
        if question and question.kind == "predict" and (question.moment == "now" or scene.step is None):
            scene = replace(scene, hide_model=True)
        teaching.change_stage(state, question=question, scene=replace(stage.scene, hide_model=scene.hide_model))
        if question and question.kind == "goal" and dialog.record.isChecked():
            window.learning.record_solution()


def edit_summary(window: "Window") -> None:
    if not window.documents.start_building():
        return
    lesson = _lesson(window)
    fields = {"Aim": lesson.aim, "Recap": lesson.recap}

    def use(aim: str, recap: str) -> None:
        teaching.change_lesson(window.state, aim=aim, recap=recap)

    hint = "The gallery shows the aim, and the lesson ends with the recap."
    prompts.answer(prompts.Questions(window, "Aim and recap", fields, use, hint))


def _flaws(window: "Window", lesson: Lesson) -> str:
    found = in_background(window, "Checking the lesson", lambda _: list(flaws(lesson)))
    return " ".join(found[:FLAWS_SHOWN]) + f" And {len(found) - FLAWS_SHOWN} more." * (len(found) > FLAWS_SHOWN)


def check(window: "Window") -> None:
    with suppress(Cancelled):
        found = _flaws(window, _lesson(window))
        window.state.noticed.emit(found or "Every stage fits, and every question can be solved.", {})


def save_for_students(window: "Window") -> None:
    lesson, own = _lesson(window), window.state.document.path
    with suppress(Cancelled):
        if (found := _flaws(window, lesson)) and not prompts.choice(window, found, ["Save all the same"]):
            return
        stem = f"{window.documents.stem} for students"
        if path := prompts.file_to_save(window, "Save for students", stem, LESSON_SUFFIX):
            if own and path.resolve() == own.resolve():
                raise FileProblem(
                    "That is your own copy, whose solutions and notes would be lost. Choose another name."
                )
            write_document(path, lesson.for_students())
            window.state.noticed.emit(f"Saved {path}, without the solutions and the speaker's notes.", {})


def recap(window: "Window") -> None:
    from playground.gui.dialogs.recap import Recap

    if window.state.stage_index + 1 == len(_lesson(window).stages):
        window.learning.keep(finished=True)
    prompts.answer(dialog := Recap(window, window.state, window.learning, window.documents.open_lesson))
    dialog.then()


def mark(window: "Window") -> None:
    from playground.files.mark_sheet import Marker, answers_files, write_marks

    marker = Marker(_lesson(window))
    if not (folder := prompts.folder_to_open(window, "The folder of answers")):
        return
    files = answers_files([folder])
    if path := prompts.file_to_save(window, "Save the marks", f"{window.documents.stem} marks", ".csv"):
        with suppress(Cancelled):
            write_marks(path, in_background(window, "Marking", lambda progress: marker.table(files, progress)))
            window.state.noticed.emit(f"Saved the marks for {count(len(files), 'file')} in {path}", {})
