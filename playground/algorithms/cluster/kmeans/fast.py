"""k-means in fewer calls or on many points, and its scores on a grid."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.kmeans.params import Params
from playground.algorithms.cluster.kmeans.fit import MAX_ROUNDS, Clusters, best_start
from playground.algorithms.cluster.kmeans.rounds import (
    NearestCentres, cluster_means, every_round, settled_centres, summed_squares,
)  # fmt: skip
from playground.algorithms.families.clustering.fit import nearest_centres
from playground.core import Array, Dataset, Step, Steps

FEW = 20_000
"""Up to this many pairs of a point and a centre, measuring them all is quickest, and a whole run is brief."""


class _Rounds(NamedTuple):
    """A whole run: the centroids and the clusters of each assignment, and each step's inertia."""

    mu: Array
    c: Array
    inertias: list[float]
    converged: bool


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.k * params.restarts > 600


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Clusters]:
    X, is_few = data.points, len(data) * params.k <= FEW

    @lru_cache(maxsize=1)
    def rounds_from(start: bytes) -> _Rounds:
        return _rounds(X, np.frombuffer(start).reshape(-1, 2))

    def end_of_few(X: Array, mu: Array) -> Steps[Clusters]:
        run = rounds_from(mu.tobytes())
        yield Step(Clusters(run.mu[-1], run.c[-1]), metrics={"inertia": run.inertias[-1]})

    mu, picks = yield from best_start(data, params, rng, end_of_few if is_few else _end_only)
    for j in range(1, params.k) if params.init == "kmeans++" else ():
        yield Step(Clusters(mu, picked=picks[:j]), kind="pick")
    yield Step(Clusters(mu), kind="start")
    # Numbering the clusters took a run already, which differs from this one only in their numbers.
    yield from _renumbered(rounds_from(mu[picks].astype(float).tobytes()), picks) if is_few else _lloyd(X, mu)


def _rounds(X: Array, mu: Array) -> _Rounds:
    mus, cs, inertias = every_round(X, mu, MAX_ROUNDS)
    return _Rounds(mus, cs, inertias, len(cs) < MAX_ROUNDS)


def _renumbered(run: _Rounds, numbers: Array) -> Steps[Clusters]:
    mu, c = list(run.mu.take(numbers.argsort(), axis=1)), list(numbers.astype(np.int8).take(run.c))
    for index, inertia in enumerate(run.inertias):
        kind = "move" if index % 2 else "assign"
        yield Step(Clusters(mu[(index + 1) // 2], c[index // 2]), kind=kind, metrics={"inertia": inertia})
    yield Step(Clusters(mu[-1], c[-1]), kind="end", metrics={"inertia": inertia}, converged=run.converged)


def _lloyd(X: Array, mu: Array) -> Steps[Clusters]:
    assign = NearestCentres(X)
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
    with np.errstate():  # which also restores the buffer's size
        # NumPy would copy the operands into buffers several rows long, which is slower than adding row by row.
        np.setbufsize(256)
        return (up.astype(kind)[:, :, None] + across.astype(kind)[:, None, :]).transpose(1, 2, 0)
