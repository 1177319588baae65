"""Which points lie within ε of which, without ever listing all the pairs, of which there may be n²."""

from collections.abc import Generator
from typing import Any

import numpy as np

from playground.core import Array, Dataset, point_order
from playground.numerics.distances import rounded, spread, squared_distances

NOISE = -1
SLACK = 1 + 1e-9
"""Points typed exactly ε apart are neighbours, whichever way their difference is rounded."""
MAX_CELLS = 2**24
"""Along an axis, so that a cell's number fits in an integer however small ε is."""
FEW_PAIRS = 10_000


def _tree(points: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False)


def core_distances(points: Array, min_points: int) -> Generator[None, None, Array]:
    """The smallest radius that holds `min_points` points, its centre included; infinite if there are too few."""
    tree, size, parts = _tree(points), 50_000 // min_points, []
    for start in range(0, len(points), size):
        parts.append(tree.query(points[start : start + size], [min_points])[0][:, 0])
        yield None
    return np.concatenate(parts)


def usual_min_points(data: Dataset, params: Any) -> int:
    """5, and more for a large sample, in whose thin tails any five points might huddle by chance."""
    return int(np.clip(round(np.sqrt(len(data)) / 2.5), 5, 50))


def usual_eps(data: Dataset, params: Any) -> float:
    """A radius at which about nine points in ten are core points."""
    if len(data) > 1:
        sample = data.points[point_order(data.ids, np.random.default_rng(0))[:1000]]
        distances = _tree(data.points).query(sample, [min(max(params.min_points, 2), len(data))])[0]
        # Repeated points are 0 apart, which says nothing of the scale.
        if (distances > 1e-25).any():
            return rounded(float(np.quantile(distances[distances > 1e-25], 0.9)))
    return rounded(spread(data.points) / 4)


def nearest_within(queries: Array, points: Array, eps: float) -> Array:
    """For each query, the row of the nearest point, or -1 if that is further than ε."""
    if not len(points):
        return np.full(len(queries), -1)
    if len(queries) * len(points) <= FEW_PAIRS:
        squares = squared_distances(queries, points)
        return np.where(squares.min(axis=1) <= (eps * SLACK) ** 2, squares.argmin(axis=1), -1)
    distances, rows = _tree(points).query(queries, distance_upper_bound=eps * SLACK)
    return np.where(np.isfinite(distances), rows, -1)


def first_in_reach(queries: Array, cores: Array, clusters: Array, eps: float) -> Array:
    """The lowest of the clusters with a core point within ε of each query, or noise. It halves the clusters in turn."""
    found = np.full(len(queries), NOISE)
    if not len(queries) or not len(cores):
        return found
    low, high = clusters.min(), clusters.max()
    if low == high:
        return np.where(nearest_within(queries, cores, eps) >= 0, low, NOISE)
    lower = clusters <= (low + high) // 2
    early = nearest_within(queries, cores[lower], eps) >= 0
    for asked, half in ((early, lower), (~early, ~lower)):
        found[asked] = first_in_reach(queries[asked], cores[half], clusters[half], eps)
    return found


class Cells:
    """The points sorted into squares at least ε wide, so that a point's neighbours are in the nine around it."""

    def __init__(self, points: Array, eps: float) -> None:
        self.points, self.eps = points, eps
        side = max(1.001 * eps, float(np.ptp(points, axis=0).max()) / MAX_CELLS)
        columns, rows = ((points - points.min(axis=0)) / side).astype(np.int64).T
        stride = 2 * MAX_CELLS
        self._cells = columns * stride + rows
        self._around = (stride * np.arange(-1, 2)[:, None] + np.arange(-1, 2)).ravel()
        self._order = np.argsort(self._cells, kind="stable")
        self._sorted = self._cells[self._order]

    def reached(self, sources: Array, free: Array) -> tuple[Array, Array]:
        """The rows under the mask `free` that are within ε of a source row, and the nearest source to each."""
        cells = np.unique(self._cells[sources, None] + self._around)
        starts = self._sorted.searchsorted(cells)
        sizes = self._sorted.searchsorted(cells, "right") - starts
        ends = sizes.cumsum()
        nearby = self._order[np.arange(ends[-1]) + (starts - ends + sizes).repeat(sizes)]
        nearby = nearby[free[nearby]]
        nearest = nearest_within(self.points[nearby], self.points[sources], self.eps)
        return nearby[nearest >= 0], sources[nearest[nearest >= 0]]


def depth_in_discs(xs: Array, ys: Array, centres: Array, eps: float) -> Array:
    """(len(ys), len(xs)) values of ε − the distance to the nearest centre. They are exact in and next to the discs."""
    nodes, squares = [], []
    for axis, values in zip((xs, ys), centres.T, strict=True):
        spacing = (axis[-1] - axis[0]) / (len(axis) - 1)
        size = int(min(2 * eps / spacing + 4, len(axis)))
        first = np.clip(axis.searchsorted(values - eps) - 1, 0, len(axis) - size)
        nodes.append(first[:, None] + np.arange(size))
        squares.append((axis[nodes[-1]] - values[:, None]) ** 2)
    nearest = np.full(len(ys) * len(xs), (2 * eps) ** 2)
    for start in range(0, len(centres), 500):
        part = slice(start, start + 500)
        cells = nodes[1][part, :, None] * len(xs) + nodes[0][part, None, :]
        np.minimum.at(nearest, cells.ravel(), (squares[1][part, :, None] + squares[0][part, None, :]).ravel())
    return eps - np.sqrt(nearest).reshape(len(ys), len(xs))
