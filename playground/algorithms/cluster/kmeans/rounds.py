"""The arithmetic of Lloyd's algorithm, fast enough for 200,000 points."""

from collections.abc import Generator

import numpy as np

from playground.algorithms.families.clustering.fit import nearest_centres
from playground.core import Array
from playground.numerics.distances import squared_distances

BLOCK = 8192
WORTH_BOUNDING = 8000
"""With fewer distances than this, measuring them all is quicker than working out which matter."""


class NearestCentres:
    """`nearest_centres` for centres that move a little at a time, skipping the points that cannot have switched.

    A point's lead over its second-nearest centre shrinks by no more than the two longest moves of a round.
    """

    def __init__(self, points: Array) -> None:
        self._points = points
        self._nearest = np.zeros(len(points), dtype=np.intp)
        self._safe_until = np.full(len(points), -np.inf)
        self._travelled = 0.0
        self._centres: Array | None = None

    def __call__(self, centres: Array) -> Array:
        if len(self._points) * len(centres) < WORTH_BOUNDING:
            return nearest_centres(self._points, centres)
        if self._centres is not None:
            self._travelled += np.sort(np.hypot(*(centres - self._centres).T))[-2:].sum()
        self._centres = centres
        doubtful = np.flatnonzero(self._safe_until <= self._travelled * (1 + 1e-9))
        for start in range(0, len(doubtful), BLOCK):
            rows = doubtful[start : start + BLOCK]
            self._nearest[rows], first, second = _two_nearest(self._points.take(rows, axis=0), centres)
            self._safe_until[rows] = self._travelled + np.sqrt(second) - np.sqrt(first) * (1 + 1e-9)
        return self._nearest.copy()


def _two_nearest(points: Array, centres: Array) -> tuple[Array, Array, Array]:
    """The nearest centre, and the squared distances to it and to the runner-up."""
    order = np.lexsort(centres.T[::-1])
    first, *others = squared_distances(centres[order], np.asfortranarray(points))
    second, winner = np.full(len(points), np.inf), np.zeros(len(points), dtype=np.int8)
    for place, distances in enumerate(others, start=1):
        np.maximum(winner, (distances < first).view(np.int8) * np.int8(place), out=winner)
        np.minimum(second, np.maximum(first, distances), out=second)
        np.minimum(first, distances, out=first)
    return order.take(winner), first, second


def offsets(points: Array, centres: Array, nearest: Array) -> Array:
    """From each point's centre to the point."""
    own = centres.take(nearest, axis=0)
    return np.subtract(points, own, out=own)


def summed_squares(points: Array, centres: Array, nearest: Array) -> float:
    gaps = offsets(points, centres, nearest).ravel()
    return float(gaps @ gaps)


def cluster_means(points: Array, centres: Array, nearest: Array) -> Array:
    """A centre with no points stays where it is. Averaging offsets loses nothing far from the origin."""
    sums = np.zeros(len(centres), dtype=complex)
    np.add.at(sums, nearest, offsets(points, centres, nearest).view(complex)[:, 0])
    sizes = np.bincount(nearest, minlength=len(centres))
    return centres + sums.view(float).reshape(-1, 2) / np.maximum(sizes, 1)[:, None]


def every_round(points: Array, start: Array, rounds: int) -> tuple[Array, Array, list[float]]:
    """Lloyd's algorithm in few calls.

    It gives the centres at the start and after each move, the clusters before each, and the inertia after every step.
    """
    n, k, terms = len(points), len(start), np.ones((3, len(points)))
    terms[:2] = points.T
    # A cluster has three bins, so that one count gives its sum of x, its sum of y and its size.
    axes, amounts, bins = terms[:2, None], terms.ravel(), np.array([[0], [k], [2 * k]])
    centres, clusters, inertias = [start.T], list[Array](), list[float]()
    columns, ranks = np.arange(n), np.arange(k, dtype=np.int8)[:, None]
    with np.errstate():  # which also restores the buffer's size
        np.setbufsize(256)
        while True:
            gaps = axes - centres[-1][:, :, None]
            gaps *= gaps
            squares = gaps[0] + gaps[1]
            if clusters:
                inertias.append(float(squares.take(clusters[-1] * n + columns).sum()))
            least = squares.min(axis=0)
            is_least = squares == least
            if np.count_nonzero(is_least) == n:  # With no ties, this is quicker than `argmin`.
                c = (is_least.view(np.int8) * ranks).max(axis=0).astype(np.intp)
            else:
                c = nearest_centres(points, centres[-1].T)
            if len(clusters) == rounds or (clusters and c.tobytes() == clusters[-1].tobytes()):
                return np.array(centres).transpose(0, 2, 1).copy(), np.array(clusters, np.int8), inertias
            sums = np.bincount((c + bins).ravel(), amounts, 3 * k).reshape(3, k)
            centres.append(np.divide(sums[:2], sums[2], out=centres[-1].copy(), where=sums[2] > 0))
            clusters.append(c)
            inertias.append(float(least.sum()))


def settled_centres(points: Array, centres: Array, rounds: int) -> Generator[None, None, Array]:
    """Where Lloyd's algorithm ends, without its steps. Each round's work is only on the points that switch."""
    assign = NearestCentres(points)
    nearest = assign(centres)
    centres, sizes = cluster_means(points, centres, nearest), np.bincount(nearest, minlength=len(centres))
    for _ in range(rounds - 1):
        yield None
        before, nearest = nearest, assign(centres)
        rows = np.flatnonzero(nearest != before)
        if not len(rows):
            break
        pulls = np.zeros(len(centres), dtype=complex)
        for groups, sign in ((nearest[rows], 1), (before[rows], -1)):
            np.add.at(pulls, groups, sign * offsets(points[rows], centres, groups).view(complex)[:, 0])
            sizes += sign * np.bincount(groups, minlength=len(centres))
        centres = centres + pulls.view(float).reshape(-1, 2) * ((sizes > 0) / np.maximum(sizes, 1))[:, None]
    return centres
