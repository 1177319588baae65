"""The features φ, and the shape of the cost J over θ."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import (
    Basis, Polynomial, centre_and_scale, powers, require_finite_powers,
)  # fmt: skip
from playground.algorithms.regress.linear.params import Params, usual_start
from playground.core import Array, Dataset


@dataclass(frozen=True, eq=False)
class Features:
    """φ(x) = (1, φ₁(x), …), where φⱼ = (uʲ − means[j])/deviations[j] and u = (x − centre)/scale."""

    centre: float
    scale: float
    means: Array
    deviations: Array

    def __call__(self, x: Array) -> Array:
        return (powers((x - self.centre) / self.scale, len(self.means) - 1) - self.means) / self.deviations

    def polynomial(self, theta: Array) -> Polynomial:
        """θᵀφ(x)"""
        coefficients = theta / self.deviations
        coefficients[0] -= coefficients @ self.means
        return Polynomial(coefficients, self.centre, self.scale)

    def theta(self, polynomial: Polynomial) -> Array:
        """The θ for which θᵀφ(x) is this polynomial."""
        coefficients = polynomial.about(self.centre, self.scale).coefficients
        theta = coefficients * self.deviations
        theta[0] += coefficients @ self.means
        return theta


def features_for(x: Array, params: Params) -> Features:
    """For the normal equations this only sets the chart's coordinates: axis units, unless the contours are needles."""
    readable = params.degree <= 2 and (abs(x.mean()) <= 40 * x.std() or not np.ptp(x)) and not 0 < abs(x).max() < 1e-20
    if readable if params.solver == "normal" else not params.standardise:
        require_finite_powers(x, params.degree)
        return Features(0.0, 1.0, np.zeros(params.degree + 1), np.ones(params.degree + 1))
    centre, scale = centre_and_scale(x)
    U = powers((x - centre) / scale, params.degree)
    means, deviations = U.mean(axis=0), U.std(axis=0)
    means[0] = 0.0
    return Features(centre, scale, means, np.where(deviations > 1e-9, deviations, 1.0))


def own_line(params: Params) -> Polynomial | None:
    """The line through the grips. If one is dragged right above the other, it is the level line between them."""
    if not params.own_line or params.degree != 1:
        return None
    (x0, y0), (x1, y1) = params.line
    if abs(x1 - x0) <= 1e-12 * max(abs(x0), abs(x1), 1e-50):
        return Polynomial(np.array([(y0 + y1) / 2, 0.0]))
    return Polynomial(np.array([y0, y1 - y0]), x0, x1 - x0)


class CostSurface:
    """J(θ) = least + ½‖Aθ − b‖², where A and b have at most degree + 1 rows however many points there are."""

    def __init__(self, data: Dataset, params: Params) -> None:
        x, y, self.phi = data.x, data.y, features_for(data.x, params)
        self.X, self.y, self.ids, self.basis = self.phi(x), y, data.ids, Basis(x, params.degree)
        self.best = self.basis.least_squares(y)
        self.lowest = self.phi.theta(self.best)
        self.degenerate = not (self.basis.unique and np.ptp(y))
        """Solving would fail where many θ tie, and its rounding would tilt a level line."""
        self.spread, self.rounding = float(y.std()), 1e-13 * float(np.abs(y).max())
        error = float(np.sqrt(np.mean((self.best(x) - y) ** 2)))
        self.least = error**2 / 2 if error > self.rounding else 0.0
        self.A, self.b = (self.basis.columns.T @ each / np.sqrt(len(y)) for each in (self.X, y))
        self.svd = np.linalg.svd(self.A, full_matrices=False)
        self.curvatures = self.svd[1] ** 2
        """The eigenvalues of J's Hessian, largest first, without those that are exactly 0."""
        self.usual_start = np.r_[usual_start(data, params)[0, 0], np.zeros(params.degree)]
        self.start = self.usual_start
        if params.solver != "normal" and params.degree == 1:
            self.start = np.array(params.start[0])
        elif guess := own_line(params):
            self.start = self.phi.theta(guess)

    def excess(self, theta: Array) -> float:
        """J(θ) less the least J, which subtraction would lose to rounding."""
        gaps = self.A @ theta - self.b
        return float(gaps @ gaps) / 2

    def within(self, theta: Array, share: float) -> bool:
        """Whether the curve is this close to the best one, as a share of y's deviation."""
        return 2 * self.excess(theta) <= (share * self.spread + self.rounding) ** 2
