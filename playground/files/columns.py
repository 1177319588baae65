"""Picks x, y and the label from a table, as a person would, and makes the dataset."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core import Dataset, count
from playground.core.dataset import MAX_CLASSES, MAX_POINTS
from playground.core.errors import FileProblem, unknown
from playground.files.cells import NO_LABEL, from_text, is_gap, is_number, parse_number
from playground.files.formats import TooManyRows
from playground.files.table import Table


class DoubtfulComma(FileProblem):
    def __init__(self, name: str, cell: str) -> None:
        self.cause = f"In “{name}”, the comma of “{cell}” could mark decimals or thousands."
        super().__init__(
            f"{self.cause} Say which is the decimal mark: --decimal , or --decimal . (decimal= in Python)."
        )


@dataclass(frozen=True)
class Columns:
    x: str
    y: str
    label: str
    """Empty for none."""


def choose(table: Table, x: str | None = None, y: str | None = None, label: str | None = None) -> Columns:
    """Fill in what was not named. `label=""` asks for no labels."""
    x, y, label = (None if name is None else _known(table, str(name)) for name in (x, y, label))
    if not (x and y):
        free = [name for name in _coordinates(table, label) if name not in (x, y)]
        if len(free) < (not x) + (not y):
            raise FileProblem(
                f"“{table.source}” needs two columns of numbers for x and y, but has {len(table.numeric)}. "
                f"Its columns are: {', '.join(table.names[:12])}."
            )
        x = x or free.pop(0)
        y = y or free.pop(0)
    return Columns(x, y, _label(table, (x, y)) if label is None else label)


def _known(table: Table, name: str) -> str:
    if not name or name in table.names:
        return name
    alike = [known for known in table.names if known.casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise unknown("column", name, table.names)
    return alike[0]


def _coordinates(table: Table, label: str | None) -> Sequence[str]:
    if table.marked_axes:
        return table.marked_axes
    numeric = [name for name in table.numeric if name not in {*table.not_coordinates, table.marked_class, label}]
    measured: list[str] = []
    for name in numeric:
        if len(measured) < 3 and not _is_counter(table, name):
            measured.append(name)
    return (
        measured
        if len(measured) >= 2
        else numeric[-2:]
        if len(numeric) > 2 and not measured
        else _two_of(numeric, measured)
    )


def _two_of(numeric: list[str], measured: list[str]) -> list[str]:
    """Too few columns are measurements, so a counter serves as the other axis."""
    counters = [name for name in numeric if name not in measured]
    return [name for name in numeric if name in measured or name in counters[len(measured) - 2 :]]


def _is_counter(table: Table, name: str) -> bool:
    values = table.numbers(name)
    values = values[~np.isnan(values)]
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _label(table: Table, axes: tuple[str, str]) -> str:
    if table.marked_class:
        return table.marked_class if len(set(_labels(table, table.marked_class)) - {""}) <= MAX_CLASSES else ""
    for name in table.names:
        if name not in axes and (name not in table.numeric or name in table.not_coordinates):
            tally = Counter(cell for cell in table.cells(name) if cell.lower() not in NO_LABEL)
            if 2 <= len(tally) <= MAX_CLASSES and max(tally.values()) > 1:
                return name
    last = table.names[-1]
    if last not in axes and last in table.numeric:
        values = np.unique(table.numbers(last))
        values = values[~np.isnan(values)]
        if 2 <= len(values) <= MAX_CLASSES and (values == np.round(values)).all():
            return last
    return ""


def _labels(table: Table, name: str) -> list[str]:
    """In a column of numbers, 1, +1 and 1.0 are one class."""
    cells = table.cells(name)
    names = {cell: "" if cell.lower() in NO_LABEL else from_text(cell) for cell in set(cells)}
    if name in table.numeric and not table.marked_axes:
        for cell in names:
            value = parse_number(cell, table.decimal or ".")
            if math.isfinite(value):
                names[cell] = str(int(value)) if value.is_integer() else repr(value)
    return [names[cell] for cell in cells]


def to_dataset(table: Table, columns: Columns, sample: int | None = None) -> tuple[Dataset, list[str]]:
    """The dataset, and a sentence for each thing that was left out."""
    for name in (columns.x, columns.y):
        _require_numbers(table, name)
    points = np.c_[table.numbers(columns.x), table.numbers(columns.y)]
    rows = np.flatnonzero(~np.isnan(points).any(axis=1))
    notes = [*table.notes, *_left_out(table, columns, len(rows))]
    if not len(rows):
        raise FileProblem(f"No row of “{table.source}” has both “{columns.x}” and “{columns.y}”. Choose other columns.")
    if sample is not None and not 1 <= sample <= MAX_POINTS:
        raise FileProblem(f"A sample has 1 to {MAX_POINTS:,} points, not {sample}.")
    if sample is not None and sample < len(rows):
        notes.append(f"This is a sample of {sample:,} of the {len(rows):,} rows.")
        rows = np.sort(np.random.default_rng(0).choice(rows, sample, replace=False))
    if len(rows) > MAX_POINTS:
        raise TooManyRows(table.source, len(rows))
    labels = np.array(_labels(table, columns.label), dtype=object)[rows] if columns.label else None
    if labels is not None and (distinct := len(set(labels) - {""})) > MAX_CLASSES:
        raise FileProblem(
            f"“{columns.label}” has {distinct:,} different values, more than the limit of {MAX_CLASSES} classes. "
            "Choose another column for the label, or none."
        )
    return Dataset(points[rows], labels, axes=(columns.x, columns.y)), notes


def _require_numbers(table: Table, name: str) -> None:
    cells = table.cells(name)
    if name not in table.numeric:
        example = next(
            (f"text such as “{cell[:40]}”" for cell in cells if not is_gap(cell) and not is_number(cell)), "nothing"
        )
        raise FileProblem(
            f"“{name}” holds {example}, so it cannot be an axis. "
            f"Choose from: {', '.join(table.numeric[:30]) or 'none'}."
        )
    if table.decimal is None and (cell := next((cell for cell in cells if "," in cell and is_number(cell)), None)):
        raise DoubtfulComma(name, cell)


def _left_out(table: Table, columns: Columns, kept: int) -> list[str]:
    if kept == len(table):
        return []
    notes = [f"Left out {count(len(table) - kept, 'row')} of {len(table):,} with no “{columns.x}” or no “{columns.y}”."]
    for name in dict.fromkeys((columns.x, columns.y)):
        cells = table.cells(name)
        strays = [row for row in np.flatnonzero(np.isnan(table.numbers(name))).tolist() if not is_gap(cells[row])]
        if strays:
            notes.append(
                f"In data row {strays[0] + 1:,}, “{name}” is “{cells[strays[0]][:40]}”, which is not a number."
            )
    return notes
