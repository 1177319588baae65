"""The linear algebra of a Gaussian process on a line, in units where the prior's variance is 1.

All of it comes down to C⁻¹, where C = K + noise² I is the covariance of the points' heights.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core import Array
from playground.numerics.kernels import Rbf

PANEL = 128
MAX_BUMPS = 400
WAVES = 96
_BUMP_GAP, _BUMP_REACH = 0.4, 6.0
"""In length scales. Bumps this close together, and this far beyond the data, give the RBF kernel to within 1e-13."""


@dataclass(frozen=True)
class Correlation:
    """The RBF kernel or, if `rough`, Matérn's with ν = 3/2."""

    length: float
    rough: bool

    def __call__(self, x: Array, others: Array) -> Array:
        if not self.rough:
            return Rbf(self.length)(x[:, None], others[:, None])
        gaps = np.minimum(np.abs(np.subtract.outer(x, others)) * (math.sqrt(3) / self.length), 300)
        return (1 + gaps) * np.exp(-gaps)

    def waves(self, x: Array) -> Array:
        """(len(x), 2 · WAVES). Times standard normal numbers, this is one function from the prior, at any x.

        Each wave has its frequency's share of the kernel's spectrum. Slow ones are evenly spaced, fast ones sparse.
        """
        places = (np.arange(WAVES) + 0.5) * (5.5 if self.rough else 2.6) / WAVES
        speeds = np.sinh(places)
        power = np.cosh(places) * ((3 + speeds**2) ** -2 if self.rough else np.exp(-(speeds**2) / 2))
        angles = np.outer(x / self.length, speeds)
        return np.c_[np.cos(angles), np.sin(angles)] * np.tile(np.sqrt(power / power.sum()), 2)


@dataclass(frozen=True, eq=False)
class Cholesky:
    """L⁻¹, where C = L Lᵀ, as panels of rows that end at the diagonal. Its leading rows serve the leading points."""

    kernel: Correlation
    x: Array
    panels: tuple[Array, ...]

    @classmethod
    def of(cls, kernel: Correlation, x: Array, noise: float) -> Generator[None, None, "Cholesky"]:
        panels: list[Array] = []
        for start in range(0, len(x), PANEL):
            new = x[start : start + PANEL]
            shared, unexplained = kernel(x[:start], new), kernel(new, new) + noise**2 * np.eye(len(new))
            weights = np.zeros((len(new), start))
            for panel in panels:
                whitened = panel @ shared[: panel.shape[1]]
                unexplained -= whitened.T @ whitened
                weights[:, : panel.shape[1]] += whitened.T @ panel
                yield None
            corner = np.tril(np.linalg.inv(np.linalg.cholesky(unexplained)))
            panels.append(np.c_[-corner @ weights, corner])
        return cls(kernel, x, tuple(panels))

    def first(self, size: int) -> "Cholesky":
        panels = (
            panel[: size - start, :size] for start, panel in zip(range(0, size, PANEL), self.panels, strict=False)
        )
        return Cholesky(self.kernel, self.x[:size], tuple(panels))

    def whiten(self, values: Array) -> Array:
        """L⁻¹ values: how far each lies from what the earlier ones predict, in standard deviations."""
        return np.concatenate([values[:0], *(panel @ values[: panel.shape[1]] for panel in self.panels)])

    @property
    def deviations(self) -> Array:
        """The standard deviation of each height, given the earlier ones."""
        return 1 / np.concatenate([np.empty(0), *(panel[:, -len(panel) :].diagonal() for panel in self.panels)])

    @property
    def log_determinant(self) -> float:
        return 2 * float(np.log(self.deviations).sum())

    def solve(self, values: Array) -> Array:
        """C⁻¹ values"""
        result = np.zeros(values.shape)
        for panel in self.panels:
            result[: panel.shape[1]] += panel.T @ (panel @ values[: panel.shape[1]])
        return result

    def smooth(self, queries: Array, values: Array) -> Array:
        """kᵀ C⁻¹ values, at each query."""
        solved, starts = self.solve(values), range(0, max(len(queries), 1), PANEL)
        return np.concatenate([self.kernel(queries[start : start + PANEL], self.x) @ solved for start in starts])

    def explained(self, queries: Array) -> Array:
        """kᵀ C⁻¹ k, at each query."""
        return np.square(self.whiten(self.kernel(self.x, queries))).sum(axis=0)


@dataclass(frozen=True, eq=False)
class Bumps:
    """The same answers for the RBF kernel in linear time: K = Φ Φᵀ, where Φ holds a row of evenly spaced bumps."""

    kernel: Correlation
    x: Array
    noise: float

    @staticmethod
    def needed(kernel: Correlation, x: Array) -> int:
        return 1 + math.ceil((np.ptp(x) / kernel.length + 2 * _BUMP_REACH) / _BUMP_GAP)

    def first(self, size: int) -> "Bumps":
        return Bumps(self.kernel, self.x[:size], self.noise)

    def _features(self, x: Array) -> Array:
        centres = _BUMP_GAP * np.arange(self.needed(self.kernel, self.x)) - _BUMP_REACH
        places = (x - self.x.min()) / self.kernel.length
        return Rbf(math.sqrt(0.5))(places[:, None], centres[:, None]) * math.sqrt(_BUMP_GAP * math.sqrt(2 / math.pi))

    @cached_property
    def _spectrum(self) -> tuple[Array, Array]:
        """The eigenvalues and eigenvectors of ΦᵀΦ."""
        features = self._features(self.x)
        values, vectors = np.linalg.eigh(features.T @ features)
        return np.maximum(values, 0), vectors

    def _bump_heights(self, values: Array) -> Array:
        strengths, vectors = self._spectrum
        return (vectors / (strengths + self.noise**2)) @ (vectors.T @ (self._features(self.x).T @ values))

    @property
    def log_determinant(self) -> float:
        return float(np.log1p(self._spectrum[0] / self.noise**2).sum()) + 2 * len(self.x) * math.log(self.noise)

    def solve(self, values: Array) -> Array:
        return (values - self.smooth(self.x, values)) / self.noise**2

    def smooth(self, queries: Array, values: Array) -> Array:
        return self._features(queries) @ self._bump_heights(values)

    def explained(self, queries: Array) -> Array:
        strengths, vectors = self._spectrum
        return np.square(self._features(queries) @ vectors) @ (strengths / (strengths + self.noise**2))


Solver = Cholesky | Bumps


def solver_for(kernel: Correlation, x: Array, noise: float) -> Generator[None, None, Solver]:
    """Whichever is quicker."""
    if not kernel.rough and len(x) > 2 * PANEL and Bumps.needed(kernel, x) <= min(len(x) / 2, MAX_BUMPS):
        return Bumps(kernel, x, noise)
    return (yield from Cholesky.of(kernel, x, noise))
