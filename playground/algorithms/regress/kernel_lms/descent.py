"""Gradient descent with a kernel matrix K = U diag(λ) Uᵀ, many steps at a time.

Each step multiplies the errors' part along an eigenvector by 1 − αλ, so any number of steps has a closed form.
On a line, only a few eigenvalues rise above rounding, so K itself is never needed.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.regress.kernel_lms.params import (
    MAX_RANK,
    MOST_ITERATIONS,
    out_of_reach,
    too_high,
    too_narrow,
)
from playground.core import Array
from playground.numerics.distances import spread
from playground.numerics.kernels import Polynomial, Rbf

SINGLE_STEPS = 20
PATIENCE = 100
"""Steps before Auto settles for the tolerance. A few points have converged outright by then."""
LEVEL_SLOPE = 0.01
SMALL_GAINS = {10: 0.02, 1000: 0.1}
"""The most that so many times the steps may add to R². The long look ahead tells a plateau from the end."""
OUT_OF_REACH = 0.1
"""The most R² that the units of the axes may still cost after the last step."""


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    vectors: Array
    values: Array

    def __matmul__(self, beta: Array) -> Array:
        return self.vectors @ (self.values * (beta @ self.vectors))

    @property
    def largest_eigenvalue(self) -> float:
        return float(self.values.max())

    @property
    def affordable_updates(self) -> int:
        """The most that are taken one by one between two steps on the timeline."""
        return min(1 + 50_000 // self.vectors.size, 20)

    def summed_errors(self, errors: Array, rate: float, steps: int) -> Array:
        """The sum of y − Kβ over the next `steps` steps of descent, given its value now."""
        return steps * errors + self.vectors @ (
            (geometric_sums(rate * self.values, steps) - steps) * (errors @ self.vectors)
        )

    def slope(self, errors: Array) -> float:
        """The size of the gradient in feature space, as a share of the most that errors of this size could give."""
        along = errors @ self.vectors
        return float(np.sqrt(self.values @ along**2 / (self.largest_eigenvalue * (errors @ errors) or 1.0)))


def geometric_sums(shrinkage: Array, steps: int) -> Array:
    """1 + q + … + q^(steps − 1) for q = 1 − shrinkage, accurate where the shrinkage is tiny."""
    slow = np.clip(shrinkage, 1e-200, 0.5)
    fast = np.maximum(shrinkage, 0.5)
    return np.where(shrinkage < 0.5, -np.expm1(steps * np.log1p(-slow)) / slow, (1 - (1 - fast) ** steps) / fast)


def kernel_matrix(kernel: Polynomial | Rbf, x: Array) -> Generator[None, None, KernelMatrix]:
    """Refused if σ is so small, and the points are so many, that K has more than `MAX_RANK` eigenvalues that matter."""
    if isinstance(kernel, Polynomial):
        features = kernel.features(x[:, None])
    elif (factor := (yield from kernel.factor(x[:, None], 1e-13, MAX_RANK))) is not None:
        features = factor
    else:
        raise too_narrow(kernel.sigma, len(x))
    vectors, roots, _ = np.linalg.svd(features, full_matrices=False)
    return KernelMatrix(vectors, roots**2)


def limit_of_descent(kernel: Polynomial | Rbf, x: Array, y: Array) -> Array:
    """The fitted values after endless steps: the least-squares polynomial, or with RBF the mean y at each x."""
    distinct, places = np.unique(x, return_inverse=True)
    if isinstance(kernel, Rbf) or len(distinct) <= kernel.degree + 1:
        return (np.bincount(places, y) / np.bincount(places))[places]
    basis, _ = np.linalg.qr(np.vander((x - x.mean()) / spread(x), kernel.degree + 1, increasing=True))
    return basis @ (y @ basis)


@dataclass(frozen=True, eq=False)
class Descent:
    """What all the steps of a run share, and how far from finished any of them is."""

    k: Polynomial | Rbf
    x: Array
    y: Array
    K: KernelMatrix
    rate: float

    @property
    def rate_limit(self) -> float:
        return 2 / self.K.largest_eigenvalue

    @cached_property
    def _last_errors(self) -> Array:
        return self.y - limit_of_descent(self.k, self.x, self.y)

    @cached_property
    def _y_size(self) -> float:
        return float(max(self.y.std(), 1e-6 * np.abs(self.y).max())) or 1.0

    @property
    def least_loss(self) -> float:
        least = loss(self._last_errors)
        return least if least > 1e-14 * self._y_size**2 else 0.0

    def distance_left(self, errors: Array) -> float:
        """From the fitted values to where they are heading, as a share of how much y varies."""
        return float(np.sqrt(2 * loss(errors - self._last_errors))) / self._y_size

    def loss_after(self, errors: Array, steps: int) -> float:
        return loss(errors - self.rate * (self.K @ self.K.summed_errors(errors, self.rate, steps)))

    def require_reach(self) -> None:
        """Refuse points whose units would defeat even the best α and the most steps."""
        if isinstance(self.k, Polynomial):
            if self.distance_left(self._left_of(self.y)) ** 2 > OUT_OF_REACH:
                raise out_of_reach(self.k.degree)
        elif 2 * loss(self._left_of(np.full(len(self.y), self.y.mean()))) > OUT_OF_REACH * spread(self.y) ** 2:
            raise too_high()

    def _left_of(self, targets: Array) -> Array:
        """The errors that the longest descent would leave."""
        shrinkage = self.K.values / self.K.largest_eigenvalue
        shares = shrinkage * geometric_sums(shrinkage, MOST_ITERATIONS)
        return targets - self.K.vectors @ (shares * (targets @ self.K.vectors))

    def should_stop(self, errors: Array, taken: int, asked: int | None) -> bool:
        if self.distance_left(errors) < 1e-8 or loss(errors) > 1e4 * loss(self.y):
            return True
        return not asked and taken >= PATIENCE and self.within_tolerance(errors, taken)

    def at_limit(self, errors: Array) -> bool:
        return self.distance_left(errors) < 1e-4

    def within_tolerance(self, errors: Array, taken: int) -> bool:
        """With RBF the limit is a curve through every noisy point, which no feasible count of steps reaches.

        So it is enough that the gradient is nearly level, and that many more steps would gain little.
        """
        if not isinstance(self.k, Rbf) or self.rate >= self.rate_limit or self.K.slope(errors) > LEVEL_SLOPE:
            return False
        return all(
            2 * (loss(errors) - self.loss_after(errors, (times - 1) * taken)) <= gain * self._y_size**2
            for times, gain in SMALL_GAINS.items()
        )


def loss(errors: Array) -> float:
    """J = (1/2n) Σᵢ (yᵢ − h(xᵢ))²"""
    return float(errors @ errors) / (2 * len(errors))


def descent_on_features(features: Array, y: Array, rate: float, steps: int) -> Array:
    """θ after so many steps of θ ← θ + αΦᵀ(y − Φθ) from 0, with no use of the kernel."""
    left, roots, right = np.linalg.svd(features, full_matrices=False)
    return (rate * geometric_sums(rate * roots**2, steps) * roots * (y @ left)) @ right


def strides(asked: int | None) -> Iterator[tuple[int, int]]:
    """Each iteration to show, and how many were taken since the last: one at first, then ever more."""
    done, iterations = 0, asked or MOST_ITERATIONS
    while done < iterations:
        steps = min(1 if done < SINGLE_STEPS else done // 6, iterations - done)
        done += steps
        yield done, steps
