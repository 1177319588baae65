"""Where k-medoids starts."""

from collections.abc import Callable, Generator

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.families.clustering.fit import (
    first_lowest, last_steps, oldest_first, random_clusters, random_rows,
)  # fmt: skip
from playground.core import Array, Dataset
from playground.numerics import squared_distances


def best_start(
    X: Array, data: Dataset, params: Params, rng: np.random.Generator,
    run: Callable,
) -> Generator[None, None, Array]:  # fmt: skip
    """The first medoids, or to alternate at random the first clusters."""
    if params.init == "manual":
        return nearest_rows(X, squared_distances(params.centres, data.points))
    X, ids, k = np.asfortranarray(X), data.ids, params.k
    pick = random_rows if params.method == "pam" else random_clusters
    starts = [pick(X, ids, k, r) for r in rng.spawn(params.restarts)]
    ends = yield from last_steps([run(X, start, params) for start in starts])
    best = first_lowest([end.metrics["cost"] for end in ends])
    start, order = starts[best], oldest_first(ids, ends[best].model.c, k)
    return start[order] if params.method == "pam" else np.argsort(order)[start]


def nearest_rows(X: Array, D: Array) -> Array:
    """Each start j takes the free point i with the least D[j, i]."""
    rows, free = [], np.full(len(X), True)
    for distances in D:
        rows.append(np.where(free, distances, np.inf).argmin())
        free &= (X[rows[-1]] != X).any(axis=1)  # one medoid to a place
    return np.array(rows)
