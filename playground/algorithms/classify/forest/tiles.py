"""The newest trees side by side, each as a small map of the plane."""

from collections.abc import Iterator, Sequence

import numpy as np

from playground.algorithms.families.trees.fit import Nodes
from playground.algorithms.families.trees.table import Trees, table
from playground.core import Areas, Array, Chart, Lines, Mark, Points, View
from playground.plotting import rectangles

TILES = 6
GAP = 0.06
"""Between tiles, as a share of a tile's height."""


def tiles(trees: Sequence[Nodes], view: View, probe: Array | None = None) -> Chart:
    left, _, bottom, _ = view.bounds
    plane = np.array([view.bounds.width, view.bounds.height])
    pixels = plane / view.pixel
    size = pixels / pixels[1]
    pitch = size + GAP
    columns = max((1, 2, 3, 6), key=lambda across: min(view.chart_size / (pitch * (across, TILES // across))))
    shown = trees[-TILES:]
    marks: list[Mark] = []
    for place, tree in enumerate(shown):
        corner = pitch * (place % columns, -(place // columns))
        for group, leaves in _leaves(table(tree), view):
            marks.append(Areas(corner + (leaves - (left, bottom)) / plane * size, "fill", group, opacity=0.55))
        marks.append(Lines(corner + rectangles(0, size[0], 0, 1), "thin"))
        if probe is not None and view.bounds.contains(probe[None])[0]:
            marks.append(Points(corner + (probe[None] - (left, bottom)) / plane * size, "dot"))
    title = f"Trees {len(trees) - len(shown) + 1} to {len(trees)}, each alone" if len(trees) > 1 else "Tree 1 alone"
    return Chart(
        title, marks, x_range=(-GAP, columns * pitch[0]), y_range=(1 - TILES // columns * pitch[1], pitch[1]),
        equal=True, axes=False, place="beside", layer="some-trees", id="some-trees",
    )  # fmt: skip


def _leaves(tree: Trees, view: View) -> Iterator[tuple[int, Array]]:
    """Each class, with the outlines of the leaves in sight that vote for it."""
    nodes, boxes = tree.boxes(view.bounds)
    is_leaf = tree.is_leaf()[nodes]
    votes, outlines = tree.value[nodes[is_leaf]], rectangles(*boxes[is_leaf].T)
    for group in np.unique(votes).tolist():
        yield group, outlines[votes == group]
