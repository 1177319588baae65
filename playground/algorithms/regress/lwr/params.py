"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.algorithms.regress.lwr.bandwidth import middling_tau, validated_tau
from playground.core import width
from playground.numerics.distances import rounded


@dataclass(frozen=True)
class Params:
    tau: float = width(
        lambda data, _: rounded(validated_tau(data)),
        slider=(1 / 60, 20),
        unit=lambda data, _: rounded(middling_tau(data)),
        tolerance=1.5,
        label="Bandwidth τ",
        help="How far along x a point's influence reaches. Auto goes by generalised cross-validation.",
    )
