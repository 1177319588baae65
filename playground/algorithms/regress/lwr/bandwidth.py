"""The automatic bandwidth τ, by generalised cross-validation."""

from functools import lru_cache

import numpy as np

from playground.algorithms.families.smoothness import DOUBT
from playground.algorithms.families.smoothness.bins import Bins, sample_of
from playground.core import Array, Bounds, Dataset

MOST_BINS = 500
CANDIDATES = 14
WIDEST = 0.5
"""As a share of the span of x. The curve is then all but the least-squares line."""


def middling_tau(data: Dataset) -> float:
    """A fifth of x's deviation, or more among a few points, where that would merely join the dots."""
    gaps = np.diff(np.unique(data.x))
    tau = max(data.x.std() / 5, 0.7 * gaps.mean()) if len(gaps) else Bounds.around(data.points).width / 20
    return float(max(tau, 1e-28))


@lru_cache(maxsize=8)
def validated_tau(data: Dataset) -> float:
    if (sample := sample_of(data)) is None:
        return middling_tau(data)
    bins = sample.binned(MOST_BINS)
    squares = np.square(bins.x[:, None] - bins.x)
    taus = np.geomspace(WIDEST, max(bins.gap / 2, 1e-6), CANDIDATES)
    best = int(np.argmin([_cost(bins, squares, tau) for tau in taus]))
    nearby = np.geomspace(taus[max(best - 1, 0)], taus[min(best + 1, CANDIDATES - 1)], 7)
    return float(min(nearby, key=lambda tau: _cost(bins, squares, tau))) * sample.span


def _cost(bins: Bins, squares: Array, tau: float) -> float:
    """(n/2) log(RSS / (n − df)²), and a little more for each degree of freedom."""
    x, y, counts, size = bins.x, bins.y, bins.counts, len(bins) + bins.spare
    weights = squares * (-0.5 / tau**2)
    np.exp(np.maximum(weights, -60, out=weights), out=weights)
    total, *sums = np.array([counts, counts * x, counts * y, counts * x * x, counts * x * y]) @ weights
    mean_x, mean_y, mean_xx, mean_xy = sums / total
    lever = (x - mean_x) / (np.maximum(mean_xx - mean_x**2, 0) + 1e-14)
    misses = y - mean_y - lever * (mean_xy - mean_x * mean_y)
    freedom = float(np.minimum((1 + lever * (x - mean_x)) * counts / total, 1).sum())
    if size - freedom < 1:
        return np.inf
    error = (counts @ misses**2 + bins.scatter + 1e-12) / (size - freedom) ** 2
    return float(size * np.log(error) / 2 + DOUBT * np.log(freedom))
