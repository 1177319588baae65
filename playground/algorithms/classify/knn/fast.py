"""The same neighbours from a k-d tree, for many points and for the grid."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.knn.params import Params
from playground.algorithms.classify.knn.fit import TOUCHING, Neighbours, Space
from playground.algorithms.classify.knn.refinement import refined_field
from playground.core import Array, Dataset, Step, Steps

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
MANY_VOTERS, POINTS_PER_VOTER = 30, 12
"""With this many voters, and no more points than this for each, sifting the points beats the k-d tree's search."""
PATCH = 48


def needed(data: Dataset, params: Params) -> bool:
    return len(data) ** 2 * (2 + params.noise_dimensions) > 2 * 300**2


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Neighbours]:
    space = Space(data, params.noise_dimensions, rng)
    model = indexed(Neighbours(space.X, data.labels, params, space))
    queries, k, predicted, left_out = space.of_points(data), params.k, [], []
    # One search for k + 1 neighbours gives the vote both with the point itself and without it.
    for start in range(0, len(data), model.block):
        distances, rows = model.nearest(queries[start : start + model.block], min(k + 1, len(data)))
        others = rows != start + np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False  # Among many duplicates, a point may not be its own neighbour.
        predicted.append(model.votes(distances[:, :k], rows[:, :k]).argmax(axis=1))
        left_out.append(model.votes(*(part[others].reshape(len(rows), -1) for part in (distances, rows))).argmax(1))
        yield None
    model.predicted[data] = np.concatenate(predicted)
    yield Step(replace(model, accuracy=float(np.mean(np.concatenate(left_out) == model.y))), kind="store")


def field(model: Neighbours, xs: Array, ys: Array) -> Array:
    quick, data, gentle = indexed(model), model.space.data, model.params.k >= MANY_VOTERS
    planes = refined_field(lambda at: quick.scores(at).T, xs, ys, data.points, quick.predict_points(data), gentle)
    return np.moveaxis(planes, 0, -1)


def indexed(model: Any) -> Any:
    """The plain model with a tree. Any other, such as that of an edited copy, answers for itself."""
    from scipy.spatial import cKDTree

    if type(model) is not Neighbours:
        return model
    # Seen from the plane, where they are all 0, a point's hidden coordinates act as one: their norm.
    depth = [np.linalg.norm(model.X[:, 2:], NORMS[model.params.metric], axis=1)] if model.space.hidden else []
    return Indexed(**vars(model), tree=cKDTree(np.column_stack([model.X[:, :2], *depth]), leafsize=12), predicted={})


@dataclass(frozen=True, kw_only=True)
class Indexed(Neighbours):
    tree: Any
    predicted: dict[Dataset, Array]  # for the training and the test points, which every frame asks for

    @property
    def block(self) -> int:
        return 400_000 // len(self.X) if self.space.hidden else 40_000 // self.params.k

    def nearest(self, Z: Array, k: int) -> tuple[Array, Array]:
        if not Z[:, 2:].any():
            distances, rows = self.tree.query(Z[:, : self.tree.m], k, p=NORMS[self.params.metric])
            return distances.reshape(-1, k), rows.reshape(-1, k)
        every = self._between(Z, self.X)
        rows = np.argpartition(every, k - 1, axis=1)[:, :k]
        rows = np.take_along_axis(rows, np.take_along_axis(every, rows, axis=1).argsort(axis=1), axis=1)
        return np.take_along_axis(every, rows, axis=1), rows

    def votes(self, d: Array, N: Array) -> Array:
        ballots, classes = (self.y[N] * len(N) + np.arange(len(N))[:, None]).ravel(), self.space.classes
        weights = 1 / np.maximum(d, TOUCHING).ravel() if self.params.weights == "distance" else None
        return np.bincount(ballots, weights, classes * len(N)).reshape(classes, len(N)).T

    def blocks(self, Z: Array) -> list[Array]:
        size = self.block if Z[:, 2:].any() else 200_000 // self.params.k
        return np.split(Z, range(size, len(Z), size))

    def scores(self, positions: Array) -> Array:
        queries, k = np.zeros((len(positions), self.tree.m), order="F"), self.params.k
        queries[:, :2] = (positions - self.space.centre) / self.space.scale
        if k < MANY_VOTERS or len(self.X) > POINTS_PER_VOTER * k or len(queries) < PATCH:
            return self.shares(queries)
        votes, ballots = np.empty((self.space.classes, len(queries))).T, np.eye(self.space.classes)[self.y]
        # The leaves of a balanced k-d tree are patches of queries that lie close together.
        for patch in np.array_split(type(self.tree)(queries, PATCH).indices, 1 << (len(queries) // PATCH).bit_length()):
            votes[patch] = self._sifted_votes(queries[patch], ballots, k)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict_points(self, data: Dataset) -> Array:
        if data not in self.predicted:
            self.predicted[data] = super().predict_points(data)
        return self.predicted[data]

    def _sifted_votes(self, queries: Array, ballots: Array, k: int) -> Array:
        """(m, classes) votes at positions that lie close together, without putting the neighbours in order.

        By the triangle inequality, a point much nearer to the patch's middle than its k-th neighbour votes all over
        the patch, and one much further votes nowhere in it. Only the ring between needs a closer look.
        """
        middle, points = queries.mean(axis=0, keepdims=True), self.tree.data
        from_middle = self._between(middle, points)[0]
        reach = np.partition(from_middle, k - 1)[k - 1]
        doubt = 2 * self._between(middle, queries).max() + TOUCHING * (1 + reach)
        sure = (from_middle < reach - doubt) & (self.params.weights == "uniform")
        ring = np.flatnonzero(~sure & (from_middle <= reach + doubt))
        distances, last = self._between(queries, points[ring]), k - np.count_nonzero(sure) - 1
        weights: Array = distances <= np.partition(distances, last, axis=1)[:, last, None]
        if self.params.weights == "distance":
            weights = weights / np.maximum(distances, TOUCHING)
        return sure @ ballots + weights @ ballots[ring]

    def _between(self, some: Array, others: Array) -> Array:
        from scipy.spatial.distance import cdist

        return cdist(some, others, self.params.metric.replace("manhattan", "cityblock"))
