"""The commands that check, hand out and mark a lesson."""

import argparse
import sys
from pathlib import Path

from playground.core import PlaygroundError, count
from playground.export.options import ExportOptions
from playground.files.scenes import LESSON_SUFFIX, write_document
from playground.lessons.giveaways import giveaways
from playground.lessons.lesson import Lesson, require_teachers
from playground.library.sources import Source
from playground.marking.book import Book
from playground.marking.mark_sheet import require_sheet_name, rows_of, table_of, write_marks
from playground.marking.marking import Marking
from playground.marking.roster import read_roster
from playground.marking.solvable import all_flaws, ids_to_prove
from playground.marking.submissions import submissions
from playground.qt.application import application


def _lesson(name: str) -> Lesson:
    is_file = Path(name).suffix or Path(name).exists()
    if not (found := (Source(Path(name)) if is_file else Source(lesson=name)).open().lesson):
        raise PlaygroundError(f"“{name}” is not a lesson.")
    require_teachers(found)
    return found


def _spare(output: Path, *inputs: Path | str | None) -> None:
    for each in inputs:
        if each and output.resolve() == Path(each).resolve():
            raise PlaygroundError(f"“{each}” would be overwritten. Give the output another name.")


def check(name: str, roster: Path | None) -> int:
    lesson = _lesson(name)
    found = list(all_flaws(lesson, ids_to_prove(read_roster(roster) if roster else None)))
    tally = f"{count(len(lesson.stages), 'stage')} and {count(len(lesson.questions), 'question')}"
    warnings = [f"Warning: {each}" for each in giveaways(lesson)]
    outcome = count(len(found), "flaw") if found else count(len(warnings), "warning") if warnings else "all is well"
    print(*found, *warnings, f"{tally}: {outcome}.", sep="\n")
    return int(bool(found))


def assign(options: argparse.Namespace) -> None:
    lesson = _lesson(options.subject)
    _spare(options.output, options.subject)
    if options.output.suffix.lower() != LESSON_SUFFIX:
        raise PlaygroundError(f"The students' copy is a lesson, so end “{options.output.name}” in {LESSON_SUFFIX}.")
    write_document(options.output, lesson.for_practice() if options.practice else lesson.for_marks())
    for warning in (*all_flaws(lesson, ids_to_prove(None)), *giveaways(lesson)):
        print(f"playground: {warning}", file=sys.stderr)
    print(options.output)


def mark(options: argparse.Namespace) -> None:
    from playground.qt.places import home

    require_sheet_name(options.output)
    _spare(options.output, options.roster)
    lesson, roster = _lesson(options.subject), options.roster and read_roster(options.roster)
    own = [Path(each) for each in (options.subject, options.output, options.roster, options.feedback) if each]
    found = submissions(options.answers, but=[path for path in own if path not in options.answers])
    marking = Marking(lesson, found, Book(home(), lesson))
    write_marks(options.output, table_of(marking, roster))
    print(options.output)
    if options.feedback:
        application(window=False)
        from playground.export.feedback import write_feedback
        from playground.export.renderer import Renderer

        renderer = Renderer(ExportOptions())
        print(*write_feedback(options.feedback, marking, rows_of(marking, roster), renderer, lambda *_: None), sep="\n")
