"""The points' names or numbers, beside them."""

import numpy as np

from playground.core import Dataset, Text
from playground.draw.geometry import Plot

MOST, LONGEST, GAP = 300, 24, 10
"""The gap clears a ring round the point."""
"""With more points than that in view, no name could be read, so they appear only on zooming in."""


def name_marks(data: Dataset, plot: Plot) -> list[Text]:
    rows = np.flatnonzero(plot.bounds.contains(data.points))
    if len(rows) > MOST:
        return []
    marks, across = [], plot.bounds.width / plot.rect.width
    for row in rows.tolist():
        (x, y), name = data.points[row], data.name(row)
        name = name if len(name) <= LONGEST else f"{name[: LONGEST - 1]}…"
        fits = x + (6.5 * len(name) + 20) * across < plot.bounds.right
        marks.append(Text((x + GAP * across * (1 if fits else -1), y), name, "small", side="right" if fits else "left"))
    return marks
