"""Finding a position's nearest points and counting their votes, perhaps with hidden dimensions of pure noise."""

from collections.abc import Generator, Iterator

import numpy as np

from playground.core import Array, Dataset, point_normals, point_uniforms
from playground.numerics.distances import rounded, spread

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
JITTER = 1e-11
"""Manhattan and Chebyshev distances tie over whole areas, where rounding errors would speckle the regions. Moving
each point by this share of the data's spread settles a tie the same way all over."""
TOUCHING = 1e-9
MANY_VOTERS, POINTS_PER_VOTER = 30, 12
"""With this many voters, and no more points than this for each, sifting the points beats the k-d tree's search."""
PATCH = 48


class Neighbours:
    """A labelled dataset, ready to be searched. Distances are given in units of `scale`."""

    def __init__(self, data: Dataset, metric: str, weights: str, hidden: int, seed: int) -> None:
        from scipy.spatial import cKDTree

        self.data, self.metric, self.weights, self.hidden, self.seed = data, metric, weights, hidden, seed
        self.centre, self.scale = data.points.mean(axis=0), spread(data.points)
        self.noise_deviation = rounded(self.scale / np.sqrt(2))
        self._everywhere = self._coordinates(data)
        self._everywhere[:, :2] += JITTER * point_uniforms(data.ids, np.random.default_rng([seed, 1]), 2)
        # Seen from the plane, where they are all 0, a point's hidden coordinates act as one: their norm.
        depth = [np.linalg.norm(self._everywhere[:, 2:], NORMS[metric], axis=1)] if hidden else []
        self._tree = cKDTree(np.column_stack([self._everywhere[:, :2], *depth]), leafsize=12)

    def _coordinates(self, data: Dataset) -> Array:
        """The noise goes by id, so a point keeps its own, whether it is used for training or for testing."""
        noise = self.noise_deviation * point_normals(data.ids, np.random.default_rng(self.seed), self.hidden)
        return np.c_[data.points - self.centre, noise] / self.scale

    def _queries(self, positions: Array) -> Array:
        queries = np.zeros((len(positions), self._tree.m))
        queries[:, :2] = (positions - self.centre) / self.scale
        return queries

    def _between(self, some: Array, others: Array) -> Array:
        from scipy.spatial.distance import cdist

        return cdist(some, others, "cityblock" if self.metric == "manhattan" else self.metric)

    def nearest(self, positions: Array, k: int) -> tuple[Array, Array]:
        """(m, k) distances and rows, the nearest first, for positions in the plane."""
        distances, rows = self._tree.query(self._queries(positions), k, p=NORMS[self.metric])
        return distances.reshape(-1, k), rows.reshape(-1, k)

    def nearest_to_points(self, data: Dataset, k: int) -> Iterator[tuple[Array, Array]]:
        """The same for a dataset's points, each with its own hidden coordinates, a block at a time."""
        if not self.hidden:
            yield from (self.nearest(block, k) for block in _blocks(data.points, 40_000 // k))
            return
        for block in _blocks(self._coordinates(data), 400_000 // len(self.data)):
            every = self._between(block, self._everywhere)
            rows = np.argpartition(every, k - 1, axis=1)[:, :k]
            distances = np.take_along_axis(every, rows, axis=1)
            order = distances.argsort(axis=1)
            yield np.take_along_axis(distances, order, axis=1), np.take_along_axis(rows, order, axis=1)

    def tally(self, distances: Array, rows: Array) -> Array:
        """(classes, m) votes. With weights of 1/d, a point at the position itself outweighs all the others."""
        size, classes = len(rows), len(self.data.classes)
        ballots = (self.data.labels[rows] * size + np.arange(size)[:, None]).ravel()
        weights = 1 / np.maximum(distances, TOUCHING).ravel() if self.weights == "distance" else None
        return np.bincount(ballots, weights, classes * size).reshape(classes, size)

    def shares(self, positions: Array, k: int) -> Array:
        """(classes, m) shares of the vote."""
        if k >= MANY_VOTERS and len(self.data) <= POINTS_PER_VOTER * k and len(positions) >= PATCH:
            queries, votes = self._queries(positions), np.empty((len(self.data.classes), len(positions)))
            ballots = np.eye(len(votes))[self.data.labels]
            for patch in _patches(queries):
                votes[:, patch] = self._sifted_votes(queries[patch], ballots, k).T
        else:
            votes = np.hstack([self.tally(*self.nearest(block, k)) for block in _blocks(positions, 200_000 // k)])
        return votes / votes.sum(axis=0)

    def _sifted_votes(self, queries: Array, ballots: Array, k: int) -> Array:
        """(m, classes) votes at positions that lie close together, without putting the neighbours in order.

        By the triangle inequality, a point much nearer to the patch's middle than its k-th neighbour votes all over
        the patch, and one much further votes nowhere in it. Only the ring between needs a closer look.
        """
        middle, points = queries.mean(axis=0, keepdims=True), self._tree.data
        from_middle = self._between(middle, points)[0]
        reach = np.partition(from_middle, k - 1)[k - 1]
        doubt = 2 * self._between(middle, queries).max() + TOUCHING * (1 + reach)
        sure = (from_middle < reach - doubt) & (self.weights == "uniform")
        ring = np.flatnonzero(~sure & (from_middle <= reach + doubt))
        distances, last = self._between(queries, points[ring]), k - np.count_nonzero(sure) - 1
        say: Array = distances <= np.partition(distances, last, axis=1)[:, last, None]
        if self.weights == "distance":
            say = say / np.maximum(distances, TOUCHING)
        return sure @ ballots + say @ ballots[ring]

    def own_votes(self, k: int) -> Generator[None, None, tuple[Array, Array]]:
        """The class voted for at each training point: with the point itself among the voters, and with it left out."""
        wanted, done = min(k + 1, len(self.data)), 0
        counted, left_out = [], []
        for distances, rows in self.nearest_to_points(self.data, wanted):
            others = rows != done + np.arange(len(rows))[:, None]
            others[others.all(axis=1), -1] = False  # Among many duplicates, a point may not be its own neighbour.
            counted.append(self.tally(distances[:, :k], rows[:, :k]).argmax(axis=0))
            shape = (len(rows), wanted - 1)
            left_out.append(self.tally(distances[others].reshape(shape), rows[others].reshape(shape)).argmax(axis=0))
            done += len(rows)
            yield None
        return np.concatenate(counted), np.concatenate(left_out)


def _patches(queries: Array) -> list[Array]:
    """The rows in groups that lie close together: the leaves of a balanced k-d tree."""
    from scipy.spatial import cKDTree

    return np.array_split(cKDTree(queries, PATCH).indices, 1 << (len(queries) // PATCH).bit_length())


def _blocks(rows: Array, size: int) -> Iterator[Array]:
    return (rows[start : start + size] for start in range(0, max(len(rows), 1), size))
