"""Where a clustering starts, and which of its restarts wins."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.families.clustering import require_places
from playground.core import Array, Dataset, Step, Steps, point_uniforms
from playground.numerics.seeding import kmeans_plus_plus


def best_start(
    data: Dataset, params: Any, rng: np.random.Generator, lloyd: Callable
) -> Generator[None, None, tuple[Array, Array]]:
    """The first centroids of k-means, and the order of picking them."""
    X, k = data.points, params.k
    if params.init == "manual":
        return params.centres, np.arange(k)
    require_places(X, k)
    pick = random_rows if params.init == "random" else kmeans_plus_plus
    starts = [X[pick(X, data.ids, k, r)] for r in rng.spawn(params.restarts)]
    mu, end = yield from best_restart(starts, partial(lloyd, X), "inertia")
    order = oldest_first(data.ids, end.c, k)
    return mu[order], np.argsort(order)


def random_rows(X: Array, ids: Array, k: int, rng: Any) -> Array:
    """The rows of k random points, all at different places."""
    draws, rows = point_uniforms(ids, rng)[:, 0], []
    for _ in range(k):
        rows.append(i := draws.argmin())
        draws[(X[:, 0] == X[i, 0]) & (X[:, 1] == X[i, 1])] = np.inf
    return np.array(rows)


def best_restart(
    starts: list[Array], run: Callable[[Array], Steps], objective: str
) -> Generator[None, None, tuple[Array, Any]]:
    """Run from every start. Give the one that ends lowest, and its model."""
    ends = []
    for start in starts:
        ends.append((yield from last_step(run(start))))
    best = first_lowest([end.metrics[objective] for end in ends])
    return starts[best], ends[best].model


def last_step(steps: Steps) -> Generator[None, None, Step]:
    """Follow a fit to its end without showing it."""
    for step in steps:
        if step is not None:
            last = step
        yield None
    return last


def first_lowest(J: list[float]) -> int:
    """argmin J, where values that differ only by rounding are a tie."""
    return int(np.argmax(np.array(J) <= min(J) + 1e-9 * abs(min(J))))


def oldest_first(ids: Array, c: Array, k: int) -> Array:
    """The clusters by their oldest points, so any start numbers them alike."""
    oldest = np.full(k, np.iinfo(np.int64).max)
    np.minimum.at(oldest, c, ids)
    return np.argsort(oldest, kind="stable")
