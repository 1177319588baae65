"""Gaussian process: a prior over all curves, conditioned on the points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.linalg import cholesky, solve
from numpy.random import Generator

from playground.algorithms.regress.gaussian_process.params import Params
from playground.core import Array, Dataset, Step, Steps

ONE_BY_ONE = 40


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Posterior"]:
    prior = choose_prior(data.y, params)
    for n, kind in arrivals(len(data)):
        X, y = data.x[:n], data.y[:n]
        L, alpha = condition(prior.k(X, X), y, prior.m, prior.s)
        posterior = Posterior(prior, X, y, L, alpha)
        yield Step(posterior, kind=kind, iteration=n)
    yield Step(posterior, kind="end", iteration=n)


def arrivals(total: int) -> Iterator[tuple[int, str]]:
    """How many points are seen: none, then one more, then twice as many."""
    n = 0
    yield n, "prior"
    while n < total:
        n = n + 1 if n < ONE_BY_ONE else min(2 * n, total)
        yield n, "point" if n <= ONE_BY_ONE else "batch"


def choose_prior(y: Array, params: Params) -> "Prior":
    m = float(y.mean()) if params.prior_mean == "mean" else 0.0
    # With less noise than this, rounding could leave C singular.
    s = max(params.noise, 1e-4 * params.amplitude)
    return Prior(params.kernel, params.length_scale, m, params.amplitude, s)


def condition(K: Array, y: Array, m: float, s: float) -> tuple[Array, Array]:
    """C = K + s²I = LLᵀ, and α = C⁻¹(y − m)"""
    C = K + s**2 * np.eye(len(y))
    L = cholesky(C)
    alpha = solve(L.T, solve(L, y - m))
    return L, alpha


@dataclass(frozen=True)
class Prior:
    kernel: str
    length: float  # the length scale ℓ
    m: float  # the mean height
    a: float  # the amplitude: a height's standard deviation
    s: float  # the noise's standard deviation

    def k(self, x: Array, z: Array) -> Array:
        """The covariance of the heights at each x with those at each z."""
        r = np.abs(x[:, None] - z) / self.length
        # Capping r changes nothing visible, and avoids slow underflow.
        if self.kernel == "matern":
            r = np.minimum(np.sqrt(3) * r, 300)
            return self.a**2 * (1 + r) * np.exp(-r)
        return self.a**2 * np.exp(np.minimum(r, 24) ** 2 / -2)


@dataclass(frozen=True)
class Posterior:
    prior: Prior
    X: Array  # the points seen so far
    y: Array
    L: Array  # C = LLᵀ
    alpha: Array  # C⁻¹(y − m)

    def predict(self, x: Array) -> Array:
        """μ(x) = m + kᵀC⁻¹(y − m)"""
        return self.prior.m + self.prior.k(x, self.X) @ self.alpha

    def variance(self, x: Array) -> Array:
        """σ²(x) = a² − kᵀC⁻¹k, of the curve. A new point adds s²."""
        v = solve(self.L, self.prior.k(self.X, x))
        return self.prior.a**2 - np.sum(v**2, axis=0)

    def deviation(self, x: Array) -> Array:
        return np.sqrt(np.maximum(self.variance(x), 0))

    def smooth(self, x: Array, values: Array) -> Array:
        """kᵀC⁻¹ values, from which the sampled curves are made."""
        return self.prior.k(x, self.X) @ self.solve(values)

    def solve(self, values: Array) -> Array:
        """C⁻¹ values"""
        return solve(self.L.T, solve(self.L, values))

    @property
    def log_likelihood(self) -> float:
        """log p(y) = −½ ((y − m)ᵀα + log |C| + n log 2π)"""
        misfit, n = (self.y - self.prior.m) @ self.alpha, len(self.y)
        return -float(misfit + self.log_det() + n * np.log(2 * np.pi)) / 2

    def log_det(self) -> float:
        return 2 * float(np.log(self.L.diagonal()).sum())
