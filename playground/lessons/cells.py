"""A table with cells to fill in, and how what is typed there is judged."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from playground.core import Cell, PlaygroundError, Table
from playground.core.errors import unknown
from playground.core.table import Blank, blanked, cell_text
from playground.engine.arithmetic import typed_number
from playground.lessons.questions import Question

MOST_CELLS, MOST_ROWS = 60, 20
Place = tuple[int, int]


@dataclass(frozen=True)
class Cells:
    table: Table
    question: Question

    @classmethod
    def among(cls, tables: Sequence[Table], question: Question) -> "Cells":
        if not (table := next((each for each in tables if each.id == question.table), None)):
            raise unknown("table at this step called", question.table, [each.id for each in tables])
        for heading in set(question.columns) - set(table.columns):
            raise unknown(f"column of “{table.title}” called", heading, table.columns)
        if len(table.rows) > MOST_ROWS or not 0 < len(cls(table, question).places) <= MOST_CELLS:
            raise PlaygroundError(f"A table to fill in has up to {MOST_ROWS} rows, and 1 to {MOST_CELLS} blank cells.")
        return cls(table, question)

    @cached_property
    def blank(self) -> Blank:
        """Beside the columns that are asked for, it has only those that are given. Others could hold the answer."""
        table, asked = self.table, self.question.columns
        kept = [at for at, heading in enumerate(table.columns) if at < table.given or heading in asked or not asked]
        rows = [[row[at] if at < len(row) else "" for at in kept] for row in table.rows]
        narrow = Table([table.columns[at] for at in kept], rows, title=table.title, id=table.id, given=table.given)
        return blanked(narrow, asked)

    @cached_property
    def places(self) -> dict[Place, Cell]:
        """The right cell for each row and column of the blank table that is to be filled in."""
        across = [list(self.table.columns).index(heading) for heading in self.blank.columns]
        return {
            (row, column): cells[at]
            for row, (cells, shown) in enumerate(zip(self.table.rows, self.blank.rows, strict=True))
            for column, at in enumerate(across)
            if at < len(cells) and shown[column] == "" and cells[at] != ""
        }

    def as_text(self, typed: dict[Place, str]) -> str:
        rows = range(len(self.table.rows))
        return "\n".join("\t".join(typed.get(at, "") for at in self.places if at[0] == row) for row in rows)

    def typed_in(self, text: str) -> dict[Place, str]:
        typed: dict[Place, str] = {}
        for row, line in enumerate(text.split("\n")):
            typed |= dict(zip((at for at in self.places if at[0] == row), line.split("\t"), strict=False))
        return {at: typed.get(at, "").strip() for at in self.places}

    @property
    def solution(self) -> str:
        return self.as_text({at: cell_text(cell) for at, cell in self.places.items()})

    def faults(self, text: str) -> dict[Place, str]:
        """What is amiss with each cell that is not right, in reading order."""
        found = {at: self._fault(typed, self.places[at]) for at, typed in self.typed_in(text).items()}
        return {at: fault for at, fault in found.items() if fault}

    def _fault(self, typed: str, right: Cell) -> str:
        if not typed:
            return "is empty"
        if _squeezed(typed) == _squeezed(cell_text(right)):
            return ""
        if isinstance(right, str):
            return "is not right"
        try:
            value = typed_number(typed)
        except PlaygroundError:
            return "cannot be read as a number"
        slack = self.question.tolerance or _rounding(right)
        return "" if abs(value - right) <= slack + 1e-9 * abs(right) else f"is too {'high' if value > right else 'low'}"

    def name_of(self, at: Place) -> str:
        return f"“{self.blank.columns[at[1]]}” in row {at[0] + 1}"


def _squeezed(text: str) -> str:
    return unicodedata.normalize("NFKC", "".join(text.split())).casefold().replace("−", "-")


def _rounding(value: float) -> float:
    """A whole number must be exact. Any other needs two decimal places, or three figures if it is small or large."""
    if abs(value - round(value)) <= 1e-9 * abs(value):
        return 1e-9
    return max(0.005 * abs(value), 0.00501 * (abs(value) >= 0.1))
