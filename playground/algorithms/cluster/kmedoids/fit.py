"""k-medoids: as k-means, but each centre is one of the points."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.cluster.kmedoids.starts import best_start
from playground.core import Array, Dataset, Step, Steps

TIE = 1 + 1e-11  # sums within this factor differ only by rounding


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    X = comparable(data.points, params.metric)
    method = pam if params.method == "pam" else alternate
    start = yield from best_start(X, data, params, rng, method)
    yield from method(X, start, params)


def alternate(X: Array, start: Array, params: Params) -> Steps:
    """Choose the medoids m of the clusters c, reassign, repeat."""
    metric = params.metric
    if params.init == "manual":  # each medoid is given as its row of X
        m, c = start, assign(X, start, metric)
        yield step("start", X, m, c, metric)
    else:  # random clusters, with no medoids yet
        m, c = np.full(params.k, -1), start
        yield Step(Medoids(metric, c, m[:0], X[:0]), kind="start")
    while True:
        m = np.array([medoid(X, c == j, m[j], metric) for j in range(len(m))])
        yield step("update", X, m, c, metric)

        before, c = c, assign(X, m, metric)
        if np.array_equal(c, before):
            break
        yield step("assign", X, m, c, metric)
    yield step("end", X, m, c, metric)


def medoid(X: Array, members: Array, old: int, metric: str) -> int:
    """argmin over the members x of Σᵢ d(xᵢ, x). The old one keeps a tie."""
    sums = pairwise(X[members], X[members], metric).sum(axis=1)
    best = np.flatnonzero(members)[sums <= sums.min() * TIE]
    return old if old in best else best[0]


def assign(X: Array, m: Array, metric: str) -> Array:
    """cᵢ = argminⱼ d(xᵢ, mⱼ)"""
    return np.argmin(pairwise(X[m], X, metric).T * tie_break(m), axis=1)


def pam(X: Array, m: Array, params: Params) -> Steps:
    """From medoids m: make the best swap for another point, repeat."""
    metric = params.metric
    D, c = pairwise(X, X, metric), assign(X, m, metric)
    yield step("start", X, m, c, metric)
    while swap := best_swap(swap_costs(D, m), m):
        leaving, entering = swap
        m = np.where(m == leaving, entering, m)
        c = assign(X, m, metric)
        yield step("swap", X, m, c, metric)
    yield step("end", X, m, c, metric)


def swap_costs(D: Array, m: Array) -> Array:
    """J[i, j] = the cost if point i replaced the medoid np.sort(m)[j]."""
    J = np.empty((len(D), len(m)))
    for j, leaving in enumerate(np.sort(m)):
        # Each point goes to the nearer of i and the medoids that stay.
        to_the_rest = D[m[m != leaving]].min(axis=0, initial=np.inf)
        J[:, j] = np.minimum(D, to_the_rest).sum(axis=1)
    return J


def best_swap(J: Array, m: Array) -> tuple[int, int] | None:
    """The rows that leave and enter, or None if no swap lowers the cost."""
    # Of equally good swaps, the first is taken.
    i, j = np.argwhere(np.isclose(J, J.min(), rtol=5e-12, atol=0))[0]
    unchanged = J[m.min(), 0]  # a medoid swapped for itself
    return (np.sort(m)[j], i) if J.min() * TIE < unchanged else None


def d(dx: Array, dy: Array, metric: str) -> Array:
    """The dissimilarity of two points that differ by (dx, dy)."""
    if metric == "euclidean":
        return np.sqrt(dx**2 + dy**2)
    if metric == "manhattan":
        return np.abs(dx) + np.abs(dy)
    return 1.0 * (dx != 0) + (dy != 0)  # Hamming


def pairwise(A: Array, B: Array, metric: str) -> Array:
    """D[i, j] = d(aᵢ, bⱼ)"""
    return d(A[:, :1] - B[:, 0], A[:, 1:] - B[:, 1], metric)


def comparable(X: Array, metric: str) -> Array:
    """Hamming asks whether values are equal, so they are first rounded."""
    return np.floor(X + 0.5) if metric == "hamming" else X


def tie_break(m: Array) -> Array:
    """Factors a hair above 1, so that the earliest row wins a tie."""
    return 1 + 1e-13 * np.argsort(np.argsort(m))


def step(kind: str, X: Array, m: Array, c: Array, metric: str) -> Step:
    """A step to show, with its cost Σᵢ d(xᵢ, m_cᵢ)."""
    model = Medoids(metric, c.astype(np.int8), m, X[m])
    J = {"cost": float(model.costs(X).sum())}
    return Step(model, kind=kind, metrics=J, converged=kind == "end" or None)


@dataclass(frozen=True)
class Medoids:
    metric: str
    c: Array  # each point's cluster
    m: Array  # the medoids' rows; none before the first update
    centres: Array  # X[m]

    def costs(self, X: Array) -> Array:
        """d(xᵢ, m_cᵢ) for the fitted points. Their sum is the cost."""
        dx, dy = (X - self.centres.take(self.c, axis=0)).T
        return d(dx, dy, self.metric)

    def scores(self, X: Array) -> Array:
        D = pairwise(comparable(X, self.metric), self.centres, self.metric)
        return -D * tie_break(self.m)

    def predict(self, X: Array) -> Array:
        if len(self.m) == 0:
            return np.full(len(X), -1)
        return self.scores(X).argmax(axis=1)
