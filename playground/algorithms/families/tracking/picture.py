"""A track on the canvas. With y alone, a position is drawn at its observation's x."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.families.chains.picture import order_placed
from playground.algorithms.families.tracking import WIDTHS, Tracking, suggested_process_sigma, suggested_sigma
from playground.core import Array, Chart, Dataset, Drawing, Mark, Offer, Points, PointStyle, View, number
from playground.plotting import circle
from playground.plotting.curves import bells

BELL_PIXELS = 30
"""The height of a bell as wide as the sensor's noise."""


def worded(position: Array) -> str:
    return number(position[0], 4) if len(position) == 1 else f"({number(position[0])}, {number(position[1])})"


def placed(positions: Array, x: Array | float) -> Array:
    """(m, observed axes) to (m, 2)."""
    return positions if positions.shape[1] == 2 else np.c_[np.broadcast_to(x, len(positions)), positions]


def outline(view: View, mean: Array, deviation: float, x: float) -> Array:
    """A Gaussian belief: its circle at two deviations, or with y alone its bell, lying on its side."""
    if len(mean) == 2:
        return circle(mean, min(2 * deviation, 100 * max(view.bounds.width, view.bounds.height)))
    peak = BELL_PIXELS * view.params.sigma / max(deviation, view.params.sigma / 3)
    return bells(view, np.array([x]), mean, deviation, peak * view.pixel[0])[0]


def over_time(view: View, title: str, marks: Sequence[Mark], top: float, id: str) -> Chart:
    span = (0.5, len(view.data) + 0.5)
    return Chart(title, marks, x_label="time", x_range=span, y_range=(0, 1.08 * top), x_whole=True, layer=id, id=id)


def x_is_time(data: Dataset, params: Tracking) -> bool:
    """Whether x is being tracked, though it rises as evenly as a clock."""
    if params.observe == "y" or len(data) < 5:
        return False
    gaps = np.diff(data.x)
    return bool(gaps.min() > 0.85 * gaps.max() > 0 and (np.ptp(gaps) < 1e-6 * gaps[0] or data.scales[0]))


def ending(t: int, data: Dataset, params: Tracking) -> str:
    """For the last caption."""
    if t < len(data) - 1:
        return ""
    return " If x is time, observe y alone." if x_is_time(data, params) else ""


def observed(view: View, seen: int, now: int | None) -> Drawing:
    """The points, of which only the first few have been used, and ways to mend how they are read."""
    data, params = view.data, view.params
    yield PointStyle(faded=np.arange(len(data)) >= seen)
    if now is not None:
        yield Points(data.points[now : now + 1], "box", legend="This observation")
    yield from order_placed(view)
    afresh: dict[str, Any] = dict.fromkeys(WIDTHS)
    if x_is_time(data, params):
        yield Offer("Observe y alone", params=afresh | {"observe": "y"}, id="observe-y")
    elif len(data) > 2 and not _noises_suit(data, params):
        yield Offer("Guess q and σ from these points", params=afresh, id="guess-noises")
    if params.observe == "y" and (np.diff(data.x) < 0).any():
        yield Offer("Put the points in order of x", _in_order_of_x, id="order-by-x")


def _noises_suit(data: Dataset, params: Tracking) -> bool:
    """Too small a q does the most harm: it loses the track."""
    q, sigma = suggested_process_sigma(data, params), suggested_sigma(data, params)
    return 2 / 3 < params.process_sigma / q < 3 and 1 / 3 < params.sigma / sigma < 3


def _in_order_of_x(data: Dataset, rng: object) -> Dataset:
    return data.select(np.argsort(data.x, kind="stable"))
