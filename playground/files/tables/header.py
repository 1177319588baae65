"""Finds the header among a table's first rows.

A column is of numbers or dates if most of its cells are. The data starts at the first row that has more of those
than other words in such columns. A name is a word that does not come again lower in its column. The header is the
row above the data that has the most names, if they outnumber its numbers and head about half of the columns. Two
rows of numbers are no data: rising years or 0, 1, 2… above cells that are plainly something else are headings, and
scikit-learn's count of the rows and the columns is a title.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from playground.files.tables.cells import Row, is_gap, is_number
from playground.files.tables.dates import is_date

ROWS_READ, COLUMNS_READ, HIGHEST_HEADER = 200, 60, 60
_UNIT = re.compile(r"[(\[].*[)\]]")


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells, or of two that are as common the larger. One cell is more often a title."""
    widths = Counter(map(len, rows))
    several = {width: times for width, times in widths.items() if width > 1}
    return max(
        several if 2 * sum(several.values()) > widths[1] / 2 else widths, key=lambda width: (widths[width], width)
    )


def _columns_of_values(rows: Sequence[Row], width: int) -> list[int]:
    def mostly_values(place: int) -> bool:
        cells = [row[place] for row in rows if place < len(row) and not is_gap(row[place])]
        return 2 * sum(map(is_value, cells)) > len(cells)

    return list(filter(mostly_values, range(min(width, COLUMNS_READ))))


def counts_the_table(row: Row, rows_below: int, width: int) -> bool:
    return (
        len(row) > 1 and row[:2] == [str(rows_below), str(width - 1)] and width > 2 and not any(map(is_number, row[2:]))
    )


def _is_numbered(row: Row, below: Sequence[Row]) -> bool:
    places = [place for place, cell in enumerate(row) if is_number(cell)]
    if len(below) < 2 or len(places) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", row[place]) for place in places):
        return False
    values = [int(row[place]) for place in places]
    first, last = ([each[place] for each in below if len(each) > place] for place in (places[0], places[-1]))
    if all(1900 <= early < late <= 2100 for early, late in pairwise(values)):
        return not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in last)
    has_decimals = all("." in cell or "," in cell for cell in first) and len(places) == len(row)
    return values == list(range(len(values))) and (not row[0] or has_decimals)


def find_header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """The header's place if there is one, and that of the first row of data. No row is empty or a comment."""
    rows = rows[: HIGHEST_HEADER + ROWS_READ]
    width = usual_width(rows)
    full = [row for row in rows if len(row) >= width]
    valued = _columns_of_values(full[len(full) > 1 :], width)
    seen = [Counter(row[place] for row in rows if place < len(row)) for place in range(min(width + 1, COLUMNS_READ))]

    def names(place: int) -> int:
        """A header may be printed again further down."""
        row, times = rows[place], rows.count(rows[place])
        cells = zip(row, seen, strict=False)
        words = [cell for at, (cell, below) in enumerate(cells) if at in valued or below[cell] == times or width == 1]
        if width == 1 and not valued and seen[0][row[0]] > 1:
            return 0
        return sum(
            bool(cell) and not (is_value(cell) or _UNIT.fullmatch(cell) or cell in ("NA", "?")) for cell in words
        )

    def is_data(place: int) -> bool:
        row = rows[place]
        if len(row) < min(width, 2):
            return False
        if not valued:
            return 2 * len(row) > width and names(place) < len(row)
        cells = [row[at] for at in valued if at < len(row) and not is_gap(row[at])]
        return 2 * sum(map(is_value, cells)) > len(cells) and 2 * len(row) >= width

    def may_head(place: int) -> bool:
        row = rows[place]
        wide_enough = len(row) >= min(width, 2) and 2 * names(place) >= min(width, COLUMNS_READ) - 1
        return wide_enough and names(place) > sum(map(is_value, row[:COLUMNS_READ]))

    start = next(filter(is_data, range(min(len(rows), HIGHEST_HEADER))), None)
    if start is not None and _is_numbered(rows[start], rows[start + 1 : start + 50]):
        return start, start + 1
    above = range(min(len(rows), HIGHEST_HEADER) if start is None else start + (not valued))
    # Of two that name as much, the lower is the header and the upper a title. Among words alone, the lower is data.
    header = max(filter(may_head, above[::-1] if valued and start is not None else above), key=names, default=None)
    if header is None:
        return None, next((place for place in range(start or 0) if len(rows[place]) >= width), start or 0)
    return header, header + 1
