"""Dissimilarities, the most central member of a cluster, and PAM's best swap."""

from collections.abc import Generator

import numpy as np

from playground.core import Array
from playground.numerics.distances import squared_distances

ROUNDING = 1e-11
"""Sums of distances this close, relatively, are a tie."""
FEW = 120
BLOCK = 40_000


def comparable(points: Array, metric: str) -> Array:
    """The points as the metric sees them. Hamming's categories are whole numbers."""
    return np.floor(points + 0.5) if metric == "hamming" else points


def dissimilarities(points: Array, others: Array, metric: str) -> Array:
    """(len(points), len(others)), between `comparable` points."""
    if metric == "euclidean":
        squares = squared_distances(points, others)
        return np.sqrt(squares, out=squares)
    across, up = (np.subtract.outer(points[:, axis], others[:, axis]) for axis in (0, 1))
    return _combined(across, up, metric)


def dissimilarity_planes(xs: Array, ys: Array, medoids: Array, metric: str) -> Array:
    """(k, len(ys), len(xs)) dissimilarities to the nodes of a grid."""
    places = comparable(medoids, metric)[:, :, None, None]
    return _combined(comparable(xs, metric) - places[:, 0], comparable(ys, metric)[:, None] - places[:, 1], metric)


def _combined(across: Array, up: Array, metric: str) -> Array:
    if metric == "euclidean":
        return np.sqrt(across**2 + up**2)
    return np.abs(across) + np.abs(up) if metric == "manhattan" else (across != 0) * 1.0 + (up != 0)


def handicaps(medoids: Array) -> Array:
    """Factors a hair above 1 that give a tie to the medoid of the earliest row, however the clusters are numbered.

    Manhattan distances tie over whole areas, which rounding would otherwise speckle.
    """
    return 1 + 1e-13 * np.argsort(np.argsort(medoids))


def nearest_medoids(points: Array, medoids: Array, metric: str) -> Array:
    return (dissimilarities(points[medoids], points, metric) * handicaps(medoids)[:, None]).argmin(axis=0)


def own_dissimilarities(points: Array, medoids: Array, groups: Array, metric: str) -> Array:
    """From each point to the medoid of its cluster."""
    across, up = (points - points[medoids].take(groups, axis=0)).T
    return _combined(across, up, metric)


def central_members(points: Array, groups: Array, k: int, metric: str, held: Array | None = None) -> Array:
    """The row in each cluster with the least summed dissimilarity to the rest. A `held` medoid keeps a tie."""
    medoids = []
    for group in range(k):
        rows = np.flatnonzero(groups == group)
        first = 0 if held is None else int(np.searchsorted(rows, held[group]))
        medoids.append(rows[most_central(points.take(rows, axis=0), metric, first)])
    return np.array(medoids)


def most_central(points: Array, metric: str, first: int = 0) -> int:
    """The member with the least summed dissimilarity; `first` if it ties for that."""
    if metric == "hamming":
        sums = np.full(len(points), 2.0 * len(points))
        for axis in points.T:
            _, category, counts = np.unique(axis, return_inverse=True, return_counts=True)
            sums -= counts[category]
    elif len(points) <= FEW:
        sums = dissimilarities(points, points, metric).sum(axis=1)
    else:
        sums = _sums_of_contenders(points, metric, first)
    tied = sums <= sums.min() * (1 + ROUNDING)
    return first if tied[first] else int(tied.argmax())


def _sums_of_contenders(points: Array, metric: str, candidate: int) -> Array:
    """Summed distances, left at infinity for members that cannot have the least.

    The sum is convex in the candidate's position, so it lies above its tangent plane at any member. Each plane
    rules out about half of the contenders, and a dozen or two sums stand in for thousands.
    """
    xs, ys = np.array(points.T, order="C")
    sums, contenders, best = np.full(len(points), np.inf), np.arange(len(points)), np.inf
    while True:
        across, up = xs[candidate] - xs, ys[candidate] - ys
        gaps = _combined(across, up, metric)
        sums[candidate] = total = gaps.sum()
        best = min(best, total)
        if metric == "euclidean":
            inverse = 1 / np.maximum(gaps, 1e-300)
            slope = across @ inverse, up @ inverse
        else:
            slope = np.sign(across).sum(), np.sign(up).sum()
        across, up = across[contenders], up[contenders]
        alive = (total - slope[0] * across - slope[1] * up <= best + ROUNDING * total) & (gaps[contenders] > 0)
        if not alive.any():
            return sums
        contenders, across, up = contenders[alive], across[alive], up[alive]
        middle = (across - across.sum() / len(across)) ** 2 + (up - up.sum() / len(up)) ** 2
        candidate = contenders[middle.argmin()]


class Swaps:
    """Finds the swap of a medoid for another point that lowers the cost most. Restarts share what it has found."""

    def __init__(self, points: Array, metric: str) -> None:
        self._points, self._metric = np.asfortranarray(points), metric
        self._known: dict[bytes, tuple[int, int] | None] = {}

    def best(self, medoids: Array) -> Generator[None, None, tuple[int, int] | None]:
        """The rows that leave and enter, or None if no swap helps."""
        ordered = np.sort(medoids)
        if (key := ordered.tobytes()) not in self._known:
            self._known[key] = yield from self._search(ordered)
        return self._known[key]

    def _search(self, medoids: Array) -> Generator[None, None, tuple[int, int] | None]:
        # With a newcomer, a point falls back on its own medoid, or on its second nearest if its own is the one to go.
        points, size = self._points, len(self._points)
        gaps = dissimilarities(points[medoids], points, self._metric)
        members = np.eye(len(medoids))[gaps.argmin(axis=0)]
        first, second = np.sort(np.r_[gaps, np.full((1, size), np.inf)], axis=0)[:2]
        costs, rows = np.empty((size, len(medoids))), max(1, BLOCK // size)
        for start in range(0, size, rows):
            yield None
            newcomer = dissimilarities(points[start : start + rows], points, self._metric)
            kept, orphaned = np.minimum(newcomer, first), np.minimum(newcomer, second, out=newcomer)
            orphaned -= kept
            costs[start : start + rows] = kept.sum(axis=1, keepdims=True) + orphaned @ members
        if costs.min() >= first.sum() * (1 - ROUNDING):
            return None
        entering, leaving = divmod(int((costs <= costs.min() * (1 + ROUNDING / 2)).argmax()), len(medoids))
        return int(medoids[leaving]), entering
