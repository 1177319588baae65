"""PCA: turn an axis until the points vary most along it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from playground.algorithms.families.components.fit import (
    covariance, first_eigenvector, mean, with_perpendicular,
)  # fmt: skip
from playground.algorithms.transform.pca.params import Params
from playground.core import Array, CannotFit, Dataset, Offer, Step, Steps
from playground.numerics import is_singular

MAX_STEPS = 30


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Axes"]:
    mu, s = mean(data.points), np.ones(2)
    X = data.points - mu
    if params.standardise:
        s = np.where(X.any(axis=0), X.std(axis=0), 1)
    Sigma = covariance(X / s)

    u = (params.axis[0] - mu) / s  # from the mean to the grip
    u = u / norm(u) if norm(u) else np.array([1.0, 0.0])
    axes = Axes(mu, s, Sigma, u, params.components)
    yield Step(axes, kind="start")

    if params.solver == "power":
        for _ in range(MAX_STEPS):
            if norm(Sigma @ u) == 0:  # the points do not vary along u
                break
            before, u = u, multiply(Sigma, u)
            if norm(u - before) < 0.001:
                break
            yield Step(replace(axes, u=u), kind="multiply")
        # The iteration only tends to the eigenvector, so finish exactly.
        axes = replace(axes, u=first_eigenvector(Sigma, near=u))
        yield Step(axes, kind="end")

    if params.whiten:
        deviations = np.sqrt(axes.variances[: axes.k])
        if not deviations.all() or (axes.k == 2 and is_singular(Sigma)):
            off = {"whiten": False}
            raise CannotFit(
                "The points lie on one line, and a variance of 0 cannot be "
                "scaled to 1. Add a point off the line.",
                Offer("Turn whitening off", params=off, id="no-whitening"),
            )
        yield Step(replace(axes, divisor=deviations), kind="whiten")


def multiply(Sigma: Array, u: Array) -> Array:
    """One step of power iteration: Σu, scaled to length 1."""
    v = Sigma @ u
    return v / norm(v)


@dataclass(frozen=True)
class Axes:
    mu: Array  # the mean
    s: Array  # each feature's deviation if standardised, or else 1
    Sigma: Array  # the covariance of (x − μ) / s
    u: Array  # the first axis, of length 1
    k: int  # how many components are kept
    divisor: Array | float = 1.0  # their deviations, once whitened

    @property
    def U(self) -> Array:
        return with_perpendicular(self.u)

    @property
    def variances(self) -> Array:
        """uᵀΣu along each axis. For an eigenvector, that is its λ."""
        return np.maximum(np.diag(self.U @ self.Sigma @ self.U.T), 0)

    def transform(self, X: Array) -> Array:
        """zⱼ = uⱼᵀ(x − μ)"""
        return (X - self.mu) / self.s @ self.U[: self.k].T / self.divisor

    def reconstruct(self, Z: Array) -> Array:
        """x̂ = μ + Σⱼ zⱼuⱼ"""
        return self.mu + (Z * self.divisor) @ self.U[: self.k] * self.s
