"""k-medoids without the table of all n² dissimilarities, and its scores on a grid."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.cluster.kmedoids.fit import (
    TIE, Medoids, alternate, assign, best_swap, comparable, d, medoid, pairwise, step, tie_break,
)  # fmt: skip
from playground.algorithms.cluster.kmedoids.starts import best_start
from playground.core import Array, Dataset, Step, Steps

FEW, BLOCK, AIMED_TRIES = 120, 20_000, 6
MOST_KEPT = 2000
"""Up to this many points, PAM keeps its dissimilarities from one swap to the next."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) ** 2 * params.restarts * (params.k**2 if params.method == "pam" else 3) > 400_000


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Medoids]:
    X = np.asfortranarray(comparable(data.points, params.metric))
    method = partial(_pam, known={}, kept={}) if params.method == "pam" else _alternate
    trial: list[Step[Medoids]] = []

    def recorded(X: Array, start: Array, params: Params) -> Steps[Medoids]:
        for each in _alternate(X, start, params):
            trial.extend([each] if each else [])
            yield each

    is_one_run = params.method == "alternate" and params.restarts == 1
    start = yield from best_start(X, data, params, rng, recorded if is_one_run else method)
    # Numbering the clusters took a run already, which differs from this one only in their numbers.
    yield from _renumbered(trial, start) if trial else method(X, start, params)


def _renumbered(steps: list[Step[Medoids]], start: Array) -> Steps[Medoids]:
    numbers = np.empty(len(steps[-1].model.m), np.int8)
    numbers[steps[0].model.c] = start
    for each in steps:
        model, order = each.model, numbers.argsort()[: len(each.model.m)]
        yield replace(each, model=Medoids(model.metric, numbers.take(model.c), model.m[order], model.centres[order]))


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

    The sum is convex in the candidate's position, so it lies above its tangent plane at any member. A few planes
    close round the least rule out all the rest. Where aiming at it fails, each plane halves the contenders.
    """
    sums, contenders, best, tries = np.full(len(xs), np.inf), np.arange(len(xs)), np.inf, 0
    while True:
        across, up = xs[candidate] - xs, ys[candidate] - ys
        gaps = d(across, up, metric)
        sums[candidate] = total = float(gaps.sum())
        best, tries = min(best, total), tries + 1
        inverse = 1 / np.where(gaps > 0, gaps, np.inf)
        slope = (
            (across @ inverse, up @ inverse) if metric == "euclidean" else (np.sign(across).sum(), np.sign(up).sum())
        )
        across, up = across[contenders], up[contenders]
        alive = (slope[0] * across + slope[1] * up >= total - best - (TIE - 1) * total) & (gaps[contenders] > 0)
        if not len(contenders := contenders[alive]):
            return sums
        across, up = across[alive], up[alive]
        if tries <= AIMED_TRIES:
            # Newton's step, if the sum curved alike in every direction.
            reach = 2 / inverse.sum()
            aim = reach * slope[0], reach * slope[1]
        else:
            aim = across.mean(), up.mean()
        candidate = contenders[((across - aim[0]) ** 2 + (up - aim[1]) ** 2).argmin()]


def _pam(
    X: Array, m: Array, params: Params, known: dict[bytes, tuple[int, int] | None], kept: dict[int, Array]
) -> Steps[Medoids]:
    """Restarts share the best swaps that they have found, and the blocks of dissimilarities."""
    kind, metric = "start", params.metric
    while True:
        c = assign(X, m, metric)
        yield step(kind, X, m, c, metric)
        if (key := np.sort(m).tobytes()) not in known:
            known[key] = best_swap((yield from _swap_costs(X, np.sort(m), metric, kept)), m)
        if not (swap := known[key]):
            break
        m, kind = np.where(m == swap[0], swap[1], m), "swap"
    yield step("end", X, m, c, metric)


def _swap_costs(X: Array, m: Array, metric: str, kept: dict[int, Array]) -> Generator[None, None, Array]:
    """With a newcomer, a point falls back on its own medoid, or on its second nearest if its own is the one to go."""
    gaps = pairwise(X[m], X, metric)
    members = np.eye(len(m))[gaps.argmin(axis=0)]
    others = 1 - members
    first, second = np.sort(np.r_[gaps, np.full((1, len(X)), np.inf)], axis=0)[:2]
    costs, rows = np.empty((len(X), len(m))), max(1, BLOCK // len(X))
    for start in range(0, len(X), rows):
        yield None
        newcomer = kept[start] if start in kept else pairwise(X[start : start + rows], X, metric)
        if len(X) <= MOST_KEPT:
            kept[start] = newcomer
        costs[start : start + rows] = np.minimum(newcomer, first) @ others + np.minimum(newcomer, second) @ members
    return costs


def field(model: Medoids, xs: Array, ys: Array) -> Array:
    metric, (x, y) = model.metric, model.centres.T[:, :, None, None]
    planes = d(comparable(xs, metric) - x, comparable(ys, metric)[:, None] - y, metric)
    planes *= -tie_break(model.m)[:, None, None]
    return np.moveaxis(planes, 0, -1)
