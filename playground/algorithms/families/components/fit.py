"""The covariance of centred points, and its axes."""

import numpy as np

from playground.core import Array


def mean(X: Array) -> Array:
    """Taken from the first point, so that a constant centres to exactly 0."""
    return X[0] + (X - X[0]).mean(axis=0)


def covariance(X: Array) -> Array:
    """Σ = XᵀX / n, for centred points."""
    return X.T @ X / len(X)


def first_eigenvector(Sigma: Array, near: Array) -> Array:
    """That of the larger eigenvalue. Of its two signs, the nearer one."""
    u = np.linalg.eigh(Sigma).eigenvectors[:, -1]
    return u if u @ near >= 0 else -u


def with_perpendicular(u: Array) -> Array:
    """The rows u, and u turned by a right angle."""
    return np.array([u, [-u[1], u[0]]])
