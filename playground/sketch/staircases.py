"""A boosted staircase on the canvas, and the chart of what its next tree is fitted to."""

import numpy as np

from playground.core import Array, Chart, Lines, Mark, Points, View
from playground.maths.staircases import Staircase
from playground.plotting.curves import MAX_RESIDUALS, MAX_SQUARES
from playground.plotting.shapes import segments


def stairs(view: View, staircase: Staircase, edges: Array | None = None) -> Array:
    """Its graph across the view, with square corners. Two graphs with the same `edges` can glide into each other."""
    left, right = view.bounds[:2]
    edges = staircase.edges if edges is None else edges
    x = np.r_[left, edges[(left < edges) & (edges < right)], right]
    return np.c_[x.repeat(2)[1:-1], staircase(x[1:]).repeat(2)]


def targets_chart(view: View, title: str, targets: Array, reach: float, tree: Staircase | None, layer: str) -> Chart:
    """One target for each point, over the same x as the canvas, and the tree that is fitted to them."""
    left, right = view.bounds[:2]
    points = np.c_[view.data.x, targets][:: -(-len(targets) // MAX_RESIDUALS)]
    marks: list[Mark] = [Lines(np.array([[left, 0], [right, 0]]), "thin")]
    if len(points) <= MAX_SQUARES:
        marks.append(Lines(segments(points * (1, 0), points), "faint", glide=f"{layer} stems"))
    marks.append(Points(points, "data", size=0.65, glide=f"{layer} points"))
    if tree is not None:
        marks.append(Lines(stairs(view, tree), "accent"))
    y_range = (-1.15 * reach, 1.15 * reach)
    return Chart(title, marks, x_range=(left, right), y_range=y_range, layer=layer)
