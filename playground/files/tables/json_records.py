"""JSON: a list of records, a record on each line, or any of the shapes that pandas writes."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.errors import FileProblem
from playground.files.tables.arrays import require_small
from playground.files.tables.table import MAX_CELLS, Table, table_of

INDEX = "index"
_TIME = re.compile(r"(?i).*(date|time|_at$|day|month|year|week|period|when).*|index|modified|t|ts|ds")


def _counts(keys: Iterable[Any]) -> bool:
    return all(str(key) == str(place) for place, key in enumerate(keys))


def _indexed(rows: list[dict[str, Any]], keys: Collection[Any]) -> list[dict[str, Any]]:
    """An index that only counts the rows says nothing."""
    if _counts(keys) or len(keys) != len(rows):
        return rows
    return [{INDEX: key} | row for key, row in zip(keys, rows, strict=True)]


def _is_mixed(parts: Iterable[dict[str, Any]]) -> bool:
    return any(len({isinstance(cell, str) for cell in part.values() if cell is not None}) > 1 for part in parts)


def _nested(outer: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Columns of rows, or rows of columns. A column has one kind of value, and there are usually more rows."""
    keys = dict.fromkeys(key for part in outer.values() for key in part)
    if len(keys) * len(outer) > MAX_CELLS:
        raise ValueError(f"it spans more than {MAX_CELLS:,} cells")
    turned = {key: {name: part.get(key) for name, part in outer.items()} for key in keys}
    rows = max((turned, outer), key=lambda side: (_is_mixed(side.values()), len(side) * (3 if _counts(side) else 1)))
    return _indexed(list(rows.values()), rows.keys())


def _records(value: Any) -> list[Any] | None:
    if isinstance(value, list):
        return value if any(all(isinstance(row, kind) for row in value) for kind in (dict, list)) else None
    if not isinstance(value, dict) or not value:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        rows = [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]
        return _indexed(rows, index if isinstance(index := value.get("index"), list) else ())
    if all(isinstance(part, dict) for part in value.values()):
        return _nested(value)
    if len(value) > 3 and all(isinstance(part, int | float | None) for part in value.values()):
        return _indexed([{"value": part} for part in value.values()], value.keys())
    lists = {name: part for name, part in value.items() if isinstance(part, list) and part}
    if len(lists) > 1 and len({len(part) for part in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return _records(max(lists.values(), key=len)) if lists else None


def _flat(value: Any, name: str = "") -> dict[str, str]:
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value, start=1)
        joint = "." * (bool(name) and isinstance(value, dict))
        return {inner: cell for key, part in pairs for inner, cell in _flat(part, f"{name}{joint}{key}").items()}
    return {name: "" if value is None else str(value)}


def _are_milliseconds(name: str, cells: list[str]) -> bool:
    """As pandas writes dates: since 1970. Other large numbers are not all whole minutes, or named for time."""
    if not cells or not all(re.fullmatch(r"-?[0-9]{1,13}", cell) for cell in cells):
        return False
    values = np.array(cells, dtype=np.int64)
    are_minutes = len(set(cells)) > 2 and not (values % 60_000).any()
    return bool(np.abs(values).max() > (1e9 if are_minutes else 1e11 if _TIME.fullmatch(name) else np.inf))


def _values(text: str) -> list[Any]:
    decoder, values, place = json.JSONDecoder(), [], len(text) - len(text.lstrip())
    while place < len(text):
        value, place = decoder.raw_decode(text, place)
        values.append(value)
        while place < len(text) and text[place].isspace():
            place += 1
    return values


def parse_json(source: str, text: str) -> Table:
    try:
        values = _values(text)
        rows = [_flat(row) for row in _records(values[0] if len(values) == 1 else values) or ()]
    except (ValueError, RecursionError) as error:
        raise FileProblem(f"“{source}” is damaged: {error}. Open another copy of it.") from error
    if not (names := list(dict.fromkeys(name for row in rows for name in row))):
        raise FileProblem(f"“{source}” is JSON, but not a scene, a lesson or a list of records. Save the data as CSV.")
    require_small(source, len(rows) * len(names))
    dated = [name for name in names if _are_milliseconds(name, [row[name] for row in rows if row.get(name)])]
    for row in rows if dated else ():
        row |= {name: str(np.datetime64(int(row[name]), "ms")) for name in dated if row.get(name)}
    table = table_of(source, names, len(rows), lambda row: [rows[row].get(name, "") for name in names])
    return replace(table, notes=tuple(f"“{name}” was read as dates: milliseconds since 1970." for name in dated))
