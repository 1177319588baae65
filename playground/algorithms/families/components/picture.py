"""Axes through a cloud, and the cloud in its new coordinates."""

import numpy as np

from playground.core import Array, Chart, Dataset, Lines, Mark, Points, View, number
from playground.plotting import line_across, segments
from playground.plotting.curves import bracketed

MOST_MARKED = 1500


def marked(data: Dataset) -> slice:
    """All the rows, or evenly spaced ones where there are too many to give each a mark."""
    return slice(None, None, -(-len(data) // MOST_MARKED))


def line_through(view: View, point: Array, direction: Array) -> Array:
    normal = np.array([-direction[1], direction[0]])
    return line_across(view.bounds, normal, -normal @ point)


def pair(values: Array, digits: int = 3) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def weighted_sum(weights: Array, values: Array) -> str:
    return " + ".join(
        f"{bracketed(weight)} × {bracketed(value)}" for weight, value in zip(weights, values, strict=True)
    )


def coordinates_chart(
    title: str, view: View, Z: Array, reach: float, names: tuple[str, str], under: list[Mark]
) -> Chart:
    """`Z` has a row for each marked point. The chart reaches equally far every way, so a rotation looks like one."""
    span = (-1.08 * reach, 1.08 * reach)
    marks = [
        Lines(segments([[-9 * reach, 0], [0, -9 * reach]], [[9 * reach, 0], [0, 9 * reach]]), "faint"),
        *under,
        Points(Z, "data", view.data.labels[marked(view.data)], size=0.65, glide="coordinates"),
    ]
    return Chart(
        title, marks, x_label=names[0], y_label=names[1], x_range=span, y_range=span, equal=True,
        layer="coordinates", id="coordinates",
    )  # fmt: skip
