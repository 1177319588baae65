"""The same merges as one closest pair at a time, found many to a round.

Under these linkages a merge never brings a cluster nearer. So two clusters that are each other's nearest are bound to
merge, whatever happens elsewhere first.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.algorithms.cluster.hierarchical.neighbours import BLOCK, TIE, Nearest, search, two_least
from playground.core import Array
from playground.numerics.work import Work

MOST_SETTLED = 40
"""Ties in a round. The rest wait."""
MOST_VISITS = 20
"""Of the average point's cluster. About 4 are usual, but a chain of ever wider gaps merges one pair to a round."""


class Merges(NamedTuple):
    ends: Array
    """(merges, 2): a point of each of the two clusters. For single linkage, their nearest pair."""
    heights: Array


class NotInRounds(Exception):
    """Only merging one pair at a time can settle these ties, or rounds would take longer."""


def merges_of(X: Array, method: str) -> Work[Merges]:
    """From the lowest up."""
    if len(X) < 2:
        raise NotInRounds
    X = X[:, ::-1] if np.ptp(X[:, 1]) > np.ptp(X[:, 0]) else X
    order = X[:, 0].argsort()
    places = np.ones((3, len(X)))
    places[:2] = X[order].T
    if method == "single":
        found = yield from _spanning_tree(places, order)
    else:
        found = yield from _mutual_pairs(_Means(places) if method == "ward" else _Table(places, method), X, order)
    ends, heights = map(np.concatenate, zip(*found, strict=True))
    rising = heights.argsort(kind="stable")
    return Merges(ends[rising], heights[rising])


def _mutual_pairs(clusters: "_Means | _Table", X: Array, points: Array) -> Work[list[Merges]]:
    """`points` has one of each cluster. Between lone points, distances are the plain fit's to the last bit."""
    found, is_lone, visits = [], np.full(len(X), True), 0
    while len(points) > 1:
        (other, cost, runner_up), rows = clusters.nearest, np.arange(len(points))
        is_sure = runner_up > TIE * cost
        for row in np.flatnonzero(~is_sure & is_lone)[:MOST_SETTLED].tolist():
            if is_lone[tied := clusters.within(row, TIE * cost[row])].all():
                first = np.lexsort((points[tied], _apart(X[points[tied]], X[points[row]])))[0]
                other[row], is_sure[row] = tied[first], True
        is_mutual, visits = (other[other] == rows) & is_sure & is_sure[other], visits + len(points)
        a = np.flatnonzero(is_mutual & (rows < other))
        if not len(a) or visits > MOST_VISITS * len(X):
            raise NotInRounds
        b = other[a]
        found.append((points[a], points[b], cost[a], is_lone[a] & is_lone[b]))
        is_lone[a] = False
        kept = clusters.merge(a, b, np.flatnonzero(~is_mutual | (rows < other)))
        points, is_lone = points[kept], is_lone[kept]
        if len(points) > 200:
            yield None
    a, b, cost, is_lone = map(np.concatenate, zip(*found, strict=True))
    return [Merges(np.c_[a, b], np.where(is_lone, _apart(X[a], X[b]), clusters.heights(cost)))]


def _apart(A: Array, B: Array) -> Array:
    return np.sqrt(((A - B) ** 2).sum(axis=1))


