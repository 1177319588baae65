"""A class list, as a gradebook exports it, and which of its rows a file belongs to."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playground.core.errors import FileProblem
from playground.files.disk import read_bytes
from playground.files.tables.encodings import encoding_of
from playground.files.tables.workbooks import first_sheet, is_workbook
from playground.library.variants import normal_id
from playground.marking.submissions import Submission

_NAME = re.compile(r"(?<!user)(?<!user )name|^student$|^(pré)?nom|apellido|姓名", re.IGNORECASE)
_ID = re.compile(r"id\b|ident|number|nummer|numéro|matri|user|login|mail|学号|^no\b", re.IGNORECASE)
_MOODLE = re.compile(r"([^/_]+)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?:^|/)[^/_]+_(?:late_)?(\d+)_\d+_", re.IGNORECASE)


def name_key(name: str) -> tuple[str, ...]:
    """Order, capitals, accents and punctuation make no difference."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    return tuple(sorted(re.findall(r"\w+", bare.casefold())))


def site_id(file: str) -> str:
    """The student's number, as Moodle or Canvas puts it in a file's path."""
    if found := _MOODLE.search(file):
        return f"participant{found[2]}"
    return normal_id(found[1]) if (found := _CANVAS.search(file)) else ""


def site_name(file: str) -> str:
    return found[1] if (found := _MOODLE.search(file)) else ""


@dataclass(frozen=True)
class Roster:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def _cells(self, row: Sequence[str], kind: re.Pattern[str]) -> list[str]:
        return [cell for heading, cell in zip(self.columns, row, strict=True) if kind.search(heading) and cell.strip()]

    def name(self, row: Sequence[str]) -> str:
        return " ".join(dict.fromkeys(" ".join(self._cells(row, _NAME)).split()))

    def ids(self, row: Sequence[str]) -> list[str]:
        """Any of these may be the one that a student types."""
        return [cell.strip() for cell in self._cells(row, _ID)]

    def is_student(self, row: Sequence[str]) -> bool:
        """Canvas adds a row for the points possible."""
        return bool(row[0].strip() != "Points Possible" and (self.ids(row) or self.name(row)))

    @cached_property
    def _places(self) -> dict[object, set[int]]:
        places: dict[object, set[int]] = {}
        for place, row in enumerate(self.rows):
            ids = [normal_id(part) for each in self.ids(row) for part in (each, each.partition("@")[0])]
            others = (name_key(cell) for cell in self._cells(row, _NAME) if len(name_key(cell)) > 1)
            for key in (*ids, name_key(self.name(row)), *others):
                places.setdefault(key, set()).add(place)
        return places

    def _clues(self, submission: Submission) -> Iterator[object]:
        """What the course site says comes before what the student typed."""
        yield from (site_id(submission.file), name_key(site_name(submission.file)))
        if sheet := submission.sheet:
            yield from (normal_id(sheet.student_id), name_key(sheet.name), normal_id(sheet.name))

    def place_of(self, submission: Submission) -> int | None:
        """A clue that fits several rows only narrows them down."""
        left = set(range(len(self.rows)))
        for clue in filter(None, self._clues(submission)):
            if len(fitting := left & self._places.get(clue, set())) == 1:
                return fitting.pop()
            left = fitting or left
        return None


def _text_rows(source: str, content: bytes) -> list[list[str]]:
    text = content.decode(encoding_of(source, content, None)).lstrip("\ufeff")
    try:
        readings = [list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in ",;\t"]
    except csv.Error as error:
        raise FileProblem(f"“{source}” cannot be read as a table: {error}.") from error
    return max(readings, key=lambda rows: sum(len(row) - 1 for row in rows[:20] if _is_heading(row)))


def _is_heading(row: Sequence[str]) -> bool:
    return any(len(cell) < 40 and "@" not in cell and (_NAME.search(cell) or _ID.search(cell)) for cell in row)


def read_roster(path: Path) -> Roster:
    content = read_bytes(path)
    rows = first_sheet(path.name, content) if is_workbook(content) else _text_rows(path.name, content)
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    headings = [place for place, row in enumerate(rows[:20]) if _is_heading(row)]
    if not headings:
        raise FileProblem(f"“{path.name}” has no column of names or IDs. Head one “Name” or “ID”.")
    # A title above the table fills fewer cells than the headings do.
    top = max(headings, key=lambda place: sum(map(bool, rows[place])))
    width = max(map(len, rows[top:]))
    columns, *body = ([*row, *[""] * (width - len(row))] for row in rows[top:])
    return Roster(columns, body)
