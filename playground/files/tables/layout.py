"""Finds the table among the rows of a text file or a sheet: below the title, with or without a header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from playground.core.errors import FileProblem
from playground.files.tables.cells import Row, is_gap, is_number
from playground.files.tables.dates import is_date
from playground.files.tables.header import counts_the_table, find_header, is_value, usual_width
from playground.files.tables.reading import Choices, Reading
from playground.files.tables.table import CLASS_HEADING, Table, column_names, decimal_of, sample_stride

TOP_ROWS = 500
_COMMENT_MARKS = ("#", "%", "//")
_TOTAL = re.compile(
    r"(grand )?(totals?|sum|mean|average|median|std\.?|st(andar)?d\.? ?dev(iation|\.)?|variance|minimum|maximum):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cells:
    """Rows as they stand in a file."""

    rows: Callable[[], Iterator[Row]]
    length: int
    spread: Callable[[int], Iterable[Row]]
    """Every so-manyth row below the top ones, without the cost of splitting them all."""
    delimiter: str = ""


def tidy(row: Row) -> Row:
    """With its cells stripped, and the empty ones at its end dropped."""
    cells = [cell.strip().strip("\0") for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(row: Row) -> bool:
    return row[0].startswith(_COMMENT_MARKS) and not is_gap(row[0])


@dataclass(frozen=True)
class _Body:
    """Tells the table's rows from the others that stand among them."""

    source: str
    delimiter: str
    header: Row
    width: int
    has_comments: bool

    def rows(self, raw: Iterable[Row], left_out: Counter[str], first_column: int = 0) -> Iterator[Row]:
        width, heading, held = self.width, next(iter(self.header), ""), list[Row]()
        marks = tuple(mark[0] for mark in _COMMENT_MARKS) if self.has_comments else ()
        words: set[str] = set()
        for number, row in enumerate(raw, start=1):
            opening = row[0].strip() if row else ""
            # Most rows are plainly data, and are passed on untouched.
            if len(row) != width or not opening or opening[0] in marks or opening == heading:
                if (mended := self._mended(tidy(row), number, left_out)) is None:
                    continue
                row, opening = mended, next(filter(None, mended))
            # A row that looks like a total is held back, in case only others of its kind follow it.
            if number > 1 and opening[0].isalpha() and opening not in words and _TOTAL.fullmatch(opening):
                words.add(opening)
                held.append(row)
                continue
            if held:
                yield from (each[first_column:] for each in held)
                held = []
            yield row[first_column:] if first_column else row
        left_out.update(f"closing “{next(filter(None, row)).strip()}” row" for row in held)

    def _mended(self, row: Row, number: int, left_out: Counter[str]) -> Row | None:
        if not row:
            return None
        if self.delimiter == "\t" and len(row) - self.width == row.count("") > 0:
            row = list(filter(None, row))  # a doubled tab
        if self.has_comments and is_comment(row):
            left_out["comment"] += 1
        elif row == self.header:
            left_out["repeat of the header"] += 1
        elif len(row) > self.width and self.delimiter in (",", " ") and _has_cut_number(row, self.width):
            raise _cut_numbers(self.source, number, len(row), self.width, self.delimiter)
        elif len(row) > self.width and self.delimiter and is_value(row[-1]):
            left_out["row with too many cells"] += 1
        elif len(row) < self.width - 1 and self.delimiter == " ":
            left_out["row with too few cells"] += 1
        elif not any(row[: self.width]):
            left_out["row with cells only beside the table"] += 1
        else:
            return row[: self.width] + [""] * (self.width - len(row))
        return None


def _has_cut_number(row: Row, headings: int) -> bool:
    """Whether a comma or a space may have cut one number in two: 1,5 or 1,234.5."""
    return len(row) > headings and any(
        re.fullmatch(r"[-+$€£]?\d+", one) and re.fullmatch(r"\d{3}(\.\d+)?" if "." in "".join(row) else r"\d+", other)
        for one, other in pairwise(row)
    )


def _cut_numbers(source: str, number: int, cells: int, headings: int, delimiter: str) -> FileProblem:
    cause = "a comma inside a number" if delimiter == "," else "a space inside a number"
    return FileProblem(
        f"Data row {number:,} of “{source}” has {cells} cells, but the header has {headings}. The cause may "
        f"be {cause}: quote such cells, or separate the columns with semicolons or tabs."
    )


def _header_and_start(
    source: str, top: list[Row], cells: Cells, reading: Reading, has_comments: bool
) -> tuple[int | None, int]:
    """As places among the top rows."""
    if reading.header:
        if reading.header > len(top) or not top[reading.header - 1]:
            raise FileProblem(f"Row {reading.header:,} of “{source}” is empty or out of reach, so it is no header.")
        return reading.header - 1, reading.header
    places = [place for place, row in enumerate(top) if row and not (has_comments and is_comment(row))]
    if reading.header == 0 or top[places[0]][2:3] == [CLASS_HEADING]:
        return (None, places[0]) if reading.header == 0 else (places[0], places[0] + 1)
    width = usual_width([top[place] for place in places])
    below = cells.length - len(top) + len(places) - 1
    if len(places) > 2 and any(counts_the_table(top[places[0]], rows, width) for rows in (below, below - 1)):
        places = places[1:]
    header, start = find_header([top[place] for place in places])
    first = places[start] if start < len(places) else len(top)
    if header is not None:
        return places[header], places[header] + 1
    # NumPy writes its header as a comment, and a heading such as "% fat" looks like one.
    above = top[first - 1] if first and cells.delimiter != " " else []
    is_commented = len(above) == width > 1 and is_comment(above) and not any(map(is_value, above))
    return first - 1 if is_commented else None, first


