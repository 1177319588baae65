"""Text formats that declare their columns: ARFF, Orange's .tab and LIBSVM."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from playground.core.errors import FileProblem
from playground.files.tables.cells import Row, is_number
from playground.files.tables.layout import TOP_ROWS, Cells, tidy
from playground.files.tables.reading import Reading
from playground.files.tables.table import MAX_CELLS, Table, decimal_of, table_of

MAX_SPARSE_COLUMNS = 1000
_LIBSVM_LINE = re.compile(r"\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?(\s+(\d+|qid):[-+]?[\d.]+(?:[eE][-+]?\d+)?)*\s*")
_ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_QUOTED = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)" """.strip()
_ARFF_CELL = re.compile(rf"\s*(?:{_QUOTED}|([^,\t]*))\s*(?:[,\t]|$)")
_ARFF_WORD = re.compile(rf"{_QUOTED}|([^,\s]+)")
_ARFF_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_ARFF_WEIGHT = re.compile(r"(?<=.)[,\s]*\{\s*[-+.\deE]+\s*\}$")
_ORANGE_NUMBERS = {"c", "continuous", "numeric", "n"}
_ORANGE_KINDS = _ORANGE_NUMBERS | {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", "c", "m", "i", "w"}


def declared(source: str, lines: Callable[[], Iterator[str]]) -> Table | None:
    top = (line.strip() for line in islice(lines(), TOP_ROWS))
    opening = [line for line in top if line and not line.startswith(("#", "%"))]
    if opening and opening[0].lower().startswith("@relation"):
        return _arff(source, [line for line in lines() if line.strip()])
    if any(":" in line for line in opening) and all(_LIBSVM_LINE.fullmatch(line.split("#")[0]) for line in opening):
        return _libsvm(source, list(lines()))
    return None


def _padded(source: str, header: Row, body: list[Row]) -> Table:
    return table_of(source, header, len(body), lambda place: body[place] + [""] * (len(header) - len(body[place])))


def _arff(source: str, lines: list[str]) -> Table:
    lines = [_ARFF_COMMENT.sub(r"\1", line) if "%" in line else line for line in lines]
    lines = [line.strip() for line in lines if line.strip()]
    start = next((place for place, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    declared = [found for line in lines[:start] if (found := _ARFF_ATTRIBUTE.match(line))]
    if not declared or start >= len(lines) - 1:
        raise FileProblem(f"“{source}” starts as ARFF, but has no @attribute lines or no rows after @data.")
    kinds = [found[4].strip() for found in declared]
    zeros = [_arff_cells(kind.strip("{}"))[0] if kind.startswith("{") else "0" for kind in kinds]
    if len(kinds) * (len(lines) - start) > MAX_CELLS:
        raise FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")
    body = []
    for weighted in lines[start + 1 :]:
        line = _ARFF_WEIGHT.sub("", weighted) if weighted.endswith("}") else weighted
        if line.startswith("{"):
            words = _arff_cells(line.strip("{}"), _ARFF_WORD)
            given = dict(zip(words[::2], words[1::2], strict=False))
            body.append([given.get(str(place), zero) for place, zero in enumerate(zeros)])
        else:
            # Weka parts cells at spaces too, but other programs leave a name with a space in it unquoted.
            cells = _arff_cells(line)
            body.append((cells if len(cells) > len(kinds) else _arff_cells(line, _ARFF_WORD))[: len(kinds)])
    table = _padded(source, [found[1] or found[2] or found[3] for found in declared], body)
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


def _arff_cells(line: str, cell: re.Pattern[str] = _ARFF_CELL) -> Row:
    return [re.sub(r"\\(.)", r"\1", single or double) or bare.strip() for single, double, bare in cell.findall(line)]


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
    table = replace(_padded(source, [*indices, "label"], body), decimal=".")
    is_class = len(set(table.numbers("label").tolist())) <= 20
    return replace(table, marked_class="label") if is_class else table


def orange(source: str, cells: Cells, reading: Reading) -> Table | None:
    """Orange writes three header rows (names, kinds, roles), or one with prefixes such as cD#."""
    rows = list(islice(filter(None, cells.rows()), 3))
    if len(rows) < 2 or reading.header is not None:
        return None
    prefixed = [re.fullmatch(r"([cmiw]?)([CDST]?)#(.+)", name) for name in rows[0]]
    kinds = [kind.strip().lower() for kind in rows[1]]
    if any(found and (found[1] or found[2]) for found in prefixed):
        header = [found[3] if found else name for found, name in zip(prefixed, rows[0], strict=True)]
        roles = [found[1] if found else "" for found in prefixed]
        kinds, start = [(found[2].lower() if found else "") or "c" for found in prefixed], 1
    elif _are_orange_kinds(kinds, rows[0], roles := _orange_roles(rows[2:])):
        header, start = rows[0], 2 + bool(roles)
    else:
        return None
    if not (body := list(filter(None, map(tidy, islice(filter(None, cells.rows()), start, None))))):
        raise FileProblem(f"“{source}” has a header but no rows below it.")
    table = replace(_padded(source, header, body), decimal=decimal_of(body))
    role_of = dict(zip(table.names, roles, strict=False))
    others = {name for name, kind in zip(table.names, kinds, strict=False) if kind and kind not in _ORANGE_NUMBERS}
    marked = [name for name, role in role_of.items() if role == "c" and (name in others or name not in table.numeric)]
    aside = frozenset(name for name, role in role_of.items() if role in ("m", "i", "w"))
    target = next((name for name, role in role_of.items() if role == "c" and name not in marked), None)
    table = replace(table, marked_class=next(iter(marked), None), marked_target=target)
    return replace(table, not_coordinates=frozenset(others), set_aside=aside)


def _orange_roles(rows: list[Row]) -> list[str]:
    """The first letter of each column's role, if this is the row that gives them. It may hold key=value too."""
    words = [[word for word in cell.lower().split() if "=" not in word] for row in rows for cell in row]
    return [each[0][0] if each else "" for each in words] if all(set(each) <= _ORANGE_ROLES for each in words) else []


def _are_orange_kinds(kinds: list[str], header: Row, roles: list[str]) -> bool:
    """A discrete column may list its values in place of its kind."""
    if len(kinds) != len(header) or any(is_number(kind) and " " not in kind for kind in kinds):
        return False
    are_kinds = all(kind in _ORANGE_KINDS or " " in kind or not kind for kind in kinds) and any(kinds)
    return are_kinds and bool(roles or {"c", "continuous"} & set(kinds))
