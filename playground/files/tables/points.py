"""Makes the dataset from a table's chosen columns, keeping no others in memory."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from operator import itemgetter

import numpy as np

from playground.core import Array, Dataset, count
from playground.core.dataset import MAX_CLASSES, MAX_POINTS, UNLABELLED, sorted_names
from playground.core.errors import FileProblem
from playground.core.scales import DATES, MAX_CATEGORIES, Scale, decimal_years, in_order
from playground.files.tables.cells import NO_LABEL, from_text, is_gap, is_number, parse_column, parse_number
from playground.files.tables.columns import Columns, require_few_enough
from playground.files.tables.dates import FIRST_SHORT_YEAR, date_order, has_short_year, parse_dates
from playground.files.tables.reading import DATE_ORDERS, Doubt, Progress, Reading
from playground.files.tables.table import Table

ROWS_AT_ONCE = 10_000
MOST_WORDS = 5000
"""A column with more different ones than this holds neither classes nor categories."""


def _spelling(name: str) -> str:
    """Capitals and a closing full stop make no other class, except in codes such as the genotypes AA, Aa and aa."""
    bare = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
    return bare if len(bare) > 1 and not re.fullmatch(r"((.)\2)+", bare) else name


class _Words:
    """A column of classes or categories, as numbers in the order in which they were met."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name, self._places = table, name, dict[str, int]()
        self._is_numeric = name in table.numeric and not table.marked_axes
        self.names: dict[str, int] = {}
        self._spellings: dict[str, str] = {}
        self._respelt: dict[str, str] = {}

    def _place(self, cell: str) -> int:
        text = unicodedata.normalize("NFC", cell.strip().strip("\0"))
        if text.lower() in NO_LABEL:
            return UNLABELLED
        # In a column of numbers, 1, +1 and 1.0 are one class.
        if self._is_numeric and math.isfinite(value := parse_number(text, self._table.decimal or ".")):
            text = str(int(value)) if value.is_integer() else repr(value)
        names = self._table.class_names if self._name == self._table.marked_class else {}
        name = names.get(text) or from_text(text)
        if not self._table.marked_axes:
            usual = self._respelt[name] = self._spellings.setdefault(_spelling(name), name)
            name = usual
        return self.names.setdefault(name, len(self.names))

    def read(self, cells: Sequence[str]) -> Array:
        if len(self._places) < MOST_WORDS:
            self._places |= {
                cell: self._place(cell) for cell, _ in Counter(cells).most_common() if cell not in self._places
            }
        return np.fromiter(map(self._places.get, cells, repeat(UNLABELLED)), np.int32)

    @property
    def notes(self) -> list[str]:
        return [f"“{name}” was read as “{usual}”." for name, usual in self._respelt.items() if name != usual][:5]

    def used(self, places: Array) -> list[str]:
        names = list(self.names)
        return [names[place] for place in np.unique(places[places >= 0]).tolist()]

    def renumbered(self, places: Array, order: Sequence[str]) -> Array:
        new = {name: place for place, name in enumerate(order)}
        return np.array([*(new.get(name, UNLABELLED) for name in self.names), UNLABELLED])[places]


class _Axis:
    def __init__(self, table: Table, name: str, reading: Reading) -> None:
        self.name, self._decimal, self.stray, self._read = name, table.decimal or ".", "", 0
        cells, self.notes = table.cells(name), list[str]()
        self._order = self._date_order(cells, reading) if table.kinds[name] == "date" else ""
        self._words = None if self._order or name in table.numeric else _Words(table, name)
        if self._words and not 0 < len(table.categories(name)) <= MAX_CATEGORIES:
            example = next((f"text such as “{cell[:40]}”" for cell in cells if not is_gap(cell)), "nothing")
            raise FileProblem(
                f"“{name}” holds {example}, but an axis needs numbers, dates or up to {MAX_CATEGORIES} categories. "
                f"Choose from: {', '.join(table.possible_axes[:30]) or 'none'}."
            )
        if table.decimal is None and (cell := next((cell for cell in cells if "," in cell and is_number(cell)), None)):
            raise Doubt(
                f"In “{name}”, the comma of “{cell}” could mark decimals or thousands.",
                "Say which is the decimal mark: --decimal , or --decimal . (decimal= in Python).",
                {"Decimals": {"decimal": ","}, "Thousands": {"decimal": "."}},
            )

    def _date_order(self, cells: Sequence[str], reading: Reading) -> str:
        order, doubtful = (reading.dates, "") if reading.dates else date_order(cells)
        if order is None:
            raise Doubt(
                f"In “{self.name}”, “{doubtful}” could have its day or its month first.",
                "Say which: --dates day-first or --dates month-first (dates= in Python).",
                {words: {"dates": order} for order, words in DATE_ORDERS.items()},
            )
        if any(map(has_short_year, cells[:20])):
            self.notes.append(
                f"The two-digit years of “{self.name}” were read as 19{FIRST_SHORT_YEAR} to 20{FIRST_SHORT_YEAR - 1}."
            )
        return order

    def read(self, cells: Sequence[str]) -> Array:
        if self._words:
            return np.where((places := self._words.read(cells)) < 0, np.nan, places)
        cells = [cell.strip().strip("\0") for cell in cells]
        values = parse_dates(cells, self._order) if self._order else parse_column(cells, self._decimal)
        strays = (row for row in np.flatnonzero(np.isnan(values)).tolist() if not is_gap(cells[row]))
        if not self.stray and (row := next(strays, None)) is not None:
            kind = "a date" if self._order else "a number"
            self.stray = (
                f"In data row {self._read + row + 1:,}, “{self.name}” is “{cells[row][:40]}”, which is not {kind}."
            )
        self._read += len(cells)
        return values

    def finished(self, values: Array, order: Sequence[str] | None) -> tuple[Array, Scale]:
        if not self._order and re.search(r"(?i)\bdate\b", self.name) and 20_000 < values.min() <= values.max() < 80_000:
            self.notes.append(f"“{self.name}” was read as a spreadsheet's dates: days since 30 December 1899.")
            return decimal_years(np.datetime64("1899-12-30") + (values * 86_400).astype("timedelta64[s]")), DATES
        if self._words is None:
            return values, DATES if self._order else None
        if len(names := tuple(order or in_order(self._words.used(values.astype(int))))) > MAX_CATEGORIES:
            raise FileProblem(f"“{self.name}” has more than {MAX_CATEGORIES} categories. Choose another axis.")
        self.notes += self._words.notes
        return self._words.renumbered(values.astype(int), names), names


