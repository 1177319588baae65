"""The SVM's dual problem, solved by sequential minimal optimisation (SMO).

It works on βᵢ = αᵢyᵢ, which sum to 0, and on the residuals rᵢ = yᵢ − Σⱼ βⱼ k(xⱼ, xᵢ), which are the dual's gradient.
At the optimum, no β that can rise has a larger residual than a β that can fall.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from playground.core import Array
from playground.maths.feature_spaces import PolynomialSpace, Space
from playground.maths.interior_point import solve_soft_margin
from playground.numerics.kernels import Polynomial

TOLERANCE = 1e-3
CACHED_NUMBERS = 4_000_000
MAX_POLISHED = 200


class Move(NamedTuple):
    """One SMO step: βᵢ rose by `length`, and βⱼ fell by as much."""

    i: int
    j: int
    gap: float
    curvature: float
    length: float


@dataclass(frozen=True, eq=False)
class Machine:
    """A two-class SVM at one moment of its training."""

    space: Space
    y: Array
    cost: float
    beta: Array
    residuals: Array
    dual_objective: float
    move: Move | None = None
    solved_weights: Array | None = None

    @property
    def alpha(self) -> Array:
        return np.abs(self.beta)

    @cached_property
    def weights(self) -> Array:
        weights = self.space.weights(self.beta) if self.solved_weights is None else self.solved_weights
        # Where the terms cancel, as when no line is of any use, what is left is rounding noise and not a boundary.
        terms = self.alpha @ self.space.diagonal
        return 0 * weights if np.ptp(self.y - self.residuals) < 1e-8 * min(terms, 1) and terms > 1e-6 else weights

    @cached_property
    def bias(self) -> float:
        """The b with the least total slack, which has as many residuals below it as there are positive points."""
        below = int((self.y > 0).sum())
        return float(np.partition(self.residuals, (below - 1, below))[below - 1 : below + 1].mean())

    @property
    def slack(self) -> Array:
        """ξ = 1 − y f(x), where that is more than the solver's tolerance."""
        slack = self.y * (self.residuals - self.bias)
        return np.where(slack > TOLERANCE, slack, 0)

    @property
    def is_linear(self) -> bool:
        return self.space.kernel == Polynomial(1)

    @property
    def normal(self) -> Array:
        """w, of a linear machine."""
        return self.weights[1:]

    @property
    def street_width(self) -> float:
        return 2 / math.hypot(*self.normal) if self.normal.any() else math.inf

    @property
    def intercept(self) -> float:
        """b in f(x) = Σ αyk + b. It differs from `bias` where the space has centred its features."""
        return float(self.values(np.zeros((1, 2)))[0]) if isinstance(self.space, PolynomialSpace) else self.bias

    def values(self, points: Array) -> Array:
        return self.space.values(self.weights, points) + self.bias

    def field(self, xs: Array, ys: Array, out: Array) -> None:
        self.space.field(self.weights, xs, ys, out)
        out += self.bias


class Gram:
    """Rows of the kernel matrix, computed when first needed, and shared by the problems of all the classes."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.least_curvature = max(1e-14 * float(space.diagonal.max()), 1e-290)
        remembered = lru_cache(CACHED_NUMBERS // len(space.points))
        row, floor = remembered(space.row), self.least_curvature
        self.row = row
        self.distances = remembered(
            lambda i: np.sqrt(np.maximum(space.diagonal + space.diagonal[i] - 2 * row(i), floor))
        )
        self._features: dict[float, Array | None] = {}

    def patience(self) -> int:
        """The number of SMO steps that cost about as much as solving by Newton's method instead."""
        size, rank = len(self.space.points), self.space.rank()
        return 250 + int(rank * size * (rank + 150) / (12 * (size + 1500)))

    def features(self, cost: float) -> Generator[None, None, Array | None]:
        if cost not in self._features:
            self._features[cost] = yield from self.space.factor(cost)
        return self._features[cost]


