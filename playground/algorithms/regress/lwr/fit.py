"""Locally weighted regression: a new weighted line for every query."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.lwr.params import Params
from playground.core import Array, Dataset, Step, Steps

QUERIES = 41
NEGLIGIBLE = 60.0  # a weight of e⁻⁶⁰ adds nothing to a weight of 1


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
    query: tuple[float, float, float] | None = None  # x, h and slope, to draw

    def weights(self, X: Array, x: Array) -> Array:
        """wᵢ = exp(−(xᵢ − x)² / 2τ²), with a row for each query x."""
        return np.exp(-((X - x[:, None]) ** 2) / (2 * self.tau**2))

    def lines(self, x: Array) -> tuple[Array, Array]:
        """Each query's own line: its height h(x), and its slope."""
        w = self.weights(self.X, x)
        # These two lines change no answer. They guard against rounding.
        X, x = from_nearest(self.X, x)
        w = rescued(w, X, x, self.tau)
        theta0, theta1 = weighted_least_squares(X, self.y, w)
        return theta0 + theta1 * x, theta1

    def predict(self, x: Array) -> Array:
        h, _ = self.lines(x)
        return h


def from_nearest(X: Array, x: Array) -> tuple[Array, Array]:
    """The points and each query, measured from that query's nearest point."""
    origin = X[np.abs(X - x[:, None]).argmin(axis=1)]
    return X - origin[:, None], x - origin


def rescued(w: Array, X: Array, x: Array, tau: float) -> Array:
    """Far from the points the weights underflow to 0, so use their logs."""
    is_faint = ~np.any((w > 1e-100) & (X != 0), axis=1)
    if not is_faint.any():
        return w
    w, X, x = w.copy(), X[is_faint], x[is_faint, None]
    log_w = X * (2 * x - X) / (2 * tau**2)  # 0 for the nearest, at X = 0
    # A line needs a second point. Lift the rest together until one shows.
    second = log_w.max(axis=1, keepdims=True, where=X != 0, initial=-1e300)
    lifted = log_w - second + np.clip(second, -NEGLIGIBLE, 0)
    w[is_faint] = np.exp(np.where(X == 0, 0, lifted))
    return w
