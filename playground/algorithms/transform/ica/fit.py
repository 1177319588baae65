"""ICA: centre, whiten, then rotate to the least Gaussian axes."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.components.fit import (
    covariance, first_eigenvector, mean, with_perpendicular,
)  # fmt: skip
from playground.algorithms.transform.ica.params import Params
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Unmixing"]:
    mu = mean(data.points)
    X = data.points - mu
    yield Step(Unmixing(mu, np.eye(2)), kind="centre")

    V = whitening(X)
    Z = X @ V.T
    yield Step(Unmixing(mu, V), kind="whiten")

    theta, turn = params.angle, 5.0  # degrees
    J = non_gaussianity(Z, theta)
    model = Unmixing(mu, R(theta) @ V, theta)
    if theta or params.solver == "hand":
        yield Step(model, kind="start", metrics={"J": J})
    if params.solver == "hand":
        return

    while turn > 0.01:
        tries = [theta + turn, theta - turn]
        scores = [non_gaussianity(Z, angle) for angle in tries]
        if max(scores) > J + 1e-12:
            theta, J = tries[np.argmax(scores)], max(scores)
            model = Unmixing(mu, R(theta) @ V, theta)
            yield Step(model, kind="rotate", metrics={"J": J})
        else:
            turn /= 2  # neither way is uphill, so look nearer
            yield None
    yield Step(model, kind="end", metrics={"J": J})


def whitening(X: Array) -> Array:
    """The principal axes as rows, each divided by its deviation."""
    u = first_eigenvector(covariance(X), near=np.array([1, 0]))
    U = with_perpendicular(u)
    return U / (X @ U.T).std(axis=0)[:, None]


def R(theta: float) -> Array:
    """Rows that are the axes, turned anticlockwise by θ degrees."""
    t = np.radians(theta)
    return with_perpendicular(np.array([np.cos(t), np.sin(t)]))


def kurtosis(s: Array) -> float:
    """E[s⁴] − 3, for s of mean 0 and variance 1. A Gaussian's is 0."""
    return np.mean((s**2) ** 2) - 3  # far quicker than s**4


def non_gaussianity(Z: Array, theta: float) -> float:
    """J = |kurt(s₁)| + |kurt(s₂)|"""
    s1, s2 = R(theta) @ Z.T
    return abs(kurtosis(s1)) + abs(kurtosis(s2))


@dataclass(frozen=True)
class Unmixing:
    mu: Array  # the mean
    W: Array  # the unmixing matrix; the mixing matrix A is its inverse
    theta: float = 0.0

    def transform(self, X: Array) -> Array:
        """s = W(x − μ)"""
        return (X - self.mu) @ self.W.T
