"""Where a descent is heading, and when it has gone far enough."""

import numpy as np

from playground.algorithms.regress.kernel_lms.params import Params
from playground.core import Array


def loss(errors: Array) -> float:
    """J = (1/2n) Σᵢ (yᵢ − h(xᵢ))²"""
    return float(errors @ errors) / (2 * len(errors))


def last_errors(x: Array, y: Array, params: Params) -> Array:
    """After endless steps, h is the least-squares polynomial, or with RBF
    a curve through the mean y at each x."""
    distinct, places = np.unique(x, return_inverse=True)
    if params.kernel == "rbf" or len(distinct) <= params.degree + 1:
        return y - (np.bincount(places, y) / np.bincount(places))[places]
    u = (x - x.mean()) / x.std()
    Q, _ = np.linalg.qr(np.vander(u, params.degree + 1, increasing=True))
    return y - Q @ (y @ Q)


class Outlook:
    """The rate, and when to stop. With K = U diag(λ) Uᵀ, each step multiplies
    the errors' part along an eigenvector by 1 − αλ, so we can look ahead."""

    def __init__(
        self,
        x: Array,
        y: Array,
        eigenvalues: Array,
        U: Array,
        params: Params,
    ) -> None:
        self.x, self.y, self.params = x, y, params
        self.lam, self.U = np.maximum(eigenvalues, 0), U
        self.limit = 2 / float(self.lam.max())  # Any higher α diverges.
        self.alpha = params.learning_rate or float(f"{self.limit / 2:.2g}")
        self.last_errors = last_errors(x, y, params)
        self.y_size = float(max(y.std(), 1e-6 * np.abs(y).max())) or 1.0

    def errors_after(self, errors: Array, steps: int) -> Array:
        shares = 1 - (1 - self.alpha * self.lam) ** steps
        return errors - self.U @ (shares * (errors @ self.U))

    def distance_left(self, errors: Array) -> float:
        """From h to where it is heading, as a share of how much y varies."""
        return (2 * loss(errors - self.last_errors)) ** 0.5 / self.y_size

    def should_stop(self, errors: Array, t: int) -> bool:
        has_diverged = loss(errors) > 1e4 * loss(self.y)
        if has_diverged or self.distance_left(errors) < 1e-8:
            return True
        # In 100 steps, a fit to a few points converges outright.
        is_auto = self.params.iterations is None
        return is_auto and t >= 100 and self.gains_little(errors, t)

    def has_converged(self, errors: Array, t: int) -> bool:
        return self.at_limit(errors) or self.gains_little(errors, t)

    def at_limit(self, errors: Array) -> bool:
        return self.distance_left(errors) < 1e-4

    def gains_little(self, errors: Array, t: int) -> bool:
        """RBF would take for ever to reach every noisy point. It is enough
        that the gradient is nearly level, and that 10 and 1,000 times the
        steps would add little to R²."""
        if self.params.kernel != "rbf" or self.alpha >= self.limit:
            return False
        slope = self.lam @ (errors @ self.U) ** 2  # the gradient, squared
        if slope > 1e-4 * self.lam.max() * (errors @ errors):
            return False
        for times, enough in ((10, 0.02), (1000, 0.1)):
            later = self.errors_after(errors, (times - 1) * t)
            if 2 * (loss(errors) - loss(later)) > enough * self.y_size**2:
                return False
        return True
