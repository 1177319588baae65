"""A table whose rows are read only when they are asked for, with a sample from which its columns are judged."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from playground.core import Array
from playground.core.scales import MAX_CATEGORIES
from playground.files.tables.cells import NO_LABEL, Row, decimal_mark, from_heading, is_gap, is_number, parse_column
from playground.files.tables.dates import is_date
from playground.files.tables.reading import Choices

SAMPLE_ROWS, SAMPLE_CELLS, MAX_CELLS = 5000, 200_000, 30_000_000
CLASS_HEADING = "class name"
"""As the third heading, it marks a file that the playground wrote: x, y and the class, in that order."""
NAME_HEADING = "point name"
ROW_NUMBER = "row"
Kind: TypeAlias = Literal["measurement", "code", "date", "counter", "category", "identifier", "constant", "text"]
Rows: TypeAlias = Callable[[Counter[str]], Iterator[Sequence[str]]]
"""It yields each row with a cell for every column, and counts those that it leaves out by a phrase for their kind."""
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|uid|uuid)|id[ _.-].*|#|no\.?|nr\.?|index|idx|row[ _.]?names?|unnamed: 0"
    r"|(serial|sample code|record|case|row)[ _.]?(no\.?|number))|.*[a-z]I[dD]"
)


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    """The file's name, for messages."""
    names: Sequence[str]
    sample: Sequence[Sequence[str]]
    """All the rows, or the first and some from all through."""
    rows: Rows
    length: int
    """It may be a little too high."""
    decimal: str | None = "."
    """None if the file gives no clue."""
    marked_class: str | None = None
    marked_target: str | None = None
    """A measurement that the file says is to be predicted."""
    marked_axes: tuple[str, str] | None = None
    not_coordinates: frozenset[str] = frozenset()
    """Columns that the format declares as categories or text."""
    set_aside: frozenset[str] = frozenset()
    """Columns that the format declares as weights or remarks."""
    row_names: str | None = None
    class_names: Mapping[str, str] = field(default_factory=dict)
    """Those that the file gives for its classes' numbers."""
    notes: tuple[str, ...] = ()
    choices: Choices = field(default_factory=dict)
    """Other readings, which the notes speak of."""
    top: Sequence[Row] = ()
    """The file's first rows as they stand, for a preview."""
    header: int = 0
    """The header's number among those."""
    encoding: str = ""

    def cells(self, name: str) -> list[str]:
        place = self.names.index(name)
        return [row[place].strip().strip("\0") for row in self.sample]

    def numbers(self, name: str) -> Array:
        return parse_column(self.cells(name), self.decimal or ".")

    def categories(self, name: str) -> Counter[str]:
        return Counter(cell for cell in self.cells(name) if cell.lower() not in NO_LABEL)

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that are mostly numbers. A typo must not make the reader pass over a column."""
        return [name for name in self.names if self._mostly(name, is_number)]

    def _mostly(self, name: str, is_wanted: Callable[[str], bool]) -> bool:
        filled = [cell for cell in self.cells(name) if not is_gap(cell)]
        some = filled[:: len(filled) // 200 + 1]
        return 2 * sum(map(is_wanted, some)) > len(some)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: self._kind(name) for name in self.names}

    def _kind(self, name: str) -> Kind:
        if name in self.set_aside:
            return "text"
        if name in self.numeric and name not in self.not_coordinates:
            values = self.numbers(name)
            values, is_patchy = values[~np.isnan(values)], np.isnan(values).mean() > 0.1
            # Only the first rows of a sample follow one another.
            steps = np.diff(values)
            if (
                len(steps)
                and values[0] in (0, 1)
                and (steps[: 50 if self.length > len(self.sample) + 99 else None] == 1).all()
            ):
                return "counter"
            # Ticket numbers and postcodes have many different words among their numbers.
            words = {cell for cell in self.cells(name) if not (is_gap(cell) or is_number(cell))} if is_patchy else ()
            if name == self.row_names or _IDENTIFIER.fullmatch(name) or len(words) > max(5, len(values) / 10):
                return "identifier"
            if len(steps) and not steps.any():
                return "constant"
            return "code" if _is_code(values) else "measurement"
        if self._mostly(name, is_date):
            return "date"
        tally = self.categories(name)
        return "category" if 2 <= len(tally) <= MAX_CATEGORIES and max(tally.values()) > 1 else "text"

    @property
    def target(self) -> str:
        headed = (
            name for name in self.names if name.lower() in ("target", "response") and self.kinds[name] == "measurement"
        )
        return self.marked_target or next(headed, "")

    @property
    def possible_axes(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind != "text" or name in self.numeric]


def _is_code(values: Array) -> bool:
    """A few small whole numbers that come again and again, such as a 0/1 flag or the number of a class."""
    distinct = np.unique(values)
    return bool(np.isin(distinct, np.arange(-1, 11)).all()) and len(values) >= (
        5 if len(distinct) == 2 else 5 * len(distinct)
    )


def column_names(header: Iterable[str], width: int) -> list[str]:
    """A column with no heading is called by its number."""
    names: dict[str, None] = {}
    for place, heading in enumerate([*header, *[""] * width][:width], start=1):
        name = " ".join(from_heading(heading).split()) or str(place)
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    return list(names)


def sample_stride(length: int, width: int) -> int:
    return length // max(min(SAMPLE_ROWS, SAMPLE_CELLS // max(width, 1)), 50) + 1


def decimal_of(sample: Sequence[Sequence[str]], delimiter: str = "") -> str | None:
    cells = {cell.strip() for row in sample[:: len(sample) // 500 + 1] for cell in row[:200]}
    if (mark := decimal_mark(cells)) is None and any("," in cell and is_number(cell) for cell in cells):
        return "," if delimiter == ";" else None
    return mark or "."


def table_of(source: str, header: Sequence[str], length: int, row: Callable[[int], Sequence[str]]) -> Table:
    """For a format that says what its columns are. `row` gives any row's cells."""
    stride = sample_stride(length, len(header))
    places = range(length) if stride == 1 else [*range(min(50, length)), *range(50, length, stride)]
    sample, names = [row(place) for place in places], column_names(header, len(header))
    top = [list(header), *map(list, sample[:50])]
    return Table(source, names, sample, lambda _: map(row, range(length)), length, top=top, header=1)
