"""Finds the table among a file's rows: below the title, with or without a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from playground.core import Array
from playground.core.errors import FileProblem
from playground.files.cells import decimal_mark, from_heading, is_gap, is_number, parse_column

Row = list[str]
SAMPLE_ROWS = 500
CLASS_HEADING = "class name"
"""As the third heading, it marks a file that the playground wrote: x, y and the class, in that order."""
_COMMENT_MARKS = ("#", "%", "//")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    """The file's name, for messages."""
    names: Sequence[str]
    columns: Sequence[Sequence[str]]
    decimal: str | None = "."
    """None if the file gives no clue."""
    marked_class: str | None = None
    marked_axes: tuple[str, str] | None = None
    not_coordinates: frozenset[str] = frozenset()
    """Columns that the format declares as categories or text."""
    notes: tuple[str, ...] = ()
    _parsed: dict[str, Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.columns[0])

    def cells(self, name: str) -> Sequence[str]:
        return self.columns[self.names.index(name)]

    def numbers(self, name: str) -> Array:
        if name not in self._parsed:
            self._parsed[name] = parse_column(self.cells(name), self.decimal or ".")
        return self._parsed[name]

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that are mostly numbers. A typo must not make the reader pass over a column."""
        return [name for name in self.names if _mostly_numbers(_spread_sample(self.cells(name)))]


def _spread_sample(cells: Sequence[str]) -> list[str]:
    filled = [cell for cell in cells if cell]
    return filled[:: len(filled) // 200 + 1]


def _mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)


def is_comment(row: Row) -> bool:
    return row[0].startswith(_COMMENT_MARKS) and not is_gap(row[0])


def tidied(rows: list[Row]) -> list[Row]:
    """Cells stripped, and empty rows and the empty cells at a row's end dropped."""
    result = []
    for row in rows:
        cells = [cell.strip().strip("\0") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            result.append(cells)
    return result


def find_table(source: str, rows: list[Row], delimiter: str = "") -> Table:
    everything = tidied(rows)
    rows = [row for row in everything if not is_comment(row)]
    if not any(sum(map(is_number, row)) >= 2 for row in rows[:SAMPLE_ROWS]):
        rows = everything
    if not rows:
        raise FileProblem(f"“{source}” is empty.")
    header, body = _split_header(rows)
    if header is None and delimiter != " ":
        header = _commented_header(everything, body[0])
    if header is None and delimiter == ",":
        header = _header_of_split_numbers(rows, body)
    body = [row for row in body if row != header]
    notes = []
    word = next(cell for cell in body[-1] if cell) if len(body) > 1 else ""
    if _TOTAL.fullmatch(word) and not any(word in row for row in body[:-1]):
        body.pop()
        notes.append(f"The last row, “{word}”, was left out.")
    if not body:
        raise FileProblem(f"“{source}” has a header but no rows below it.")

    usual = Counter(map(len, body)).most_common(1)[0][0]
    if header is not None and len(header) == usual - 1 and _are_row_names([row[0] for row in body]):
        header = ["", *header]
    _require_even(source, body, len(header or ()), usual, delimiter)
    table = build_table(source, header, body, delimiter)
    own = header is not None and header[2:3] == [CLASS_HEADING]
    if own:
        table = replace(table, marked_axes=(table.names[0], table.names[1]), marked_class=table.names[2])
    return replace(table, notes=tuple(notes))


def build_table(source: str, header: Row | None, body: list[Row], delimiter: str = "") -> Table:
    width = max(len(header or ()), *map(len, body))
    columns = list(zip(*(row + [""] * (width - len(row)) for row in body), strict=True))
    headings = (header or []) + [""] * (width - len(header or ()))
    # A sheet's table may start some way to the right.
    first = next((place for place in range(width) if headings[place] or any(columns[place])), 0)
    names: list[str] = []
    for place, heading in enumerate(headings[first:], start=1):
        name = " ".join(from_heading(heading).split()) or str(place)
        while name in names:
            name = f"{name} ({place})"
        names.append(name)
    mark = decimal_mark(cell for row in body[:: len(body) // SAMPLE_ROWS + 1] for cell in row[:200])
    if mark is None and any("," in cell and is_number(cell) for row in body[:SAMPLE_ROWS] for cell in row):
        mark = "," if delimiter == ";" else None
    else:
        mark = mark or "."
    return Table(source, names, columns[first:], mark)


def _commented_header(rows: list[Row], first: Row) -> Row | None:
    """NumPy writes its header as a comment, and a heading such as "% fat" looks like one."""
    above = rows[: rows.index(first)]
    if above and len(above[-1]) == len(first) and not any(map(is_number, above[-1])):
        return [above[-1][0].removeprefix("# "), *above[-1][1:]]
    return None


def _header_of_split_numbers(rows: list[Row], body: list[Row]) -> Row | None:
    """Above numbers that were cut at their decimal commas, a header is so short that it looks like a title."""
    above = rows[: len(rows) - len(body)]
    halves = not any("." in cell for row in body[:SAMPLE_ROWS] for cell in row)
    if above and halves and 2 * len(above[-1]) >= len(body[0]) > 2 and not any(map(is_number, above[-1])):
        return above[-1]
    return None


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and not any("." in cell and is_number(cell) for cell in cells)


def _require_even(source: str, body: list[Row], headed: int, usual: int, delimiter: str) -> None:
    """Cells that have slipped into the wrong column would be read without complaint, so the file is refused."""
    if delimiter not in (",", " "):
        return
    for place, row in enumerate(body, start=1):
        extra = len(row) > max(headed, usual) if headed else False
        if (extra or 0 < headed < usual) and all(map(is_number, row[max(headed - 1, 0) : headed + 1])):
            cause = "a comma inside a number" if delimiter == "," else "a space inside a number"
            raise FileProblem(
                f"Data row {place:,} of “{source}” has {len(row)} cells, but the header has {headed}. The cause may "
                f"be {cause}: quote such cells, or separate the columns with semicolons or tabs."
            )


def _split_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    sample = rows[:SAMPLE_ROWS]
    width = Counter(len(row) for row in sample if len(row) > 1).most_common(1)
    if not width:
        return (None, rows) if is_number(rows[0][0]) else (rows[0], rows[1:])
    full = [row for row in sample if len(row) >= width[0][0]]
    numeric = [
        place
        for place in range(min(width[0][0], 200))
        if _mostly_numbers([row[place] for row in full[len(full) > 1 :]])
    ]

    def fits(row: Row) -> bool:
        cells = [row[place] for place in numeric if place < len(row)]
        return len(row) > 1 and all(is_number(cell) or is_gap(cell) for cell in cells)

    def is_data(row: Row) -> bool:
        return fits(row) and sum(is_number(row[place]) for place in numeric if place < len(row)) >= min(2, len(numeric))

    if not numeric:
        return rows[0], rows[1:]
    start = next((place for place, row in enumerate(sample) if is_data(row)), 1)
    if _is_numbered_header(sample[start : start + 50]):
        return rows[start], rows[start + 1 :]
    # Rows with a gap or a typo may come before the first whole one.
    for place in range(start - 1, -1, -1):
        row = rows[place]
        words = [cell for cell in row if not is_gap(cell) and not is_number(cell)]
        if len(row) < 2 or (fits(row) and len(row) < width[0][0] - 1):
            continue
        higher = place > 0 and len(rows[place - 1]) >= len(row) and all(rows[place - 1][1:])
        if fits(row) or (higher and len(words) < len(row) and any(map(is_number, row))):
            start = place
        elif len(row) >= width[0][0] - 1 and sum(map(bool, row)) >= 2:
            is_units = higher and all(re.fullmatch(r"|[(\[].*[)\]]", cell) for cell in row)
            return rows[place - is_units], rows[start:]
    return None, rows[start:]


def _is_numbered_header(rows: list[Row]) -> bool:
    """Headings that are years, or 0, 1, 2 as pandas writes them, above cells that are plainly something else."""
    if len(rows) < 3:
        return False
    places = [place for place, cell in enumerate(rows[0]) if is_number(cell)]
    if len(places) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", rows[0][place]) for place in places):
        return False
    values = [int(rows[0][place]) for place in places]
    below = [row[places[-1]] for row in rows[1:] if len(row) > places[-1]]
    if all(1900 <= early < late <= 2100 for early, late in pairwise(values)):
        return not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in below)
    decimals = all("." in row[places[0]] for row in rows[1:] if len(row) > places[0])
    return values == list(range(len(values))) and (
        not rows[0][0] or (decimals and places[0] == 0 and len(places) == len(rows[0]))
    )
