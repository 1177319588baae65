"""Where a clustering starts, and which of its restarts wins."""

from collections.abc import Generator

import numpy as np

from playground.core import Array, Step, Steps, point_uniforms
from playground.numerics import squared_distances


def random_rows(
    X: Array, ids: Array, k: int, rng: np.random.Generator
) -> Array:
    """The rows of k random points, all at different places."""
    u = point_uniforms(ids, rng)[:, 0]  # one for each point, tied to its id
    rows = []
    for _ in range(k):
        i = u.argmin()
        rows.append(i)
        # Nothing at this place can be picked again.
        u[(X[:, 0] == X[i, 0]) & (X[:, 1] == X[i, 1])] = np.inf
    return np.array(rows)


def random_clusters(
    X: Array, ids: Array, k: int, rng: np.random.Generator
) -> Array:
    """A random cluster for each point. Points at one place stay together."""
    places = X[:, 0] + 1j * X[:, 1]  # one number for each, to compare them
    _, first, place = np.unique(places, return_index=True, return_inverse=True)
    c = (k * point_uniforms(ids[first], rng)[:, 0]).astype(np.int8)
    c[place[random_rows(X, ids, k, rng)]] = np.arange(k)  # so none is empty
    return c[place]


def kmeans_plus_plus(
    X: Array, ids: Array, k: int, rng: np.random.Generator
) -> Array:
    """k rows, each drawn with a chance ∝ D², for D to the nearest pick."""
    u = point_uniforms(ids, rng, k)  # k for each point, tied to its id
    rows = [weighted_draw(np.ones(len(X)), u[:, 0])]
    D2 = np.full(len(X), np.inf)
    for j in range(1, k):
        D2 = np.minimum(D2, squared_distances(X[rows[-1:]], X)[0])
        rows.append(weighted_draw(D2, u[:, j]))
    return np.array(rows)


def weighted_draw(w: Array, u: Array) -> int:
    """For uniform uᵢ, the largest wᵢ / −log uᵢ is at i with a chance ∝ wᵢ."""
    return int(np.argmax(w / -np.log(u)))


def kmeans_centres(
    X: Array, ids: Array, k: int, rng: np.random.Generator
) -> Generator[None, None, Array]:
    """The best of 3 short runs of k-means, as one often splits a cluster."""
    ends, J = [], []
    for _ in range(3):
        mu, c = X[kmeans_plus_plus(X, ids, k, rng)], np.full(len(X), -1)
        for _ in range(6):
            before, c = c, nearest_centres(X, mu)
            if np.array_equal(c, before):
                break
            # Move each centre that has points to their mean.
            n = np.bincount(c, minlength=k)
            sums = np.array([np.bincount(c, x, k) for x in X.T]).T
            mu[n > 0] = sums[n > 0] / n[n > 0, None]
            yield None
        ends.append(mu)
        J.append(squared_distances(mu, X).min(axis=0).sum())
    return ends[first_lowest(J)]


def nearest_centres(X: Array, mu: Array) -> Array:
    """cᵢ = argminⱼ ‖xᵢ − μⱼ‖². A tie goes to the leftmost centre."""
    order = np.lexsort(mu.T[::-1])
    return order[squared_distances(mu[order], X).argmin(axis=0)]


def last_steps(runs: list[Steps]) -> Generator[None, None, list[Step]]:
    """Follow each run to its end without showing it."""
    ends = []
    for run in runs:
        for step in run:
            if step is not None:
                last = step
            yield None  # nothing to show, but the window can interrupt here
        ends.append(last)
    return ends


def first_lowest(J: list[float]) -> int:
    """argmin J, where values that differ only by rounding are a tie."""
    return int(np.argmax(np.array(J) <= min(J) + 1e-9 * abs(min(J))))


def oldest_first(ids: Array, c: Array, k: int) -> Array:
    """The clusters by their oldest points, so any start colours them alike."""
    oldest = np.full(k, np.iinfo(np.int64).max)
    np.minimum.at(oldest, c, ids)  # the lowest id in each cluster
    return np.argsort(oldest, kind="stable")
