"""Ridge and lasso by coordinate descent: solve for one βⱼ at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import powers
from playground.algorithms.regress.elastic_net.params import Params
from playground.core import Array, Dataset, Step, Steps

# The timeline shows the first updates, then some whole sweeps, then the end.
UPDATES_SHOWN, SWEEPS_SHOWN, MAX_SWEEPS = 24, 30, 5000


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["ElasticNet"]:
    """Minimise Σ(y − β₀ − Zβ)² + λα Σ|βⱼ| + ½λ(1 − α) Σβⱼ²."""
    p, terms = params.degree, Terms(data.x, params.degree, params.standardise)
    l1, l2 = params.penalty * params.mix, params.penalty * (1 - params.mix)
    Z = terms(data.x)
    beta_0, beta = data.y.mean(), np.zeros(p)  # as Z is centred, β₀ = ȳ
    r = data.y - beta_0  # the residuals
    h = ElasticNet(terms, l1, l2, beta_0, beta.copy(), r @ r)
    yield h.step("start", 0)

    # A sweep solves for each βⱼ in turn, while the others are held still.
    tolerance = 1e-9 * np.linalg.norm(r)
    for sweep in range(1, MAX_SWEEPS + 1):
        one_by_one = sweep * p <= UPDATES_SHOWN
        for j, z in enumerate(Z.T):
            r = r + beta[j] * z  # the residuals without term j
            rho = 2 * z @ r
            beta[j] = best_coefficient(rho, z, l1, l2)
            r = r - beta[j] * z
            if one_by_one:
                h = replace(h, beta=beta.copy(), error=r @ r, rho=rho)
                yield h.step("update", (sweep - 1) * p + j + 1)
        h = replace(h, beta=beta.copy(), error=r @ r)
        is_shown = not one_by_one and sweep <= SWEEPS_SHOWN
        yield h.step("sweep", sweep * p) if is_shown else None
        if converged := is_settled(beta, Z, r, l1, l2, tolerance):
            break
    kind = "end" if sweep <= SWEEPS_SHOWN else "skip"
    t = min(sweep * p, SWEEPS_SHOWN * p + 1)  # a skip counts as one update
    yield h.step(kind, t, converged=converged)


def best_coefficient(rho: float, z: Array, l1: float, l2: float) -> float:
    """βⱼ = S(ρ, λα) / (2zᵀz + λ(1 − α)), where ρ = 2zᵀr."""
    curvature = 2 * float(z @ z) + l2
    return soft_threshold(rho, l1) / curvature if curvature else 0.0


def soft_threshold(rho: float, t: float) -> float:
    """S(ρ, t) moves ρ toward 0 by t, and stops there: the lasso's zeros."""
    return rho - t if rho > t else rho + t if rho < -t else 0.0


def is_settled(
    beta: Array, Z: Array, r: Array, l1: float, l2: float, tolerance: float
) -> bool:
    """Whether each βⱼ, if solved for again, would stay where it is."""
    for b, z in zip(beta, Z.T, strict=True):
        move = best_coefficient(2 * z @ (r + b * z), z, l1, l2) - b
        if abs(move) * (2 * z @ z + l2) > tolerance * np.sqrt(z @ z):
            return False
    return True


def penalty(beta: Array, l1: float, l2: float) -> float:
    """λα Σ|βⱼ| + ½λ(1 − α) Σβⱼ²"""
    return float(l1 * np.abs(beta).sum() + l2 / 2 * (beta @ beta))


class Terms:
    """zⱼ(x) is xʲ less its mean, and perhaps divided by its deviation."""

    def __init__(self, x: Array, degree: int, standardise: bool) -> None:
        # In this unit no power overflows, and standardising cancels it.
        self.unit = (np.abs(x).max() or 1.0) if standardise else 1.0
        X = powers(x / self.unit, degree)[:, 1:]
        self.means = X.mean(axis=0)
        self.scales = X.std(axis=0) if standardise else np.ones(degree)
        self.scales[np.ptp(X, axis=0) == 0] = np.inf  # a constant becomes 0

    def __call__(self, x: Array) -> Array:
        X = powers(x / self.unit, len(self.means))[:, 1:]
        return (X - self.means) / self.scales


@dataclass(frozen=True)
class ElasticNet:
    terms: Terms
    l1: float  # λα
    l2: float  # λ(1 − α)
    beta_0: float
    beta: Array
    error: float  # Σr²
    rho: float = 0.0  # of the last single update

    def predict(self, x: Array) -> Array:
        """h(x) = β₀ + Σⱼ βⱼ zⱼ(x)"""
        return self.beta_0 + self.terms(x) @ self.beta

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        """The model after t updates, with its objective J."""
        J = {"loss": self.error + penalty(self.beta, self.l1, self.l2)}
        return Step(self, kind=kind, iteration=t, metrics=J, **ending)
