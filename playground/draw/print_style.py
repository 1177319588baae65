"""What stands in for colour on a black-and-grey page: hatching, dashes and labels on the curves."""

from collections.abc import Iterator, Sequence

import numpy as np

from playground.core import Array, Lines, Mark, Text
from playground.draw.geometry import Plot
from playground.draw.rect import Rect
from playground.draw.surface import Pen, Surface

DASHES = ((), (5, 2), (1, 1.6), (6, 1.6, 1, 1.6), (2.5, 2.5), (10, 2.5), (5, 1.5, 1, 1.5, 1, 1.5))
ANGLES = ((), (45,), (135,), (0,), (90,), (45, 135), (0, 90), (22,), (112,))
"""Of each group's hatching. The first is left plain."""


def hatch(surface: Surface, rings: Sequence[Array], box: Rect, pen: Pen, angles: Sequence[float], gap: float) -> None:
    reach = float(np.hypot(box.width, box.height)) / 2
    for angle in angles:
        with surface.clipped(rings), surface.moved(*box.centre, turn=-angle):
            surface.segments([(-reach, y, reach, y) for y in np.arange(-reach, reach, gap).tolist()], pen)


def direct_labels(marks: Sequence[Mark], plot: Plot) -> Iterator[Text]:
    """Each group's curve is named where it is farthest from the others."""
    curves = [mark for mark in marks if isinstance(mark, Lines) and mark.legend and mark.group is not None]
    places = [np.reshape(mark.xy, (-1, 2)) for mark in curves]
    places = [xy[plot.shows(plot.to_pixels(xy), margin=0)][:: len(xy) // 200 + 1] for xy in places]
    for index, (mark, own) in enumerate(zip(curves, places, strict=True)):
        others = np.vstack([np.empty((0, 2)), *places[:index], *places[index + 1 :]])
        if len(own) and len(others) and len(mark.legend) <= 12 and len({each.legend for each in curves}) > 1:
            gaps = np.linalg.norm(plot.to_pixels(own)[:, None] - plot.to_pixels(others), axis=2).min(axis=1)
            yield Text(own[gaps.argmax()], mark.legend, "boxed")
