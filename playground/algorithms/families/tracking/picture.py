"""A track on the canvas. With y alone, a position is drawn at its observation's x."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.families.chains.picture import order_placed
from playground.algorithms.families.tracking.fit import scales, transition, usual_step, whole_steps
from playground.algorithms.families.tracking.params import WIDTHS, Suggest, Tracking
from playground.algorithms.families.tracking.noises import ratio_of_jumps
from playground.core import Array, Chart, Dataset, Drawing, Equation, Lines, Offer, Points, PointStyle, View, number
from playground.core.scales import worded as on_scale
from playground.plotting import circle
from playground.plotting.curves import bells

BELL_PIXELS = 30
"""The height of a bell as wide as the sensor's noise."""
IN_A_GAP, IN_ALL_GAPS = 48, 3000
"""The most times at which a belief is drawn between observations."""
TANGLED, CROWDED = 30_000, 400
"""The pixels of a track, and the times in a chart, beyond which thick lines are a blot, and slow to paint."""
FINE = 0.35
"""The weight of those lines instead."""


def track_weight(view: View, usual: float = 1.0) -> float:
    return FINE if (np.abs(np.diff(view.data.points, axis=0)) / view.pixel).sum() > TANGLED else usual


def chart_weight(view: View, usual: float = 1.0) -> float:
    return FINE if len(view.data) > CROWDED else usual


def worded(position: Array) -> str:
    return number(position[0], 4) if len(position) == 1 else f"({number(position[0])}, {number(position[1])})"


def placed(positions: Array, x: Array | float) -> Array:
    """(m, observed axes) to (m, 2)."""
    return positions if positions.shape[1] == 2 else np.c_[np.broadcast_to(x, len(positions)), positions]


def outline(view: View, mean: Array, deviation: float, x: float) -> Array:
    """A Gaussian belief: its ellipse at two deviations, or with y alone its bell, lying on its side."""
    if len(mean) == 2:
        reach = 100 * max(view.bounds.width, view.bounds.height)
        return mean + np.minimum(2 * deviation * scales(view.params), reach) * circle(0, 1)
    peak = BELL_PIXELS * view.params.sigma / max(deviation, view.params.sigma / 3)
    return bells(view, np.array([x]), mean, deviation, peak * view.pixel[0])[0]


class Gaps(NamedTuple):
    """Predictions at times between observations. Each array begins with (gaps, times in a gap)."""

    steps: Array
    x: Array
    m: Array
    P: Array


