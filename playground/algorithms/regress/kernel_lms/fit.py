"""Kernel LMS: gradient descent on features that are never written out."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.descent.fit import milestones
from playground.algorithms.regress.kernel_lms.outlook import Outlook, loss
from playground.algorithms.regress.kernel_lms.params import Params
from playground.core import Array, Dataset, Step, Steps

TIMELINE = 20, 6, False  # Show 20 updates, and then a sixth more each time.


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["KernelSum"]:
    x, y = data.x, data.y
    K = kernel(x, x, params)  # Kᵢⱼ = k(xᵢ, xⱼ)
    outlook = Outlook(x, y, *np.linalg.eigh(K), params)
    alpha, last = outlook.alpha, params.iterations or 100_000
    shown = set(milestones(last, *TIMELINE))

    beta = np.zeros(len(x))
    h = KernelSum(beta, y, outlook)
    yield h.step("start", 0)
    for t in range(1, last + 1):
        beta = update(beta, K, y, alpha)
        if t in shown:
            h = KernelSum(beta, y - K @ beta, outlook)
            yield h.step("update", t)
            if outlook.should_stop(h.errors, t):
                break
        elif t % 500 == 0:
            yield None
    yield h.step("end", t, outlook.has_converged(h.errors, t))


def update(beta: Array, K: Array, y: Array, alpha: float) -> Array:
    """β ← β + α(y − Kβ): each β gains α times its point's error."""
    return beta + alpha * (y - K @ beta)


def kernel(x: Array, z: Array, params: Params) -> Array:
    """k(x, z), with a row for each x and a column for each z."""
    if params.kernel == "polynomial":
        return (1 + np.outer(x, z)) ** params.degree
    exponents = np.subtract.outer(x, z) ** 2 / (-2 * params.sigma**2)
    return np.exp(np.maximum(exponents, -300))  # Tinier numbers are slow.


@dataclass(frozen=True)
class KernelSum:
    beta: Array  # one coefficient for each point
    errors: Array  # y − Kβ
    outlook: Outlook

    def predict(self, x: Array) -> Array:
        """h(x) = Σᵢ βᵢ k(xᵢ, x)"""
        return kernel(x, self.outlook.x, self.outlook.params) @ self.beta

    def step(self, kind: str, t: int, converged: bool | None = None) -> Step:
        J = {"loss": loss(self.errors)}
        return Step(
            self, kind=kind, iteration=t, metrics=J, converged=converged
        )
