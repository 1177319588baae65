"""The features, which the fit and the automatic widths both need."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.polynomials.basis import centre_and_scale, powers
from playground.core import Array, Dataset


@dataclass(frozen=True)
class Features:
    """φ(x) = (1, z, z², …), where z = (x − centre)/scale."""

    degree: int
    centre: float = 0.0
    scale: float = 1.0
    level: float = 0.0  # the prior's mean is the line y = level

    @staticmethod
    def of(data: Dataset, degree: int, standardise: bool) -> "Features":
        if not standardise or len(data) == 0:
            return Features(degree)
        # z runs from −1 to 1, so that no power of a stray x is huge.
        low, high = float(data.x.min()), float(data.x.max())
        centre, scale = (low + high) / 2, (high - low) / 2 or 1.0
        mean_y, _ = centre_and_scale(data.y)
        return Features(degree, centre, scale, mean_y)

    def __call__(self, x: Array) -> Array:
        return powers((x - self.centre) / self.scale, self.degree)

    @property
    def prior_mean(self) -> Array:
        return np.append(self.level, np.zeros(self.degree))