def _short_header(
    source: str, header: Row, body: list[Row], delimiter: str, reading: Reading
) -> tuple[Row, str, Choices]:
    """The header with its cell for the row names if it lacks one, and what to tell the user."""
    headings, width = len(header), usual_width(body)
    if not 0 < headings < width:
        return header, "", {}
    firsts = [row[0] for row in body]
    are_names = len(set(firsts)) == len(firsts) and not any(
        is_date(cell) or ("." in cell and is_number(cell)) for cell in firsts
    )
    shifted = headings == width - 1 and (are_names if reading.row_names is None else reading.row_names)
    if reading.row_names is not None:
        return [""] * shifted + header, "", {}
    is_counted = shifted and firsts == [str(place + 1) for place in range(len(firsts))]
    cells = [row[shifted and not is_number(row[0]) :] for row in body[:20]]
    if delimiter in (",", " ") and not is_counted and all(_has_cut_number(row, 0) for row in cells):
        is_whole = not any("." in cell for row in cells for cell in row)
        if not (shifted and is_whole and not is_number(firsts[0])):
            raise _cut_numbers(source, 1, width, headings, delimiter)
    if headings < width - 1 or not delimiter:
        return header, "", {}
    taken = (
        "the first cell of each row was taken as its name, as R writes it"
        if shifted
        else "the last column was left unnamed"
    )
    other = "Start the headings at the first column" if shifted else "Take the first cells as row names"
    flag = "--no-row-names (row_names=False)" if shifted else "--row-names (row_names=True)"
    note = f"There are {headings} headings over {width} columns, so {taken}. The other reading is {flag}."
    return [""] * shifted + header, note, {other: {"row_names": not shifted}}


def find_table(source: str, cells: Cells, reading: Reading) -> Table:
    raw = list(islice(cells.rows(), TOP_ROWS))
    top = list(map(tidy, raw))
    if not any(top):
        raise FileProblem(f"“{source}” is empty.")
    # Where every row of numbers begins with # or %, that is a part of its first cell.
    plain = [row for row in top if row and not is_comment(row)]
    has_comments = len(plain) > 1 or any(sum(map(is_number, row)) >= 2 for row in plain)
    place, start = _header_and_start(source, top, cells, reading, has_comments)
    printed = [] if place is None else top[place]
    header = [printed[0].removeprefix("# "), *printed[1:]] if printed else []
    if not (
        opening := [row for row in top[start:] if row and row != printed and not (has_comments and is_comment(row))]
    ):
        raise FileProblem(f"“{source}” has a header but no rows below it.")
    # A sheet or a spreadsheet's export keeps a cell for a heading that is empty.
    is_padded = place is not None and len(raw[place]) >= usual_width(opening) and cells.delimiter != " "
    header, note, choices = (
        (header, "", {}) if is_padded else _short_header(source, header, opening, cells.delimiter, reading)
    )
    width = max(len(header), usual_width(opening))
    if cells.delimiter != " ":
        # The last columns may be mostly empty, and then show only in a few rows.
        stored = usual_width([row for row, tidied in zip(raw[start:], top[start:], strict=True) if tidied])
        width = max(width, min(stored, max(map(len, opening))))
    # A sheet's table may start some way to the right.
    skipped = next(
        place for place in range(width) if any(row[place : place + 1] not in ([], [""]) for row in (header, *opening))
    )
    body = _Body(source, cells.delimiter, printed, width, has_comments)
    titles = sum(map(bool, top[:start])) - (place is not None)

    def rows(left_out: Counter[str]) -> Iterator[Row]:
        left_out["row above the table"] += titles
        return body.rows(islice(cells.rows(), start, None), left_out, skipped)

    if (stride := sample_stride(cells.length, width)) == 1:
        sample = list(rows(Counter()))
    else:
        lower = (row for row in cells.spread(stride) if len(row) == width)
        sample = list(body.rows(chain(raw[start:], lower), Counter(), skipped))
    names = column_names(header[skipped:], width - skipped)
    is_own = names[2:3] == [CLASS_HEADING]
    # R and pandas leave the heading of their row names empty.
    is_unheaded = header[skipped : skipped + 1] == [""] and all(re.fullmatch(r"\d+", row[0].strip()) for row in sample)
    has_row_names = len(header) > len(printed) > 0 or (is_unheaded and len({row[0] for row in sample}) == len(sample))
    counts = next((row for row in top[:start] if row[1:2] == [str(width - 1)] and is_number(row[0])), [])
    return Table(
        source, names, sample, rows, cells.length - start, reading.decimal or decimal_of(sample, cells.delimiter),
        marked_axes=(names[0], names[1]) if is_own else None,
        marked_class=names[2] if is_own else names[-1] if counts[2:] else None,
        row_names=names[0] if has_row_names else None,
        class_names={str(number): name for number, name in enumerate(counts[2:])},
        notes=(note,) * bool(note), choices=choices, top=top[:100], header=0 if place is None else place + 1,
    )  # fmt: skip


def in_memory(rows: Sequence[Row], delimiter: str = "") -> Cells:
    return Cells(lambda: iter(rows), len(rows), lambda stride: rows[TOP_ROWS::stride], delimiter)