def across_gaps(view: View, times: Array, rows: Array, m: Array, P: Array) -> Gaps:
    """From the beliefs m and P at these rows to the time of the next row, with both ends."""
    x, lengths = view.data.x, (times[rows + 1] - times[rows])[:, None]
    parts = min(lengths.max(), IN_A_GAP, max(IN_ALL_GAPS // len(rows), 2))
    steps = np.rint(lengths * np.linspace(0, 1, parts + 1))
    F, Q = transition(view.params, steps)
    places = x[rows, None] + (x[rows + 1] - x[rows])[:, None] * steps / lengths
    return Gaps(steps, places, F @ m[:, None], F @ P[:, None] @ F.swapaxes(-1, -2) + Q)


def position_deviations(P: Array) -> Array:
    return np.sqrt(P[..., 0, 0].clip(0))


def steps_to(view: View, row: int, x: float) -> int:
    """From an observation to one more at x. A place that is not ahead stands for the next step."""
    usual = usual_step(view.data.x) if view.params.observe == "y" else 0.0
    return max(int(whole_steps(x - view.data.x[row : row + 1], usual)[0]), 1)


def steps_before(times: Array, t: int) -> int:
    return int(times[t] - times[t - 1])


def along_y(params: Tracking) -> str:
    """For a deviation, where the axes have different ones."""
    return " along y" * bool(scales(params)[0] != 1)


def is_clock(data: Dataset, params: Tracking) -> bool:
    """Whether the times are read from x, and not just counted."""
    return params.observe == "y" and usual_step(data.x) != 0


def time_of(data: Dataset, params: Tracking, times: Array, t: int) -> str:
    """Such as "time 1899"."""
    x = data.x
    # A clock that counts the steps needs no look at the rest of the points.
    if params.observe != "y" or x[t] == times[t] + 1 or not is_clock(data, params):
        return f"time {times[t] + 1:,}"
    text = on_scale(x[t], data.scales[0], 7)
    return f"time {text.replace(',', '') if abs(x[t]) < 10_000 else text}"


def over_time(view: View, times: Array, title: str, marks: Sequence[Lines | Points], top: float, id: str) -> Chart:
    """The marks' first coordinate is the time in steps, from 1. Where x is time, they go under the plot, at their x."""
    x, heights = view.data.x, (0, 1.08 * top)
    if not view.remember("is clock", lambda: is_clock(view.data, view.params)):
        span = (0.5, times[-1] + 1.5)
        return Chart(title, marks, x_label="time", x_range=span, y_range=heights, x_whole=True, layer=id, id=id)
    moved = [replace(mark, xy=np.c_[np.interp(mark.xy[:, 0], times + 1, x), mark.xy[:, 1]]) for mark in marks]
    name = view.data.axes[0]
    return Chart(
        title, moved, x_label=name, x_range=(x.min(), x.max()), y_range=heights, place="strip", layer=id, id=id
    )


def equation(params: Tracking) -> Equation:
    """The model: how the hidden position x moves, and how it is observed."""
    push, error = (f"N(0, {_squared(each)})" for each in (params.process_sigma, params.sigma))
    x = "y" if params.observe == "y" or along_y(params) else "x"
    move = f"{x}ₜ = {x}ₜ₋₁ + " + (push if params.motion == "level" else "vₜ")
    return Equation(f"vₜ = vₜ₋₁ + {push},  " * (params.motion == "velocity") + f"{move},  zₜ = {x}ₜ + {error}")


def _squared(deviation: float) -> str:
    text = number(deviation, 4)
    return f"({text})²" if "×" in text else f"{text}²"


def x_is_time(data: Dataset, params: Tracking) -> bool:
    """Whether x is being tracked, though it rises as evenly as a clock, of which some readings may be missing."""
    if params.observe == "y" or len(data) < 5 or (usual := usual_step(data.x)) <= 0:
        return False
    steps = np.diff(data.x) / usual
    is_even = np.abs(steps - steps.round()) < (0.15 if data.scales[0] else 1e-6)
    return bool(is_even.all() and np.mean(steps.round() == 1) > 0.5)


def ending(t: int, data: Dataset, params: Tracking) -> str:
    """For the last caption."""
    if t < len(data) - 1:
        return ""
    return " If x is time, observe y alone." if x_is_time(data, params) else ""


def observed(view: View, seen: int, now: int | None, suggest: Suggest) -> Drawing:
    """The points, of which only the first few have been used, and ways to mend how they are read."""
    data, params = view.data, view.params
    yield equation(params)
    yield PointStyle(faded=np.arange(len(data)) >= seen)
    if now is not None:
        yield Points(data.points[now : now + 1], "box", legend="This observation")
    yield from order_placed(view)
    afresh: dict[str, Any] = dict.fromkeys(WIDTHS)
    if x_is_time(data, params):
        yield Offer("Observe y alone", params=afresh | {"observe": "y"}, id="observe-y")
    elif len(data) > 2 and not view.remember("noises suit", lambda: _noises_suit(data, params, suggest)):
        yield Offer("Guess q and σ from these points", params=afresh, id="guess-noises")
    if params.observe == "y" and (np.diff(data.x) < 0).any():
        yield Offer("Put the points in order of x", _in_order_of_x, id="order-by-x")


def _noises_suit(data: Dataset, params: Tracking, suggest: Suggest) -> bool:
    """Too small a q does the most harm: it loses the track."""
    fresh = replace(params, x_noise=ratio_of_jumps(data))
    q, sigma = suggest(data, fresh)
    ratios = scales(params) / scales(fresh)
    pushes, errors = ratios * params.process_sigma / q, ratios * params.sigma / sigma
    return bool(((pushes > 2 / 3) & (pushes < 3) & (errors > 1 / 3) & (errors < 3)).all())


def _in_order_of_x(data: Dataset, rng: object) -> Dataset:
    return data.select(np.argsort(data.x, kind="stable"))