def _look_alikes(names: Scale) -> Iterator[str]:
    """They may be typing errors, or they may be the alleles A and a."""
    first: dict[str, str] = {}
    for name in names if isinstance(names, tuple) else ():
        if (other := first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            yield f"“{other}” and “{name}” were kept apart. If they are the same, spell them alike in the file."


def _plural(kind: str) -> str:
    noun = next(word for word in ("repeat", "row", "comment") if word in kind)
    return kind.replace(noun, f"{noun}s", 1)


def to_dataset(
    table: Table, columns: Columns, reading: Reading, progress: Progress = lambda _: None
) -> tuple[Dataset, list[str]]:
    """The dataset, and a sentence for each thing that was left out or assumed."""
    if reading.sample is not None and not 1 <= reading.sample <= MAX_POINTS:
        raise FileProblem(f"A sample has 1 to {MAX_POINTS:,} points, not {reading.sample}.")
    axes, classes = [_Axis(table, name, reading) for name in (columns.x, columns.y)], _Words(table, columns.label)
    wanted = [
        table.names.index(name)
        for name in (columns.x, columns.y, columns.label or columns.x, columns.names or columns.x)
    ]
    others, pieces, point_names = Counter[str](), [], list[str]()
    rows = map(itemgetter(*wanted), table.rows(others))
    while piece := list(islice(rows, ROWS_AT_ONCE)):
        x, y, label, named = zip(*piece, strict=True)
        point_names += named if columns.names else ()
        pieces.append((axes[0].read(x), axes[1].read(y), classes.read(label) if columns.label else np.full(len(x), -1)))
        progress(min(len(pieces) * ROWS_AT_ONCE / max(table.length, 1), 1))
    xs, ys, labels = map(np.concatenate, zip(*pieces, strict=True)) if pieces else (np.empty(0),) * 3
    if not len(kept := np.flatnonzero(~np.isnan(xs + 0 * ys))):
        raise FileProblem(f"No row of “{table.source}” has both “{columns.x}” and “{columns.y}”. Choose other columns.")

    notes = [*table.notes]
    if len(kept) < len(xs):
        notes.append(
            f"Left out {count(len(xs) - len(kept), 'row')} of {len(xs):,} with no “{columns.x}” or no “{columns.y}”."
        )
    if kinds := [count(amount, kind, _plural(kind)) for kind, amount in others.items() if amount]:
        notes.append(f"Left out {', '.join(kinds)}.")
    if reading.sample is not None and reading.sample < len(kept):
        notes.append(f"This is a sample of {reading.sample:,} of the {len(kept):,} rows.")
        kept = np.sort(np.random.default_rng(0).choice(kept, int(reading.sample), replace=False))
    require_few_enough(table.source, len(kept), reading, len(kept))

    names = sorted_names(set(classes.used(labels[kept])))
    if len(names) > MAX_CLASSES:
        many = f"“{columns.label}” has {len(names):,} different values, more than the limit of {MAX_CLASSES} classes."
        if reading.label:
            raise FileProblem(f"{many} Choose another column for the label, or none.")
        names, notes = [], [*notes, f"{many} So the points have no labels."]
    # States stand in the order of their classes.
    placed = [
        axis.finished(values[kept], names if axis.name == columns.label else None)
        for axis, values in zip(axes, (xs, ys), strict=True)
    ]
    (x_values, x_scale), (y_values, y_scale) = placed
    notes += dict.fromkeys(note for axis in axes for note in (axis.stray, *axis.notes) if note)
    notes += [note for note in classes.notes if note not in notes]
    notes += dict.fromkeys(note for each in (x_scale, y_scale, tuple(names)) for note in _look_alikes(each))
    points, indices = np.c_[x_values, y_values], classes.renumbered(labels[kept], names)
    own = [from_text(point_names[row].strip().strip("\0")) for row in kept.tolist()] if columns.names else None
    return Dataset.indexed(points, indices, names, (columns.x, columns.y), scales=(x_scale, y_scale), names=own), notes
