"""k-means: assign the points, move the centroids, repeat."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.kmeans.params import MAX_ROUNDS, Params
from playground.algorithms.families.clustering.fit import best_start
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.distances import squared_distances


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Clusters"]:
    mu, picks = yield from best_start(data, params, rng, lloyd)
    if params.init == "kmeans++":
        for j in range(1, params.k):
            yield Step(Clusters(mu, picked=picks[:j]), kind="pick")
    yield Step(Clusters(mu), kind="start")
    yield from lloyd(data.points, mu)


def lloyd(X: Array, mu: Array) -> Steps["Clusters"]:
    c = np.full(len(X), -1)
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
    order = np.lexsort(mu.T[::-1])
    return order[squared_distances(X, mu[order]).argmin(axis=1)]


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
