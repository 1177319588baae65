"""DBSCAN without ever listing all the pairs of points, of which there may be n²."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.cluster.dbscan.params import Params
from playground.algorithms.cluster.dbscan.fit import NOISE, SLACK, Clusters
from playground.core import Array, Dataset, Step, Steps, grid_points
from playground.numerics.distances import squared_distances
from playground.numerics.neighbours import Search

MAX_CELLS = 2**24
"""Along an axis, so that a cell's number fits in an integer however small ε is."""
FEW = 500
"""Up to this many points, the plain fit is quick enough."""
FEW_PAIRS, FEW_RADII = 250_000, 100
"""Up to this many pairs are all ranked, if the points span so few ε that the rounding is far below SLACK."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > FEW


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Clusters]:
    X, eps, m = data.points, params.eps, params.min_points
    radii = (yield from Search(X).to_kth(X, m)) if m <= len(X) else np.full(len(X), np.inf)
    core, cells, cluster, time = radii <= eps * SLACK, Cells(X, eps), -1, 0
    c, via, joined_at = np.full((3, len(X)), NOISE)

    def step(kind: str, *wave: Array) -> Step[Clusters]:
        return Step(SharedClusters(X, eps, core, c, via, wave, radii, joined_at, time), kind=kind)

    yield step("core")
    for p in np.flatnonzero(core):
        if c[p] == NOISE:
            cluster, time, frontier = cluster + 1, time + 1, np.array([p])
            c[p], joined_at[p] = cluster, time
            yield step("seed", frontier, frontier)
            while len(frontier):
                (joined, sources), time = cells.reached(frontier, c), time + 1
                c[joined], via[joined], joined_at[joined] = cluster, sources, time
                yield step("expand", frontier, joined)
                frontier = joined[core[joined]]
    yield step("end")


@dataclass(frozen=True)
class SharedClusters(Clusters):
    """Thousands of steps share one `c` and one `via`, and each overlooks the points that joined after it."""

    radii: Array
    joined_at: Array
    time: int

    def labels(self) -> Array:
        return np.where(self.joined_at <= self.time, self.c, NOISE)

    def predict(self, X: Array) -> Array:
        cores = self.core & (self.labels() != NOISE)
        return first_in_reach(X, self.X[cores], self.c[cores], self.eps)


def k_distances(model: Clusters, m: int) -> Array:
    """The ε at which each point would be core; none if m > n. The fast fit has found them already."""
    if isinstance(model, SharedClusters):
        return model.radii[np.isfinite(model.radii)]
    return np.sort(np.sqrt(squared_distances(model.X, model.X)), axis=1)[:, m - 1 : m].ravel()


def field(model: Clusters, xs: Array, ys: Array) -> Array:
    quick = SharedClusters(**{"radii": np.empty(0), "joined_at": np.zeros(1), "time": 0, **vars(model)})
    return quick.scores(grid_points(xs, ys)).reshape(len(ys), len(xs), -1)


def nearest_within(queries: Array, points: Array, eps: float) -> Array:
    """For each query, the row of the nearest point, or -1 if that is further than ε."""
    if not len(points):
        return np.full(len(queries), -1)
    a, b = (queries - points[0]) / eps, (points - points[0]) / eps
    if len(a) * len(b) <= FEW_PAIRS and np.abs(b).max() <= FEW_RADII:
        # |b|² − 2a·b ranks the points as the distance does, and is one quick product.
        rows = (np.column_stack([a, np.ones(len(a))]) @ np.vstack([-2 * b.T, (b * b).sum(axis=1)])).argmin(axis=1)
    else:
        rows = Search(points).nearest(queries, 1)[1][:, 0]
    return np.where(np.hypot(*(queries - points[rows]).T) <= eps * SLACK, rows, -1)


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

    def reached(self, sources: Array, c: Array) -> tuple[Array, Array]:
        """The rows with no cluster in `c` that are within ε of a source row, and the nearest source to each."""
        cells = np.sort(self._cells[sources, None] + self._around, axis=None)
        cells = cells[np.append(True, cells[1:] != cells[:-1])]  # Several times as quick as np.unique.
        starts = self._sorted.searchsorted(cells)
        sizes = self._sorted.searchsorted(cells, "right") - starts
        ends = sizes.cumsum()
        nearby = self._order[np.arange(ends[-1]) + (starts - ends + sizes).repeat(sizes)]
        nearby = nearby[c[nearby] == NOISE]
        nearest = nearest_within(self.points[nearby], self.points[sources], self.eps)
        return nearby[nearest >= 0], sources[nearest[nearest >= 0]]
