"""Where k-medoids starts."""

from collections.abc import Callable, Generator

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params, require_few_for_pam
from playground.algorithms.families.clustering import require_places
from playground.algorithms.families.clustering.fit import best_restart, oldest_first, random_rows
from playground.core import Array, point_uniforms


def best_start(
    X: Array, ids: Array, params: Params, rng: np.random.Generator, method: Callable
) -> Generator[None, None, Array]:
    """The medoids for PAM, or else the clusters, that end lowest, numbered to keep the colours steady."""
    require_places(X, params.k, "points that differ once rounded" if params.metric == "hamming" else "different points")
    require_few_for_pam(len(X), params)
    pick = random_rows if params.method == "pam" else random_groups
    starts = [pick(X, ids, params.k, stream) for stream in rng.spawn(params.restarts)]
    start, end = yield from best_restart(starts, lambda start: method(X, start, params.metric), "cost")
    order = oldest_first(ids, end.c, params.k)
    return start[order] if params.method == "pam" else np.argsort(order)[start]


def random_groups(points: Array, ids: Array, k: int, rng: np.random.Generator) -> Array:
    """A random cluster for each point. None is empty, and points at one place stay together."""
    _, first, place = np.unique(points[:, 0] + 1j * points[:, 1], return_index=True, return_inverse=True)
    groups = (k * point_uniforms(ids[first], rng)[:, 0]).astype(np.int8)
    groups[place[random_rows(points, ids, k, rng)]] = np.arange(k)
    return groups[place]
