"""Where a clustering starts, which restart wins, and how its clusters are numbered."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

import numpy as np

from playground.core import Array, Bounds, CannotFit, Dataset, Offer, Step, Steps, point_uniforms
from playground.algorithms.families.clustering.fast import nearest_centres, settled_centres, summed_squares
from playground.numerics.seeding import kmeans_plus_plus

KMEANS_TRIES, KMEANS_ROUNDS = 3, 6
SAME = 1e-9
"""Objectives this close, relatively, differ only by rounding."""


def require_places(points: Array, k: int, kind: str = "different points") -> None:
    """Each cluster needs a place of its own to start from."""
    for part in (points[: 4 * k], points):
        if (places := len(np.unique(part[:, 0] + 1j * part[:, 1]))) >= k:
            return
    raise CannotFit(
        f"k = {k} needs {k} {kind}, but there {'is' if places == 1 else 'are'} only {places}. Add points, or lower k.",
        Offer(f"Set k to {places}", params={"k": places}),
    )


def ring_of_starts(data: Dataset, params: Any) -> Array:
    """Places for the user to drag from."""
    box, angles = Bounds.around(data.points), 2 * np.pi * np.arange(params.k) / params.k
    return box.centre + np.c_[box.width * np.cos(angles), box.height * np.sin(angles)] / 4


def random_rows(points: Array, ids: Array, k: int, rng: np.random.Generator) -> Array:
    """The rows of k points at different places."""
    draws, rows = point_uniforms(ids, rng)[:, 0], []
    for _ in range(k):
        rows.append(row := draws.argmin())
        draws[(points[:, 0] == points[row, 0]) & (points[:, 1] == points[row, 1])] = np.inf
    return np.array(rows)


def kmeans_centres(data: Dataset, k: int, rng: np.random.Generator) -> Generator[None, None, Array]:
    """A start for a finer model: the best of a few short runs of k-means, as one alone often splits a cluster."""
    ends, inertias = [], []
    for _ in range(KMEANS_TRIES):
        picks = data.points[kmeans_plus_plus(data.points, data.ids, k, rng)]
        ends.append(centres := (yield from settled_centres(data.points, picks, KMEANS_ROUNDS)))
        inertias.append(summed_squares(data.points, centres, nearest_centres(data.points, centres)))
    return ends[first_lowest(inertias)]


def last_step(steps: Steps) -> Generator[None, None, Step]:
    """Follows a fit to its end without showing it."""
    for step in steps:
        if step is not None:
            last = step
        yield None
    return last


def final_model(steps: Steps) -> Generator[None, None, Any]:
    return (yield from last_step(steps)).model


def best_start(
    data: Dataset, params: Any, rng: np.random.Generator, lloyd: Callable[[Array, Array], Steps]
) -> Generator[None, None, tuple[Array, Array]]:
    """The starting centroids that end lowest, numbered to keep colours steady, and the order of picking them."""
    if params.init == "manual":
        return params.centres, np.arange(params.k)
    require_places(data.points, params.k)
    pick = random_rows if params.init == "random" else kmeans_plus_plus
    inertias, trials = [], []
    for stream in rng.spawn(params.restarts):
        first = data.points[pick(data.points, data.ids, params.k, stream)]
        end = yield from last_step(lloyd(data.points, first))
        inertias.append(end.metrics["inertia"])
        order = oldest_first(data.ids, end.model.c, params.k)
        trials.append((first[order], np.argsort(order)))
    return trials[first_lowest(inertias)]


def first_lowest(values: Sequence[float]) -> int:
    """Rounding does not choose between restarts that found the same answer."""
    lowest = min(values)
    return next(place for place, value in enumerate(values) if value <= lowest + SAME * abs(lowest))


def oldest_first(ids: Array, groups: Array, k: int) -> Array:
    """The k clusters in the order of their oldest points.

    Numbered so, the same clusters get the same colours from any start, and a new point cannot reshuffle them.
    """
    oldest = np.full(k, np.iinfo(np.int64).max)
    np.minimum.at(oldest, groups, ids)
    return np.argsort(oldest, kind="stable")


def random_groups(points: Array, ids: Array, k: int, rng: np.random.Generator) -> Array:
    """A random cluster for each point. None is empty, and points at one place stay together."""
    _, first, place = np.unique(points[:, 0] + 1j * points[:, 1], return_index=True, return_inverse=True)
    groups = (k * point_uniforms(ids[first], rng)[:, 0]).astype(int)
    groups[place[random_rows(points, ids, k, rng)]] = np.arange(k)
    return groups[place]
