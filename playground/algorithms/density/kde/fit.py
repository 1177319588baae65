"""Kernel density estimation: a Gaussian on each point, added up."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.density.kde.params import Params
from playground.core import Array, Dataset, Step, Steps, worth_showing
from playground.numerics import log_sum_exp, squared_distances

BLOCK = 200  # points scored at a time


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Density"]:
    X, n, h = data.points, len(data), params.bandwidth
    for m in range(1, n + 1):
        p = Density(X[:m], n, h)  # the sum of the first m kernels
        if worth_showing(m) or m == n:
            yield Step(p, kind="add", iteration=m - 1)

    # τ is the density that the chosen share of the points fall below.
    log_p = np.empty(n)
    for i in range(0, n, BLOCK):
        log_p[i : i + BLOCK] = p.score_samples(X[i : i + BLOCK])
        yield None  # nothing to show, but the window can interrupt here
    log_tau = float(np.quantile(log_p, params.outliers))
    flagged = Density(X, n, h, log_tau, log_p)
    yield Step(flagged, kind="threshold", iteration=n)


def log_kernels(Q: Array, X: Array, h: float) -> Array:
    """L[q, i] = log K(q − xᵢ), where K(u) = exp(−‖u‖² / 2h²) / 2πh²"""
    return -squared_distances(Q, X) / (2 * h**2) - np.log(2 * np.pi * h**2)


@dataclass(frozen=True)
class Density:
    X: Array  # the points whose kernels have been added
    n: int  # how many there are in all
    h: float
    threshold: float = -np.inf  # log τ
    log_p: Array | None = None  # at each point, once all are added

    def score_samples(self, Q: Array) -> Array:
        """log p(q) = log (1/n) Σᵢ K(q − xᵢ). Logs do not underflow."""
        return log_sum_exp(log_kernels(Q, self.X, self.h)) - np.log(self.n)
