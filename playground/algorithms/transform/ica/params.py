"""The settings, with their defaults and limits."""

from dataclasses import dataclass

from playground.core import choice, real


@dataclass(frozen=True)
class Params:
    solver: str = choice(
        {"climb": "Climb", "hand": "By hand"},
        label="Find the rotation",
        help="Turn for as long as the coordinates grow less Gaussian, or set the angle yourself.",
    )
    angle: float = real(
        0.0, low=-90, high=90, label="Your angle",
        help="Degrees from the principal components to your axes. The climb starts there.",
    )  # fmt: skip
