"""The least-squares cost J(θ), reduced once so that a step of batch descent costs the same for any number of points."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from playground.core import Array, point_uniforms
from playground.numerics.polynomials import Basis, Features

SINGLE_STEPS = 40
"""How many steps of descent are shown one by one, before the timeline begins to skip."""


class Cost:
    """J(θ) = (1/2n) Σ(θᵀφ(x) − y)² = least + ½‖Aθ − b‖², where A and b have at most degree + 1 rows."""

    def __init__(self, x: Array, y: Array, features: Features) -> None:
        self.features, self.design, self.y = features, features(x), y
        self.basis = Basis(x, self.design.shape[1] - 1)
        self.best = self.basis.least_squares(y)
        self.spread = float(y.std())
        self.rounding = 1e-13 * float(np.abs(y).max())
        error = float(np.sqrt(np.mean((self.best(x) - y) ** 2)))
        self.least = error**2 / 2 if error > self.rounding else 0.0
        self._a = self.basis.columns.T @ self.design / np.sqrt(len(y))
        self._b = self.basis.columns.T @ y / np.sqrt(len(y))
        self._left, self._roots, self._right = np.linalg.svd(self._a, full_matrices=False)

    def __call__(self, theta: Array) -> float:
        return self.least + self.excess(theta)

    def excess(self, theta: Array) -> float:
        """J(θ) less the least J, which subtraction would lose to rounding."""
        gaps = self._a @ theta - self._b
        return float(gaps @ gaps) / 2

    def within(self, theta: Array, share: float) -> bool:
        """Whether the curve is this close to the best one, as a share of y's deviation."""
        return 2 * self.excess(theta) <= (share * self.spread + self.rounding) ** 2

    def gradient(self, theta: Array) -> Array:
        """The mean of (θᵀφ(x) − y) φ(x) over the points."""
        return (self._a @ theta - self._b) @ self._a

    @property
    def curvatures(self) -> Array:
        """The eigenvalues of J's Hessian, largest first, without the valleys that are exactly flat."""
        return self._roots**2

    def fast_forward(self, theta: Array, rate: float, steps: int) -> Array:
        """Where so many steps of θ ← θ − α∇J lead. Along each axis of the bowl they are a geometric series."""
        if not steps:
            return theta
        shrink = rate * self._roots**2
        slow = shrink < 0.5
        # 1 − (1 − s)ᵏ rounds to nothing along a nearly flat valley, where s is below 10⁻¹⁶.
        with np.errstate(over="ignore"):
            share = np.where(slow, -np.expm1(steps * np.log1p(-shrink * slow)), 1 - (1 - shrink) ** steps)
        share = np.clip(share, -1e30, 1e30)
        gaps = (self._b - self._a @ theta) @ self._left
        return theta + (share / np.maximum(self._roots, 1e-300) * gaps) @ self._right


def milestones(iterations: int) -> Iterator[tuple[int, int]]:
    """The iterations to show, each with the number skipped before it. Strides are odd, so that a zigzag survives."""
    done = 0
    while done < iterations:
        stride = min(1 if done < SINGLE_STEPS else done // 10 | 1, iterations - done)
        done += stride
        yield done, stride - 1


def mini_batches(ids: Array, size: int, rng: Generator) -> Iterator[Array]:
    """Rows without end: each pass takes every point once, in a fresh order that stays with the points."""
    passes = max(1, 256 // len(ids))
    while True:
        for order in np.argsort(point_uniforms(ids, rng, passes), axis=0).T:
            for first in range(0, len(ids), size):
                yield order[first : first + size]


class Descent:
    """The step sizes of one descent, and the test for its divergence."""

    def __init__(self, cost: Cost, start: Array, rate: float | None, batch: int | None, decay: bool) -> None:
        self.cost, self.start, self.decays = cost, start, decay
        self.limit = 2 / float(cost.curvatures[0])
        """Batch descent diverges at any higher rate."""
        self.rate = rate or float(f"{0.3 / self._curvature(batch):.1e}")
        self.bounces = batch is None and abs(self.rate / self.limit - 1) < 1e-12
        # A rate that falls faster than 1/(t · the least curvature) would stall short of the optimum.
        self.half_life = round(1 / np.clip(self.rate * cost.curvatures[-1] / 2, 1e-3, 0.1))
        # A stable batch step never raises J, whereas a stochastic one can leap and still come back.
        self._ceiling = min((100 if batch is None else 1e6) * (cost(start) + cost.spread**2), 1e300)

    def _curvature(self, batch: int | None) -> float:
        """The most that a step can meet: a small batch can be far more curved than the whole cost."""
        whole = float(self.cost.curvatures[0])
        if batch is None or batch >= len(self.cost.y):
            return whole
        return whole * (1 - 1 / batch) + float((self.cost.design**2).sum(axis=1).max()) / batch

    def rate_at(self, iteration: int) -> float:
        return self.rate / (1 + (iteration - 1) / self.half_life) if self.decays else self.rate

    def diverged(self, theta: Array) -> bool:
        return not self.cost.excess(theta) <= self._ceiling
