"""Finding a position's nearest points and counting their votes, perhaps with hidden dimensions of pure noise."""

from collections.abc import Generator, Iterator

import numpy as np

from playground.core import Array, Dataset, point_normals, point_uniforms
from playground.maths.distances import rounded, spread

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
JITTER = 1e-11
"""Manhattan and Chebyshev distances tie over whole areas, where rounding errors would speckle the regions. Moving
each point by this share of the data's spread settles a tie the same way all over."""
TOUCHING = 1e-9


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

    def nearest(self, positions: Array, k: int) -> tuple[Array, Array]:
        """(m, k) distances and rows, the nearest first, for positions in the plane."""
        queries = np.zeros((len(positions), self._tree.m))
        queries[:, :2] = (positions - self.centre) / self.scale
        distances, rows = self._tree.query(queries, k, p=NORMS[self.metric])
        return distances.reshape(-1, k), rows.reshape(-1, k)

    def nearest_to_points(self, data: Dataset, k: int) -> Iterator[tuple[Array, Array]]:
        """The same for a dataset's points, each with its own hidden coordinates, a block at a time."""
        if not self.hidden:
            yield from (self.nearest(block, k) for block in _blocks(data.points, 40_000 // k))
            return
        from scipy.spatial.distance import cdist

        metric = "cityblock" if self.metric == "manhattan" else self.metric
        for block in _blocks(self._coordinates(data), 400_000 // len(self.data)):
            every = cdist(block, self._everywhere, metric)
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
        votes = np.hstack([self.tally(*self.nearest(block, k)) for block in _blocks(positions, 200_000 // k)])
        return votes / votes.sum(axis=0)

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


def _blocks(rows: Array, size: int) -> Iterator[Array]:
    return (rows[start : start + size] for start in range(0, max(len(rows), 1), size))
