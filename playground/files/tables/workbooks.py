"""Excel's and LibreOffice's workbooks."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from playground.core.errors import FileProblem, unknown
from playground.files.disk import BROKEN_ARCHIVE
from playground.files.tables.columns import choose, require_few_enough
from playground.files.tables.layout import TOP_ROWS, find_table, in_memory
from playground.files.tables.reading import Doubt, Reading
from playground.files.tables.sheet_extent import require_compact_book, require_compact_sheet
from playground.files.tables.table import MAX_CELLS, Table


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell)


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class _Workbook:
    def __init__(self, source: str, content: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        self._source, self._content, self._merged = source, content, require_compact_book(source, content)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.shown = [sheet.name for sheet in self._book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]

    def cells(self, name: str, reading: Reading) -> list[list[str]]:
        """Rows keep the numbers that the sheet gives them, and a merged cell holds for each of its rows."""
        source = self._source
        require_compact_sheet(source, self._content, name)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._merged)
        require_few_enough(source, sheet.height - TOP_ROWS, reading, sheet.height)
        if sheet.height * sheet.width > MAX_CELLS:
            raise FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")
        rows, (top, left) = [list(map(_cell_text, row)) for row in sheet.to_python()], sheet.start or (0, 0)
        for (first, column), (last, _) in self._merged.get(name, ()) if self._merged else sheet.merged_cell_ranges:
            if 0 <= first - top < len(rows) and 0 <= column - left < sheet.width:
                for row in rows[first - top : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
        return [[] for _ in range(top)] + rows


@contextmanager
def _opened(source: str, content: bytes) -> Iterator[_Workbook]:
    from python_calamine import CalamineError

    try:
        yield _Workbook(source, content)
    except (CalamineError, *BROKEN_ARCHIVE) as error:
        raise FileProblem(
            f"“{source}” cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from error


def first_sheet(source: str, content: bytes) -> list[list[str]]:
    with _opened(source, content) as book:
        return book.cells(book.shown[0], Reading()) if book.shown else []


def parse_workbook(source: str, content: bytes, reading: Reading) -> Table:
    """The first visible sheet with two columns of numbers, or else the first that can be shown at all."""
    problems, tables = list[FileProblem](), dict[str, Table]()
    with _opened(source, content) as book:
        if reading.member not in (None, *book.shown):
            raise unknown("sheet", reading.member, book.shown)
        for name in [reading.member] if reading.member else book.shown:
            rows = book.cells(name, reading)
            try:
                choose(table := find_table(source, in_memory(rows), reading), Reading())
            except FileProblem as problem:
                problems.append(problem)
                continue
            if len(table.numeric) >= 2:
                tables = {name: table}
                break
            tables[name] = table
    for name, table in tables.items():
        if len(book.shown) == 1 or reading.member:
            return table
        others = {f"Sheet “{other}”": {"member": other} for other in book.shown[:8] if other != name}
        note = f"The sheet “{name}” was read, of {', '.join(book.shown[:8])}."
        return replace(table, notes=(*table.notes, note), choices={**table.choices, **others})
    if len(problems) == 1 or any(isinstance(problem, Doubt) for problem in problems):
        raise problems[0]
    raise FileProblem(f"No sheet of “{source}” has two columns of numbers, dates or categories, which x and y need.")
