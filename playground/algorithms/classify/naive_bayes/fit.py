"""Naive Bayes: given the class, the features are taken as independent."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.naive_bayes.params import Params
from playground.algorithms.families.generative.fit import (
    Bins, equal_bins, log, mean, most_probable, posterior, two_bins,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import normal_log_densities


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["NaiveBayes"]:
    X, y, K = data.points, data.labels, len(data.classes)
    prior = params.priors  # n_c / n, unless set by hand
    if params.model == "gaussian":
        yield from fit_gaussians(X, y, K, prior)
    elif params.model == "multinomial":
        yield from fit_words(X, y, prior, params.smoothing)
    else:
        bins = bins_of(data, params)
        yield from fit_bins(X, y, bins, prior, params.smoothing)


def log_product(log_prior: Array, log_p: Array) -> Array:
    """The naive assumption: log p(c) p(x | c) = log p(c) + Σⱼ log p(xⱼ | c)"""
    return log_prior + log_p.sum(axis=0)


def fit_gaussians(X: Array, y: Array, K: int, prior: Array) -> Steps:
    """p(xⱼ | c) is a bell with the mean and the variance of xⱼ in class c."""
    p = {}
    for j, x in enumerate(X.T):
        mu = np.array([mean(x[y == c]) for c in range(K)])
        variance = [np.mean((x[y == c] - mu[c]) ** 2) for c in range(K)]
        p[j] = Gaussian(mu, np.array(variance))
        yield Step(NaiveBayes(prior, {j: p[j]}), kind="feature")
    yield Step(NaiveBayes(prior, p), kind="multiply")


def fit_bins(X: Array, y: Array, bins: list, prior: Array, s: float) -> Steps:
    """p(xⱼ | c) is the share of class c's points that fall in xⱼ's bin."""
    p = {}
    for j, x in enumerate(X.T):
        counts = np.zeros((len(bins[j]), len(prior)), dtype=int)
        np.add.at(counts, (bins[j].index(x), y), 1)  # each point adds 1
        p[j] = Binned(bins[j], counts, laplace(counts, 0))
        yield Step(NaiveBayes(prior, {j: p[j]}), kind="feature")
    yield Step(NaiveBayes(prior, p), kind="multiply")
    if s > 0:
        p = {j: replace(p[j], phi=laplace(p[j].counts, s)) for j in p}
        yield Step(NaiveBayes(prior, p), kind="smooth")


def fit_words(X: Array, y: Array, prior: Array, s: float) -> Steps:
    """xⱼ counts word j, and φⱼ is its share of all the words of a class."""
    counts = np.array([np.bincount(y, weights=x) for x in X.T])
    if counts.any(axis=0).all():  # or else φ is 0 / 0 until smoothed
        phi = laplace(counts, 0)
        p = {j: Word(counts[j], phi[j]) for j in range(len(counts))}
        yield Step(NaiveBayes(prior, p), kind="count")
    if s > 0:
        phi = laplace(counts, s)
        p = {j: Word(counts[j], phi[j]) for j in range(len(counts))}
        yield Step(NaiveBayes(prior, p), kind="smooth")


def laplace(counts: Array, s: float) -> Array:
    """φ = (count + s) / (n_c + s·k), for k outcomes by K classes"""
    return (counts + s) / (counts.sum(axis=0) + s * len(counts))


def bins_of(data: Dataset, params: Params) -> list[Bins]:
    """A Bernoulli feature has two bins: up to its threshold, and above."""
    if params.model == "bernoulli":
        return two_bins(data.points, params.thresholds[0])
    return equal_bins(data, params.bins)


@dataclass(frozen=True)
class NaiveBayes:
    prior: Array
    p: dict[int, Any]  # p[j] models p(xⱼ | c): a Gaussian, Binned or Word

    def log_joint(self, X: Array) -> Array:
        """log p(c) + log p(x | c), with a column for each class"""
        log_p = np.stack([self.p[j].log_p(X[:, j]) for j in self.p])
        return log_product(log(self.prior), log_p)

    logits = log_joint  # log p(c | x), but for a constant

    def scores(self, X: Array) -> Array:
        return posterior(self.log_joint(X))

    def predict(self, X: Array) -> Array:
        return most_probable(self.log_joint(X))


@dataclass(frozen=True)
class Gaussian:
    mu: Array  # for each class, (K,)
    variance: Array

    def log_p(self, x: Array) -> Array:
        """log N(x; μ_c, σ²_c)"""
        return normal_log_densities(x, self.mu, self.variance).T


@dataclass(frozen=True)
class Binned:
    bins: Bins
    counts: Array  # (bins, K)
    phi: Array

    def log_p(self, x: Array) -> Array:
        """log φ of x's bin"""
        return log(self.phi)[self.bins.index(x)]


@dataclass(frozen=True)
class Word:
    counts: Array  # for each class, (K,)
    phi: Array

    def log_p(self, x: Array) -> Array:
        """x log φ. An unused word costs nothing, even if its φ is 0."""
        return (x * np.where(x > 0, log(self.phi)[:, None], 0)).T
