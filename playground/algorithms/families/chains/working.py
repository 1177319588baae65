"""The tables that chains share."""

from collections.abc import Sequence
from typing import Any

from playground.core import Array, Table


def by_state(pattern: str, names: Sequence[str], values: Array) -> dict[str, Any]:
    """The columns of (rows, states) values, headed such as "from {}"."""
    return {pattern.format(name): column for name, column in zip(names, values.T, strict=True)}


def matrix_table(id: str, title: str, names: Sequence[str], matrix: Array, **more: Any) -> Table:
    """From row to column, with each row's sum."""
    columns = {"From": list(names), **by_state("to {}", names, matrix), "Sum": matrix.sum(axis=1)}
    return Table.of(id, title, columns, **more)
