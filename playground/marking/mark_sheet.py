"""The marks as a spreadsheet: a row for each file, or the roster's own rows."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from playground.core import number
from playground.core.errors import FileProblem, PlaygroundError
from playground.engine.arithmetic import typed_number
from playground.engine.markup import plain
from playground.files.disk import staging, write_text
from playground.files.tables.cells import without_formula
from playground.library.variants import normal_id
from playground.marking.marking import Marking, Script
from playground.marking.roster import Roster, site_name

Cell = str | float
LONGEST_CELL = 32_000
"""Excel's limit is 32,767 characters."""


@dataclass
class Row:
    script: Script | None
    """The file that counts."""
    name: str = ""
    cells: Sequence[str] = ()
    """The roster's own."""
    student_id: str = ""
    """The roster's, where there is one."""
    others: list[Script] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def rows_of(marking: Marking, roster: Roster | None) -> list[Row]:
    """A student's files share their row on the roster, so that a gradebook can take it. Strangers' files follow."""
    by_place: dict[int | None, list[Script]] = defaultdict(list)
    for script in marking.scripts:
        by_place[roster.place_of(script.submission) if roster else None].append(script)
    rows = [_on_roster(marking, roster, cells, by_place[at]) for at, cells in enumerate(roster.rows)] if roster else []
    stray = ["It fits no one row of the roster."] if roster else []
    rows += [Row(script, script.label, student_id=script.student_id, notes=[*stray]) for script in by_place[None]]
    times = Counter(row.script.student for row in rows if row.script and row.script.submission.sheet)
    for row in rows:
        if row.script and times[row.script.student] > 1:
            row.notes.append(f"Another file has the same {'ID' if row.script.student_id else 'name'} in it.")
    return rows


def _on_roster(marking: Marking, roster: Roster, cells: Sequence[str], scripts: list[Script]) -> Row:
    student_id = next(iter(roster.ids(cells)), "")
    row = Row(None, roster.name(cells) or student_id, cells, student_id)
    if not scripts:
        row.notes += ["Missing: nothing was handed in."] * roster.is_student(cells)
        return row
    *row.others, script = sorted(
        scripts,
        key=lambda each: (marking.is_marked(each), each.submission.sheet.saved if each.submission.sheet else ""),
    )
    row.script = script
    for other in row.others:
        row.notes.append(f"Also handed in: {other.submission.file}. {marking.problem(other) or 'The latest counts.'}")
    ids = {normal_id(part) for each in roster.ids(cells) for part in (each, each.partition("@")[0])}
    if marking.lesson.varies and script.student_id and ids and normal_id(script.student_id) not in ids:
        row.notes.append(f"Its points are those of the ID “{script.student_id}”, which is not this student's.")
    return row


def _marks(marking: Marking, row: Row) -> dict[str, Cell]:
    script, cells = row.script, dict[str, Cell]()
    notes, comments, waiting = [*row.notes], [], []
    if script:
        notes += [f"Not marked: {problem}"] if (problem := marking.problem(script)) else script.notes
    for place, question in enumerate(marking.questions):
        short, grade = f"Q{place + 1}", marking.grade(script, place) if script else None
        heading = f"{short} {' '.join(plain(question.prompt).split())[:60]}"
        if question.kind == "write":
            answer = script.answers[place] if script else None
            cells[heading], heading = answer.text if answer else "", f"{short} marks"
        cells[heading] = "" if grade is None or grade.marks is None else grade.marks
        if script and grade:
            notes += [f"{short}: {remark}" for remark in marking.remarks(script, place)]
            comments += [f"{short}: {grade.comment}"] * bool(grade.comment)
            waiting += [short] * (grade.marks is None and marking.total(script) is not None)
    total = marking.total(script) if script else None
    return cells | {
        f"Total of {marking.most:g}": "" if total is None else total,
        "Still to mark": " ".join(waiting),
        "Comments": " ".join(comments),
        "Notes": " ".join(notes),
        "File": script.submission.file if script else "",
    }


def _for_gradebook(marking: Marking, roster: Roster, row: Row, marks: dict[str, Cell]) -> list[Cell]:
    """Moodle's grading worksheet has its own columns to fill, and Canvas wants the points that are possible."""
    cells: list[Cell] = [*row.cells, *[""] * (len(roster.columns) - len(row.cells))]
    places, total = {name.casefold(): at for at, name in enumerate(roster.columns)}, f"Total of {marking.most:g}"
    if row.cells and row.cells[0].strip() == "Points Possible":
        marks[total] = marking.most
    if row.cells and {"grade", "maximum grade"} <= places.keys() and marking.most:
        with suppress(PlaygroundError):
            if not (isinstance(earned := marks[total], str) or marks["Still to mark"]):
                most = typed_number(row.cells[places["maximum grade"]])
                cells[places["grade"]] = round(earned / marking.most * most, 2)
    if row.cells and "feedback comments" in places and marks["Comments"]:
        cells[places["feedback comments"]] = marks["Comments"]
    return cells


def table_of(marking: Marking, roster: Roster | None = None) -> list[list[Cell]]:
    rows, body = rows_of(marking, roster), []
    has_ids = any(script.student_id for script in marking.scripts)
    for row in rows:
        marks, script = _marks(marking, row), row.script
        if roster:
            marks["Name in the file"] = f"{script.name} {script.student_id}".strip() if script else ""
            body.append([*_for_gradebook(marking, roster, row, marks), *marks.values()])
        elif script:
            body.append(
                [site_name(script.submission.file) or script.name, *[script.student_id] * has_ids, *marks.values()]
            )
    return [[*(roster.columns if roster else ["Name", *["ID"] * has_ids]), *marks], *body]


def _encodable(cell: Cell) -> Cell:
    # JSON can hold half of a surrogate pair, which no file can.
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def _write_workbook(path: Path, table: Iterable[Sequence[Cell]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Marks"), book.add_format({"bold": True})
        for down, row in enumerate(table):
            for across, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(down, across, cell)
                elif cell:
                    rest = f" [{number(len(cell) - LONGEST_CELL)} more characters]" * (len(cell) > LONGEST_CELL)
                    sheet.write_string(down, across, cell[:LONGEST_CELL] + rest, None if down else bold)
            sheet.set_column(0, len(row), 18)
        sheet.freeze_panes(1, 1)
    with staging(path) as scratch:
        scratch.write_bytes(stream.getvalue())


def require_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise FileProblem(f"The marks are a workbook or CSV, so end “{path.name}” in .xlsx or .csv.")


def write_marks(path: Path, table: Iterable[Sequence[Cell]]) -> None:
    require_sheet_name(path)
    rows = [list(map(_encodable, row)) for row in table]
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, rows)
        return
    writer = csv.writer(stream := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([without_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    write_text(path, stream.getvalue(), encoding="utf-8-sig")
