"""The transition matrix as a picture."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.families.chains.state_graph import probability
from playground.core import Areas, Array, Chart, Lines, Mark, Text, number
from playground.plotting import rectangles, shortened

MOST_NUMBERED = 7
"""With more states, a cell has no room for its number."""
HEADINGS = 1.2
"""Their height, in rows."""


def matrix_chart(
    P: Array, counts: Array | None, names: Sequence[str], groups: Array, walked: Sequence[int], height: float
) -> Chart:
    """Each cell is filled as far as its move is likely. The walker's last move is picked out, as in the graph."""
    states = len(P)
    places, pitch = np.arange(states), (height - 32) / (1.03 * states + HEADINGS)
    is_numbered, is_roomy = states <= MOST_NUMBERED and pitch > 13, pitch > 19
    marks: list[Mark] = []
    for row, group in enumerate(groups.tolist()):
        middle, name = -row - 0.5, shortened(names[row], 9)
        edges = middle - 0.44, middle + 0.44
        marks += [
            Areas(rectangles(places + 0.04, places + 0.96, *edges), "fill", group, opacity=0.06),
            Areas(rectangles(places + 0.04, places + 0.04 + 0.92 * P[row], *edges), "fill", group, opacity=0.4),
            Text((0, middle), name, "strong" if is_roomy else "small", group, side="left"),
            Text((row + 0.5, 0), f"to {name}" if states < 5 else name, "strong", group, side="above"),
            Text((states, middle), "sum 1", "small", side="right"),
        ]
        for k in range(states * is_numbered):
            marks.append(Text((k + 0.5, middle), _entry(P, counts, row, k), "label" if is_roomy else "small"))
    if len(walked) == 2:
        row, column = walked
        marks.append(Lines(rectangles(column + 0.04, column + 0.96, -row - 0.94, -row - 0.06), "main", weight=0.8))
    margin = 0.04 + 0.03 * min(max(map(len, names)), 9)
    return Chart(
        "Transition matrix P, from row to column", marks, x_range=(-(margin + 0.03) * states, 1.2 * states),
        y_range=(-1.03 * states, HEADINGS if states > 4 else 0.25 * states), axes=False, place="beside",
        layer="matrix", id="matrix",
    )  # fmt: skip


def _entry(P: Array, counts: Array | None, row: int, column: int) -> str:
    """As exactly as there is room for, so that a row can be seen to sum to 1."""
    if counts is not None and counts[row, column] and counts[row].sum() < (1000 if len(P) < 5 else 100):
        return f"{counts[row, column]}/{counts[row].sum()}"
    share = P[row, column]
    return number(round(share, 3)) if len(P) < 6 and 0.001 <= share <= 0.999 else probability(share)
