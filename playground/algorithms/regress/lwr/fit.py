"""Locally weighted regression: a new weighted line for every query."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.lwr.params import QUERIES, Params
from playground.algorithms.regress.lwr.stability import stabilised
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["LocalLines"]:
    # There is nothing to train, so the steps sweep a query along x.
    model = LocalLines(data.x, data.y, params.tau)
    if data.x.min() < data.x.max():
        for x in np.linspace(data.x.min(), data.x.max(), QUERIES):
            (h,), (slope,) = model.lines(np.array([x]))
            yield Step(replace(model, query=(x, h, slope)), kind="query")
    yield Step(model, kind="end")


def weighted_least_squares(X: Array, y: Array, w: Array) -> tuple[Array, ...]:
    """θ₀ and θ₁ that minimise Σᵢ wᵢ (yᵢ − θ₀ − θ₁xᵢ)², for each row of w."""
    W = np.sum(w, axis=1)
    x_bar = np.sum(w * X, axis=1) / W
    y_bar = w @ y / W
    dx, dy = X - x_bar[:, None], y - y_bar[:, None]
    Sxy = np.sum(w * dx * dy, axis=1)
    Sxx = np.sum(w * dx * dx, axis=1)
    theta1 = Sxy / np.where(Sxx > 0, Sxx, np.inf)  # level, if X has one value
    theta0 = y_bar - theta1 * x_bar
    return theta0, theta1


@dataclass(frozen=True)
class LocalLines:
    X: Array  # every point's x
    y: Array
    tau: float
    query: tuple[float, float, float] | None = None  # the sweep's x, h, slope

    def weights(self, X: Array, x: Array) -> Array:
        """wᵢ = exp(−(xᵢ − x)² / 2τ²), with a row for each query x."""
        return np.exp(-((X - x[:, None]) ** 2) / (2 * self.tau**2))

    def lines(self, x: Array) -> tuple[Array, Array]:
        """Each query's own line: its height h(x), and its slope."""
        w = self.weights(self.X, x)
        # The same problem, made safe from rounding and underflow.
        X, x, w = stabilised(self.X, x, w, self.tau)
        theta0, theta1 = weighted_least_squares(X, self.y, w)
        return theta0 + theta1 * x, theta1

    def predict(self, x: Array) -> Array:
        h, _ = self.lines(x)
        return h
