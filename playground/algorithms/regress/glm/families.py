"""Exponential families, p(y; η) = b(y) exp(η T(y) − a(η)), as a generalised linear model needs them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core import Array

LARGEST_SCORE = 230.0
"""e to this power is about 10¹⁰⁰, so that sums and squares of Poisson means stay finite."""


@dataclass(frozen=True)
class Family:
    response: Callable[[Array], Array]
    """The mean, a′(η)."""
    variance: Callable[[Array], Array]
    """a″(η)"""
    link: Callable[[float], float]
    """The η that gives a mean."""
    deviances: Callable[[Array, Array], Array]
    """`(y, η)`: twice the log-likelihood that each point loses against a perfect fit."""
    nearest_allowed: Callable[[Array], Array]
    log_base: Callable[[float], float]
    """log b(y)"""
    log_partition: Callable[[Array], Array]
    """a(η)"""


def _sigmoid(eta: Array) -> Array:
    return np.exp(-np.logaddexp(0, -eta))


def _exp(eta: Array) -> Array:
    return np.exp(np.minimum(eta, LARGEST_SCORE))


def _poisson_deviances(y: Array, eta: Array) -> Array:
    # y log(y/μ) − (y − μ), arranged so that it does not cancel for large counts.
    log_ratio = np.minimum(eta, LARGEST_SCORE) - np.log(np.maximum(y, 1))
    return 2 * np.where(y > 0, y * (np.expm1(log_ratio) - log_ratio), _exp(eta))


FAMILIES = {
    "gaussian": Family(
        response=lambda eta: eta,
        variance=np.ones_like,
        link=float,
        deviances=lambda y, eta: (y - eta) ** 2,
        nearest_allowed=lambda y: y,
        log_base=lambda y: -(y * y + math.log(2 * math.pi)) / 2,
        log_partition=lambda eta: eta**2 / 2,
    ),
    "bernoulli": Family(
        response=_sigmoid,
        variance=lambda eta: _sigmoid(eta) * _sigmoid(-eta),
        link=lambda mean: math.log(mean / (1 - mean)) if 0 < mean < 1 else 0.0,
        deviances=lambda y, eta: 2 * np.logaddexp(0, (1 - 2 * y) * eta),
        nearest_allowed=lambda y: (y >= 0.5).astype(float),
        log_base=lambda y: 0.0,
        log_partition=lambda eta: np.logaddexp(0, eta),
    ),
    "poisson": Family(
        response=_exp,
        variance=_exp,
        link=lambda mean: math.log(mean) if mean else 0.0,
        deviances=_poisson_deviances,
        nearest_allowed=lambda y: np.rint(np.maximum(y, 0)),
        log_base=lambda y: -math.lgamma(y + 1),
        log_partition=_exp,
    ),
}


def has_no_maximum(family: str, x: Array, y: Array, degree: int) -> bool:
    """Whether some polynomial can be added to η for ever, always raising the likelihood.

    It must be positive where all y are 1 (Bernoulli), negative where all are 0, and zero at every other x. That
    takes a root at each such x, and one more wherever those do not already give the change of sign.
    """
    if family == "gaussian":
        return False
    _, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    totals = np.bincount(place, y)
    signs = ((totals == counts) & (family == "bernoulli")).astype(int) - (totals == 0)
    pinned = signs == 0
    after_roots = (signs * (-1) ** np.cumsum(pinned))[~pinned]
    return bool(len(after_roots) and pinned.sum() + np.count_nonzero(np.diff(after_roots)) <= degree)


def poisson_probabilities(counts: Array, mean: float) -> Array:
    if mean > 1e7:  # the exact form cancels here, and the Gaussian is as good
        return np.exp(-((counts - mean) ** 2) / (2 * mean)) / math.sqrt(2 * math.pi * mean)
    log_factorials = np.array([math.lgamma(each + 1) for each in counts])
    return np.exp(counts * math.log(max(mean, 1e-300)) - mean - log_factorials)
