"""The smoothing spline's automatic λ, by the evidence: restricted maximum likelihood."""

from functools import lru_cache

import numpy as np

from playground.algorithms.families.smoothness import DOUBT
from playground.algorithms.families.smoothness.bins import sample_of
from playground.core import Dataset

MOST_BINS = 360
CANDIDATES = 150
HANDFUL = 8
"""It takes so many points beyond a line's two before all of y's variance may count as noise."""


def middling_penalty(data: Dataset) -> float:
    """About seven degrees of freedom on many evenly spread points, whatever the units."""
    span = float(np.ptp(data.x)) if len(data) else 0.0
    return max(len(data), 20) * (span or 1.0) ** 3 / 80_000


@lru_cache(maxsize=8)
def likeliest_penalty(data: Dataset) -> float:
    """Apart from their line, the heights have a covariance in proportion to K/λ + I, with Kᵢⱼ = |xᵢ − xⱼ|³/12."""
    if (sample := sample_of(data)) is None:
        return middling_penalty(data)
    bins = sample.binned(MOST_BINS)
    roots = np.sqrt(bins.counts)
    rest = np.linalg.qr(np.c_[roots, roots * bins.x], mode="complete")[0][:, 2:] * roots[:, None]
    distances = np.abs(bins.x[:, None] - bins.x)
    strengths, vectors = np.linalg.eigh(rest.T @ (distances * distances * distances / 12) @ rest)
    # From a curve that all but meets the points to one that is all but straight.
    least = max(np.median(strengths) / 10, 1e-14 * strengths[-1])
    penalties = np.geomspace(least, 30 * strengths[-1], CANDIDATES)
    variances = 1 + np.maximum(strengths, 0) / penalties[:, None]
    squares, size = np.square(bins.y @ rest @ vectors), len(strengths) + bins.spare
    misfits = (squares / variances).sum(axis=1) + bins.scatter + 1e-20
    evidence = -(size * np.log(misfits) + np.log(variances).sum(axis=1)) / 2
    freedom = 2 + (1 - 1 / variances).sum(axis=1)
    # A handful of points can always be put down to noise, which would answer a clear shape with a line.
    unexplained = (squares / variances**2).sum(axis=1) / len(sample.y)
    evidence[unexplained > (size / HANDFUL) ** 2] = -np.inf
    return float(penalties[np.argmax(evidence - DOUBT * np.log(freedom))]) * sample.span**3
