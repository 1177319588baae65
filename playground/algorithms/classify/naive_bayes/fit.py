"""Naive Bayes: given the class, the features are taken as independent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.naive_bayes.params import (
    Params,
    require_width,
    require_words,
)
from playground.algorithms.families.generative.bins import Bins
from playground.algorithms.families.generative.fit import (
    log,
    mean,
    most_probable,
    posterior,
)
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.gaussians import normal_log_densities


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["NaiveBayes"]:
    X, y, K = data.points, data.labels, len(data.classes)
    prior, s = params.priors, params.smoothing
    p: dict[int, Any] = {}  # p[j] models p(xⱼ | c)

    if params.model == "multinomial":
        counts = np.array([np.bincount(y, weights=x) for x in X.T])
        require_words(X, counts, s)
        if counts.any(axis=0).all():  # or else φ is 0 / 0 until smoothed
            p = multinomial(counts, 0)
            yield Step(NaiveBayes(prior, p), kind="count")
        if s > 0:
            p = multinomial(counts, s)
            yield Step(NaiveBayes(prior, p), kind="smooth")
        return

    for j, x in enumerate(X.T):
        if params.model == "gaussian":
            p[j] = gaussian(x, y, K)
            require_width(p[j].variance, data, j)
        else:
            p[j] = categorical(x, y, K, bins_of(data, params)[j], 0)
        yield Step(NaiveBayes(prior, {j: p[j]}), kind="feature")
    model = NaiveBayes(prior, p)
    yield Step(model, kind="multiply")

    if params.model != "gaussian" and s > 0:
        p = {j: categorical(X[:, j], y, K, p[j].bins, s) for j in p}
        yield Step(NaiveBayes(prior, p), kind="smooth")


def log_likelihood(X: Array, p: dict[int, Any]) -> Array:
    """The naive assumption: log p(x | c) = Σⱼ log p(xⱼ | c)"""
    return np.asarray(sum(p[j].log_p(X[:, j]) for j in p))


def laplace(counts: Array, s: float) -> Array:
    """φ = (count + s) / (n_c + s·k), for k outcomes by K classes"""
    return (counts + s) / (counts.sum(axis=0) + s * len(counts))


def gaussian(x: Array, y: Array, K: int) -> "Gaussian":
    """μ_c and σ²_c are the mean and the variance of x within class c."""
    mu = np.array([mean(x[y == c]) for c in range(K)])
    variance = [np.mean((x[y == c] - mu[c]) ** 2) for c in range(K)]
    return Gaussian(mu, np.array(variance))


def categorical(x: Array, y: Array, K: int, bins: Bins, s: float) -> "Binned":
    """φ is the share of a class's points that fall in a bin."""
    counts = np.zeros((len(bins), K), dtype=int)
    np.add.at(counts, (bins.index(x), y), 1)
    return Binned(bins, counts, laplace(counts, s))


def bins_of(data: Dataset, params: Params) -> tuple[Bins, Bins]:
    """A Bernoulli feature has two bins: up to its threshold, and above."""
    if params.model == "bernoulli":
        return Bins.split(data.points, params.thresholds[0])
    return Bins.equal(data, params.bins)


def multinomial(counts: Array, s: float) -> dict[int, "Word"]:
    """φⱼ is word j's share of all the words in a class's documents."""
    phi = laplace(counts, s)
    return {j: Word(counts[j], phi[j]) for j in range(len(counts))}


@dataclass(frozen=True)
class NaiveBayes:
    prior: Array
    p: dict[int, Any]

    def log_joint(self, X: Array) -> Array:
        """log p(c) + log p(x | c), with a column for each class"""
        return log(self.prior) + log_likelihood(X, self.p)

    logits = log_joint  # log p(c | x), but for a constant

    def scores(self, X: Array) -> Array:
        return posterior(self.log_joint(X))

    def predict(self, X: Array) -> Array:
        return most_probable(self.log_joint(X))


@dataclass(frozen=True)
class Gaussian:
    mu: Array
    variance: Array

    def log_p(self, x: Array) -> Array:
        """log N(x; μ_c, σ²_c)"""
        return normal_log_densities(x, self.mu, self.variance).T


@dataclass(frozen=True)
class Binned:
    bins: Bins
    counts: Array
    phi: Array

    def log_p(self, x: Array) -> Array:
        """log φ of x's bin"""
        return log(self.phi)[self.bins.index(x)]


@dataclass(frozen=True)
class Word:
    counts: Array
    phi: Array

    def log_p(self, x: Array) -> Array:
        """x log φ. An unused word costs nothing, even if its φ is 0."""
        return (x * np.where(x > 0, log(self.phi)[:, None], 0)).T