class _Means:
    """Ward's clusters: x, y and 1 / size. The cost is d² / 2, or the squared gap over (1 / nA + 1 / nB)."""

    def __init__(self, places: Array) -> None:
        # Means are rounded less near the origin.
        places[:2] -= places[:2, [places.shape[1] // 2]]
        self._search(places)

    def _search(self, places: Array) -> None:
        def weigh(squares: Array, own: Array, others: Array) -> None:
            others += own
            squares /= others

        self.places, self.nearest = places, search(places, weigh, 1 / (places[2] + places[2].max()))

    def within(self, row: int, cost: float) -> Array:
        x, y, inverse = self.places
        costs = ((x - x[row]) ** 2 + (y - y[row]) ** 2) / (inverse + inverse[row])
        costs[row] = np.inf
        return np.flatnonzero(costs <= cost)

    def heights(self, costs: Array) -> Array:
        return np.sqrt(2 * costs)

    def merge(self, a: Array, b: Array, kept: Array) -> Array:
        """Each union takes the place of its a. Returns the rows that are left, in their new order."""
        A, B = self.places.take(a, axis=1), self.places.take(b, axis=1)
        share = A[2] / (A[2] + B[2])
        A[:2] += share * (B[:2] - A[:2])
        A[2] = share * B[2]
        self.places[:, a] = A
        kept = kept[self.places[0, kept].argsort(kind="stable")]
        self._search(self.places.take(kept, axis=1))
        return kept


class _Table:
    """Distances between clusters, squared for complete linkage. The points' own table is never held whole."""

    def __init__(self, places: Array, method: str) -> None:
        self.is_average, self.sizes, self.store = method == "average", places[2], np.empty(0)
        other, *squares = search(places, lambda *_: None)
        self.nearest = Nearest(other, *(np.sqrt(squares) if self.is_average else squares))
        # A product with ones subtracts exactly, and faster than broadcasting does.
        lefts = [np.c_[axis, places[2]] for axis in places[:2]]
        rights = [np.array([places[2], -axis]) for axis in places[:2]]

        def between_points(rows: Array) -> Array:
            across, up = (left[rows] @ right for left, right in zip(lefts, rights, strict=True))
            across *= across
            up *= up
            across += up
            return np.sqrt(across, out=across) if self.is_average else across

        self.rows_of: Callable[[Array], Array] = between_points

    def within(self, row: int, cost: float) -> Array:
        near = np.flatnonzero(self.rows_of(np.array([row]))[0] <= cost)
        return near[near != row]

    def heights(self, costs: Array) -> Array:
        return costs if self.is_average else np.sqrt(costs)

    def _joined(self, A: Array, B: Array, share: Array) -> Array:
        if not self.is_average:
            return np.maximum(A, B, out=A)
        A *= 1 - share
        B *= share
        A += B
        return A

    @np.errstate()  # which also restores the buffer's size
    def merge(self, a: Array, b: Array, kept: Array) -> Array:
        """The smaller table is written over the old one, whose rows it has read by then."""
        np.setbufsize(64)
        m, unions, old_rows = len(kept), kept.searchsorted(a), self.rows_of
        self.store = self.store if len(self.store) else np.empty(m * m)
        table, share = self.store[: m * m].reshape(m, m), self.sizes[b] / (self.sizes[a] + self.sizes[b])
        parts = []
        for start in range(0, m, size := 2 * BLOCK // len(self.sizes) + 1):
            rows, own = old_rows(kept[start : start + size]), slice(*unions.searchsorted([start, start + size]))
            rows[unions[own] - start] = self._joined(rows[unions[own] - start], old_rows(b[own]), share[own, None])
            block = rows.take(kept, axis=1, out=table[start : start + size], mode="clip")
            block[:, unions] = self._joined(rows.take(a, axis=1), rows.take(b, axis=1), share)
            np.fill_diagonal(block[:, start:], np.inf)
            parts.append(two_least(block))
        self.sizes[a] += self.sizes[b]
        self.sizes, self.rows_of = self.sizes[kept], table.__getitem__
        self.nearest = Nearest(*map(np.concatenate, zip(*parts, strict=True)))
        return kept


def _spanning_tree(places: Array, points: Array) -> Work[list[Merges]]:
    """Borůvka's method: every group takes its shortest link to another. The largest may wait to be linked to."""
    found, n = [], places.shape[1]
    groups, count, nearest = np.arange(n), n, Nearest(np.arange(n), np.zeros(n), np.zeros(n))

    def outside(squares: Array, own: Array, others: Array) -> None:
        np.putmask(squares, own == others, np.inf)

    def shortest(nearest: Nearest) -> Array:
        least = np.full(count, np.inf)
        np.minimum.at(least, groups, nearest.cost)
        return least[groups]

    def matters(nearest: Nearest) -> Array:
        return (nearest.runner_up < shortest(nearest)) & (groups != largest)

    while count > 1:
        places[2], largest = groups, np.bincount(groups).argmax()
        # A link that is sure and still leads outside stands. For the rest, the runner-up is a floor.
        nearest.cost[(groups[nearest.other] == groups) | (nearest.runner_up < nearest.cost)] = np.inf
        search(places, outside, matters=matters, known=nearest)
        starts = np.flatnonzero((nearest.cost == shortest(nearest)) & (groups != largest))
        starts = starts[np.unique(groups[starts], return_index=True)[1]]
        own, parents = np.arange(count), np.arange(count)
        parents[groups[starts]] = groups[nearest.other[starts]]
        # Two groups that chose each other have one link between them.
        parents = np.where((parents[parents] == own) & (own < parents), own, parents)
        is_root = parents == own
        starts = starts[~is_root[groups[starts]]]
        found.append(Merges(points[np.c_[starts, nearest.other[starts]]], np.sqrt(nearest.cost[starts])))
        for _ in range(count.bit_length()):
            parents = parents[parents]
        if not is_root[parents].all():
            raise NotInRounds
        groups, count = (is_root.cumsum() - 1)[parents[groups]], int(is_root.sum())
        yield None
    return found
