"""A table of numbers. Its cells stay unrounded until they are shown."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from playground.core import wording
from playground.core.arrays import Array
from playground.core.dataset import Dataset

Cell: TypeAlias = str | int | float
RUN = "run"
"""The id of the table that has a row for each step so far."""
LARGEST_DENOMINATOR = 1000


class Rows(Sequence[tuple[Cell, ...]]):
    """The rows of some columns. Each is put together when it is read, so 200,000 of them cost nothing."""

    def __init__(self, columns: Sequence[Any]) -> None:
        if len(set(map(len, columns))) > 1:
            raise ValueError(f"A table's columns have different lengths: {[len(column) for column in columns]}.")
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0]) if self._columns else 0

    @overload
    def __getitem__(self, row: int) -> tuple[Cell, ...]: ...
    @overload
    def __getitem__(self, row: slice) -> "Rows": ...
    def __getitem__(self, row: Any) -> Any:
        cells = [column[row] for column in self._columns]
        if isinstance(row, slice):
            return Rows(cells)
        return tuple(cell.item() if isinstance(cell, np.generic) else cell for cell in cells)

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self[:20]))}{', …' * (len(self) > 20)}]"


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    groups: Sequence[int | None] | Array | None = None
    """A group's marker in front of each row. None and -1 leave it out."""
    _: KW_ONLY
    title: str = ""
    """Without one, it takes that of its `Working`."""
    id: str = ""
    """What lessons call it. Without one, its title makes it."""
    points: Sequence[int] | Array | None = None
    """The id of each row's point, or -1. Pointing at the row lights that point."""
    given: int = 1
    """How many columns, from the left, the question gives. A sheet to fill in leaves the others blank."""
    active: Sequence[int] = ()
    """The rows that this step is about."""
    total: Sequence[Cell] = ()
    """A last row, such as the columns' sums, which stays in sight while the others scroll."""

    @classmethod
    def of(cls, id: str, title: str, columns: Mapping[str, Any], **more: Any) -> "Table":
        """From each heading's column, which is an array or a list."""
        return cls(list(columns), Rows(list(columns.values())), title=title, id=id, **more)

    @classmethod
    def of_points(cls, id: str, title: str, data: Dataset, columns: Mapping[str, Any], **more: Any) -> "Table":
        """A row for each point, which starts with its name. `given` counts that column too."""
        names = [data.name(row) for row in range(len(data))] if data.name_by_id else data.rows + 1
        return cls(["Point", *columns], Rows([names, *columns.values()]), title=title, id=id, points=data.ids, **more)

    def row(self, index: int) -> Sequence[Cell]:
        """The total counts as the row after the last."""
        return self.rows[index] if index < len(self.rows) else self.total

    @property
    def height(self) -> int:
        return len(self.rows) + bool(self.total)

    def group(self, index: int) -> int | None:
        group = self.groups[index] if self.groups is not None and index < len(self.rows) else None
        return None if group is None or group < 0 else int(group)

    def __repr__(self) -> str:
        return f"<Table “{self.title}”: {', '.join(self.columns)}; {wording.count(len(self.rows), 'row')}>"


class Blank(Table):
    """One to fill in."""


def blanked(table: Table, columns: Collection[str] = (), most: int = 1000) -> Blank:
    """With those columns empty, or else all that are not given. Markers and bold rows would give answers away."""
    hidden = [heading in columns if columns else at >= table.given for at, heading in enumerate(table.columns)]
    rows = [["" if hide else cell for cell, hide in zip(row, hidden, strict=False)] for row in table.rows[:most]]
    total = [cell if isinstance(cell, str) else "" for cell in table.total]
    points = None if table.points is None else table.points[:most]
    return Blank(table.columns, rows, title=table.title, id=table.id, points=points, given=table.given, total=total)


def cell_text(cell: Cell, fractions: bool = False) -> str:
    if isinstance(cell, str):
        return cell
    if fractions and (fraction := simple_fraction(cell)):
        return str(fraction).replace("-", "−")
    # Years must keep their fractions, and read better without a comma.
    text = wording.number(cell, 4 if not abs(cell) >= 100 else 5 if abs(cell) < 1000 or abs(cell) >= 1e7 else 6)
    return text.replace(",", "") if abs(cell) < 10_000 else text


def simple_fraction(value: float) -> Fraction | None:
    if not math.isfinite(value) or abs(value) > 1000 or float(value).is_integer():
        return None
    fraction = Fraction(float(value)).limit_denominator(LARGEST_DENOMINATOR)
    return fraction if abs(fraction - value) <= 1e-12 * abs(value) else None


def denoised(values: ArrayLike, scale: float | None = None) -> Array:
    """With 0 for what is only rounding error beside `scale`, or beside the largest of them, as it is on paper."""
    array = np.asarray(values, dtype=float)
    largest = np.abs(array[np.isfinite(array)]).max(initial=0) if scale is None else abs(scale)
    return np.where(np.abs(array) <= 1e-12 * largest, 0.0, array)
