"""k-means on many points, and its scores on a grid."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.kmeans import MAX_ROUNDS, Params
from playground.algorithms.cluster.kmeans.fit import Clusters
from playground.algorithms.families.clustering.fast import (
    NearestCentres, cluster_means, nearest_centres, settled_centres, summed_squares,
)  # fmt: skip
from playground.algorithms.families.clustering.fit import best_start
from playground.core import Array, Dataset, Step, Steps


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.restarts > 1000


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Clusters]:
    X, assign = data.points, NearestCentres(data.points)
    mu, picks = yield from best_start(data, params, rng, _end_only)
    for j in range(1, params.k) if params.init == "kmeans++" else ():
        yield Step(Clusters(mu, picked=picks[:j]), kind="pick")
    yield Step(Clusters(mu), kind="start")
    c = np.full(len(X), -1)
    for _ in range(MAX_ROUNDS):
        before, c = c, assign(mu)
        if np.array_equal(c, before):
            yield _step(X, mu, c, "end", converged=True)
            return
        yield _step(X, mu, c, "assign")
        mu = cluster_means(X, mu, c)
        yield _step(X, mu, c, "move")
    yield _step(X, mu, c, "end", converged=False)


def _step(X: Array, mu: Array, c: Array, kind: str, converged: bool | None = None) -> Step[Clusters]:
    metrics = {"inertia": summed_squares(X, mu, c)}
    return Step(Clusters(mu, c.astype(np.int8)), kind=kind, metrics=metrics, converged=converged)


def _end_only(X: Array, mu: Array) -> Steps[Clusters]:
    mu = yield from settled_centres(X, mu, MAX_ROUNDS)
    yield _step(X, mu, nearest_centres(X, mu), "end")


def field(model: Clusters, xs: Array, ys: Array) -> Array:
    across, up = -((xs - model.mu[:, :1]) ** 2), -((ys - model.mu[:, 1:]) ** 2)
    # The time goes into writing the answer, so single precision halves it, where its range allows.
    kind = np.float32 if 1e-25 < -(across.min() + up.min()) < 1e35 else np.float64
    return np.moveaxis(up.astype(kind)[:, :, None] + across.astype(kind)[:, None, :], 0, -1)
