"""A GLM: a linear score η, a family for y, and Newton's method."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import Basis, Polynomial
from playground.algorithms.regress.glm.params import Params, require_allowed
from playground.algorithms.regress.glm.families import (
    FAMILIES, Family, has_no_maximum,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps

MAX_STEPS, STEPS_WITHOUT_MAXIMUM, MAX_HALVINGS = 100, 12, 50


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["GLM"]:
    require_allowed(data.y, params.family)
    family, phi = FAMILIES[params.family], Basis(data.x, params.degree)
    X, y = phi.columns, data.y  # 1, x, x², … made orthonormal: the same curves
    eta_0 = family.link(float(y.mean()))

    def deviance(theta: Array) -> float:
        """2 (ℓ of a perfect fit − ℓ(θ)): it falls as the likelihood rises."""
        return float(family.deviances(y, eta_0 + X @ theta).sum())

    theta = np.zeros(X.shape[1])
    h = GLM(family, phi, eta_0, theta, deviance(theta))
    yield h.step("start", 0)

    endless = has_no_maximum(params.family, data.x, y, params.degree)
    rounding = 1e-26 * float(y @ y if params.family == "gaussian" else y.sum())
    tolerance = 1e-15 * h.deviance + rounding
    for t in range(STEPS_WITHOUT_MAXIMUM if endless else MAX_STEPS):
        gradient, delta = newton(X, y, eta_0 + X @ theta, family)
        if abs(gradient @ delta) <= tolerance and not endless:
            yield h.step("end", t, converged=True)
            return

        # Far from the optimum a whole step can overshoot, so it is halved.
        for halvings in range(MAX_HALVINGS):
            theta = h.theta + delta / 2**halvings
            D = deviance(theta)
            if h.deviance * (1 + 1e-12) + rounding >= D:
                break
        else:
            break
        h = replace(h, theta=theta, deviance=D, before=h.theta)
        yield h.step("shortened" if halvings else "newton", t + 1)
    yield h.step("end", t + 1, converged=False)


def newton(
    X: Array, y: Array, eta: Array, family: Family
) -> tuple[Array, Array]:
    """∇ℓ = Xᵀ(y − μ), and the step −H⁻¹∇ℓ, where the Hessian H = −XᵀWX."""
    mu = family.response(eta)  # a′(η): η, 1/(1 + e^−η) or e^η
    W = family.variance(eta)  # a″(η): 1, μ(1 − μ) or μ
    gradient = X.T @ (y - mu)
    H = -(X.T @ (W[:, None] * X))
    return gradient, np.linalg.lstsq(-H, gradient, rcond=1e-16)[0]


@dataclass(frozen=True)
class GLM:
    family: Family
    phi: Basis
    eta_0: float  # the score that gives the mean of y
    theta: Array
    deviance: float
    before: Array | None = None  # θ before this step

    @property
    def score(self) -> Polynomial:
        """η(x) = η₀ + θᵀφ(x)"""
        return self.phi.polynomial(self.theta, self.eta_0)

    def predict(self, x: Array) -> Array:
        """E[y | x] = a′(η(x))"""
        return self.family.response(self.score(x))

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        D = {"deviance": self.deviance}
        return Step(self, kind=kind, iteration=t, metrics=D, **ending)
