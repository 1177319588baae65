"""Excel's and LibreOffice's workbooks."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from xml.etree import ElementTree

from playground.core.errors import FileProblem
from playground.files.columns import choose, require_few_enough
from playground.files.disk import unpacked
from playground.files.layout import TOP_ROWS, find_table, in_memory
from playground.files.reading import Doubt, Reading
from playground.files.table import MAX_CELLS, Table

EMPTY_CELLS = 2_000_000
"""The reader makes room for every cell up to the last, so a sheet may span only this many more than it fills."""
LARGEST_SHEET = 1_000_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^>]*\s)?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def _sheet_files(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the sheets' names. Only an .xlsx has any."""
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


def _require_compact(source: str, content: bytes, name: str) -> None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    if (file := _sheet_files(archive).get(name)) not in archive.namelist():
        return
    filled, lowest, widest = 0, (0, b""), (0, b"", b"")
    with archive.open(file or "") as stream:
        for piece in unpacked(source, stream, LARGEST_SHEET):
            if cells := _FILLED_CELL.findall(piece):
                filled += len(cells)
                lowest = max(lowest, (int(cells[-1][1]), cells[-1][0]))
                widest = max(widest, *((len(letters), letters, row) for letters, row in dict(cells).items()))
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(widest[1])))
    if lowest[0] * columns > 4 * filled + EMPTY_CELLS:
        far = dict.fromkeys((f"{lowest[1].decode()}{lowest[0]}", b"".join(widest[1:]).decode()))
        raise FileProblem(
            f"The sheet “{name}” of “{source}” reaches to {' and '.join(far)}, far beyond its {filled:,} filled cells. "
            "Delete the stray cell, or save the table as CSV."
        )


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell)


def parse_workbook(source: str, content: bytes, reading: Reading) -> Table:
    """The first visible sheet with two columns of numbers, or else the first that can be shown at all."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    problems, tables = list[FileProblem](), dict[str, Table]()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in shown:
            _require_compact(source, content, name)
            sheet = book.get_sheet_by_name(name)
            require_few_enough(source, sheet.height - TOP_ROWS, reading, sheet.height)
            if sheet.height * sheet.width > MAX_CELLS:
                raise FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")
            try:
                table = find_table(
                    source, in_memory([list(map(_cell_text, row)) for row in sheet.to_python()]), reading
                )
                choose(table, Reading())
            except FileProblem as problem:
                problems.append(problem)
                continue
            if len(table.numeric) >= 2:
                tables = {name: table}
                break
            tables[name] = table
    except (CalamineError, zipfile.BadZipFile) as error:
        raise FileProblem(
            f"“{source}” cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from error
    for name, table in tables.items():
        return replace(table, notes=(*table.notes, f"The sheet “{name}” was read.")) if len(shown) > 1 else table
    if len(problems) == 1 or any(isinstance(problem, Doubt) for problem in problems):
        raise problems[0]
    raise FileProblem(f"No sheet of “{source}” has two columns of numbers, dates or categories, which x and y need.")
