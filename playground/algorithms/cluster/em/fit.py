"""EM for a mixture of Gaussians: find responsibilities, refit, repeat."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.em.params import (
    MAX_ROUNDS,
    Params,
    require_width,
)
from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.cluster.em.starts import best_start, first_guess
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.gaussians import log_densities
from playground.numerics.exponentials import log_sum_exp, softmax

EMPTY = 1e-8  # with less of a point than this, a component stays as it is
TINY = np.exp(-600)  # the least weight, so that log φ is finite


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Mixture"]:
    X = data.points
    shape = Shape(params.covariance, X)
    require_width(X, shape)
    mu = yield from best_start(data, params, rng, shape, em)
    yield from em(X, mu, shape, params.tolerance)


def em(X: Array, mu: Array, shape: Shape, tol: float) -> Steps["Mixture"]:
    theta = Mixture(*first_guess(X, mu, shape))
    ell = log_likelihood(X, theta)
    yield Step(theta, kind="start", metrics={"likelihood": ell})
    for _ in range(MAX_ROUNDS):
        w = e_step(X, theta)
        yield Step(theta, kind="e-step", metrics={"likelihood": ell})

        theta = m_step(X, w, theta, shape)
        before, ell = ell, log_likelihood(X, theta)
        yield Step(theta, kind="m-step", metrics={"likelihood": ell})
        if settled := ell - before < tol * len(X):
            break
    ok = settled and not theta.collapsed.any()
    yield Step(theta, kind="end", metrics={"likelihood": ell}, converged=ok)


def e_step(X: Array, theta: "Mixture") -> Array:
    """wᵢⱼ = φⱼ N(xᵢ; μⱼ, Σⱼ) / Σₗ φₗ N(xᵢ; μₗ, Σₗ)"""
    return softmax(theta.log_joint(X), axis=1)


def m_step(X: Array, w: Array, old: "Mixture", shape: Shape) -> "Mixture":
    """φⱼ, μⱼ, Σⱼ = the share, mean and covariance, weighting xᵢ by wᵢⱼ."""
    n = w.sum(axis=0)
    phi = np.maximum(n / len(X), TINY)
    mu, Sigma = old.mu.copy(), old.Sigma.copy()
    offsets = X - X[0]  # their mean loses no digits far from the origin
    for j in np.flatnonzero(n >= EMPTY):
        mu[j] = X[0] + w[:, j] @ offsets / n[j]
        d = X - mu[j]
        Sigma[j] = (w[:, j] * d.T) @ d / n[j]
    Sigma, collapsed = shape.nearest(Sigma, phi)  # diagonal, tied, ...
    return Mixture(phi, mu, Sigma, collapsed, old)


def log_likelihood(X: Array, theta: "Mixture") -> float:
    """ℓ = Σᵢ log Σⱼ φⱼ N(xᵢ; μⱼ, Σⱼ)"""
    return float(log_sum_exp(theta.log_joint(X), axis=1).sum())


@dataclass(frozen=True)
class Mixture:
    phi: Array  # the weights, (k,)
    mu: Array  # the means, (k, 2)
    Sigma: Array  # the covariances, (k, 2, 2)
    collapsed: Array  # which are held at the narrowest width allowed
    old: "Mixture | None" = field(default=None, repr=False)  # a round ago

    def log_joint(self, X: Array) -> Array:
        """log p(xᵢ, zᵢ = j) = log φⱼ + log N(xᵢ; μⱼ, Σⱼ)"""
        return np.log(self.phi) + log_densities(X, self.mu, self.Sigma)

    def scores(self, X: Array) -> Array:
        return e_step(X, self)
