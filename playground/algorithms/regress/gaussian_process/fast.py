"""A Gaussian process on many points: C is factored once, or replaced by a few basis functions."""

import math
from collections.abc import Generator, Sequence
from functools import cached_property

import numpy as np

from playground.algorithms.regress.gaussian_process.params import Params
from playground.algorithms.regress.gaussian_process.fit import ONE_BY_ONE, Posterior, Prior, arrivals, choose_prior
from playground.core import Array, Dataset, Step, Steps
from playground.core.view import in_blocks
from playground.numerics.kernels import Rbf

PANEL = 128
MAX_BASIS = 400
CACHED = 16_384
"""Covariances that are worked out at once, so that they stay in the processor's cache."""
_GAP, _REACH = 0.4, 6.0
"""In length scales. Basis functions this close together, and this far beyond the data, give RBF to within 1e-13."""


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Posterior]:
    prior = choose_prior(data.y, params)
    whole = yield from condition_quickly(prior, data.x, data.y)
    opening = yield from condition_quickly(prior, data.x[:ONE_BY_ONE], data.y[:ONE_BY_ONE])
    for n, kind in arrivals(len(data)):
        posterior = (opening if n <= ONE_BY_ONE else whole).first(n)
        yield Step(posterior, kind=kind, iteration=n)
    yield Step(posterior, kind="end", iteration=n)


def condition_quickly(prior: Prior, X: Array, y: Array) -> Generator[None, None, "InPanels | InBasis"]:
    if prior.kernel == "rbf" and len(X) > PANEL and _basis_size(prior, X) <= min(len(X) / 2, MAX_BASIS):
        return InBasis(prior, X, y)
    panels: list[Array] = []
    for start in range(0, len(X), PANEL):
        new = X[start : start + PANEL]
        shared, unexplained = prior.k(X[:start], new), prior.k(new, new) + prior.s**2 * np.eye(len(new))
        weights = np.zeros((len(new), start))
        for panel in panels:
            whitened = panel @ shared[: panel.shape[1]]
            unexplained -= whitened.T @ whitened
            weights[:, : panel.shape[1]] += whitened.T @ panel
            yield None
        corner = np.tril(np.linalg.inv(np.linalg.cholesky(unexplained)))
        panels.append(np.c_[-corner @ weights, corner])
    return InPanels(prior, X, y, panels)


def _basis_size(prior: Prior, X: Array) -> int:
    return 1 + math.ceil((np.ptp(X) / prior.length + 2 * _REACH) / _GAP)


class _WithoutL(Posterior):
    def __init__(self, prior: Prior, X: Array, y: Array, panels: Sequence[Array] = ()) -> None:
        vars(self).update(prior=prior, X=X, y=y)
        self.panels = panels

    @cached_property
    def alpha(self) -> Array:
        return self.solve(self.y - self.prior.m)


class InPanels(_WithoutL):
    """It holds L⁻¹, as panels of rows that end at the diagonal. The leading rows serve the leading points."""

    def first(self, n: int) -> "InPanels":
        panels = [panel[: n - start, :n] for start, panel in zip(range(0, n, PANEL), self.panels, strict=False)]
        return InPanels(self.prior, self.X[:n], self.y[:n], panels)

    def variance(self, x: Array) -> Array:
        k = self.prior.k(self.X, x)
        explained = (np.square(part @ k[: part.shape[1]]).sum(axis=0) for part in self.panels)
        return self.prior.a**2 - sum(explained, np.zeros(len(x)))

    def predict(self, x: Array) -> Array:
        return self.prior.m + self._k_times(x, self.alpha)

    def smooth(self, x: Array, values: Array) -> Array:
        return self._k_times(x, self.solve(values))

    def _k_times(self, x: Array, solved: Array) -> Array:
        return in_blocks(lambda part: self.prior.k(part, self.X) @ solved, x, 1 + CACHED // max(len(self.X), 1))

    def solve(self, values: Array) -> Array:
        result = np.zeros(values.shape)
        for panel in self.panels:
            result[: panel.shape[1]] += panel.T @ (panel @ values[: panel.shape[1]])
        return result

    def log_det(self) -> float:
        return -2 * float(sum(np.log(panel[:, -len(panel) :].diagonal()).sum() for panel in self.panels))


class InBasis(_WithoutL):
    """The RBF kernel in linear time: K = ΦΦᵀ, where Φ holds evenly spaced Gaussian basis functions."""

    def first(self, n: int) -> "InBasis":
        return InBasis(self.prior, self.X[:n], self.y[:n])

    def predict(self, x: Array) -> Array:
        return self.prior.m + self.smooth(x, self.y - self.prior.m)

    def _phi(self, x: Array) -> Array:
        centres = _GAP * np.arange(_basis_size(self.prior, self.X)) - _REACH
        places, height = (x - self.X.min()) / self.prior.length, math.sqrt(_GAP * math.sqrt(2 / math.pi))
        return Rbf(math.sqrt(0.5))(places[:, None], centres[:, None]) * (self.prior.a * height)

    @cached_property
    def _Phi(self) -> Array:
        return self._phi(self.X)

    @cached_property
    def _spectrum(self) -> tuple[Array, Array]:
        """The eigenvalues and eigenvectors of ΦᵀΦ."""
        values, vectors = np.linalg.eigh(self._Phi.T @ self._Phi)
        return np.maximum(values, 0), vectors

    def variance(self, x: Array) -> Array:
        strengths, vectors = self._spectrum
        return self.prior.a**2 - np.square(self._phi(x) @ vectors) @ (strengths / (strengths + self.prior.s**2))

    def smooth(self, x: Array, values: Array) -> Array:
        strengths, vectors = self._spectrum
        along = vectors.T @ (self._Phi.T @ values)
        Phi = self._Phi if np.array_equal(x, self.X) else self._phi(x)
        return Phi @ ((vectors / (strengths + self.prior.s**2)) @ along)

    def solve(self, values: Array) -> Array:
        return (values - self.smooth(self.X, values)) / self.prior.s**2

    def log_det(self) -> float:
        return float(np.log1p(self._spectrum[0] / self.prior.s**2).sum()) + 2 * len(self.X) * math.log(self.prior.s)
