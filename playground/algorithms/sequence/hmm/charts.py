"""Charts of a hidden Markov model's states over time. Times count from 0 here, and `TimeAxis` places them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.chains.picture import SHARE_TICKS
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.core import Areas, Array, Chart, Dataset, Lines, Mark, Points
from playground.plotting import rectangles, segments

COLUMNS = 400
"""A longer sequence is averaged into this many."""
TRELLIS = 120
"""Beyond this length the beaten paths would be a blot."""
FEWEST_IN_TIME = 5
"""Fewer points may well rise in x by chance."""


@dataclass(frozen=True, eq=False)
class TimeAxis:
    """Observations lie at their own x if that is time, and otherwise at 1, 2, 3…"""

    places: Array
    sides: Array
    """Of each observation's column, so one more than there are places."""
    name: str
    is_x: bool

    @classmethod
    def of(cls, data: Dataset) -> "TimeAxis":
        x = data.x
        if len(x) < FEWEST_IN_TIME or (np.diff(x) < 0).any() or x[0] == x[-1]:
            return cls(1 + np.arange(len(x)), 0.5 + np.arange(len(x) + 1), "time", False)
        half = np.ptp(x) / (len(x) - 1) / 2
        return cls(x, np.r_[x[0] - half, (x[:-1] + x[1:]) / 2, x[-1] + half], data.axes[0], True)

    def __len__(self) -> int:
        return len(self.places)

    def playhead(self, time: int | None, bottom: float, top: float) -> list[Mark]:
        return [] if time is None else [Lines(np.c_[self.sides[[time + 1] * 2], [bottom, top]], "main", glide="now")]

    def chart(self, title: str, marks: Sequence[Mark], id: str = "over-time", **options: Any) -> Chart:
        strip = self.is_x and id == "over-time"
        # Very large or small places have a note such as ×10⁶, which needs the room of a label.
        is_plain = 0.01 < np.abs(self.sides).max() < 1e4
        return Chart(
            title, marks, x_range=(self.sides[0], self.sides[-1] if len(self) else 1.5), x_whole=not self.is_x,
            x_label="" if strip and is_plain else self.name,
            place="strip" if strip else "below", layer=id, id=id, **options,
        )  # fmt: skip


