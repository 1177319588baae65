"""DBSCAN: clusters spread from core point to core point. The rest is noise."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.dbscan.params import Params
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import squared_distances

NOISE = -1
SLACK = 1 + 1e-9  # points typed exactly ε apart are neighbours
MAX_SCORED = 100  # any further clusters share the last one's score


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Clusters"]:
    X, eps = data.points, params.eps
    core = core_points(X, eps, params.min_points)
    c = np.full(len(X), NOISE)  # until a cluster reaches the point
    via = np.full(len(X), -1)  # for the picture: where it was reached from

    def now(*wave: Array) -> Clusters:
        """The state so far, copied so that later steps leave it alone."""
        return Clusters(X, eps, core, c.copy(), via.copy(), wave)

    yield Step(now(), kind="core")
    for p in np.flatnonzero(core):
        if c[p] != NOISE:
            continue
        c[p] = c.max() + 1  # a new cluster
        frontier = np.array([p])  # its core points that have yet to search
        yield Step(now(frontier, frontier), kind="seed")

        while len(frontier):
            joined = expand(X, frontier, c, eps)
            c[joined] = c[p]
            via[joined] = nearest(X, joined, frontier)
            searched, frontier = frontier, joined[core[joined]]
            yield Step(now(searched, joined), kind="expand")
    yield Step(now(), kind="end")


def neighbours(P: Array, Q: Array, eps: float) -> Array:
    """N[p, q] = whether ‖p − q‖ ≤ ε"""
    return squared_distances(P, Q) <= (eps * SLACK) ** 2


def core_points(X: Array, eps: float, m: int) -> Array:
    """p is core if |N(p)| ≥ m, counting p itself."""
    return neighbours(X, X, eps).sum(axis=1) >= m


def expand(X: Array, frontier: Array, c: Array, eps: float) -> Array:
    """The rows that have no cluster yet and are within ε of the frontier."""
    in_reach = neighbours(X[frontier], X, eps).any(axis=0)
    return np.flatnonzero(in_reach & (c == NOISE))


def nearest(X: Array, rows: Array, among: Array) -> Array:
    """For each of the rows, the nearest of those in `among`."""
    return among[squared_distances(X[rows], X[among]).argmin(axis=1)]


@dataclass(frozen=True)
class Clusters:
    X: Array
    eps: float
    core: Array  # whether each point is a core point
    c: Array  # each point's cluster so far, or NOISE
    via: Array  # the core point that brought each one in, or -1
    wave: tuple[Array, ...]  # the rows that just searched, and that joined

    def labels(self) -> Array:
        return self.c

    def predict(self, X: Array) -> Array:
        """The first cluster with a core point within ε, or else noise."""
        cores = self.core & (self.c != NOISE)
        N = neighbours(X, self.X[cores], self.eps)
        first = np.where(N, self.c[cores], np.inf).min(axis=1, initial=np.inf)
        return np.where(N.any(axis=1), first, NOISE).astype(int)

    def scores(self, X: Array) -> Array:
        """1 for the cluster predicted, else 0. The last column is noise."""
        columns = min(self.labels().max() + 1, MAX_SCORED) + 1
        return np.eye(columns)[np.minimum(self.predict(X), MAX_SCORED - 1)]
