"""Bars of counts, with what smoothing adds to them."""

from collections.abc import Sequence

import numpy as np

from playground.core import Areas, Array, Chart, Lines, Mark, Text, View, number
from playground.plotting import rectangles, segments, shortened

LAYER = "smoothed-counts"
MOST_LABELLED, MOST_NAMED = 48, 5


def count_bars(
    id: str, subject: str, counts: Array, values: Sequence[str], s: float, view: View, here: int | None = None
) -> Chart:
    """Each class has a row of bars, and smoothing puts the same block on top of every bar."""
    size, classes = counts.shape
    places, unit = np.arange(size), 0.64 / (counts.max() + view.params.smoothing)
    floors = classes - 1.0 - np.arange(classes)
    marks: list[Mark] = [
        Lines(segments(np.c_[np.full(classes, -0.5), floors], np.c_[np.full(classes, size), floors]), "faint")
    ]
    if here is not None:
        marks.append(Areas(rectangles(here - 0.5, here + 0.5, 0, classes), opacity=0.12, legend="Probe"))
    tops = floors + unit * counts
    for group, (floor, top) in enumerate(zip(floors, tops.T, strict=True)):
        marks.append(Areas(rectangles(places - 0.38, places + 0.38, floor, top), "fill", group, opacity=0.7))
    if s:
        middles = np.repeat(places, classes)
        blocks = rectangles(middles - 0.38, middles + 0.38, tops.ravel(), tops.ravel() + unit * s)
        marks.append(Areas(blocks, opacity=0.85, legend=f"+ {number(s)}"))
    if counts.size <= MOST_LABELLED:
        for (place, group), amount in np.ndenumerate(counts):
            text = f"{number(amount)}→{number(amount + s)}" if s and size <= MOST_NAMED else number(amount + s)
            marks.append(Text((place, tops[place, group] + unit * s), text, "small", side="above"))
    title = f"Counts of {subject}, {'after' if s else 'before'} smoothing"
    named = range(size) if size <= MOST_NAMED else (0, size - 1)
    return Chart(
        title, marks, x_range=(-0.5, size - 0.5), y_range=(0, classes),
        x_ticks={float(place): shortened(values[place], 12) for place in named},
        y_ticks={floor + 0.4: shortened(name, 5) for floor, name in zip(floors, view.data.classes, strict=True)},
        layer=LAYER, id=id,
    )  # fmt: skip
