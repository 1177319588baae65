"""A Markov chain's distribution and properties, and the tables behind them."""

from collections.abc import Sequence

import numpy as np

from playground.core import Areas, Array, Chart, Drawing, Fact, Lines, Mark, Points, Table, Text, View
from playground.maths.chains import Structure
from playground.plotting.shapes import rectangles, segments
from playground.sketch.belief_charts import SHARE_TICKS

MAX_ROWS = 8
HEADROOM = 1.04
FOOTER = 22
"""The height in pixels of the line of properties."""


def properties(structure: Structure, names: Sequence[str], view: View) -> Drawing:
    """As facts, and in short along the foot of the canvas, which is all that a slide shows."""
    if structure.irreducible:
        yield Fact("Irreducible", "Yes")
    else:
        source, target = np.argwhere(~structure.reaches)[0]
        yield Fact("Irreducible", f"No: {names[source]} never leads to {names[target]}")
    if structure.period:
        yield Fact("Period", "1 (aperiodic)" if structure.period == 1 else str(structure.period))
    else:
        yield Fact("Period", f"Differs by state: {', '.join(map(str, sorted(set(structure.periods) - {0})))}")
    closed = len(structure.closed)
    yield Fact("Stationary π", "Unique" if closed == 1 else f"Not unique: {closed} closed classes")
    verdicts = (
        "Irreducible" if structure.irreducible else "Reducible",
        {None: "periods differ", 1: "aperiodic"}.get(structure.period, f"period {structure.period}"),
        "stationary π is unique" if closed == 1 else "stationary π is not unique",
    )
    foot = (view.bounds.centre[0], view.bounds.bottom)
    yield Text(foot, "  ·  ".join(verdicts), "strong", side="above", layer="Properties")


def distribution_bars(
    now: Array, limit: Array, limit_name: str, visits: Array, names: Sequence[str], groups: Array
) -> Chart:
    places = np.arange(len(now))
    marks: list[Mark] = [
        Areas(rectangles(place - 0.32, place + 0.32, 0, now[place]), "fill", group, opacity=0.85, glide=f"bar {place}")
        for place, group in enumerate(groups.tolist())
    ]
    marks.append(Lines(segments(np.c_[places - 0.44, limit], np.c_[places + 0.44, limit]), "main", legend=limit_name))
    marks.append(
        Points(np.c_[places, visits], "ring", size=0.6, legend="Walker's share", layer="Walker's share", glide="visits")
    )
    return Chart(
        "Probability of each state", marks, x_range=(-0.6, len(now) - 0.4), y_range=(0, HEADROOM),
        x_ticks=dict(enumerate(names)), y_ticks=SHARE_TICKS, layer="Distribution",
    )  # fmt: skip


def distribution_curves(history: Array, limit: Array, last: int, groups: Array) -> Chart:
    """`history` is (moves so far + 1, states)."""
    moves, marks = np.arange(len(history)), list[Mark]()
    for state, group in enumerate(groups.tolist()):
        marks.append(Lines(segments((0, limit[state]), (last, limit[state])), "dashed", group, weight=0.8))
        curve = np.c_[moves, history[:, state]]
        marks.append(Lines(curve, "accent" if last * len(groups) < 1000 else "thin", group, weight=0.8))
    marks.append(Points(np.c_[np.full(len(groups), moves[-1]), history[-1]], "dot", groups, size=1.3, glide="now"))
    return Chart(
        "Move by move", marks, x_label="moves", x_range=(0, 1.02 * max(last, 1)), y_range=(1 - HEADROOM, HEADROOM),
        x_whole=True, y_ticks=SHARE_TICKS, layer="Move by move",
    )  # fmt: skip


def shares_table(columns: dict[str, Array], groups: Array) -> Table:
    """Of many states, those that are likeliest in the first column."""
    values = np.transpose(list(columns.values()))
    states = np.sort(np.argsort(-values[:, 0], kind="stable")[:MAX_ROWS])
    return Table(list(columns), [[f"{value:.3f}" for value in row] for row in values[states]], groups[states].tolist())


def counts_table(counts: Array, names: Sequence[str], groups: Array) -> Table:
    """Each count over its row's total. Where the columns would not fit, only the moves that stay."""
    states = np.arange(len(names))
    shown = {f"to {name}": counts[:, state] for state, name in enumerate(names)}
    columns = (
        shown if len(names) <= 3 else {"Stays": counts.diagonal(), "Leaves": counts.sum(axis=1) - counts.diagonal()}
    )
    rows = [[f"{column[state]:,}/{counts[state].sum():,}" for column in columns.values()] for state in states]
    return Table(list(columns), rows[:MAX_ROWS], groups[:MAX_ROWS].tolist())
