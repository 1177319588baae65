"""What the Kalman and particle filters share: a hidden position that wanders, and is seen through Gaussian noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import Array, CannotFit, Dataset, choice, width
from playground.numerics.distances import rounded

LEVEL, VELOCITY = {"motion": "level"}, {"motion": "velocity"}
WIDTHS = ("process_sigma", "sigma", "start_speed")


def observed_axes(params: Any) -> slice:
    return slice(params.observe == "y", None)


def _jumps(data: Dataset, params: Any) -> tuple[float, float]:
    """The usual jump between observations along an axis, and the share of its square that is σ².

    For a random walk the square is q² + 2σ², and neighbouring jumps have covariance −σ². The share is kept within
    limits that leave both noises large enough to see.
    """
    jumps = np.diff(data.points[:, observed_axes(params)], axis=0)
    if not jumps.size or (square := np.mean(jumps**2)) < 1e-50:
        return 1.0, 0.25
    share = -np.sum(jumps[1:] * jumps[:-1]) / jumps.size / square
    return float(np.sqrt(square)), float(np.clip(share, 0.2, 0.45))


def suggested_sigma(data: Dataset, params: Any) -> float:
    jump, share = _jumps(data, params)
    return rounded(jump * share**0.5)


def suggested_process_sigma(data: Dataset, params: Any) -> float:
    jump, share = _jumps(data, params)
    return rounded(jump * (1 - 2 * share) ** 0.5 / (2 if params.motion == "velocity" else 1))


@dataclass(frozen=True)
class Tracking:
    motion: str = choice(
        {"level": "Random walk", "velocity": "With velocity"},
        label="Motion",
        help="At each step, noise is added to the position, or to a velocity that carries the position on.",
    )
    observe: str = choice(
        {"both": "x and y", "y": "y alone"},
        label="Observe",
        help="Use y alone for a time series. Each point is one step in time, however far apart they are in x.",
    )
    process_sigma: float = width(
        suggested_process_sigma,
        label="Process noise q",
        help="The standard deviation of each step's random change in position, or in velocity, along an axis.",
    )
    sigma: float = width(
        suggested_sigma, label="Sensor noise σ", help="The standard deviation of an observation's error along an axis."
    )
    start_speed: float = width(
        lambda data, params: rounded(_jumps(data, params)[0]), when=VELOCITY,
        label="First velocity ±", help="The first velocity is believed to be 0, with this standard deviation.",
    )  # fmt: skip


def observations(data: Dataset, params: Tracking) -> Array:
    """(times, observed axes)"""
    axes = observed_axes(params)
    if any(isinstance(scale, tuple) for scale in list(data.scales)[axes]):
        raise CannotFit(
            "This filter tracks measurements, and these are symbols or categories, with no distance between them. "
            "Choose the hidden Markov model or the Markov chain."
        )
    return data.points[:, axes]
