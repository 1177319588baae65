"""A GLM: a linear score η, a family for y, and Newton's method."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import (
    Orthonormal,
    powers,
)
from playground.algorithms.regress.glm.params import Params
from playground.algorithms.regress.glm.start import is_flat, typed_scores
from playground.core import Array, Dataset, Step, Steps

MAX_STEPS, STEPS_WITHOUT_MAXIMUM, MAX_HALVINGS = 100, 12, 50
LARGEST_SCORE = 230.0  # e to this power is 10¹⁰⁰, which can still be squared


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["GLM"]:
    family, phi = params.family, Orthonormal(data.x, params.degree)
    X, y = phi.columns, data.y  # row i of X is φ(xᵢ)
    eta_0, theta = link(float(y.mean()), family), np.zeros(X.shape[1])
    h = GLM(family, phi, eta_0, theta, deviance(y, eta_0 + X @ theta, family))
    rounding = 1e-26 * float(y @ y if family == "gaussian" else y.sum())
    tolerance = 1e-15 * h.deviance + rounding
    if params.by_hand:
        eta = typed_scores(data.x, params.start)
        theta = X.T @ (eta - eta_0)
        h = replace(h, theta=theta, deviance=deviance(y, eta, family))
    yield h.step("start", 0)

    endless = has_no_maximum(family, data.x, y, params.degree)
    for t in range(STEPS_WITHOUT_MAXIMUM if endless else MAX_STEPS):
        eta = eta_0 + X @ h.theta
        mu, W = response(eta, family), variance(eta, family)
        if params.by_hand and is_flat(X, W):
            break
        gradient, delta = newton(X, y, mu, W)
        if abs(gradient @ delta) <= tolerance and not endless:
            yield h.step("end", t, converged=True)
            return

        # Far from the optimum a whole step can overshoot, so it is halved.
        for halvings in range(MAX_HALVINGS):
            theta = h.theta + delta / 2**halvings
            D = deviance(y, eta_0 + X @ theta, family)
            if params.by_hand or h.deviance * (1 + 1e-12) + rounding >= D:
                break
        else:
            break  # no step is short enough to help
        h = replace(h, theta=theta, deviance=D)
        yield h.step("shortened" if halvings else "newton", t + 1)
    yield h.step("end", t + 1, converged=False)


def newton(X: Array, y: Array, mu: Array, W: Array) -> tuple[Array, Array]:
    """∇ℓ = Xᵀ(y − μ), and the step −H⁻¹∇ℓ, where the Hessian H = −XᵀWX."""
    gradient = X.T @ (y - mu)
    H = -(X.T @ (W[:, None] * X))
    return gradient, np.linalg.lstsq(-H, gradient, rcond=1e-16)[0]


def response(eta: Array, family: str) -> Array:
    """The mean of y, μ = a′(η): η, 1/(1 + e^−η) or e^η."""
    if family == "gaussian":
        return eta
    if family == "bernoulli":
        return np.exp(-np.logaddexp(0, -eta))  # this form cannot overflow
    return np.exp(np.minimum(eta, LARGEST_SCORE))


def variance(eta: Array, family: str) -> Array:
    """The variance of y, a″(η): 1, μ(1 − μ) or μ."""
    if family == "gaussian":
        return np.ones_like(eta)
    if family == "bernoulli":
        return response(eta, family) * response(-eta, family)
    return response(eta, family)


def link(mu: float, family: str) -> float:
    """The η whose mean is μ: μ, log(μ/(1 − μ)) or log μ. 0 if it has none."""
    if family == "gaussian":
        return mu
    if family == "bernoulli":
        return math.log(mu / (1 - mu)) if 0 < mu < 1 else 0.0
    return math.log(mu) if mu else 0.0


def deviance(y: Array, eta: Array, family: str) -> float:
    """2 (ℓ of a perfect fit − ℓ(θ)): it falls as the likelihood rises."""
    if family == "gaussian":
        return float(np.sum((y - eta) ** 2))
    if family == "bernoulli":  # −2 Σ log p(y)
        return 2 * float(np.logaddexp(0, (1 - 2 * y) * eta).sum())
    # 2 Σ (y log(y/μ) − (y − μ)), in a form that keeps large counts' digits.
    log_ratio = np.minimum(eta, LARGEST_SCORE) - np.log(np.maximum(y, 1))
    terms = y * (np.expm1(log_ratio) - log_ratio)
    return 2 * float(np.where(y > 0, terms, response(eta, family)).sum())


def has_no_maximum(family: str, x: Array, y: Array, degree: int) -> bool:
    """Whether adding some polynomial to η raises the likelihood for ever.

    It must be positive where all y are 1 (Bernoulli), negative where all are
    0, and zero at every other x. That takes a root at each such x, and one
    more wherever those do not already give the change of sign.
    """
    if family == "gaussian":
        return False
    _, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    totals = np.bincount(place, y)
    all_ones = (totals == counts) & (family == "bernoulli")
    signs = all_ones.astype(int) - (totals == 0)
    is_root = signs == 0
    rest = (signs * (-1) ** np.cumsum(is_root))[~is_root]
    roots = is_root.sum() + np.count_nonzero(np.diff(rest))
    return bool(len(rest) and roots <= degree)


@dataclass(frozen=True)
class GLM:
    family: str
    phi: Orthonormal
    eta_0: float  # the score that gives the mean of y
    theta: Array
    deviance: float

    def score(self, x: Array) -> Array:
        """η(x) = η₀ + θᵀφ(x)"""
        U = powers(self.phi.u(x), self.phi.degree)
        return U @ self.phi.coefficients(self.theta, self.eta_0)

    def predict(self, x: Array) -> Array:
        """E[y | x] = a′(η(x))"""
        return response(self.score(x), self.family)

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        D = {"deviance": self.deviance}
        return Step(self, kind=kind, iteration=t, metrics=D, **ending)
