"""Where the parameters come from: the form, the labels or a random guess.

This goes into a learner's copy, so it is written at 79 columns.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import count_moves, row_shares
from playground.algorithms.families.clustering.fit import kmeans_plus_plus
from playground.algorithms.sequence.hmm.model import (
    Gaussians, Hmm, Symbols, axis_units,
)  # fmt: skip
from playground.algorithms.sequence.hmm.params import Params
from playground.core import Array, Dataset
from playground.numerics import squared_distances

TOLERANCE = 1e-5  # a gain in L for each observation that counts as none


def observations(data: Dataset, params: Params) -> Array:
    """x: each point's symbol, its y alone or its position."""
    if params.emission == "categorical":
        return data.labels
    return data.points[:, 1:] if params.observe == "y" else data.points


def given_model(data: Dataset, x: Array, params: Params) -> Hmm:
    if params.source == "labels":
        return counted(data, x)
    if params.emission == "categorical":
        return Hmm(params.start, params.transitions, Symbols(params.emissions))
    d = x.shape[1]
    Sigma = np.array([params.sigma**2 * np.eye(d)] * params.states)
    emissions = Gaussians(params.means[:, -d:], Sigma)
    return Hmm(params.start, params.transitions, emissions)


def counted(data: Dataset, x: Array) -> Hmm:
    """The labels are the states, so each γₜ(k) is 0 or 1."""
    K, shares = len(data.classes), data.class_counts / data.class_counts.sum()
    P = row_shares(count_moves(data.labels, K), otherwise=shares)
    wide = np.diag(axis_units(x) ** 2) / 4
    guess = Gaussians(np.array([x[0]] * K), np.array([wide] * K))
    fitted = guess.refitted(x, data.labels[:, None] == np.arange(K))
    # A class with no width of its own borrows that of the others.
    Sigma, narrow = fitted.covariances, np.isin(range(K), fitted.collapsed)
    w = np.where(narrow, 0, shares)
    Sigma[narrow] = np.average(Sigma, axis=0, weights=w) if w.any() else wide
    return Hmm(shares, P, fitted)


def best_start(
    data: Dataset, params: Params, rng: Generator, baum_welch: Callable,
) -> Any:  # fmt: skip
    """The random start that ends highest, and the L at which each one ends."""
    x = observations(data, params)
    if params.source == "refine":
        return given_model(data, x, params), []
    if params.restarts == 1:
        return random_start(data, x, params.states, rng), []
    starts, ends, sound = [], [], []
    for _ in range(params.restarts):
        starts.append(random_start(data, x, params.states, rng))
        for step in baum_welch(starts[-1], x, params.question, []):
            last = step
            yield None  # these trial runs are not shown
        ends.append(last.metrics["log-likelihood"])
        sound.append(not last.model.tab.hmm.emissions.collapsed)
    # A collapsed state makes L high for no good reason, so that run loses.
    L = np.where(sound, ends, -np.inf) if any(sound) else np.array(ends)
    nearly_best = L.max() - L <= 10 * TOLERANCE * len(x)
    return starts[nearly_best.argmax()], ends  # the first of them


def random_start(data: Dataset, x: Array, K: int, rng: Generator) -> Hmm:
    start = np.full(K, 1 / K)
    P = np.where(np.eye(K), 0.8, 0.2 / (K - 1)) if K > 1 else np.eye(1)
    if x.ndim == 1:  # symbols
        table = data.class_counts * rng.gamma(2, size=(K, len(data.classes)))
        return Hmm(start, P, Symbols(table / table.sum(axis=1)[:, None]))
    # The means are the tightest of four k-means++ draws, among a sample.
    units, rows = axis_units(x), np.argsort(data.ids)[:: 1 + len(x) // 2000]
    Z = np.zeros((len(rows), 2))  # the sample, in standard units
    Z[:, -len(units) :] = (x[rows] - x[0]) / units
    draws = [kmeans_plus_plus(Z, data.ids[rows], K, rng) for _ in range(4)]
    D2 = [squared_distances(Z[picks], Z) for picks in draws]
    best = np.argmin([each.min(axis=0).sum() for each in D2])
    order = colour_order(D2[best].argmin(axis=0), data.labels[rows], K)
    Sigma = np.array([np.diag(units**2) / K] * K)
    return Hmm(start, P, Gaussians(x[rows[draws[best][order]]], Sigma))


def colour_order(states: Array, labels: Array, K: int) -> Array:
    """States have no order, so number each like the label that it covers."""
    known = (labels >= 0) & (labels < K)
    overlap, order = np.zeros((K, K)), np.zeros(K, dtype=int)
    np.add.at(overlap, (labels[known], states[known]), 1)
    for _ in range(K):
        label, state = divmod(int(overlap.argmax()), K)
        order[label] = state
        overlap[label] = overlap[:, state] = -1
    return order
