"""The features φ, and the shape of the cost J over θ."""

from typing import NamedTuple

import numpy as np

from playground.algorithms.families.polynomials.basis import centre_and_scale, powers
from playground.core import Array, Dataset


class Features(NamedTuple):
    centre: float
    scale: float
    means: Array
    deviations: Array

    def __call__(self, x: Array) -> Array:
        """φ(x): the powers 1, u, u², … of a scaled x, each standardised."""
        u = (x - self.centre) / self.scale
        return (powers(u, len(self.means) - 1) - self.means) / self.deviations


class CostSurface:
    """J is a bowl over θ: J(θ) = least + ½‖Aθ − b‖². A has no more rows
    than θ has entries, so it is quick to ask how high a θ is."""

    def __init__(self, data: Dataset, phi: Features) -> None:
        x, y, n = data.x, data.y, len(data)
        self.phi, self.X, self.y = phi, phi(x), y
        self.spread, self.rounding = y.std(), 1e-13 * np.abs(y).max()

        # Q's columns are orthonormal, and span the polynomials at these x.
        self.terms = min(len(phi.means), len(np.unique(x)))
        centre, scale = centre_and_scale(x)
        U = powers((x - centre) / scale, self.terms - 1)
        U /= np.linalg.norm(U, axis=0) + 1e-300
        Q, sizes, _ = np.linalg.svd(U, full_matrices=False)
        Q = Q[:, sizes > 1e-13 * sizes[0]]

        self.A, self.b = Q.T @ self.X / np.sqrt(n), Q.T @ y / np.sqrt(n)
        self.is_unique = len(self.A) == len(phi.means)
        misses = y - y[0] - Q @ (Q.T @ (y - y[0]))
        least = float(misses @ misses) / (2 * n)
        self.least = least if 2 * least > self.rounding**2 else 0.0
        # The eigenvalues of J's Hessian that are not 0, largest first.
        self.curvatures = np.linalg.svd(self.A, compute_uv=False) ** 2

    def excess(self, theta: Array) -> float:
        """J(θ) less the least J, which subtraction would lose to rounding."""
        gaps = self.A @ theta - self.b
        return float(gaps @ gaps) / 2

    def lowest(self) -> Array:
        """A θ with the least J. It leaves out the powers that are spare."""
        theta = self.y[:1]
        if np.ptp(self.y):
            theta = np.linalg.lstsq(self.A[:, : self.terms], self.b, 1e-99)[0]
        return np.r_[theta, np.zeros(self.X.shape[1] - len(theta))]


def usual_height(y: Array, solver: str) -> float:
    """θ₀ starts at 0, unless LMS would spend its updates getting to y."""
    is_far = solver == "sgd" and len(y) and abs(y.mean()) > 10 * y.std() > 0
    return float(y.mean()) if is_far else 0.0
