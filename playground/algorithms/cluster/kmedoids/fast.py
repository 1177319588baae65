"""k-medoids without the table of all n² dissimilarities, and its scores on a grid."""

from collections.abc import Generator
from functools import partial

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.cluster.kmedoids.fit import (
    TIE, Medoids, alternate, assign, best_swap, comparable, d, medoid, pairwise, step, tie_break,
)  # fmt: skip
from playground.algorithms.cluster.kmedoids.starts import best_start
from playground.core import Array, Dataset, Steps

FEW, BLOCK = 120, 20_000


def needed(data: Dataset, params: Params) -> bool:
    return len(data) ** 2 * params.restarts * (params.k**2 if params.method == "pam" else 3) > 400_000


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Medoids]:
    X = np.asfortranarray(comparable(data.points, params.metric))
    method = partial(_pam, known={}) if params.method == "pam" else _alternate
    start = yield from best_start(X, data, params, rng, method)
    yield from method(X, start, params)


def _alternate(X: Array, start: Array, params: Params) -> Steps[Medoids]:
    first = next(alternate(X, start, params))
    assert first is not None
    yield first
    c, metric, settled = first.model.c, params.metric, False
    m = first.model.m if len(first.model.m) else np.full(params.k, -1)
    while not settled:
        m = np.array([find_medoid(X, c == j, old, metric) for j, old in enumerate(m)])
        yield step("update", X, m, c, metric)
        before, c = c, assign(X, m, metric)
        settled = np.array_equal(c, before)
        yield step("end" if settled else "assign", X, m, c, metric)


def find_medoid(X: Array, members: Array, old: int, metric: str) -> int:
    if len(rows := np.flatnonzero(members)) <= FEW:
        return medoid(X, members, old, metric)
    points, first = X.T.take(rows, axis=1), int(rows.searchsorted(old))
    if metric == "hamming":
        tallies = (np.unique(axis, return_inverse=True, return_counts=True) for axis in points)
        sums = np.sum([len(rows) - counts[category] for _, category, counts in tallies], axis=0)
    else:
        sums = _sums_of_contenders(points[0], points[1], metric, first)
    tied = sums <= sums.min() * TIE
    return rows[first if tied[first] else tied.argmax()]


def _sums_of_contenders(xs: Array, ys: Array, metric: str, candidate: int) -> Array:
    """Summed distances, left at infinity for members that cannot have the least.

    The sum is convex in the candidate's position, so it lies above its tangent plane at any member. Each plane
    rules out about half of the contenders, and a dozen or two sums stand in for thousands.
    """
    sums, contenders, best = np.full(len(xs), np.inf), np.arange(len(xs)), np.inf
    while True:
        across, up = xs[candidate] - xs, ys[candidate] - ys
        gaps = d(across, up, metric)
        sums[candidate] = total = gaps.sum()
        best = min(best, total)
        if metric == "euclidean":
            inverse = 1 / np.maximum(gaps, 1e-300)
            slope = across @ inverse, up @ inverse
        else:
            slope = np.sign(across).sum(), np.sign(up).sum()
        across, up = across[contenders], up[contenders]
        alive = (total - slope[0] * across - slope[1] * up <= best + (TIE - 1) * total) & (gaps[contenders] > 0)
        if not alive.any():
            return sums
        contenders, across, up = contenders[alive], across[alive], up[alive]
        middle = (across - across.sum() / len(across)) ** 2 + (up - up.sum() / len(up)) ** 2
        candidate = contenders[middle.argmin()]


def _pam(X: Array, m: Array, params: Params, known: dict[bytes, tuple[int, int] | None]) -> Steps[Medoids]:
    """Restarts share the best swaps that they have found."""
    kind, metric = "start", params.metric
    while True:
        c = assign(X, m, metric)
        yield step(kind, X, m, c, metric)
        if (key := np.sort(m).tobytes()) not in known:
            known[key] = best_swap((yield from _swap_costs(X, np.sort(m), metric)), m)
        if not (swap := known[key]):
            break
        m, kind = np.where(m == swap[0], swap[1], m), "swap"
    yield step("end", X, m, c, metric)


def _swap_costs(X: Array, m: Array, metric: str) -> Generator[None, None, Array]:
    """With a newcomer, a point falls back on its own medoid, or on its second nearest if its own is the one to go."""
    gaps = pairwise(X[m], X, metric)
    members = np.eye(len(m))[gaps.argmin(axis=0)]
    first, second = np.sort(np.r_[gaps, np.full((1, len(X)), np.inf)], axis=0)[:2]
    costs, rows = np.empty((len(X), len(m))), max(1, BLOCK // len(X))
    for start in range(0, len(X), rows):
        yield None
        newcomer = pairwise(X[start : start + rows], X, metric)
        kept, orphaned = np.minimum(newcomer, first), np.minimum(newcomer, second, out=newcomer)
        orphaned -= kept
        costs[start : start + rows] = kept.sum(axis=1, keepdims=True) + orphaned @ members
    return costs


def field(model: Medoids, xs: Array, ys: Array) -> Array:
    metric, (x, y) = model.metric, model.centres.T[:, :, None, None]
    planes = d(comparable(xs, metric) - x, comparable(ys, metric)[:, None] - y, metric)
    planes *= -tie_break(model.m)[:, None, None]
    return np.moveaxis(planes, 0, -1)
