"""From a file's bytes to a table: delimited text, workbooks, ARFF, Orange's .tab and LIBSVM."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from playground.core.dataset import MAX_POINTS
from playground.core.errors import FileProblem
from playground.files.cells import is_number
from playground.files.table import SAMPLE_ROWS, Row, Table, build_table, find_table, is_comment, tidied

MAX_CELLS = 30_000_000
MAX_SPARSE_COLUMNS = 1000
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)')
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]+[ \t;]+(?!\d{3}(?!\d))[-+]?[\d.]+([ \t;].*)?")
_LIBSVM_LINE = re.compile(r"\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?(\s+(\d+|qid):[-+]?[\d.]+(?:[eE][-+]?\d+)?)*\s*")
_ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_ARFF_CELL = re.compile(r"""\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,\t]*))\s*(?:[,\t]|$)""")
_ORANGE_NUMBERS = {"c", "continuous"}


class TooManyRows(FileProblem):
    def __init__(self, source: str, rows: int) -> None:
        self.cause = f"“{source}” has about {rows:,} rows, more than the limit of {MAX_POINTS:,} points."
        super().__init__(f"{self.cause} Take a sample: --sample {MAX_POINTS}, or sample={MAX_POINTS} in Python.")


def parse_bytes(source: str, content: bytes, sampled: bool = False) -> Table:
    """`sampled` says that the caller will keep only some rows, so their number is no reason to refuse."""
    if content.startswith(_WORKBOOK_MAGIC):
        return _workbook(source, content, sampled)
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise FileProblem(f"“{source}” is not a table that can be read. Save it as CSV (UTF-8) or as .xlsx.")
    return parse_text(source, str(decoded), sampled)


def parse_text(source: str, text: str, sampled: bool = False) -> Table:
    lines = [line for line in io.StringIO(text.lstrip("\ufeff"), newline=None) if line.strip(" \t\n,;")]
    if len(lines) > MAX_POINTS + SAMPLE_ROWS and not sampled:
        raise TooManyRows(source, len(lines))
    opening = [line.strip() for line in lines[:SAMPLE_ROWS] if not line.lstrip().startswith(("#", "%"))]
    if opening and opening[0].lower().startswith("@relation"):
        return _arff(source, lines)
    if any(":" in line for line in opening) and all(_LIBSVM_LINE.fullmatch(line.split("#")[0]) for line in opening):
        return _libsvm(source, lines)
    try:
        if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0] if lines else ""):
            delimiter, lines = declared[1], lines[1:]
        else:
            delimiter = max("\t;,| ", key=lambda mark: _fitness(_split(lines[:SAMPLE_ROWS], mark)))
        rows = _split(lines, delimiter)
    except csv.Error as error:
        raise FileProblem(
            f"“{source}” cannot be split into cells ({error}). Look for a quote that is not closed."
        ) from error
    if rows and any(cell.count("\n") > 1 and cell.count(delimiter) > 1 for cell in rows[-1]):
        raise FileProblem(f"Row {len(rows):,} of “{source}” opens a quote that is never closed. Close it or remove it.")
    return _orange(source, rows) or find_table(source, rows, delimiter)


def _split(lines: list[str], delimiter: str) -> list[Row]:
    if delimiter == " ":
        return [[quoted or bare for quoted, bare in _SPACED_CELL.findall(line)] for line in lines]
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def _fitness(rows: list[Row]) -> tuple[float, float]:
    """The share of rows that a delimiter cuts into clean numbers, then the share that it cuts alike."""
    rows = [row for row in tidied(rows) if not is_comment(row)] or tidied(rows)
    if not rows:
        return 0, 0
    clean = sum(
        sum(1 for _ in islice(filter(is_number, row), 2)) == 2 and not any(map(_RUN_TOGETHER.fullmatch, row[:50]))
        for row in rows
    )
    alike = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    return (2 if clean >= len(rows) / 2 else bool(clean)), float(alike >= len(rows) / 2 or clean >= len(rows) / 2)


def _workbook(source: str, content: bytes, sampled: bool) -> Table:
    """The first visible sheet that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    problems = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in shown:
            sheet = book.get_sheet_by_name(name)
            if sheet.height > MAX_POINTS + SAMPLE_ROWS and not sampled:
                raise TooManyRows(source, sheet.height)
            if sheet.height * sheet.width > MAX_CELLS:
                raise FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")
            try:
                table = find_table(source, [[_cell_text(cell) for cell in row] for row in sheet.to_python()])
            except FileProblem as problem:
                problems.append(problem)
                continue
            if len(table.numeric) >= 2:
                return (
                    replace(table, notes=(*table.notes, f"The sheet “{name}” was read.")) if len(shown) > 1 else table
                )
    except CalamineError as error:
        raise FileProblem(
            f"“{source}” cannot be read as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from error
    if len(problems) == len(shown) == 1:
        raise problems[0]
    raise FileProblem(f"No sheet of “{source}” has two columns of numbers, which x and y need.")


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(cell)


def _arff(source: str, lines: list[str]) -> Table:
    lines = [line.strip() for line in lines if not line.lstrip().startswith("%")]
    start = next((place for place, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    declared = [found for line in lines[:start] if (found := _ARFF_ATTRIBUTE.match(line))]
    if not declared or start >= len(lines) - 1:
        raise FileProblem(f"“{source}” starts as ARFF, but has no @attribute lines or no rows after @data.")
    kinds = [found[4].strip() for found in declared]
    zeros = [_arff_cells(kind.strip("{}"))[0] if kind.startswith("{") else "0" for kind in kinds]
    if len(kinds) * (len(lines) - start) > MAX_CELLS:
        raise FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")
    body = []
    for line in lines[start + 1 :]:
        if line.startswith("{"):
            given = dict(pair for entry in line.strip("{}").split(",") if len(pair := entry.split(None, 1)) == 2)
            body.append([given.get(str(place), zero).strip("'\" ") for place, zero in enumerate(zeros)])
        else:
            body.append(_arff_cells(line)[: len(kinds)])
    table = build_table(source, [found[1] or found[2] or found[3] for found in declared], body)
    kind_of = dict(zip(table.names, kinds, strict=True))
    nominal = [name for name, kind in kind_of.items() if kind.startswith("{")]
    # Weka takes the last attribute as the class.
    marked = [name for name in nominal if name.lower() == "class"] or [
        name for name in nominal if name == table.names[-1]
    ]
    others = frozenset(
        name for name, kind in kind_of.items() if not kind.lower().startswith(("numeric", "real", "integer"))
    )
    return replace(table, decimal=".", marked_class=next(iter(marked), None), not_coordinates=others)


def _arff_cells(line: str) -> Row:
    return [
        re.sub(r"\\(.)", r"\1", single or double) or bare.strip() for single, double, bare in _ARFF_CELL.findall(line)
    ]


def _libsvm(source: str, lines: list[str]) -> Table:
    records = []
    for place, line in enumerate(lines, start=1):
        if words := line.split("#")[0].split():
            if not _LIBSVM_LINE.fullmatch(" ".join(words)):
                raise FileProblem(
                    f"Row {place:,} of “{source}” is not LIBSVM's “label index:value …”. Mend or remove it."
                )
            records.append((words[0], dict(word.split(":") for word in words[1:] if not word.startswith("qid"))))
    indices = sorted({index for _, values in records for index in values}, key=int)
    if len(indices) > MAX_SPARSE_COLUMNS or len(indices) * len(records) > MAX_CELLS:
        raise FileProblem(
            f"“{source}” has {len(indices):,} features, which is too many. Save the two that you want to see."
        )
    body = [[*(values.get(index, "0") for index in indices), label] for label, values in records]
    table = replace(build_table(source, [*indices, "label"], body), decimal=".")
    is_class = len(set(table.numbers("label").tolist())) <= 20
    return replace(table, marked_class="label") if is_class else table


def _orange(source: str, rows: list[Row]) -> Table | None:
    """Orange writes three header rows (names, kinds, roles), or one with prefixes such as cD#."""
    if len(rows) < 2:
        return None
    prefixed = [re.fullmatch(r"([cmi]?)([CDST]?)#(.+)", name) for name in rows[0]]
    kinds = [kind.strip() for kind in rows[1]]
    if any(found and (found[1] or found[2]) for found in prefixed):
        header = [found[3] if found else name for found, name in zip(prefixed, rows[0], strict=True)]
        roles = [found[1] if found else "" for found in prefixed]
        kinds, body = [(found[2].lower() if found else "") or "c" for found in prefixed], rows[1:]
    elif _ORANGE_NUMBERS & set(kinds) and not any(map(is_number, kinds)) and len(kinds) == len(rows[0]):
        has_roles = len(rows) > 2 and not any(map(is_number, rows[2]))
        header, roles, body = rows[0], rows[2] if has_roles else [], rows[2 + has_roles :]
    else:
        return None
    if not (body := tidied(body)):
        raise FileProblem(f"“{source}” has a header but no rows below it.")
    table = build_table(source, header, body)
    role_of = {name: role.strip()[:1] for name, role in zip(table.names, roles, strict=False)}
    others = {name for name, kind in zip(table.names, kinds, strict=False) if kind and kind not in _ORANGE_NUMBERS}
    marked = [name for name, role in role_of.items() if role == "c" and (name in others or name not in table.numeric)]
    others |= {name for name, role in role_of.items() if role in ("m", "i")}
    return replace(table, marked_class=next(iter(marked), None), not_coordinates=frozenset(others))
