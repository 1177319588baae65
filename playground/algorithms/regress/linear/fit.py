"""Least squares: by the normal equations, batch descent or LMS."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.linear.params import MOST_UPDATES, Params
from playground.algorithms.regress.linear.descent import Descent, batches
from playground.algorithms.regress.linear.surface import CostSurface, Features
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Hypothesis"]:
    surface = CostSurface(data, params)
    X, y = surface.X, data.y  # row i is φ(xᵢ): 1, xᵢ, xᵢ², …, maybe scaled
    h = Hypothesis(surface.phi, surface.start, surface)
    yield h.step("start", 0)
    if params.solver == "normal":
        theta = surface.lowest  # for when many θ tie, or every y is the same
        if not surface.degenerate:
            theta = normal_equations(X, y)
        yield replace(h, theta=theta).step("solve", 1)
    elif params.solver == "batch":
        yield from batch_descent(X, y, h, Descent(surface, params))
    else:
        yield from lms(X, y, h, Descent(surface, params), rng)


def cost(X: Array, y: Array, theta: Array) -> float:
    """J(θ) = (1/2n) Σᵢ (θᵀφ(xᵢ) − yᵢ)²"""
    errors = X @ theta - y
    return float(errors @ errors) / (2 * len(y))


def gradient(X: Array, y: Array, theta: Array) -> Array:
    """∇J(θ) = (1/n) Σᵢ (θᵀφ(xᵢ) − yᵢ) φ(xᵢ)"""
    return (X @ theta - y) @ X / len(y)


def normal_equations(X: Array, y: Array) -> Array:
    """XᵀXθ = Xᵀy. With X = QR it is Rθ = Qᵀy, which loses fewer digits."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def batch_descent(
    X: Array, y: Array, h: "Hypothesis", descent: Descent
) -> Steps["Hypothesis"]:
    """θ ← θ − α ∇J(θ), with every point in every step."""
    theta, alpha = h.theta, descent.alpha
    for t in range(1, MOST_UPDATES + 1):
        before = theta
        theta = theta - alpha * gradient(X, y, theta)
        if t in descent.shown:
            if descent.finished(t, theta):
                break
            yield replace(h, theta=theta, before=before).step("update", t)
        elif t % 500 == 0:
            yield None
    h = replace(h, theta=theta, before=before)
    yield h.step("update", t, converged=descent.converged(theta))


def lms(
    X: Array, y: Array, h: "Hypothesis", descent: Descent, rng: Generator
) -> Steps["Hypothesis"]:
    """θ ← θ + α (yᵢ − h(xᵢ)) φ(xᵢ), for one point or the mean of a few."""
    theta = h.theta
    for t, i in enumerate(batches(descent, rng), start=1):
        before, alpha = theta, descent.alpha_at(t)
        theta = theta - alpha * gradient(X[i], y[i], theta)
        if t == descent.iterations or descent.diverged(theta):
            break
        if t in descent.shown:
            h = replace(h, theta=theta, before=before, rows=i)
            yield h.step("update", t)
        elif t % 500 == 0:
            yield None
    h = replace(h, theta=theta, before=before, rows=i)
    yield h.step("update", t, converged=descent.converged(theta, len(i)))


@dataclass(frozen=True)
class Hypothesis:
    phi: Features
    theta: Array
    surface: CostSurface
    before: Array | None = None  # θ before this update
    rows: Array | None = None  # the points that LMS has just used

    def predict(self, x: Array) -> Array:
        """h(x) = θᵀφ(x)"""
        return self.phi(x) @ self.theta

    @property
    def J(self) -> float:
        """The cost, or 0 if it is only rounding error."""
        J = cost(self.surface.X, self.surface.y, self.theta)
        return J if self.surface.rounding**2 < 2 * J else 0.0

    def step(self, kind: str, t: int, **ending: Any) -> Step:
        J = {"loss": self.J}
        return Step(self, kind=kind, iteration=t, metrics=J, **ending)
