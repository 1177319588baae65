"""Excel's and LibreOffice's workbooks."""

import io
from dataclasses import replace

from playground.core.errors import FileProblem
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


def parse_workbook(source: str, content: bytes, reading: Reading) -> Table:
    """The first visible sheet with two columns of numbers, or else the first that can be shown at all."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    problems, tables = list[FileProblem](), dict[str, Table]()
    try:
        require_compact_book(source, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in shown:
            require_compact_sheet(source, content, name)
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
    except (CalamineError, *BROKEN_ARCHIVE) as error:
        raise FileProblem(
            f"“{source}” cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from error
    for name, table in tables.items():
        return replace(table, notes=(*table.notes, f"The sheet “{name}” was read.")) if len(shown) > 1 else table
    if len(problems) == 1 or any(isinstance(problem, Doubt) for problem in problems):
        raise problems[0]
    raise FileProblem(f"No sheet of “{source}” has two columns of numbers, dates or categories, which x and y need.")
