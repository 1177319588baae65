"""A learner's answers, kept between runs."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playground.core import PlaygroundError
from playground.engine.markup import plain
from playground.files.answers import ANSWERS_SUFFIX, read_answers, write_answers
from playground.files.disk import make_folder
from playground.lessons.lesson import ASSIGNMENT, Lesson
from playground.lessons.questions import Sheet, digest
from playground.lessons.revising import tally
from playground.lessons.versions import are_numbered_alike, is_still_asked


def file_stem(lesson: Lesson) -> str:
    return lesson.id if re.fullmatch("[0-9a-f]{1,40}", lesson.id) else digest(lesson.id, 20)


def place_of(home: Path, lesson: Lesson) -> Path:
    """Each title has its own file, since a lesson that was made from a copy of another has the same identity."""
    edition = digest(lesson.title + ASSIGNMENT * (lesson.handout == ASSIGNMENT), 8)
    return home / "progress" / f"{file_stem(lesson)}-{edition}{ANSWERS_SUFFIX}"


def kept(home: Path, lesson: Lesson) -> Sheet:
    """A lesson that has been retitled or reissued goes on from the answers that were last given to it."""
    about = {"lesson": plain(lesson.title), "lesson_id": lesson.id, "handout": lesson.handout}
    own, earlier = place_of(home, lesson), list[Path]()
    with suppress(OSError):
        earlier = sorted(own.parent.glob(f"{file_stem(lesson)}*"), key=lambda path: -path.stat().st_mtime)
    for path in (own, *earlier):
        with suppress(PlaygroundError):
            sheet = read_answers(path)
            if are_numbered_alike(sheet.lesson, about["lesson"]) or is_still_asked(sheet, lesson):
                return replace(sheet, **about)  # type: ignore[arg-type]
    return Sheet(**about)  # type: ignore[arg-type]


def keep(home: Path, lesson: Lesson, sheet: Sheet) -> None:
    make_folder((path := place_of(home, lesson)).parent)
    write_answers(path, sheet)


def in_words(lesson: Lesson, sheet: Sheet) -> str:
    """Empty for a lesson that has not been begun."""
    if not (asked := len(lesson.questions)):
        return "✓" * sheet.finished
    if lesson.handout != ASSIGNMENT:
        return str(tally([(lesson, sheet)]))
    given = sum(sheet.answers[each.id].is_given for each in lesson.questions if each.id in sheet.answers)
    return f"{'✓ ' * (given == asked)}{given} of {asked}" if given else ""
