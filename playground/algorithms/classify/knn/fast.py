"""The same neighbours without measuring every distance, for many points and for the grid."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.knn.params import Params
from playground.algorithms.classify.knn.fit import TOUCHING, Neighbours, Space
from playground.algorithms.classify.knn.refinement import refined_field
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.neighbours import BLOCK, Search, kth_smallest, smallest
from playground.numerics.work import Work

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
MANY_VOTERS = 30
"""From this many on, the steps of the vote are too fine to see."""
OWN_VOTE = np.dtype([("winner", np.intp), ("left_out", np.intp), ("reach", float)])
"""The winner at a point, the same when it cannot vote for itself, and how far off the last voter then is."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) ** 2 * (2 + params.noise_dimensions) > 2 * 300**2


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Neighbours]:
    space = Space(data, params.noise_dimensions, rng)
    model = indexed(Neighbours(space.X, data.labels, params, space))
    yield stored(model, (yield from own_votes(model, np.arange(len(data)))))


def own_votes(model: "Indexed", points: Array) -> Work[Array]:
    """An OWN_VOTE for each of these rows. One search for k + 1 neighbours gives all of it."""
    space, k, votes = model.space, model.params.k, np.empty(len(points), OWN_VOTE)
    for some, distances, rows in model.found(space.of_points(space.data)[points], min(k + 1, len(model.X))):
        others = rows != points[some, None]
        others[others.all(axis=1), -1] = False  # Among many duplicates, a point may not be its own neighbour.
        without = (part[others].reshape(len(rows), -1) for part in (distances, rows))
        votes["winner"][some] = model.votes(distances[:, :k], rows[:, :k]).argmax(axis=1)
        votes["left_out"][some] = model.votes(*without).argmax(axis=1)
        votes["reach"][some] = distances[:, -1] * space.scale
        yield None
    return votes


def stored(model: "Indexed", votes: Array) -> Step[Neighbours]:
    model.predicted[model.space.data] = votes["winner"].copy()
    return Step(replace(model, accuracy=float(np.mean(votes["left_out"] == model.y))), kind="store")


def field(model: Neighbours, xs: Array, ys: Array) -> Array:
    quick, data, gentle = indexed(model), model.space.data, model.params.k >= MANY_VOTERS
    planes = refined_field(lambda at: quick.scores(at).T, xs, ys, data.points, quick.predict_points(data), gentle)
    return np.moveaxis(planes, 0, -1)


def indexed(model: Any) -> Any:
    """The plain model with a quicker search. Any other, such as that of an edited copy, answers for itself."""
    if type(model) is not Neighbours:
        return model
    # Seen from the plane, where they are all 0, a point's hidden coordinates act as one: their norm.
    norm = NORMS[model.params.metric]
    heights = np.linalg.norm(model.X[:, 2:], norm, axis=1) if model.space.hidden else None
    return Indexed(**vars(model), search=Search(model.X[:, :2], norm, heights), predicted={})


@dataclass(frozen=True, kw_only=True)
class Indexed(Neighbours):
    search: Search
    predicted: dict[Dataset, Array]  # for the training and the test points, which every frame asks for

    def found(self, Z: Array, k: int) -> Iterator[tuple[Array, Array, Array]]:
        """A few rows of Z at a time, with the distances and the rows of their k nearest points."""
        if not Z[:, 2:].any():
            for block in self.search.blocks(Z[:, :2], k):
                yield block.queries.ravel(), *self.search.nearest_in(block, k)
            return
        size = 1 + (8 if self.search.norm == 2 else 2) * BLOCK // len(self.X)
        for own in np.split(np.arange(len(Z)), range(size, len(Z), size)):
            yield own, *_nearest_of_all(Z[own], self.X, k, self.search.norm)

    def nearest(self, Z: Array, k: int) -> tuple[Array, Array]:
        distances, rows = np.empty((len(Z), k)), np.empty((len(Z), k), dtype=np.intp)
        for own, *nearest in self.found(Z, k):
            distances[own], rows[own] = nearest
        return distances, rows

    def votes(self, d: Array, N: Array) -> Array:
        ballots, classes = (self.y[N] * len(N) + np.arange(len(N))[:, None]).ravel(), self.space.classes
        weights = 1 / np.maximum(d, TOUCHING).ravel() if self.params.weights == "distance" else None
        return np.bincount(ballots, weights, classes * len(N)).reshape(classes, len(N)).T

    def blocks(self, Z: Array) -> list[Array]:
        size = 1_000_000 // self.params.k
        return np.split(Z, range(size, len(Z), size))

    def scores(self, positions: Array) -> Array:
        return self.shares_and_reaches(positions)[0]

    def shares_and_reaches(self, positions: Array) -> tuple[Array, Array]:
        """No point beyond a position's reach has a say there. The voters need not be put in order."""
        k, space, reaches = self.params.k, self.space, np.empty(len(positions))
        votes, ballots = np.empty((space.classes, len(positions))).T, np.eye(space.classes)
        for block in self.search.blocks((positions - space.centre) / space.scale, k, self.y):
            reaches[block.queries] = last = kth_smallest(block.costs, k)
            weights: Array = block.costs <= last[..., None]
            if np.count_nonzero(weights) > k * block.queries.size:  # Rounding has left a tie.
                votes[block.queries.ravel()] = self.votes(*self.search.nearest_in(block, k))
                continue
            if self.params.weights == "distance":
                weights = weights / np.maximum(self.search.distances(block.costs), TOUCHING)
            votes[block.queries] = weights @ ballots.take(self.y.take(block.candidates, mode="clip"), axis=0)
        return votes / votes.sum(axis=1, keepdims=True), self.search.distances(reaches) * space.scale

    def predict_points(self, data: Dataset) -> Array:
        if data not in self.predicted:
            self.predicted[data] = super().predict_points(data)
        return self.predicted[data]


def _nearest_of_all(Z: Array, X: Array, k: int, norm: float) -> tuple[Array, Array]:
    """In many dimensions no point can be ruled out, so every pair is compared."""
    if norm == 2:
        # A product ranks them quickly, but is too rough for a distance near 0.
        ranking = -2 * Z @ X.T
        ranking += np.einsum("ij,ij->i", X, X)
        rows = smallest(ranking, k)[1]
        gaps = X[rows] - Z[:, None]
        return np.sqrt(np.einsum("ijk,ijk->ij", gaps, gaps)), rows
    distances, gaps = np.zeros((2, len(Z), len(X)))
    for z, x in zip(Z.T, X.T, strict=True):
        np.abs(np.subtract(z[:, None], x, out=gaps), out=gaps)
        (np.add if norm == 1 else np.maximum)(distances, gaps, out=distances)
    return smallest(distances, k)
