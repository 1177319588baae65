"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.tracking.params import Tracking, process_noise, sensor_noise
from playground.algorithms.sequence.particle.noises import noises_within_reach
from playground.core import flag, integer


@dataclass(frozen=True)
class Params(Tracking):
    process_sigma: float = process_noise(noises_within_reach)
    sigma: float = sensor_noise(noises_within_reach)
    particles: int = integer(
        100, low=1, high=10_000, log=True, slider=(1, 2000), label="Particles N", help="How many guesses to keep."
    )
    resampling: bool = flag(
        True, label="Resample", help="After each weighing, copy the heavy particles and drop the light ones."
    )
