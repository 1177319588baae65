"""The length scale, amplitude and noise under which a Gaussian process finds the points likeliest.

Only the length and the ratio of noise to amplitude are searched for, since the best amplitude follows from them.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playground.algorithms.families.smoothness import DOUBT
from playground.algorithms.families.smoothness.bins import Bins, sample_of
from playground.core import Array, Dataset
from playground.numerics.distances import spread

MOST_BINS = 768
BLOCK = 64
"""Runs of so many bins count as independent of each other, which makes the cost linear."""
BINS_PER_LENGTH = 5
RATIOS = np.log([0.03, 0.3, 1.5])
LEAST_RATIO, USUAL_RATIO, MOST_RATIO = np.log([0.002, 0.15, 5]).tolist()
RATIO_DEVIATION = 2.0
"""Of the log ratio about the usual one. It matters only among a few points."""


@dataclass(frozen=True)
class Scales:
    length: float
    amplitude: float
    noise: float


@lru_cache(maxsize=8)
def likeliest_scales(data: Dataset, kernel: str = "rbf", centred: bool = True) -> Scales:
    """`centred` says that the prior's mean is that of y, and not 0."""
    if (sample := sample_of(data, centred)) is None:
        return Scales(spread(data.x) / 2, spread(data.y if centred else np.r_[data.y, -data.y]), spread(data.y) / 10)
    evidence = Evidence(sample.binned(MOST_BINS), kernel)
    start = evidence.scan()
    # A slow curve needs few bins, and a block of those sees more of it.
    enough = BLOCK * math.ceil(BINS_PER_LENGTH / math.exp(start[0]) / BLOCK)
    if 2 * enough <= len(evidence.bins):
        evidence = Evidence(sample.binned(enough), kernel)
        start = evidence.scan()
    length, ratio, amplitude = evidence.climb(*start)
    return Scales(length * sample.span, amplitude * sample.height, ratio * amplitude * sample.height)


class Evidence:
    """Lengths and ratios are given as their logarithms."""

    def __init__(self, bins: Bins, kernel: str) -> None:
        self.bins, self.kernel = bins, kernel
        # Any shorter, and the kernel could pass noise off as a curve.
        self.shortest = math.log(max(bins.gap, 1e-5))
        # A handful of points can always be put down to noise, which would answer a clear shape with a flat line.
        self.noisiest = min(USUAL_RATIO + 2 * math.log((len(bins) + bins.spare - 2) / 3), MOST_RATIO)
        blocks = math.ceil(len(bins) / BLOCK)
        padding = -len(bins) % blocks
        x, self.y, self.roots = (
            np.pad(values, (0, padding)).reshape(blocks, -1) for values in (bins.x, bins.y, np.sqrt(bins.counts))
        )
        self.distances = np.abs(x[:, :, None] - x[:, None])
        self.weights = self.roots[:, :, None] * self.roots[:, None]

    def scan(self) -> tuple[float, float]:
        """The best place on a coarse grid, since there may be several peaks."""
        lengths = np.linspace(0, self.shortest, min(2 + int(-self.shortest / 0.8), 10))
        ratios = np.minimum(RATIOS, self.noisiest)
        row, column = divmod(int(np.argmax([self.at(length, ratios)[0] for length in lengths])), len(ratios))
        return lengths[row], ratios[column]

    def climb(self, length: float, ratio: float) -> tuple[float, float, float]:
        """The length, the ratio and the amplitude at the nearest peak, no longer as logarithms."""
        for stride in (0.4, 0.3, 0.15, 0.07):
            around = stride * np.array([-1, 0, 1])
            lengths = np.unique(np.clip(length + around, self.shortest, 0))
            ratios = np.unique(np.clip(ratio + 3 * around, LEAST_RATIO, self.noisiest))
            scores, amplitudes = np.stack([self.at(each, ratios) for each in lengths], axis=1)
            row, column = divmod(int(scores.argmax()), len(ratios))
            length, ratio = lengths[row], ratios[column]
        return math.exp(length), math.exp(ratio), float(amplitudes[row, column])

    def at(self, length: float, ratios: Array) -> Array:
        """Two rows: each ratio's score, and its best amplitude."""
        (blocks, size), bins, noises = self.y.shape, self.bins, np.exp(2 * ratios)
        # With y as a last row of C, the last row of the Cholesky factor L is L⁻¹y.
        bordered, diagonal = np.empty((len(ratios), blocks, size + 1, size + 1)), np.arange(size)
        bordered[..., :size, :size] = self._correlations(math.exp(length)) * self.weights
        bordered[..., diagonal, diagonal] += np.where(self.roots > 0, noises[:, None, None], 1)
        bordered[..., size, :size] = bordered[..., :size, size] = self.y * self.roots
        bordered[..., size, size] = 1e30
        factor, freedom = np.linalg.cholesky(bordered), len(bins) + bins.spare
        variances = (np.square(factor[..., size, :size]).sum(axis=(1, 2)) + bins.scatter / noises) / freedom
        volumes = np.log(factor[..., diagonal, diagonal]).sum(axis=(1, 2)) + bins.spare * ratios
        belief = DOUBT * length - np.square((ratios - USUAL_RATIO) / RATIO_DEVIATION) / 2
        return np.array([belief - volumes - freedom * np.log(variances) / 2, np.sqrt(variances)])

    def _correlations(self, length: float) -> Array:
        """Distances are capped, to avoid slow underflow."""
        if self.kernel == "matern":
            r = np.minimum(self.distances * (math.sqrt(3) / length), 50)
            return (1 + r) * np.exp(-r)
        return np.exp(np.minimum(self.distances / length, 10) ** 2 / -2)
