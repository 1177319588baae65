"""From bytes of text to a table. The text is read a line at a time, as a file may be 100 MB."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from playground.core.errors import FileProblem
from playground.files.tables import formats
from playground.files.tables.cells import Row
from playground.files.tables.columns import require_few_enough
from playground.files.tables.encodings import encoding_of
from playground.files.tables.header import is_value
from playground.files.tables.layout import TOP_ROWS, Cells, find_table, is_comment, tidy
from playground.files.tables.reading import Reading
from playground.files.tables.table import Table

_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]+[ \t;]+(?!\d{3}(?!\d))[-+]?[\d.]+([ \t;].*)?")


def parse_text(source: str, content: bytes, reading: Reading) -> Table:
    encoding = encoding_of(source, content, reading.encoding)

    def lines() -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding)
        yield stream.readline().lstrip("\ufeff")
        yield from stream

    length = sum(1 for line in lines() if line.strip(" \t\n,;"))
    require_few_enough(source, length - TOP_ROWS, reading, length)
    try:
        return replace(formats.declared(source, lines) or _delimited(source, lines, length, reading), encoding=encoding)
    except csv.Error as error:
        raise _unsplittable(source, error) from error


def _unsplittable(source: str, error: csv.Error) -> FileProblem:
    return FileProblem(f"“{source}” cannot be split into cells ({error}). Look for a quote that is not closed.")


def _delimited(source: str, lines: Callable[[], Iterator[str]], length: int, reading: Reading) -> Table:
    top = list(islice(lines(), TOP_ROWS))
    declared = re.fullmatch(r'"?sep=(.)"?\s*', top[0])
    delimiter = declared[1] if declared else max("\t;,| ", key=lambda mark: _fitness(_split(top, mark)))

    def rows() -> Iterator[Row]:
        number, row = 0, list[str]()
        try:
            for number, row in enumerate(_split(lines(), delimiter), start=1):
                yield [] if declared and number == 1 else row
        except csv.Error as error:
            raise _unsplittable(source, error) from error
        if any(cell.count("\n") > 1 and cell.count(delimiter) > 1 for cell in row):
            raise FileProblem(
                f"Row {number:,} of “{source}” opens a quote that is never closed. Close it or remove it."
            )

    def spread(stride: int) -> Iterator[Row]:
        return (row for line in islice(lines(), TOP_ROWS, None, stride) for row in _split([line], delimiter))

    blank = sum(not line.strip(" \t\n,;") for line in top)
    cells = Cells(rows, length + blank, spread, delimiter)
    return formats.orange(source, cells, reading) or find_table(source, cells, reading)


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter != " ":
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return (
        [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)] if '"' in line else line.split()
        for line in lines
    )


def _fitness(split: Iterable[Row]) -> tuple[bool, float, bool]:
    """Whether a delimiter cuts most rows alike, how many clean values it finds in them, and whether it finds any."""
    filled = [row for row in map(tidy, islice(split, 120)) if row]
    rows = [row for row in filled if not is_comment(row)] or filled
    values = [
        0 if any(map(_RUN_TOGETHER.fullmatch, row[:50])) else len(list(islice(filter(is_value, row[:200]), 2)))
        for row in rows
        if len(row) > 1
    ]
    alike = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    # Spaces cut any sentence, so a table of words must have a better delimiter.
    cuts = bool(rows) and (alike >= len(rows) / 2 or values.count(2) >= len(rows) / 2)
    usual = sorted([*values, *[0] * (len(rows) - len(values))])[len(rows) // 2] if rows else 0
    return cuts, usual, 2 in values
