"""Noises that suit the points, for those that nobody has set."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from playground.algorithms.families.tracking.fit import observations, observed_times, scales
from playground.core import Dataset
from playground.core.parameters import Number
from playground.numerics.distances import rounded

ALIKE = 3
"""Axes whose jumps differ by less than this factor get the same noise."""
TINY = 1e-25


class Noises(NamedTuple):
    process_sigma: float
    sigma: float


def ratio_of_jumps(data: Dataset) -> float:
    """Those along x to those along y."""
    if len(data) < 2:
        return 1.0
    sizes = np.sqrt(np.mean(np.diff(data.points, axis=0) ** 2, axis=0))
    # An axis that never changes has no scale of its own, and must not take on millions from the other.
    across, up = np.where(sizes < TINY, np.clip(sizes.max(), TINY, 1), sizes)
    return 1.0 if 1 / ALIKE < across / up < ALIKE else rounded(np.clip(across / up, TINY, 1 / TINY))


def suggested_x_noise(data: Dataset, params: Any) -> float:
    """Whoever gives both q and σ, and no more, means them for both axes."""
    is_given = params.process_sigma is not None and params.sigma is not None
    return 1.0 if is_given or params.observe == "y" else ratio_of_jumps(data)


@dataclass(frozen=True, kw_only=True)
class NoiseRatio(Number):
    def suits(self, held: Any, fresh: Any, data: Dataset) -> bool:
        """A ratio that was chosen from the points still suits them after q and σ have been tuned by hand."""
        return super().suits(held, fresh, data) or super().suits(held, ratio_of_jumps(data), data)


def _jumps(data: Dataset, params: Any) -> tuple[float, float]:
    """The usual jump in one step along an axis, and the share of its square that is σ².

    For a random walk the square is q² + 2σ², and neighbouring jumps have covariance −σ². The share is kept within
    limits that leave both noises large enough to see.
    """
    steps = np.diff(observed_times(data, params)).clip(1)[:, None]
    jumps = np.diff(observations(data, params), axis=0) / scales(params)
    jumps /= steps if params.motion == "velocity" else np.sqrt(steps)
    if not jumps.size or (square := np.mean(jumps**2)) < TINY**2:
        return 1.0, 0.25
    share = -np.sum(jumps[1:] * jumps[:-1]) / jumps.size / square
    return float(np.sqrt(square)), float(np.clip(share, 0.2, 0.45))


def suggested_noises(data: Dataset, params: Any) -> Noises:
    jump, share = _jumps(data, params)
    q = jump * (1 - 2 * share) ** 0.5 / (2 if params.motion == "velocity" else 1)
    return Noises(as_setting(q), as_setting(jump * share**0.5))


def suggested_speed(data: Dataset, params: Any) -> float:
    return as_setting(_jumps(data, params)[0])


def as_setting(noise: float) -> float:
    return rounded(min(noise, 1e30))
