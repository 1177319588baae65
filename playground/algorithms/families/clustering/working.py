"""What the tables of the clusterers and of kernel density have in common."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Array, Cell, Dataset, Step, Table, View, Working, denoised, number, subscript
from playground.core.units import AXIS_UNITS
from playground.plotting import run_so_far

WHOLE_MATRIX, MATRIX_CORNER = 10, 6
"""A matrix with more rows than the first is cut to the second."""
FIRST_ROWS = 30


def explained(table: Table, view: View, *sentences: str, answer: str = "") -> Working:
    """A table with its rule. Its title says if it is in standard units, since a copied table has no sentences."""
    lines, units = [sentence for sentence in sentences if sentence], view.data.units
    if units != AXIS_UNITS:
        table = replace(table, title=f"{table.title}, standardised")
        x, y = (
            f"({axis} {'+' if centre < 0 else '−'} {number(abs(centre), 6)}) / {number(deviation, 4)}"
            for axis, centre, deviation in zip(
                "xy", denoised(units.centre, min(units.deviation)), units.deviation, strict=True
            )
        )
        lines.append(f"It is in standard units: x stands for {x}, and y for {y}.")
    return Working(table.title, [table, *lines], answer=answer)


def run_table(view: View, row_of: Callable[[Step[Any]], Mapping[str, Cell] | None], title: str = "") -> Working:
    table = run_so_far(view, row_of)
    return explained(replace(table, title=title or table.title), view)


def tidied(places: Array, data: Dataset) -> Array:
    """Places or offsets, (..., 2), without rounding error. Each axis is judged by its own size."""
    sizes = np.abs(data.points).max(axis=0) / 100
    return np.stack([denoised(places[..., axis], sizes[axis]) for axis in (0, 1)], axis=-1)


def symbols(pattern: str, amount: int) -> list[str]:
    """From "μ#", μ₁, μ₂ and so on."""
    return [pattern.replace("#", subscript(j + 1)) for j in range(amount)]


def places_by_heading(letter: str, places: Array, data: Dataset) -> dict[str, Cell]:
    """The centres as one row of a run's table."""
    headings = [f"{name} {axis}" for name in symbols(f"{letter}#", len(places)) for axis in "xy"]
    return dict(zip(headings, tidied(places, data).ravel().tolist(), strict=True))


def markers(rows: Iterable[int], groups: Array | None) -> list[int | None]:
    """A table's markers, given each point's group. A group that holds no point has none in the plot to match."""
    return [row if groups is not None and (groups == row).any() else None for row in rows]


def listed(data: Dataset, rows: Sequence[int] | Array, most: int = 8) -> str:
    """The points' names, or the first few of them."""
    if len(rows) <= most:
        return ", ".join(map(data.name, rows))
    return f"{listed(data, rows[: most // 2])} + {len(rows) - most // 2:,} more"


def affordable_rows(data: Dataset, most: int, wanted: Sequence[int] | Array = ()) -> tuple[Array, str]:
    """For a table in which each row takes a pass over all the points, with a sentence if some are left out."""
    if len(data) <= most:
        return np.arange(len(data)), ""
    also = ", and those that this step chose" if len(wanted) else ""
    rows = np.union1d(np.arange(FIRST_ROWS), np.asarray(wanted, dtype=int))
    return rows, f"It lists only the first {FIRST_ROWS} of the {len(data):,} points{also}."


def between_points(view: View, id: str, title: str, measure: Callable[[Array, Array], Array], rule: str) -> Working:
    """`measure` gives the matrix between two sets of points."""
    n = len(view.data)
    data = view.data.select(np.arange(n if n <= WHOLE_MATRIX else MATRIX_CORNER))
    names = [data.name(row) for row in range(len(data))]
    rows = [[name, *cells] for name, cells in zip(names, measure(data.points, data.points).tolist(), strict=True)]
    table = Table(["Point", *distinct(names)], rows, title=title, id=id, points=data.ids)
    return explained(table, view, rule, f"It shows only the first {len(data)} of the {n:,} points." * (len(data) < n))


def distinct(names: Sequence[str]) -> list[str]:
    """As headings, where two points may have one name."""
    return [
        f"{name} ({names[:place].count(name) + 1})" if name in names[:place] else name
        for place, name in enumerate(names)
    ]
