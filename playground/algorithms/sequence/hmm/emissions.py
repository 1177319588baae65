"""What a hidden state emits: a Gaussian position or value, or a symbol."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.chains.fit import logs, row_shares, thresholds
from playground.core import Array, PlaygroundError
from playground.numerics.distances import spread
from playground.numerics.gaussians import log_densities, normal_log_densities

NARROWEST = 1e-3
"""A fitted Gaussian keeps this share of the data's deviation, or its likelihood could grow without end."""


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Observations are (n, d) rows, of x and y or of y alone."""

    means: Array
    covariances: Array
    collapsed: tuple[int, ...] = ()
    """The states that are held at the narrowest width."""

    @classmethod
    def round(cls, means: Array, sigma: float) -> "Gaussians":
        return cls(means, np.tile(sigma**2 * np.eye(means.shape[1]), (len(means), 1, 1)))

    @property
    def deviations(self) -> Array:
        """(states,) root-mean-square deviations along an axis."""
        return np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2).mean(axis=1))

    def log_likelihoods(self, observed: Array) -> Array:
        """(states, n)"""
        if self.means.shape[1] == 1:
            return normal_log_densities(observed[:, 0], self.means[:, 0], self.covariances[:, 0, 0])
        return log_densities(observed, self.means, self.covariances).T

    def log_likelihoods_at(self, points: Array) -> Array:
        return self.log_likelihoods(points[:, -self.means.shape[1] :])

    def refitted(self, observed: Array, weights: Array) -> "Gaussians":
        """The likeliest Gaussians for (states, n) weights. A state with no weight stays as it is."""
        centre, units = observed.mean(axis=0), axis_units(observed)
        scaled, areas = ((observed - centre) / units).T, np.outer(units, units)
        means, covariances = (self.means - centre) / units, self.covariances / areas
        for state in np.flatnonzero(weights.sum(axis=1) > 1e-200):
            shares = weights[state] / weights[state].sum()
            means[state] = scaled @ shares
            offsets = scaled - means[state, :, None]
            covariances[state] = (offsets * shares) @ offsets.T
        # Raising the small eigenvalues is the exact maximum under the limit, so the likelihood still never falls.
        variances, directions = np.linalg.eigh(covariances)
        covariances = (directions * np.maximum(variances, NARROWEST**2)[:, None]) @ directions.transpose(0, 2, 1)
        collapsed = np.flatnonzero(variances[:, 0] < NARROWEST**2)
        return Gaussians(centre + means * units, covariances * areas, tuple(collapsed.tolist()))

    def sample(self, states: Array, rng: Generator) -> Array:
        normals = rng.standard_normal((len(states), self.means.shape[1], 1))
        return self.means[states] + (np.linalg.cholesky(self.covariances)[states] @ normals)[:, :, 0]


@dataclass(frozen=True, eq=False)
class Symbols:
    """Observations are (n,) symbol numbers. One of -1 was not seen, and is no evidence for any state."""

    table: Array
    """(states, symbols)"""
    collapsed: tuple[int, ...] = ()

    def log_likelihoods(self, observed: Array) -> Array:
        return np.c_[logs(self.table), np.zeros(len(self.table))][:, observed]

    def log_likelihoods_at(self, points: Array) -> Array:
        raise PlaygroundError("States that emit symbols do not score positions. Use summary.")

    def refitted(self, observed: Array, weights: Array) -> "Symbols":
        counts = np.array([np.bincount(observed + 1, row, self.table.shape[1] + 1)[1:] for row in weights])
        return Symbols(row_shares(counts, self.table))

    def sample(self, states: Array, rng: Generator) -> Array:
        return (rng.random((len(states), 1)) >= thresholds(self.table)[states]).sum(axis=1)


Emissions: TypeAlias = Gaussians | Symbols


def axis_units(observed: Array) -> Array:
    """Each axis's deviation. An axis along which nothing varies borrows the other's."""
    deviations = observed.std(axis=0)
    varies = deviations > np.maximum(1e-25, 1e-14 * np.abs(observed).max(axis=0))
    return np.where(varies, deviations, spread(observed[:, varies]) if varies.any() else 1.0)
