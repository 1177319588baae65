"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.kernel_density import bandwidth_setting
from playground.core import standardising


@dataclass(frozen=True)
class Params:
    bandwidth: float = bandwidth_setting()
    standardise: bool = standardising()
