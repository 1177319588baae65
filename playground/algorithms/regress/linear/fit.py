"""Least squares: by the normal equations, batch descent or LMS."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.plan import (
    MOST_UPDATES, ceiling, features_for, first_theta, has_converged, plan,
)  # fmt: skip
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Hypothesis"]:
    surface = CostSurface(data, features_for(data.x, params))
    h = Hypothesis(first_theta(surface, params), surface)
    yield h.step("start", 0)
    if params.solver != "normal":
        yield from descend(h, data.ids, params, rng)
    elif surface.is_unique and np.ptp(data.y):
        theta = normal_equations(surface.X, data.y)
        yield replace(h, theta=theta).step("solve", 1)
    else:  # Many θ tie, or rounding would tilt a level line.
        yield replace(h, theta=surface.lowest()).step("solve", 1)


def cost(X: Array, y: Array, theta: Array) -> float:
    """J(θ) = (1/2n) Σᵢ (θᵀφ(xᵢ) − yᵢ)², where row i of X is φ(xᵢ)."""
    errors = X @ theta - y
    return float(errors @ errors) / (2 * len(y))


def gradient(X: Array, y: Array, theta: Array) -> Array:
    """∇J(θ) = (1/n) Σᵢ (θᵀφ(xᵢ) − yᵢ) φ(xᵢ)"""
    return (X @ theta - y) @ X / len(y)


def normal_equations(X: Array, y: Array) -> Array:
    """XᵀXθ = Xᵀy. With X = QR it is Rθ = Qᵀy, which loses fewer digits."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def descend(h: Any, ids: Array, params: Params, rng: Generator) -> Steps:
    """θ ← θ − α∇J(θ). Batch descent takes the gradient at all the points.
    LMS takes it at one, θ ← θ + α (yᵢ − h(xᵢ)) φ(xᵢ), or at a few."""
    surface, theta, is_lms = h.surface, h.theta, params.solver == "sgd"
    X, y, too_high = surface.X, surface.y, ceiling(surface, params)
    descent, shown = plan(surface, params)
    for t, i in enumerate(descent.batches(ids, rng), start=1):
        before = theta
        theta = theta - descent.rate(t) * gradient(X[i], y[i], theta)

        if t in (descent.last, MOST_UPDATES):
            break
        if (is_lms or t in shown) and not surface.excess(theta) <= too_high:
            break  # It has diverged.
        if t in shown:
            if not is_lms and has_converged(surface, theta, params):
                break
            h = replace(h, theta=theta, before=before, rows=i)
            yield h.step("update", t)
        elif t % 500 == 0:
            yield None
    converged = has_converged(surface, theta, params)
    h = replace(h, theta=theta, before=before, rows=i)
    yield h.step("update", t, converged=converged)


@dataclass(frozen=True)
class Hypothesis:
    theta: Array
    surface: CostSurface
    before: Array | None = None  # θ before this update
    rows: Any = None  # the points that it used

    def predict(self, x: Array) -> Array:
        """h(x) = θᵀφ(x)"""
        return self.surface.phi(x) @ self.theta

    @property
    def J(self) -> float:
        """The cost, or 0 if it is only rounding error."""
        J = cost(self.surface.X, self.surface.y, self.theta)
        return J if self.surface.rounding**2 < 2 * J else 0.0

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        J = {"loss": self.J}
        return Step(self, kind=kind, iteration=t, metrics=J, **ending)
