"""Refuses a sheet with a far stray cell before it is read, as the reader makes room for every cell up to the last."""

import io
import re
import struct
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from playground.core.errors import FileProblem
from playground.files.disk import unpacked

EMPTY_CELLS = 2_000_000
"""A sheet may span only this many more cells than a quarter-full one would."""
LARGEST_SHEET = 1_000_000_000
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^>]*\s)?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
_XLS_CELL_BYTES = 6
Merged = tuple[tuple[int, int], tuple[int, int]]
"""The first cell and the last, each as a row and a column from 0."""


@dataclass
class _Extent:
    sheet: str
    filled: int = 0
    lowest: tuple[int, int] = (0, 0)
    """Row and column, from 1."""
    widest: tuple[int, int] = (0, 0)
    """Column and row."""
    merged: list[Merged] = field(default_factory=list)

    def reach(self, row: int, column: int) -> None:
        self.lowest, self.widest = max(self.lowest, (row, column)), max(self.widest, (column, row))

    def require_compact(self, source: str) -> None:
        if self.lowest[0] * self.widest[0] > 4 * self.filled + EMPTY_CELLS:
            far = dict.fromkeys(f"{_letters(column)}{row}" for row, column in (self.lowest, self.widest[::-1]))
            raise FileProblem(
                f"{f'The sheet “{self.sheet}”' if self.sheet else 'A sheet'} of “{source}” reaches to "
                f"{' and '.join(far)}, far beyond its table. Delete the stray cell, or save the table as CSV."
            )


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column > 0 else ""


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def require_compact_book(source: str, content: bytes) -> dict[str, list[Merged]]:
    """An .xls or an .ods has all its sheets read as soon as it is opened.

    Returns the merged cells of each sheet of an .ods, which the reader does not report.
    """
    if not content.startswith(b"PK"):
        for rows, columns in _XLS_DIMENSIONS.findall(content):
            extent = _Extent("", len(content) // _XLS_CELL_BYTES)
            extent.reach(*struct.unpack("<IH", rows + columns))
            extent.require_compact(source)
    elif "content.xml" in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist():
        for extent in (extents := _ods_extents(source, archive)):
            extent.require_compact(source)
        return {extent.sheet: extent.merged for extent in extents}
    return {}


def _ods_extents(source: str, archive: zipfile.ZipFile) -> list[_Extent]:
    extents, row, column = [_Extent("")], 0, 0

    def enter(tag: str, given: dict[str, str]) -> None:
        nonlocal row, column
        if tag in ("table:table-cell", "table:covered-table-cell"):
            if spanned := int(given.get("table:number-rows-spanned", 0)):
                extents[-1].merged.append(((row - 1, column), (row + spanned - 2, column)))
            column += int(given.get("table:number-columns-repeated", 1))
            if "office:value-type" in given or "table:formula" in given:
                extents[-1].filled += 1
                extents[-1].reach(row, column)
        elif tag == "table:table-row":
            row, column = row + int(given.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            extents.append(_Extent(given.get("table:name", "")))
            row = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    # The reader says what is wrong with a damaged file.
    with archive.open("content.xml") as stream, suppress(expat.ExpatError, ValueError):
        for piece in unpacked(source, stream, LARGEST_SHEET):
            parser.Parse(piece)
    return extents


def require_compact_sheet(source: str, content: bytes, name: str) -> None:
    """An .xlsx is read a sheet at a time, so a stray cell in another does no harm."""
    if not content.startswith(b"PK"):
        return
    archive, extent = zipfile.ZipFile(io.BytesIO(content)), _Extent(name)
    if (file := _xlsx_files(archive).get(name, "")) not in archive.namelist():
        return
    with archive.open(file) as stream:
        for piece in unpacked(source, stream, LARGEST_SHEET):
            extent.filled += len(cells := _XLSX_CELL.findall(piece))
            for letters, row in dict(cells).items():
                extent.reach(int(row), _column(letters))
    extent.require_compact(source)


def _xlsx_files(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the sheets' names."""
    with suppress(KeyError, ElementTree.ParseError):
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}")) for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        targets = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
        return {
            sheet.get("name", ""): targets[key]
            for sheet in book.iterfind(".//{*}sheet")
            for name, key in sheet.items()
            if name.endswith("}id")
        }
    return {}
