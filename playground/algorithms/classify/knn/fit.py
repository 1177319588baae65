"""k-nearest neighbours: measure the distances, sort, and take a vote."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator, default_rng

from playground.algorithms.classify.knn.params import Params
from playground.core import (
    Array, Dataset, Step, Steps, point_normals, point_uniforms,
)  # fmt: skip

TOUCHING = 1e-9  # the least distance, so that 1/d is finite
JITTER = 1e-11  # each point moves this little, which settles any tie in d


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Neighbours"]:
    # There is nothing to learn: the model is the points themselves.
    space = Space(data, params.noise_dimensions, rng)
    model = Neighbours(space.X, data.labels, params, space)

    # Leave-one-out: classify each point by the vote of the others.
    right = 0
    for rows in model.blocks(np.arange(len(data))):
        Z = space.of_points(data.select(rows))
        d = distances(Z, model.X, params.metric)
        d[np.arange(len(rows)), rows] = np.inf
        votes = model.votes(*smallest(d, min(params.k, len(data) - 1)))
        right += int(np.sum(votes.argmax(axis=1) == model.y[rows]))
        yield None  # nothing to show, but the window can interrupt here
    yield Step(replace(model, accuracy=right / len(data)), kind="store")


def distances(Z: Array, X: Array, metric: str) -> Array:
    """d(z, x), with a row for each query z and a column for each point x."""
    gap = np.abs(Z[:, None] - X)
    if metric == "manhattan":
        return np.sum(gap, axis=2)
    if metric == "chebyshev":
        return np.max(gap, axis=2)
    return np.sqrt(np.sum(gap**2, axis=2))


def smallest(d: Array, k: int) -> tuple[Array, Array]:
    """The k smallest distances in each row, and which points they are to."""
    N = np.argsort(d, axis=1)[:, :k]
    return np.take_along_axis(d, N, axis=1), N


def vote(y: Array, w: Array, classes: int) -> Array:
    """Σᵢ wᵢ [yᵢ = c] for each class c, over a row of neighbours."""
    totals = [np.sum(w * (y == c), axis=1) for c in range(classes)]
    return np.column_stack(totals)


@dataclass(frozen=True)
class Neighbours:
    X: Array  # the points, centred and scaled, with any noise dimensions
    y: Array  # their classes
    params: Params
    space: "Space"  # puts a query into the coordinates of X
    accuracy: float = np.nan  # when a point cannot vote for itself

    def nearest(self, Z: Array, k: int) -> tuple[Array, Array]:
        """Nₖ(z): the distances and the rows of the k nearest points."""
        return smallest(distances(Z, self.X, self.params.metric), k)

    def votes(self, d: Array, N: Array) -> Array:
        """Each neighbour votes for its class, with weight 1 or 1/d."""
        w = np.ones_like(N)
        if self.params.weights == "distance":
            w = 1 / np.maximum(d, TOUCHING)
        return vote(self.y[N], w, self.space.classes)

    def shares(self, Z: Array) -> Array:
        """Each class's share of the vote at each query."""
        found = (self.nearest(part, self.params.k) for part in self.blocks(Z))
        votes = np.concatenate([self.votes(d, N) for d, N in found])
        return votes / votes.sum(axis=1, keepdims=True)

    def blocks(self, Z: Array) -> list[Array]:
        """A few queries at a time, or their distances would fill memory."""
        size = 1 + 400_000 // self.X.size
        return np.split(Z, range(size, len(Z), size))

    def scores(self, positions: Array) -> Array:
        """The largest share wins. A tie goes to the class listed first."""
        return self.shares(self.space.of_positions(positions))

    def score_points(self, data: Dataset) -> Array:
        """Unlike a position, a point brings noise coordinates of its own."""
        return self.shares(self.space.of_points(data))

    def predict_points(self, data: Dataset) -> Array:
        return self.score_points(data).argmax(axis=1)


class Space:
    """x₁ and x₂, centred and on one scale, then `hidden` axes of noise."""

    def __init__(self, data: Dataset, hidden: int, rng: Generator) -> None:
        self.data, self.classes, self.hidden = data, len(data.classes), hidden
        self.seed = int(rng.integers(2**32))
        self.centre = data.points.mean(axis=0)
        spread = np.sqrt(data.points.var(axis=0).sum())
        is_one_spot = spread <= max(1e-25, 1e-14 * np.abs(data.points).max())
        self.scale = 1.0 if is_one_spot else float(spread)
        # The noise is as wide as the average axis, to two digits.
        self.noise_deviation = float(f"{self.scale / np.sqrt(2):.2g}")
        self.X = self.of_points(data)
        nudges = point_uniforms(data.ids, default_rng([self.seed, 1]), 2)
        self.X[:, :2] += JITTER * nudges

    def of_points(self, data: Dataset) -> Array:
        """A point's noise goes by its id, so it is the same every time."""
        Z = self.of_positions(data.points)
        noise = point_normals(data.ids, default_rng(self.seed), self.hidden)
        Z[:, 2:] = self.noise_deviation * noise / self.scale
        return Z

    def of_positions(self, positions: Array) -> Array:
        """In the plane, the noise coordinates are 0."""
        # Column by column in memory, which makes sums over the axes quick.
        Z = np.zeros((len(positions), 2 + self.hidden), order="F")
        Z[:, :2] = (positions - self.centre) / self.scale
        return Z
