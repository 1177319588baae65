"""A regression curve on the canvas: its graph, residuals, noise and predictions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from playground.core import Array, Drawing, Lines, Points, View, number
from playground.core.marks import LineRole
from playground.plotting.shapes import segments

Function = Callable[[Array], Array]

CURVE_SAMPLES = 400
MAX_RESIDUALS = 2000
MAX_SQUARES = 300


def near_view(view: View, y: Array) -> Array:
    """Heights kept within reach of the view, since a diverging fit's are too large to paint."""
    reach = 20 * view.bounds.height
    return np.clip(y, view.bounds.bottom - reach, view.bounds.top + reach)


def graph(view: View, x: Array, y: Array) -> Array:
    return np.c_[x, near_view(view, y)]


def band(view: View, x: Array, mean: Array, deviation: Array) -> Array:
    """The polygon within two standard deviations of the mean."""
    return np.r_[graph(view, x, mean + 2 * deviation), graph(view, x, mean - 2 * deviation)[::-1]]


def across_view(view: View) -> Array:
    """The x at which a curve is sampled."""
    return np.linspace(view.bounds.left, view.bounds.right, CURVE_SAMPLES)


def curve(view: View, function: Function) -> Array:
    """The function's graph across the view."""
    x = across_view(view)
    return graph(view, x, function(x))


def some_points(view: View, most: int) -> Array:
    """All the points, or evenly spaced rows where there are too many to give each a mark."""
    return view.data.points[:: -(-len(view.data) // most)]


def residuals(view: View, function: Function, role: LineRole = "thin", **options: Any) -> Lines:
    points = some_points(view, MAX_RESIDUALS)
    feet = np.c_[points[:, 0], near_view(view, function(points[:, 0]))]
    return Lines(segments(points, feet), role if len(points) <= MAX_SQUARES else "faint", **options)


def bells(view: View, x: Array, means: Array, sigma: float, width: float) -> Array:
    """Gaussian densities of y, lying on their sides, as closed polygons."""
    z = np.r_[-3.5, np.linspace(-3.5, 3.5, 57), 3.5, -3.5]
    density = np.r_[0, np.exp(-(z[1:-2] ** 2) / 2), 0, 0]
    return np.stack([x[:, None] + width * density, near_view(view, means[:, None] + sigma * z)], axis=-1)


def prediction(view: View, x: float, y: float) -> Drawing:
    """The probe's place on the curve. Its value is printed at the crosshair."""
    at = np.array([[x, near_view(view, np.array(y))]])
    yield Lines(segments([x, view.bounds.bottom], at), "dashed", weight=0.7)
    yield Points(at, "active")


def place_digits(x: float, width: float) -> int:
    """Enough digits that positions near x can be subtracted by hand, to a thousandth of a width."""
    return int(np.clip(4 + math.log10(max(abs(x) / width, 1)), 4, 15))


def bracketed(value: float, digits: int = 3) -> str:
    """A number that is fit to follow an operator."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)
