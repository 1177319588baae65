"""The columns that the filters' tables share."""

from typing import Any

from playground.algorithms.families.tracking.picture import is_clock
from playground.core import Array, View


def axis_names(view: View) -> str:
    return "y" if view.params.observe == "y" else "xy"


def by_axis(name: str, values: Array) -> dict[str, Any]:
    """The columns of (rows, observed axes) values."""
    return {name: values[:, 0]} if values.shape[1] == 1 else {f"{name}(x)": values[:, 0], f"{name}(y)": values[:, 1]}


def time_column(view: View, times: Array) -> Array:
    return view.data.x if view.remember("is clock", lambda: is_clock(view.data, view.params)) else times + 1
