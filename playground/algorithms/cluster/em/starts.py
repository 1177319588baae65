"""Where EM starts."""

from collections.abc import Callable, Generator

import numpy as np

from playground.algorithms.cluster.em.params import Params
from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.families.clustering import require_places
from playground.algorithms.families.clustering.fast import nearest_centres, offsets, settled_centres, summed_squares
from playground.algorithms.families.clustering.fit import first_lowest, last_step, oldest_first, random_rows
from playground.core import Array, Dataset
from playground.numerics.seeding import kmeans_plus_plus

KMEANS_TRIES, KMEANS_ROUNDS = 3, 6


def best_start(
    data: Dataset, params: Params, rng: np.random.Generator, shape: Shape, em: Callable
) -> Generator[None, None, Array]:
    """The means that end likeliest without collapsing, numbered to keep the colours steady."""
    if params.init == "manual":
        return params.means
    X, k, trials = np.asfortranarray(data.points), params.k, []
    require_places(X, k)
    for stream in rng.spawn(params.restarts):
        if params.init == "random":
            mu = X[random_rows(X, data.ids, k, stream)]
        else:
            mu = yield from _kmeans_centres(data, k, stream)
            if params.restarts == 1:
                return mu[oldest_first(data.ids, nearest_centres(X, mu), k)]
        trials.append((mu, (yield from last_step(em(X, mu, shape, params.tolerance)))))
    trials = [(mu, end) for mu, end in trials if not end.model.collapsed.any()] or trials
    mu, end = trials[first_lowest([-end.metrics["likelihood"] for _, end in trials])]
    return mu[oldest_first(data.ids, end.model.scores(X).argmax(axis=1), k)]


def _kmeans_centres(data: Dataset, k: int, rng: np.random.Generator) -> Generator[None, None, Array]:
    """The best of a few short runs of k-means, as one alone often splits a cluster."""
    ends, inertias = [], []
    for _ in range(KMEANS_TRIES):
        picks = data.points[kmeans_plus_plus(data.points, data.ids, k, rng)]
        ends.append(centres := (yield from settled_centres(data.points, picks, KMEANS_ROUNDS)))
        inertias.append(summed_squares(data.points, centres, nearest_centres(data.points, centres)))
    return ends[first_lowest(inertias)]


def first_guess(X: Array, mu: Array, shape: Shape) -> tuple[Array, Array, Array, Array]:
    """A mixture's parts: equal weights, and upright ellipses as wide as the scatter round the nearest mean."""
    variances, phi = (offsets(X, mu, nearest_centres(X, mu)) ** 2).mean(axis=0), np.full(len(mu), 1 / len(mu))
    return phi, mu, *shape.nearest(np.tile(np.diag(variances), (len(mu), 1, 1)), phi)