class Dual:
    """Maximise Σα − ½ΣΣ αᵢαⱼyᵢyⱼ k(xᵢ, xⱼ), with Σαy = 0 and 0 ≤ α ≤ C. It starts from α = 0."""

    def __init__(self, gram: Gram, y: Array, cost: float) -> None:
        self.gram, self.y, self.cost = gram, y, cost
        self.low, self.high = np.minimum(cost * y, 0), np.maximum(cost * y, 0)
        self.solved = False
        self._set(np.zeros(len(y)), y)

    def _set(self, beta: Array, residuals: Array, weights: Array | None = None) -> None:
        self.beta, self.residuals, self.weights = beta, residuals, weights
        self.move: Move | None = None
        # Adding −∞ takes a point out of an argmax, and is faster than a mask.
        self._cannot_rise = np.where(beta < self.high, 0, -np.inf)
        self._cannot_fall = np.where(beta > self.low, 0, -np.inf)

    @property
    def objective(self) -> float:
        return float(self.beta @ (self.y + self.residuals)) / 2

    def machine(self) -> Machine:
        space, beta = self.gram.space, self.beta.copy()
        return Machine(space, self.y, self.cost, beta, self.residuals, self.objective, self.move, self.weights)

    def violation(self) -> float:
        """How far the worst pair is from the optimality (KKT) conditions."""
        return float((self.residuals + self._cannot_rise).max() + (self._cannot_fall - self.residuals).max())

    def _is_optimal(self) -> bool:
        # A small C makes all the scores small, and the tolerance must shrink with them.
        violation = self.violation()
        return violation <= TOLERANCE and violation <= max(TOLERANCE * np.ptp(self.y - self.residuals), 1e-9)

    def worst_pair(self) -> tuple[int, int] | None:
        """The worst violator and the partner with which it gains most (Fan, Chen and Lin), or None once solved."""
        if self.solved:
            return None
        i = int((self.residuals + self._cannot_rise).argmax())
        gains = self._cannot_fall - self.residuals
        gains += self.residuals[i]
        gains /= self.gram.distances(i)
        j = int(gains.argmax())
        if self.residuals[i] - self.residuals[j] <= TOLERANCE and self._is_optimal():
            self.solved, self.move = True, None
            self._polish()
            return None
        return i, j

    def optimise_pair(self, i: int, j: int) -> None:
        """Along βᵢ + t, βⱼ − t the dual is a parabola: go to its top, or as far as 0 ≤ α ≤ C allows."""
        beta = self.beta
        gap, curvature = self.residuals.item(i) - self.residuals.item(j), self.gram.distances(i).item(j) ** 2
        headroom, legroom = self.high.item(i) - beta.item(i), beta.item(j) - self.low.item(j)
        length = min(gap / curvature, headroom, legroom)
        full, empty = headroom <= length * (1 + 1e-12), legroom <= length * (1 + 1e-12)
        beta[i] = self.high[i] if full else beta[i] + length
        beta[j] = self.low[j] if empty else beta[j] - length
        self._cannot_rise[i], self._cannot_fall[i] = -np.inf if full else 0, 0
        self._cannot_rise[j], self._cannot_fall[j] = 0, -np.inf if empty else 0
        self.residuals = self.residuals - length * (self.gram.row(i) - self.gram.row(j))
        self.move, self.weights = Move(i, j, gap, curvature, length), None

    def _polish(self) -> None:
        """Put the points with 0 < α < C exactly on their margins, so that the numbers match a calculation by hand."""
        free = np.flatnonzero((self.low < self.beta) & (self.beta < self.high))
        if not 1 < len(free) <= MAX_POLISHED:
            return
        rows = np.array([self.gram.row(index) for index in free.tolist()])
        system = np.ones((len(free) + 1, len(free) + 1))
        system[:-1, :-1], system[-1, -1] = rows[:, free] + 10 * self.gram.least_curvature * np.eye(len(free)), 0
        change = np.linalg.solve(system, np.append(self.residuals[free], 0))[:-1]
        beta, before, violation = self.beta.copy(), (self.beta, self.residuals), self.violation()
        beta[free] += change
        if ((self.low <= beta) & (beta <= self.high)).all():
            self._set(beta, self.residuals - change @ rows)
            if self.violation() > violation:
                self._set(*before)

    def solve_by_newton(self) -> Generator[None, None, int]:
        """Move all the α at once, by an interior-point method. Returns its number of steps, or 0 if it failed."""
        if self.solved or (features := (yield from self.gram.features(self.cost))) is None:
            return 0
        if (solution := (yield from solve_soft_margin(features, self.y, self.cost))) is None:
            return 0
        space, beta = self.gram.space, solution.alpha * self.y
        weights = solution.weights if isinstance(space, PolynomialSpace) else beta
        before = (self.beta, self.residuals)
        self._set(beta, self.y - space.values(weights, space.points), weights)
        self.solved = self.violation() <= TOLERANCE
        if not self.solved:
            self._set(*before)
        return solution.steps if self.solved else 0
