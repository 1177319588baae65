"""What the clusterers draw alike: cells, spokes and trails."""

import numpy as np

from playground.core import Areas, Array, Bounds, Drawing, Lines, Text, View, point_order
from playground.plotting import segments

MAX_SPOKES = 400
TINT = 0.12


def best_of(restarts: int) -> str:
    """The end of a first caption."""
    return f", the best of {restarts} starts." if restarts > 1 else "."


def voronoi_cell(centres: Array, group: int, bounds: Bounds) -> Array:
    """The closed polygon, within the bounds, that is nearest to one centre. Of two at one place, the first wins."""
    own = centres[group]
    left, right, bottom, top = (np.array(bounds) - own.repeat(2)).tolist()
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    for other, (dx, dy) in enumerate((centres - own).tolist()):
        if dx == dy == 0 and other < group:
            return np.empty((0, 2))
        beyond = [dx * (x - dx / 2) + dy * (y - dy / 2) for x, y in corners]
        kept = []
        for place, (x, y) in enumerate(corners):
            if (beyond[place - 1] > 0) != (beyond[place] > 0):
                (x0, y0), share = corners[place - 1], beyond[place - 1] / (beyond[place - 1] - beyond[place])
                kept.append((x0 + share * (x - x0), y0 + share * (y - y0)))
            if beyond[place] <= 0:
                kept.append((x, y))
        corners = kept
    return own + np.reshape(corners + corners[:1], (-1, 2))


def voronoi_regions(view: View, centres: Array) -> Drawing:
    """Exact polygons, which stay sharp during a drag. Their outer edges lie beyond the view."""
    if view.shows("regions"):
        cells = [voronoi_cell(centres, group, view.bounds.scaled(1.5, 1.5)) for group in range(len(centres))]
        for group, cell in enumerate(cells):
            yield Areas(cell, "fill", group, opacity=TINT, layer="regions")
        edges = np.concatenate([part for cell in cells for part in (cell, [(np.nan, np.nan)])])
        yield Lines(edges, "plain", weight=0.7, layer="regions")


def spokes(view: View, centres: Array, groups: Array, stage: int) -> Drawing:
    """Lines from points to their centres, of a sample where all would be a blot. They glide within a stage."""
    if not view.shows("spokes"):
        return
    rows = view.remember("spoke rows", lambda: np.sort(point_order(view.data.ids, view.rng())[:MAX_SPOKES]))
    legend = f"Spokes of {len(rows)} points" if len(rows) < len(view.data) else ""
    for group, centre in enumerate(centres):
        ends = view.data.points[rows[groups[rows] == group]]
        yield Lines(
            segments(ends, centre), "faint", group, layer="spokes", legend=legend, glide=f"spokes {group} {stage}"
        )


def trails(visited: list[Array]) -> Drawing:
    """The path of each centre, from its (k, 2) positions at each step so far. The last leg grows as it glides."""
    paths = np.stack([visited[0], *visited], axis=1)
    for group, path in enumerate(paths):
        yield Lines(path[:-1], "plain", group, layer="trails")
        yield Lines(path[-2:], "plain", group, layer="trails", glide=f"trail {group}")


def tag(view: View, centre: Array, words: str, group: int) -> Text:
    """A word on a centre in trouble, clear of its marker."""
    return Text((centre[0], centre[1] + 14 * view.pixel[1]), words, "boxed", group, side="above")
