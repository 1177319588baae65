"""Turns a class's answers files into a spreadsheet. Every score comes from a new fit."""

import csv
import io
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from playground.core.errors import FileProblem, PlaygroundError
from playground.engine.markup import plain
from playground.files.answers import ANSWERS_SUFFIX, read_answers
from playground.files.disk import write_text
from playground.files.tables.cells import as_text
from playground.lessons.judging import Judge
from playground.lessons.lesson import Lesson
from playground.lessons.questions import Answer, Question, Sheet

LONGEST_FIT = 20
"""Seconds for one answer."""
Cell = str | float


def answers_files(given: Iterable[Path]) -> list[Path]:
    """A folder stands for the answers files in it and below it, as course sites give each student a folder."""
    files: list[Path] = []
    for path in given:
        if not path.exists():
            raise FileProblem(f"There is no “{path}”. Check the name and the folder.")
        found = (
            sorted(
                path.rglob(
                    f"*{ANSWERS_SUFFIX}*",
                )
            )
            if path.is_dir()
            else [path]
        )
        files += [file for file in found if file.is_file() and not file.name.startswith("._")]
    if not files:
        raise FileProblem(f"There are no {ANSWERS_SUFFIX} files there.")
    return list(dict.fromkeys(files))


def _worth(question: Question, answer: Answer) -> float:
    """Trying each choice in turn always ends on the right one, so each wrong try costs its share."""
    return min(max(1 - (answer.tries - 1) / (len(question.options) - 1), 0), 1) if question.kind == "choose" else 1


class Marker:
    def __init__(self, lesson: Lesson) -> None:
        self._title, self._deadline = plain(lesson.title), 0.0
        self._judges = [Judge(stage, pulse=self._watch) for stage in lesson.stages if stage.question]
        if not self._judges:
            raise PlaygroundError(f"“{self._title}” has no questions to mark.")

    def _watch(self) -> None:
        if time.monotonic() > self._deadline:
            raise PlaygroundError(f"Its fit took more than {LONGEST_FIT} s.")

    def table(self, files: Sequence[Path], progress: Callable[[float], None] = lambda _: None) -> list[list[Cell]]:
        """A heading, and a row for each file."""
        prompts = [" ".join(plain(judge.question.prompt).split())[:60] for judge in self._judges]
        marked = sum(judge.question.kind != "write" for judge in self._judges)
        heading = [f"Q{place} {prompt}" for place, prompt in enumerate(prompts, start=1)]
        rows = []
        for place, file in enumerate(files):
            progress(place / len(files))
            try:
                name, cells, notes = self._marked(read_answers(file))
                total: Cell = round(sum(cell for cell in cells if not isinstance(cell, str)), 2)
            except PlaygroundError as problem:
                name, cells, total, notes = "", [""] * len(heading), "", [f"Not marked: {problem}"]
            rows.append((name, file, cells, total, notes))
        times = Counter(name.casefold() for name, *_ in rows if name)
        for name, *_, notes in rows:
            notes += ["Another file has the same name in it."] * (times[name.casefold()] > 1)
        body = [[name, *cells, total, " ".join(notes), str(file)] for name, file, cells, total, notes in rows]
        return [["Name", *heading, f"Total of {marked}", "Notes", "File"], *body]

    def _marked(self, sheet: Sheet) -> tuple[str, list[Cell], list[str]]:
        if sheet.lesson != self._title and not any(judge.question.id in sheet.answers for judge in self._judges):
            raise PlaygroundError(f"{sheet.name or 'This'} answers another lesson, “{sheet.lesson[:80]}”.")
        cells, notes = list[Cell](), []
        for place, judge in enumerate(self._judges, start=1):
            answer, self._deadline = sheet.answers.get(judge.question.id), time.monotonic() + LONGEST_FIT
            if answer is None or judge.question.kind == "write":
                cells.append((answer.text if answer else "") if judge.question.kind == "write" else 0.0)
                notes += [f"Q{place}: no answer."] * (answer is None)
                continue
            try:
                cells.append(round((judge.verdict(answer).score or 0.0) * _worth(judge.question, answer), 2))
            except PlaygroundError as problem:
                cells.append("")
                notes.append(f"Q{place}: not marked. {problem}")
            if answer.scene and (objection := judge.objection(answer.scene)):
                notes.append(f"Q{place}: {objection}")
            notes += [f"Q{place}: {answer.tries} tries."] * (answer.tries > 1)
            notes += [f"Q{place}: saw the solution."] * answer.saw_solution
        return sheet.name.strip(), cells, notes


def write_marks(path: Path, table: Iterable[Sequence[Cell]]) -> None:
    if path.suffix.lower() != ".csv":
        raise FileProblem(f"The marks are saved as CSV, so end “{path.name}” in .csv.")

    def safe(cell: Cell) -> Cell:
        # JSON can hold half of a surrogate pair, which no file can.
        return as_text(cell.encode(errors="replace").decode()) if isinstance(cell, str) else cell

    csv.writer(stream := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe, row) for row in table)
    write_text(path, stream.getvalue(), encoding="utf-8-sig")
