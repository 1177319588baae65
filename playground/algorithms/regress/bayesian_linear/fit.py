"""Bayesian regression: posterior ∝ prior × likelihood, a point at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import inv, qr, solve
from numpy.random import Generator

from playground.algorithms.regress.bayesian_linear.features import Features
from playground.algorithms.regress.bayesian_linear.params import Params
from playground.core import Array, Dataset, Step, Steps

ONE_BY_ONE = 30  # after this many points, each step doubles the number seen


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Belief"]:
    phi = Features.of(data, params.degree, params.standardise)
    Phi, y = phi(data.x), data.y
    d, tau, sigma = params.degree + 1, params.prior_sigma, params.noise
    # The prior is θ ~ N(m, S), with S = τ²I. S is held as R, where RᵀR = S⁻¹.
    m = phi.prior_mean  # 0, or if standardised, (the mean of y, 0, …)
    R = np.eye(d) / tau
    yield Step(Belief(phi, m, R), kind="prior", iteration=0)

    n = 0
    while n < len(y):
        new = slice(n, n + 1 if n < ONE_BY_ONE else min(2 * n, len(y)))
        m, R = update(m, R, Phi[new], y[new], sigma)
        n = new.stop
        yield Step(Belief(phi, m, R), kind="update", iteration=n)
    yield Step(Belief(phi, m, R), kind="end", iteration=n)


def update(
    m: Array, R: Array, Phi: Array, y: Array, sigma: float
) -> tuple[Array, Array]:
    """Multiply N(m, S) by the likelihood of new points. Return m′ and R′.

    S′⁻¹ = S⁻¹ + ΦᵀΦ/σ², and m′ = S′(S⁻¹m + Φᵀy/σ²).
    R is the upper Cholesky factor of the precision: RᵀR = S⁻¹.
    """
    # AᵀA = S′⁻¹ and Aᵀb = S⁻¹m + Φᵀy/σ², so m′ solves Aθ ≈ b by least squares.
    # Factoring A = QR′ does that with less rounding than inverting AᵀA.
    A = np.vstack([Phi / sigma, R])
    b = np.concatenate([y / sigma, R @ m])
    Q, R = qr(A)
    m = solve(R, Q.T @ b)
    return m, R * np.sign(R.diagonal())[:, None]  # with a positive diagonal


def log_evidence(
    posterior: "Belief", x: Array, y: Array, params: Params
) -> float:
    """log p(y) = log p(y | θ) + log p(θ) − log p(θ | y), at θ = m."""
    tau, sigma = params.prior_sigma, params.noise
    z = (posterior.m - posterior.phi.prior_mean) / tau
    r = (y - posterior.predict(x)) / sigma
    likelihood = -(r @ r + len(y) * np.log(2 * np.pi * sigma**2)) / 2
    occam = -(z @ z) / 2 - np.log(tau * posterior.R.diagonal()).sum()
    return float(likelihood + occam)


@dataclass(frozen=True)
class Belief:
    """θ ~ N(m, S)"""

    phi: Features
    m: Array
    R: Array  # RᵀR = S⁻¹

    @property
    def S(self) -> Array:
        root = inv(self.R)
        return root @ root.T

    def predict(self, x: Array) -> Array:
        """mᵀφ(x)"""
        return self.phi(x) @ self.m

    def deviation(self, x: Array) -> Array:
        """√(φᵀSφ), of the curve. A new point's variance adds σ²."""
        return np.hypot.reduce(self.phi(x) @ inv(self.R), axis=1)  # ‖φᵀR⁻¹‖

    def sample(self, rng: Generator, size: int) -> Array:
        """Rows θ = m + R⁻¹z, where z is standard normal."""
        z = rng.normal(size=(size, len(self.m)))
        return self.m + solve(self.R, z.T).T
