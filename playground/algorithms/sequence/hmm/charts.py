"""Charts of a hidden Markov model's states over time. Times count from 0 here, and from 1 on the axis."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from playground.algorithms.families.chains.picture import SHARE_TICKS
from playground.algorithms.sequence.hmm.trellis import Trellis
from playground.core import Areas, Array, Chart, Lines, Mark, Points
from playground.plotting import rectangles

COLUMNS = 400
"""A longer sequence is averaged into this many."""
TRELLIS = 120
"""Beyond this length the beaten paths would be a blot."""


def _edges(length: int, first: int, stop: int) -> Array:
    """Column edges from one time to another. They stay put as the playhead moves."""
    width = -(-length // COLUMNS) or 1
    return np.unique(np.clip(np.arange(0, length + width, width), first, stop))


def _stack(shares: Array, first: int, length: int) -> tuple[Array, Array]:
    """The x of each column's two sides, and the (states + 1, sides) heights between the states."""
    edges = _edges(length, first, first + shares.shape[1])
    means = np.add.reduceat(shares, edges[:-1] - first, axis=1, dtype=float) / np.diff(edges)
    heights = np.vstack([np.zeros(len(edges) - 1), means.cumsum(axis=0)])
    return edges.repeat(2)[1:-1] + 0.5, heights.repeat(2, axis=1)


def stacked(shares: Array, first: int, length: int, opacity: float = 0.85) -> Iterator[Mark]:
    """(states, m) probabilities as stacked columns, from the time `first` on."""
    if shares.size:
        xs, heights = _stack(shares, first, length)
        for state in range(len(shares)):
            outline = np.c_[np.r_[xs, xs[::-1]], np.r_[heights[state + 1], heights[state, ::-1]]]
            yield Areas(outline, "fill", state, opacity=opacity)


def over_time(title: str, marks: Sequence[Mark], length: int, time: int | None) -> Chart:
    playhead = [] if time is None else [Lines(np.array([(time + 1.5, 0), (time + 1.5, 1)]), "main", glide="now")]
    averaged = f" (means of {-(-length // COLUMNS):,} observations)" if length > COLUMNS else ""
    return Chart(
        title + averaged, [*marks, *playhead], x_range=(0.5, max(length, 1) + 0.5), y_range=(0, 1),
        y_ticks=SHARE_TICKS, x_label="time", x_whole=True, layer="over-time", id="over-time",
    )  # fmt: skip


def _runs(path: Array, first: int, length: int, row: int | None) -> Iterator[Mark]:
    """A bar for each stay in a state, all in one row or each in its state's own. Of a long path, a regular sample."""
    stride = 1 + length // (5 * COLUMNS)
    starts = stride * np.flatnonzero(np.diff(path[::stride], prepend=-2))
    edges, states = first + np.r_[starts, len(path)] + 0.5, path[starts]
    heights = states if row is None else row
    bars = rectangles(edges[:-1], edges[1:], heights - 0.4, heights + 0.4)
    for state in np.unique(states[states >= 0]).tolist():
        yield Areas(bars[states == state], "fill", state, opacity=0.85)


def trellis(tab: Trellis, path: Array, first: int, reached: int, time: int | None, names: Sequence[str]) -> Chart:
    """The best way into each state up to the time `reached`, and `path`, which begins at the time `first`."""
    length, states = tab.T, len(names)
    marks: list[Mark] = []
    if length <= TRELLIS:
        state, now = np.nonzero(np.isfinite(tab.log_delta[: reached + 1].T))
        ways = np.stack([np.c_[now, tab.came_from[now, state]], np.c_[now + 1, state]], axis=1)
        marks += [Lines(ways[now > 0], "thin"), Points(ways[:, 1], "dot", state, size=0.7)]
        vertices = np.c_[first + 1 + np.arange(len(path)), path]
        marks += [Lines(vertices, "main"), Points(vertices, "dot", path, size=1.4)]
    else:
        marks += _runs(path, first, length, None)
    if time is not None:
        marks.append(Points(np.array([(time + 1, path[time - first])]), "active", size=0.7))
    return Chart(
        "The best way into each state, and the best path" if length <= TRELLIS else "The likeliest path",
        marks, x_range=(0.5, max(length, 1) + 0.5), y_range=(-0.5, states - 0.5), y_ticks=dict(enumerate(names)),
        x_label="time", x_whole=True, layer="over-time", id="over-time",
    )  # fmt: skip


def comparison(rows: Mapping[str, Array], time: int | None) -> Chart:
    """One band of colours for each answer, with a tick above the times at which the bands differ."""
    table = np.array(list(rows.values()))
    length = table.shape[1]
    marks = [mark for row, states in enumerate(table[::-1]) for mark in _runs(states, 0, length, row)]
    differ = np.flatnonzero(((table != table[0]) & (table >= 0)).any(axis=0))
    top = len(rows) - 0.35
    marks.append(Points(np.c_[differ + 1, np.full(len(differ), top)][:: 1 + len(differ) // COLUMNS], "dot"))
    if time is not None:
        marks.append(Lines(np.array([(time + 1.5, -0.5), (time + 1.5, top)]), "main", glide="now"))
    return Chart(
        f"The answers differ at {len(differ):,} of {length:,} times", marks, x_range=(0.5, max(length, 1) + 0.5),
        y_range=(-0.5, top + 0.25), y_ticks=dict(enumerate(reversed(list(rows)))), x_label="time", x_whole=True,
        layer="compare", id="compare",
    )  # fmt: skip


def emission_bars(table: Array, symbols: Sequence[str], seen: int | None) -> Chart:
    """Each state's probability of each symbol, with the symbol just seen picked out."""
    places, width = np.arange(len(symbols)), 0.8 / len(table)
    marks: list[Mark] = []
    if seen is not None and seen >= 0:
        marks.append(Areas(rectangles(seen - 0.5, seen + 0.5, 0, 1), "fill", opacity=0.18))
    for state, row in enumerate(table):
        left = places - 0.4 + state * width
        marks.append(Areas(rectangles(left, left + width, 0, row), "fill", state, opacity=0.85))
    return Chart(
        "Probability of each symbol, by state", marks, x_range=(-0.5, len(symbols) - 0.5), y_range=(0, 1),
        x_ticks=dict(enumerate(symbols)), y_ticks=SHARE_TICKS, layer="emissions",
    )  # fmt: skip
