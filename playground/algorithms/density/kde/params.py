"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.kernel_density import bandwidth_setting
from playground.core import real, standardising


@dataclass(frozen=True)
class Params:
    bandwidth: float = bandwidth_setting()
    outliers: float = real(
        0.05, low=0, high=0.5, label="Outlier fraction", help="The share of the points to fall below the threshold."
    )
    standardise: bool = standardising()
