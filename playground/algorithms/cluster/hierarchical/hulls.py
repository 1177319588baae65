"""A rounded hull round each cluster, with those that it was merged from nested inside."""

import numpy as np

from playground.algorithms.cluster.hierarchical.dendrogram import Layout
from playground.core import Areas, Array, Drawing, Lines, View

SIDES, MAX_NESTED = 90, 27
INNER_PAD, LEVEL_PAD, MOST_PAD = 9, 4, 14
"""In pixels: round the points, from a hull to the next one out, and the most that the levels may add."""
_HALF = np.pi / SIDES
_ANGLES = 2 * _HALF * np.arange(SIDES)


def hulls(layout: Layout, merges: int, colours: Array, view: View) -> Drawing:
    """Of the clusters after so many merges. `colours` has one for each node."""
    X, n = layout.tree.X, len(layout.tree.X)
    made, pairs = np.arange(n, n + merges), layout.pairs[:merges]
    is_outer = ~np.isin(made, pairs)
    # Among many points, only the largest of the inner ones can be told apart.
    inner = made[~is_outer][np.argsort(layout.sizes[made[~is_outer]], kind="stable")[-MAX_NESTED:]]
    outer, levels = made[is_outer], np.zeros(n + merges)
    for node in np.union1d(inner, outer).tolist():
        levels[node] = 1 + levels[pairs[node - n]].max()
    pads = INNER_PAD + (levels - 1) * min(LEVEL_PAD, MOST_PAD / max(levels.max() - 1, 1))
    # How far the points lie in each direction on the screen, for each stretch of leaves that no hull divides.
    firsts, lasts, drawn = layout.starts, layout.starts + layout.sizes, np.r_[inner, outer]
    edges = np.unique(np.r_[0, firsts[drawn], lasts[drawn], n])
    each = np.array([np.cos(_ANGLES), np.sin(_ANGLES)]).T @ ((X[layout.order] - X[0]) / view.pixel).T
    reach = np.maximum.reduceat(each, edges[:-1], axis=1).T

    def rings(nodes: Array) -> Array:
        stretches = zip(edges.searchsorted(firsts[nodes]), edges.searchsorted(lasts[nodes]), strict=True)
        furthest = np.array([reach[first:last].max(axis=0) for first, last in stretches])
        return X[0] + _corners(furthest + pads[nodes, None]) * view.pixel

    for colour in np.unique(colours[outer]).tolist():
        paths = rings(outer[colours[outer] == colour])
        yield Areas(paths, "fill", colour, opacity=0.1, layer="hulls")
        yield Lines(paths, "plain", colour, layer="hulls", legend="Hull of a cluster")
    for colour in np.unique(colours[inner]).tolist():
        yield Lines(rings(inner[colours[inner] == colour]), "thin", colour, layer="hulls", legend="Earlier merge")


def _corners(reach: Array) -> Array:
    """(m, SIDES + 1, 2) closed polygons, whose sides lie so far out in each direction."""
    following = np.roll(reach, -1, axis=1)
    out, along = (following + reach) / (2 * np.cos(_HALF)), (following - reach) / (2 * np.sin(_HALF))
    corners = (out + 1j * along) * np.exp(1j * (_ANGLES + _HALF))
    return np.dstack([corners.real, corners.imag])[:, np.r_[:SIDES, 0]]
