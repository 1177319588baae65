"""QDA: a Gaussian for each class, each with its own covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.qda.params import Params
from playground.algorithms.families.generative.fit import log, mean
from playground.core import (
    Array,
    CannotFit,
    Dataset,
    Offer,
    Step,
    Steps,
    count,
)
from playground.numerics import is_singular, log_densities, softmax


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["QDA"]:
    X, y, K = data.points, data.labels, len(data.classes)
    mu = np.array([mean(X[y == c]) for c in range(K)])

    # To begin with, round Gaussians and equal priors: the nearest mean wins.
    variance, prior = np.mean((X - mu[y]) ** 2), np.full(K, 1 / K)
    Sigma = np.array([variance * np.eye(2)] * K)
    yield Step(QDA(mu, Sigma, prior), kind="means")

    Sigma = np.empty((K, 2, 2))
    gamma = params.shrinkage  # blends each with a round covariance
    for c in range(K):
        S = covariance(X[y == c], mu[c], params.estimate == "unbiased")
        v = np.trace(S) / 2 or variance  # a class on one spot has none
        Sigma[c] = (1 - gamma) * S + gamma * v * np.eye(2)
    require_width(Sigma, data)
    yield Step(QDA(mu, Sigma, prior), kind="covariance")

    prior = params.priors  # n_c / n, unless set by hand
    yield Step(QDA(mu, Sigma, prior), kind="priors")


def covariance(X: Array, mu: Array, unbiased: bool) -> Array:
    """Σ = (1/n) Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ. Unbiased, n − 1 replaces n."""
    n, D = len(X), X - mu
    return D.T @ D / (max(n - 1, 1) if unbiased else n)


@dataclass(frozen=True)
class QDA:
    mu: Array  # a mean for each class, (K, 2)
    Sigma: Array  # a covariance for each class, (K, 2, 2)
    prior: Array

    def log_joint(self, X: Array) -> Array:
        """log p(c) + log N(x; μ_c, Σ_c), with a column for each class"""
        return log(self.prior) + log_densities(X, self.mu, self.Sigma)

    logits = log_joint  # log p(c | x), but for a constant

    def scores(self, X: Array) -> Array:
        """Bayes' rule: p(c | x) ∝ p(c) p(x | c)"""
        return softmax(self.log_joint(X))


def require_width(Sigma: Array, data: Dataset) -> None:
    for c in np.flatnonzero(is_singular(Sigma)):
        n = int(data.class_counts[c])
        cause = f"has only {count(n, 'point')}" if n < 3 else "lies on a line"
        raise CannotFit(
            f"Class “{data.classes[c]}” {cause}, so its covariance is "
            "singular: its ellipse has no width. Raise the shrinkage, or "
            "spread more points round it.",
            Offer(
                "Set shrinkage to 0.1", params={"shrinkage": 0.1}, id="shrink"
            ),
        )
