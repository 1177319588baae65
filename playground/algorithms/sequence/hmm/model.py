"""A hidden Markov model's parameters. A state emits a position or a symbol.

This goes into a learner's copy, so it is written at 79 columns.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.chains.fit import logs, row_shares
from playground.core import Array, PlaygroundError
from playground.numerics import log_densities, normal_log_densities, softmax

NARROWEST = 1e-3  # a state's least deviation, as a share of the data's


@dataclass(frozen=True, eq=False)
class Hmm:
    start: Array  # the distribution of the first state, (K,)
    P: Array  # the transitions, (K, K)
    emissions: "Gaussians | Symbols"


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Each state emits a position, or y alone, from its own N(μₖ, Σₖ)."""

    means: Array
    covariances: Array
    collapsed: tuple[int, ...] = ()  # the states that are held at NARROWEST

    def log_likelihoods(self, x: Array) -> Array:
        """log p(xₜ | k), with a row for each t."""
        mu, Sigma = self.means, self.covariances
        if mu.shape[1] == 1:
            return normal_log_densities(x[:, -1], mu[:, 0], Sigma[:, 0, 0]).T
        return log_densities(x, mu, Sigma)

    def refitted(self, x: Array, gamma: Array) -> "Gaussians":
        """μₖ and Σₖ are the mean and covariance of x, with weights γₜ(k)."""
        mu, Sigma = self.means.copy(), self.covariances.copy()
        for k in np.flatnonzero(gamma.sum(axis=0) > 1e-200):
            w = gamma[:, k] / gamma[:, k].sum()
            mu[k] = x[0] + w @ (x - x[0])  # Σₜ wₜ xₜ, with less rounding
            offsets = x - mu[k]
            Sigma[k] = (w * offsets.T) @ offsets
        return Gaussians(mu, *widened(Sigma, axis_units(x)))

    def beliefs(self, log_p: Array, X: Array) -> Array:
        """Bayes' rule, from the one prediction p, for each row of X."""
        log_b = self.log_likelihoods(X)
        return softmax(log_b - log_b.max(axis=1, keepdims=True) + log_p)


@dataclass(frozen=True, eq=False)
class Symbols:
    """Each state emits a symbol. An xₜ of −1 is a symbol that was not seen."""

    table: Array  # table[k, s] = p(symbol s | state k)
    collapsed: tuple[int, ...] = ()  # only a Gaussian can collapse

    def log_likelihoods(self, x: Array) -> Array:
        return np.where(x < 0, 0, logs(self.table).take(x, axis=1)).T

    def refitted(self, x: Array, gamma: Array) -> "Symbols":
        """p(s | k) ∝ the sum of γₜ(k) over the times when s was seen."""
        seen = x[:, None] == np.arange(self.table.shape[1])
        return Symbols(row_shares(gamma.T @ seen, otherwise=self.table))

    def beliefs(self, log_p: Array, X: Array) -> Array:
        refusal = "States that emit symbols do not score positions."
        raise PlaygroundError(f"{refusal} Use summary.")


def widened(Sigma: Array, units: Array) -> tuple[Array, tuple[int, ...]]:
    """Raise each Σₖ's tiny eigenvalues, or L could grow without end."""
    scale = np.outer(units, units)
    variances, U = np.linalg.eigh(Sigma / scale)
    collapsed = np.flatnonzero(variances[:, 0] < NARROWEST**2).tolist()
    raised = U * np.maximum(variances, NARROWEST**2)[:, None]
    return raised @ U.transpose(0, 2, 1) * scale, tuple(collapsed)


def axis_units(x: Array) -> Array:
    """Each axis's deviation. A constant axis borrows the other's."""
    sd = x.std(axis=0)
    varies = sd > np.maximum(1e-25, 1e-14 * np.abs(x).max(axis=0))
    return np.where(varies, sd, sd[varies][0] if varies.any() else 1.0)
