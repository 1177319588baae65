"""LDA (GDA): a Gaussian for each class, all with one covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.lda.params import Params
from playground.algorithms.families.generative.fit import log, mean
from playground.core import Array, CannotFit, Dataset, Offer, Step, Steps
from playground.numerics import is_singular, log_densities, softmax


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["LDA"]:
    X, y, K = data.points, data.labels, len(data.classes)
    mu = np.array([mean(X[y == c]) for c in range(K)])

    # To begin with, round Gaussians and equal priors: the nearest mean wins.
    variance, prior = np.mean((X - mu[y]) ** 2), np.full(K, 1 / K)
    yield Step(LDA(mu, variance * np.eye(2), prior), kind="means")

    Sigma = pooled_covariance(X, y, mu, params.estimate == "unbiased")
    gamma = params.shrinkage  # blends it with a round covariance
    Sigma = (1 - gamma) * Sigma + gamma * np.trace(Sigma) / 2 * np.eye(2)
    require_width(Sigma)
    yield Step(LDA(mu, Sigma, prior), kind="covariance")

    prior = params.priors  # n_c / n, unless set by hand
    yield Step(LDA(mu, Sigma, prior), kind="priors")


def pooled_covariance(X: Array, y: Array, mu: Array, unbiased: bool) -> Array:
    """Σ = (1/n) Σᵢ (xᵢ − μ_yᵢ)(xᵢ − μ_yᵢ)ᵀ. Unbiased, n − K replaces n."""
    n, K = len(X), len(mu)
    D = X - mu[y]
    return D.T @ D / (n - K if unbiased else n)


@dataclass(frozen=True)
class LDA:
    mu: Array  # a mean for each class, (K, 2)
    Sigma: Array  # one covariance for all, (2, 2)
    prior: Array

    def log_joint(self, X: Array) -> Array:
        """log p(c) + log N(x; μ_c, Σ), with a column for each class"""
        return log(self.prior) + log_densities(X, self.mu, self.Sigma)

    logits = log_joint  # log p(c | x), but for a constant

    def scores(self, X: Array) -> Array:
        """Bayes' rule: p(c | x) ∝ p(c) p(x | c)"""
        return softmax(self.log_joint(X))


def require_width(Sigma: Array) -> None:
    if is_singular(Sigma):
        raise CannotFit(
            "Within the classes the points spread in one direction only, so "
            "the covariance is singular: its ellipse has no width. Raise the "
            "shrinkage, or add points off that line.",
            Offer(
                "Set shrinkage to 0.1", params={"shrinkage": 0.1}, id="shrink"
            ),
        )
