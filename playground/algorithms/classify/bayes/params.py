"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.families.generative import class_priors
from playground.core import Array, integer, real


@dataclass(frozen=True)
class Params:
    bins: int = integer(
        6,
        low=1,
        high=40,
        label="Bins per axis",
        help="Equal bins across the data. The outer ones go on without end. A category is one bin.",
    )
    smoothing: float = real(
        0.0,
        low=0,
        high=1000,
        log=True,
        slider=(0.01, 100),
        label="Smoothing s",
        help="Pretend that each class has this many more points in every cell.",
    )
    priors: Array = class_priors()
