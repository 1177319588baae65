"""k-means: assign the points, move the centroids, repeat."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from playground.algorithms.cluster.kmeans.params import Params
from playground.algorithms.families.clustering.fit import (
    first_lowest, kmeans_plus_plus, last_steps, oldest_first, random_rows,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import squared_distances

MAX_ROUNDS = 500


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    mu, picks = yield from best_start(data, params, rng, lloyd)
    if params.init == "kmeans++":  # show the picks one at a time
        for j in range(1, params.k):
            yield Step(Clusters(mu, picked=picks[:j]), kind="pick")
    yield Step(Clusters(mu), kind="start")
    yield from lloyd(data.points, mu)


def lloyd(X: Array, mu: Array) -> Steps:
    c = np.full(len(X), -1)  # no point has a cluster yet
    for _ in range(MAX_ROUNDS):
        before, c = c, assign(X, mu)
        J = {"inertia": cost(X, c, mu)}
        if np.array_equal(c, before):
            yield Step(Clusters(mu, c), kind="end", metrics=J, converged=True)
            return
        yield Step(Clusters(mu, c), kind="assign", metrics=J)

        mu = move(X, c, mu)
        J = {"inertia": cost(X, c, mu)}
        yield Step(Clusters(mu, c), kind="move", metrics=J)
    yield Step(Clusters(mu, c), kind="end", metrics=J, converged=False)


def assign(X: Array, mu: Array) -> Array:
    """cᵢ = argminⱼ ‖xᵢ − μⱼ‖². A tie goes to the leftmost centroid."""
    order = np.lexsort(mu.T[::-1])  # the centroids from left to right
    return order[squared_distances(mu[order], X).argmin(axis=0)]


def move(X: Array, c: Array, mu: Array) -> Array:
    """μⱼ = the mean of its points. With none, it stays."""
    mu = mu.copy()
    for j in np.unique(c):
        mu[j] = X[c == j].mean(axis=0)
    return mu


def cost(X: Array, c: Array, mu: Array) -> float:
    """J = Σᵢ ‖xᵢ − μ_cᵢ‖²"""
    return float(np.sum((X - mu[c]) ** 2))


@dataclass(frozen=True)
class Clusters:
    mu: Array  # the centroids, (k, 2)
    c: Array | None = None  # each point's cluster, once they are assigned
    picked: Array | None = None  # the centroids that k-means++ has so far

    def scores(self, X: Array) -> Array:
        return -squared_distances(X, self.mu)

    def predict(self, X: Array) -> Array:
        return assign(X, self.mu)


def best_start(
    data: Dataset, params: Params, rng: np.random.Generator, run: Callable
) -> Generator[None, None, tuple[Array, Array]]:
    """The first centroids that end lowest, and the order of picking them."""
    X, k = data.points, params.k
    if params.init == "manual":
        return params.centres, np.arange(k)
    pick = random_rows if params.init == "random" else kmeans_plus_plus
    starts = [X[pick(X, data.ids, k, r)] for r in rng.spawn(params.restarts)]
    ends = yield from last_steps([run(X, mu) for mu in starts])
    best = first_lowest([end.metrics["inertia"] for end in ends])
    order = oldest_first(data.ids, ends[best].model.c, k)
    return starts[best][order], np.argsort(order)
