"""The learner's own file of answers, and the ID that decides their points."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from playground.core import PlaygroundError
from playground.files import progress
from playground.files.answers import ANSWERS_SUFFIX, read_answers, write_answers
from playground.interaction.front import Front
from playground.interaction.own_answers import OwnAnswers
from playground.lessons.lesson import Lesson
from playground.library.sources import Opened, of_lesson
from playground.library.variants import for_student


def with_own_points(opened: Opened, home: Path, student_id: str | None = None) -> Opened:
    """A students' copy, with the points of the ID that was given for it. It is then no longer the file's lesson."""
    if not ((lesson := opened.lesson) and lesson.handout and lesson.varies):
        return opened
    own = for_student(lesson, student_id or progress.kept(home, lesson).student_id)
    return replace(of_lesson(own, opened.stage), name=opened.name)


def save_answers(answers: OwnAnswers, front: Front) -> Path | None:
    answers.catch_up()
    sheet = replace(answers.sheet, saved=datetime.now(UTC).isoformat(timespec="seconds"))
    if path := front.file_to_save(
        "Save your answers", f"{sheet.lesson[:60]} - {sheet.name[:60]}".strip(" -"), ANSWERS_SUFFIX
    ):
        write_answers(path, sheet)
        answers.is_unkept = False
    return path


def take_up_answers(answers: OwnAnswers, lesson: Lesson, path: Path) -> None:
    """Goes on from a file that was saved earlier, or on another computer."""
    sheet = read_answers(path)
    if sheet.lesson_id != lesson.id and sheet.lesson != answers.sheet.lesson:
        raise PlaygroundError(f"“{path.name}” answers another lesson, “{sheet.lesson[:80]}”.")
    answers.keep(name=sheet.name, student_id=sheet.student_id, answers={**answers.sheet.answers, **sheet.answers})
