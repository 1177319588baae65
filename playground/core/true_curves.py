"""The curves behind the generated regression data, against which bias and variance are measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Array
from playground.core.errors import PlaygroundError, unknown

X_RANGE = (-4, 4)
CURVES: dict[str, Callable[[Array], Array]] = {
    "line": lambda x: 1 + 0.6 * x,
    "sine": lambda x: 2 * np.sin(x),
    "steps": lambda x: np.array([-2, 1, -0.5, 2.5])[np.digitize(x, [-2, 0, 2])],
}


@dataclass(frozen=True)
class TrueCurve:
    name: str
    sigma: float
    """Of the Gaussian noise on y."""

    def __post_init__(self) -> None:
        if self.name not in CURVES:
            raise unknown("true curve", self.name, CURVES)
        if not 0 <= self.sigma <= 100:
            raise PlaygroundError(f"A true curve's noise is from 0 to 100, not {self.sigma}.")

    def __call__(self, x: Array) -> Array:
        return CURVES[self.name](x)
