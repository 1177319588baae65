"""Ridge and lasso by coordinate descent: solve for one βⱼ at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.regress.elastic_net.params import SINGLE_UPDATES, SWEEPS, Params  # fmt: skip
from playground.algorithms.regress.elastic_net.problem import Problem, penalty
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["ElasticNet"]:
    problem = Problem(data, params)
    Z = problem.Z  # the columns x, x², …, centred and perhaps standardised
    y = data.y - problem.beta_0  # the intercept is free, so it is y's mean
    l1 = params.penalty * params.mix  # λα
    l2 = params.penalty * (1 - params.mix)  # λ(1 − α)
    h = ElasticNet(problem, np.zeros(params.degree), l1, l2)
    yield from coordinate_descent(Z, y, h)


def coordinate_descent(
    Z: Array, y: Array, h: "ElasticNet"
) -> Steps["ElasticNet"]:
    """Minimise Σ(y − Zβ)² + λα Σ|βⱼ| + ½λ(1 − α) Σβⱼ²."""
    beta, p, r = h.beta.copy(), len(h.beta), y
    yield h.step("start", 0)
    for t in range(0, SWEEPS * p, p):  # t updates are done
        one_by_one = t + p <= SINGLE_UPDATES
        for j, z in enumerate(Z.T):
            r = r + beta[j] * z  # the residual without term j
            rho = 2 * float(z @ r)
            beta[j] = best_coefficient(rho, z, h.l1, h.l2)
            r = r - beta[j] * z
            if one_by_one:
                h = replace(h, beta=beta.copy(), rho=rho)
                yield h.step("update", t + j + 1)
        if not one_by_one:
            h = replace(h, beta=beta.copy())
            yield h.step("sweep", t + p)
        if h.problem.has_converged(beta, h.l1, h.l2):
            yield h.step("end", t + p, converged=True)
            return

    # Powers of x are so alike that the rest could take millions of sweeps.
    beta, least_squares, converged = h.problem.finish(beta, h.l1, h.l2)
    h = replace(h, beta=beta, least_squares=least_squares)
    yield h.step("solve", SWEEPS * p + 1, converged=converged)


def best_coefficient(rho: float, z: Array, l1: float, l2: float) -> float:
    """βⱼ = S(ρ, λα) / (2zᵀz + λ(1 − α)), where ρ = 2zᵀr."""
    curvature = 2 * float(z @ z) + l2
    return soft_threshold(rho, l1) / curvature if curvature else 0.0


def soft_threshold(rho: float, t: float) -> float:
    """S(ρ, t) moves ρ toward 0 by t, and stops there: the lasso's zeros."""
    return rho - t if rho > t else rho + t if rho < -t else 0.0


@dataclass(frozen=True)
class ElasticNet:
    problem: Problem
    beta: Array
    l1: float
    l2: float
    rho: float = 0.0  # of the last single update
    least_squares: Polynomial | None = None  # at λ = 0, β can be too large

    def predict(self, x: Array) -> Array:
        """h(x) = β₀ + Σⱼ βⱼ zⱼ(x)"""
        if self.least_squares:
            return self.least_squares(x)
        return self.problem.beta_0 + self.problem.z(x) @ self.beta

    @property
    def error_and_penalty(self) -> tuple[float, float]:
        if self.least_squares:
            return self.problem.least, 0.0
        error = self.problem.squared_error(self.beta)
        return error, penalty(self.beta, self.l1, self.l2)

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        J = {"loss": sum(self.error_and_penalty)}
        return Step(self, kind=kind, iteration=t, metrics=J, **ending)
