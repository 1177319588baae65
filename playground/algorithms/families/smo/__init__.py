"""What the support vector machines share: one dual problem, and a solver that also copes where SMO crawls."""

import math
from typing import Any

import numpy as np

from playground.core import STANDARDISE, Array, CannotFit

KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"}


def degree_of(params: Any) -> int:
    return params.degree if params.kernel == "polynomial" else 1


def require_accurate_powers(points: Array, degree: int) -> None:
    """The highest powers must not overflow, nor be too large for their variation to survive rounding."""
    for size, span in zip(np.abs(points).max(axis=0).tolist(), np.ptp(points, axis=0).tolist(), strict=True):
        if degree > 1 and size > 1:
            lost = degree * math.log10(size / max(span, 1)) if span else 0
            if lost > 10 or degree * math.log10(size) > 50:
                problem = f"The coordinates are too large to raise to the power {degree} accurately."
                raise CannotFit(f"{problem} Standardise the axes, or lower the degree.", STANDARDISE)