def _edges(length: int, first: int, stop: int) -> Array:
    """Column edges from one time to another. They stay put as the playhead moves."""
    width = -(-length // COLUMNS) or 1
    return np.unique(np.clip(np.arange(0, length + width, width), first, stop))


def _stack(shares: Array, first: int, axis: TimeAxis) -> tuple[Array, Array]:
    """The x of each column's two sides, and the (states + 1, sides) heights between the states."""
    edges = _edges(len(axis), first, first + shares.shape[1])
    means = np.add.reduceat(shares, edges[:-1] - first, axis=1, dtype=float) / np.diff(edges)
    heights = np.vstack([np.zeros(len(edges) - 1), means.cumsum(axis=0)])
    return axis.sides[edges].repeat(2)[1:-1], heights.repeat(2, axis=1)


def stacked(shares: Array, first: int, axis: TimeAxis, colours: Array, opacity: float = 0.85) -> Iterator[Mark]:
    """(states, m) probabilities as stacked columns, from the time `first` on."""
    if shares.size:
        xs, heights = _stack(shares, first, axis)
        for state, colour in enumerate(colours.tolist()):
            outline = np.c_[np.r_[xs, xs[::-1]], np.r_[heights[state + 1], heights[state, ::-1]]]
            yield Areas(outline, "fill", colour, opacity=opacity)


def over_time(title: str, marks: Sequence[Mark], axis: TimeAxis, time: int | None) -> Chart:
    averaged = f" (means of {-(-len(axis) // COLUMNS):,} observations)" if len(axis) > COLUMNS else ""
    return axis.chart(title + averaged, [*marks, *axis.playhead(time, 0, 1)], y_range=(0, 1), y_ticks=SHARE_TICKS)


def _runs(path: Array, first: int, axis: TimeAxis, row: int | None, colours: Array) -> Iterator[Mark]:
    """A bar for each stay in a state, all in one row or each in its state's own. Of a long path, a regular sample."""
    stride = 1 + len(axis) // (5 * COLUMNS)
    starts = stride * np.flatnonzero(np.diff(path[::stride], prepend=-2))
    edges, states = axis.sides[first + np.r_[starts, len(path)]], path[starts]
    heights = states if row is None else row
    bars = rectangles(edges[:-1], edges[1:], heights - 0.4, heights + 0.4)
    for state in np.unique(states[states >= 0]).tolist():
        yield Areas(bars[states == state], "fill", int(colours[state]), opacity=0.85)


def trellis(
    tab: Trellis, path: Array, first: int, time: int | None, names: Sequence[str], axis: TimeAxis, colours: Array
) -> Chart:
    """`path`, which begins at the time `first`, and the best way into each state up to its end."""
    length, states, places, stop = tab.T, len(names), axis.places, first + len(path)
    marks: list[Mark] = []
    if length <= TRELLIS:
        state, now = np.nonzero(np.isfinite(tab.log_delta[:stop].T))
        ways = np.stack([np.c_[places[now - 1], tab.came_from[now, state]], np.c_[places[now], state]], axis=1)
        marks += [Lines(ways[now > 0], "thin"), Points(ways[:, 1], "dot", colours[state], size=0.7)]
        vertices = np.c_[places[first:stop], path]
        marks += [Lines(vertices, "main"), Points(vertices, "dot", colours[path], size=1.4)]
    else:
        marks += _runs(path, first, axis, None, colours)
    if time is not None:
        marks.append(Points(np.array([(places[time], path[time - first])]), "active", size=0.7))
    title = "Best ways in, and the best path" if length <= TRELLIS else "The likeliest path"
    return axis.chart(title, marks, y_range=(-0.5, states - 0.5), y_ticks=dict(enumerate(names)))


def comparison(rows: Mapping[str, Array], time: int | None, axis: TimeAxis, colours: Array) -> Chart:
    """One band of colours for each answer, with a tick above the times at which the bands differ."""
    table = np.array(list(rows.values()))
    marks = [mark for row, states in enumerate(table[::-1]) for mark in _runs(states, 0, axis, row, colours)]
    differ = np.flatnonzero(((table != table[0]) & (table >= 0)).any(axis=0))
    top = len(rows) - 0.35
    marks.append(Points(np.c_[axis.places[differ], np.full(len(differ), top)][:: 1 + len(differ) // COLUMNS], "dot"))
    return axis.chart(
        f"The answers differ at {len(differ):,} of {len(axis):,} times", [*marks, *axis.playhead(time, -0.5, top)],
        "compare", y_range=(-0.5, top + 0.25), y_ticks=dict(enumerate(reversed(list(rows)))),
    )  # fmt: skip


def emission_bars(table: Array, symbols: Sequence[str], seen: int | None, colours: Array) -> Chart:
    """Each state's probability of each symbol, with the symbol just seen picked out."""
    places, width = np.arange(len(symbols)), 0.8 / len(table)
    marks: list[Mark] = []
    if seen is not None and seen >= 0:
        marks.append(Areas(rectangles(seen - 0.5, seen + 0.5, 0, 1), "fill", opacity=0.18))
    for state, row in enumerate(table):
        left = places - 0.4 + state * width
        marks.append(Areas(rectangles(left, left + width, 0, row), "fill", int(colours[state]), opacity=0.85))
    return Chart(
        "Probability of each symbol, by state", marks, x_range=(-0.5, len(symbols) - 0.5), y_range=(0, 1),
        x_ticks=dict(enumerate(symbols)), y_ticks=SHARE_TICKS, layer="emissions",
    )  # fmt: skip


def emission_bells(means: Array, deviations: Array, states: Array, seen: float | None, axis: str) -> Chart:
    """Each state's density of y, with a dot at its likelihood of the observation just seen."""
    standard, peaks = np.linspace(-3.5, 3.5, 57), 1 / (deviations * np.sqrt(2 * np.pi))
    marks: list[Mark] = []
    for mean, deviation, peak, state in zip(means, deviations, peaks, states.tolist(), strict=True):
        bell = np.c_[mean + deviation * standard, peak * np.exp(-(standard**2) / 2)]
        marks += [Areas(bell, "fill", state), Lines(bell, "plain", state)]
    top = 1.1 * peaks.max()
    if seen is not None:
        heights = peaks * np.exp(-(((seen - means) / deviations) ** 2) / 2)
        marks.append(Lines(segments((seen, 0), (seen, top)), "dashed"))
        marks.append(Points(np.c_[np.full(len(means), seen), heights], "dot", states, size=1.5))
    span = (means - 3.5 * deviations).min(), (means + 3.5 * deviations).max()
    return Chart(
        "Emissions: each state's density b", marks, x_label=axis, x_range=span, y_range=(0, top), layer="emissions",
        id="emissions",
    )  # fmt: skip
