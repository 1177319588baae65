"""A learner's answers, kept between runs."""

import hashlib
from pathlib import Path

from playground.core import PlaygroundError
from playground.engine.markup import plain
from playground.files.answers import ANSWERS_SUFFIX, read_answers, write_answers
from playground.lessons.lesson import Lesson
from playground.lessons.questions import Sheet


def place_of(home: Path, lesson: Lesson) -> Path:
    """It is the same for a students' copy, and for the lesson with a question more."""
    known_by = lesson.title + "".join(question.id for question in lesson.questions[:1])
    return home / "progress" / f"{hashlib.sha256(known_by.encode(errors='replace')).hexdigest()[:20]}{ANSWERS_SUFFIX}"


def kept(home: Path, lesson: Lesson) -> Sheet:
    try:
        return read_answers(place_of(home, lesson))
    except PlaygroundError:
        return Sheet(plain(lesson.title))


def keep(home: Path, lesson: Lesson, sheet: Sheet) -> None:
    (path := place_of(home, lesson)).parent.mkdir(parents=True, exist_ok=True)
    write_answers(path, sheet)


def in_words(lesson: Lesson, sheet: Sheet) -> str:
    """Empty for a lesson that has not been begun."""
    answers = [sheet.answers[each.id] for each in lesson.questions if each.id in sheet.answers]
    done, asked = sum(answer.seemed_right for answer in answers), len(lesson.questions)
    if not asked:
        return "✓" * sheet.finished
    return f"{'✓ ' * (done == asked)}{done} of {asked}" if answers else ""
