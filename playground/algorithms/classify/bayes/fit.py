"""Bayes by counting: cut the plane into cells, and count in each."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.bayes.params import Params
from playground.algorithms.families.generative.fit import (
    Bins, equal_bins, log, most_probable, posterior,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Bayes"]:
    X, y, K = data.points, data.labels, len(data.classes)
    across, up = equal_bins(data, params.bins)
    row, column = up.index(X[:, 1]), across.index(X[:, 0])
    counts = np.zeros((len(up), len(across), K), dtype=int)
    np.add.at(counts, (row, column, y), 1)  # each point adds 1 to its cell
    p = likelihood(counts, params.smoothing)
    prior = np.full(K, 1 / K)  # equal, to begin with
    yield Step(Bayes(across, up, counts, p, prior), kind="count")

    prior = params.priors  # n_c / n, unless set by hand
    yield Step(Bayes(across, up, counts, p, prior), kind="priors")


def likelihood(counts: Array, s: float) -> Array:
    """p(cell | c) = (count + s) / (n_c + s · cells)"""
    rows, columns, _ = counts.shape
    n = counts.sum(axis=(0, 1))
    return (counts + s) / (n + s * rows * columns)


@dataclass(frozen=True)
class Bayes:
    across: Bins
    up: Bins
    counts: Array  # (rows, columns, K)
    p: Array  # p(cell | c), of the same shape
    prior: Array

    def cell(self, X: Array) -> tuple[Array, Array]:
        """The row and the column that each position falls in."""
        return self.up.index(X[..., 1]), self.across.index(X[..., 0])

    def log_joint(self) -> Array:
        """log p(c) p(cell | c), for every cell and class"""
        return log(self.prior * self.p)

    def scores(self, X: Array) -> Array:
        """Bayes' rule: p(c | x) ∝ p(c) p(x's cell | c)"""
        return posterior(self.log_joint())[self.cell(X)]

    def predict(self, X: Array) -> Array:
        return most_probable(self.log_joint())[self.cell(X)]
