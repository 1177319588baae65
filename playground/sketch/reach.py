"""Pictures of density: the ε discs round core points, the links between points, and the sorted core distances."""

import numpy as np

from playground.core import Areas, Array, Chart, Drawing, Lines, Mark, Text, View, count, number
from playground.core.contouring import areas_above
from playground.core.dataset import MAX_CLASSES
from playground.maths.reach import depth_in_discs
from playground.plotting.shapes import circle, segments

COLOURS = MAX_CLASSES
"""With more clusters than this, colours repeat."""
MAX_DISCS, MAX_LINKS, MAX_CIRCLES, CURVE_POINTS = 5000, 3000, 60, 400


def reach_areas(view: View, cores: Array, clusters: Array, eps: float) -> Drawing:
    """The union of each cluster's discs, traced from a grid: hundreds of overlapping circles are slow to paint."""
    if not view.shows("Reach"):
        return
    box = view.bounds.scaled(1.05, 1.05)
    # Distance is smooth, so a few samples to a radius give round outlines.
    xs, ys = (
        np.linspace(low, high, int(np.clip(6 * (high - low) / eps, 30, max(len(finest), 240))))
        for low, high, finest in ((box.left, box.right, view.xs), (box.bottom, box.top, view.ys))
    )
    near = (np.abs(cores - box.centre) <= np.array([box.width, box.height]) / 2 + eps).all(axis=1)
    cores, colours = cores[near], clusters[near] % COLOURS
    for colour in np.unique(colours).tolist():
        centres = cores[colours == colour]
        if len(centres) > MAX_DISCS:
            spots = np.round((centres - box.centre) / view.pixel / 2)
            centres = centres[np.unique(spots[:, 0] + 1j * spots[:, 1], return_index=True)[1]]
        across, up = _around(xs, centres[:, 0], eps), _around(ys, centres[:, 1], eps)
        for rings in areas_above(across, up, depth_in_discs(across, up, centres, eps), [0]):
            yield Areas(rings, "outlined", colour, opacity=0.14, layer="Reach", legend="Within ε of a core point")


def _around(axis: Array, values: Array, eps: float) -> Array:
    """The part of a grid's axis that the discs touch, and a little more."""
    first, last = axis.searchsorted([values.min() - eps, values.max() + eps])
    return axis[max(first - 2, 0) : last + 2]


def links(view: View, sources: Array, clusters: Array) -> Drawing:
    """A line to each point from the core point that brought it in. Among thousands they would only be a blot."""
    points, rows = view.data.points, np.flatnonzero(sources >= 0)
    if view.shows("Links") and len(points) <= MAX_LINKS:
        for colour in np.unique(clusters[rows] % COLOURS).tolist():
            own = rows[clusters[rows] % COLOURS == colour]
            yield Lines(segments(points[sources[own]], points[own]), "thin", colour, layer="Links")


def search_circles(centres: Array, eps: float) -> Lines:
    shown = centres[:: len(centres) // MAX_CIRCLES + 1]
    legend = "Searched in this step" if len(shown) == len(centres) else "Some of this step's circles"
    paths = shown[:, None] + circle((0, 0), eps)[::2]
    return Lines(paths, "accent", weight=0.55 if len(shown) < 10 else 0.35, legend=legend)


def distance_chart(view: View, distances: Array, eps: float, min_points: int) -> Chart:
    """The k-distance plot. The points under the line at ε are the core points."""
    ordered = view.remember("sorted distances", lambda: np.sort(distances[np.isfinite(distances)]))
    ranks = np.unique(np.linspace(0, len(ordered) - 1, min(len(ordered), CURVE_POINTS)).round().astype(int))
    last = max(len(distances), 2)
    top = max(1.3 * eps, min(1.05 * ordered.max(initial=0), 4 * eps), 1.2 * ordered[: last // 2 + 1].max(initial=0))
    marks: list[Mark] = [
        Lines(np.c_[ranks + 1, ordered[ranks]], "accent", weight=0.8),
        Lines(np.array([[1, eps], [last, eps]]), "dashed"),
        Text((1, eps), f"ε = {number(eps)}: core points are under this line", "small", side="above"),
    ]
    return Chart(
        f"Radius that each point needs to hold {count(min_points, 'point')}",
        marks,
        x_label="points, the most crowded first",
        x_range=(1, last),
        y_range=(0, top),
        x_whole=True,
        layer="Radius needed",
    )
