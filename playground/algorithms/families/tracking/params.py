"""The settings that the Kalman and particle filters share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from playground.algorithms.families.tracking.noises import (
    NoiseRatio, Noises, suggested_noises, suggested_speed, suggested_x_noise,
)  # fmt: skip
from playground.core import Dataset, choice, width

LEVEL, VELOCITY = {"motion": "level"}, {"motion": "velocity"}
WIDTHS = ("x_noise", "process_sigma", "sigma", "start_speed")
FOLLOWS = ("motion", "observe", "x_noise")
Suggest = Callable[[Dataset, Any], Noises]
X_NOISE = NoiseRatio(
    auto=suggested_x_noise, settles=True, low=1e-30, high=1e30, log=True, slider=(1 / 20, 20), when={"observe": "both"},
    label="Noise in x ÷ y", help="The noises are given along y. Along x, they are this many times as large.",
)  # fmt: skip


def process_noise(suggest: Suggest) -> Any:
    return width(
        lambda data, params: suggest(data, params).process_sigma,
        follows=FOLLOWS,
        label="Process noise q",
        help="The standard deviation of each step's random change in position, or in velocity, along an axis.",
    )


def sensor_noise(suggest: Suggest) -> Any:
    return width(
        lambda data, params: suggest(data, params).sigma,
        follows=FOLLOWS,
        label="Sensor noise σ",
        help="The standard deviation of an observation's error along an axis.",
    )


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
        help="Use y alone for a time series. Then x is time, and a gap of several usual steps is as many predictions.",
    )
    x_noise: float = field(default=X_NOISE.default, metadata={"parameter": X_NOISE})
    process_sigma: float = process_noise(suggested_noises)
    sigma: float = sensor_noise(suggested_noises)
    start_speed: float = width(
        suggested_speed, when=VELOCITY, follows=FOLLOWS,
        label="First velocity ±", help="The standard deviation of the first velocity, whose mean is 0 by default.",
    )  # fmt: skip
