"""k-nearest neighbours: measure the distances, sort, and take a vote."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.knn.params import (
    Params,
    require_enough_points,
)
from playground.algorithms.classify.knn.leave_one_out import leave_one_out
from playground.algorithms.classify.knn.space import TOUCHING, Space
from playground.core import Array, Dataset, Step, Steps
from playground.core.view import in_blocks


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Neighbours"]:
    require_enough_points(data, params)
    # There is nothing to learn: the model is the points themselves.
    space = Space(data, params.noise_dimensions, rng)
    model = Neighbours(space.X, data.labels, params, space)
    accuracy, _ = yield from leave_one_out(model)
    yield Step(replace(model, accuracy=accuracy), kind="store")


def distances(Z: Array, X: Array, metric: str) -> Array:
    """d(z, x), with a row for each query z and a column for each point x."""
    gap = np.abs(Z[:, None] - X)
    if metric == "manhattan":
        return np.sum(gap, axis=2)
    if metric == "chebyshev":
        return np.max(gap, axis=2)
    return np.sqrt(np.sum(gap**2, axis=2))


def vote(y: Array, w: Array, classes: int) -> Array:
    """Σᵢ wᵢ [yᵢ = c] for each class c, over a row of neighbours."""
    totals = [np.sum(w * (y == c), axis=1) for c in range(classes)]
    return np.column_stack(totals)


@dataclass(frozen=True)
class Neighbours:
    X: Array  # the points, centred and scaled, with any noise dimensions
    y: Array  # their classes
    params: Params
    space: Space  # puts a query into the coordinates of X
    accuracy: float = np.nan  # when a point cannot vote for itself

    def nearest(self, Z: Array, k: int) -> tuple[Array, Array]:
        """Nₖ(z): the distances and the rows of the k nearest points."""
        d = distances(Z, self.X, self.params.metric)
        N = np.argsort(d, axis=1)[:, :k]
        return np.take_along_axis(d, N, axis=1), N

    def votes(self, d: Array, N: Array) -> Array:
        """Each neighbour votes for its class, with weight 1 or 1/d."""
        w = np.ones_like(N)
        if self.params.weights == "distance":
            w = 1 / np.maximum(d, TOUCHING)
        return vote(self.y[N], w, self.space.classes)

    def shares(self, Z: Array) -> Array:
        d, N = self.nearest(Z, self.params.k)
        votes = self.votes(d, N)
        return votes / votes.sum(axis=1, keepdims=True)

    def scores(self, positions: Array) -> Array:
        """The largest share wins. A tie goes to the class listed first."""
        Z = self.space.of_positions(positions)
        return in_blocks(self.shares, Z, self.space.block)

    def score_points(self, data: Dataset) -> Array:
        """Unlike a position, a point brings noise coordinates of its own."""
        Z = self.space.of_points(data)
        return in_blocks(self.shares, Z, self.space.block)

    def predict_points(self, data: Dataset) -> Array:
        return self.score_points(data).argmax(axis=1)
