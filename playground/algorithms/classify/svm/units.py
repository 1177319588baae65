"""The linear and polynomial kernels depend on the units: the C that makes up for them, and where none can."""

import math
from typing import Any, TypeVar

import numpy as np

from playground.core import STANDARDISE, CannotFit, Dataset, Steps
from playground.numerics.distances import spread

MOST_COST = 1e40
Model = TypeVar("Model")


def _degree(params: Any) -> int:
    return params.degree if params.kernel == "polynomial" else 1


def usual_cost(data: Dataset, params: Any) -> float:
    """1, unless the points are so close together that a boundary would cost more than getting a class wrong."""
    if params.kernel == "rbf" or not data.class_counts.any():
        return 1.0
    size, degree = min(spread(data.points), 1.0), _degree(params)
    # With every α at C, the classes' scores differ by about this many times C.
    pull = data.class_counts[data.class_counts > 0].min() * size ** (2 * degree)
    if size**degree > 0.45 or pull > 4:
        return 1.0
    return float(f"1e{math.ceil(min(2 * degree * math.log10(2 / size), math.log10(MOST_COST)))}")


def unless_lost_to_rounding(steps: Steps[Model], data: Dataset, params: Any) -> Steps[Model]:
    """The same steps, or a refusal if the powers are too small for any C, or too unlike for the solver."""
    degree = _degree(params)
    refusal = CannotFit(
        f"In these units, the powers up to {degree} differ too much in size to find the boundary. Standardise, or "
        "lower the degree.",
        STANDARDISE,
    )
    if degree > 1 and 2 * degree * math.log10(spread(data.points)) < -math.log10(MOST_COST):
        raise refusal
    decades = degree * max(abs(math.log10(spread(axis))) for axis in np.transpose(data.points))
    for step in steps:
        if step and step.converged is False and degree > 1 and decades > 8:
            raise refusal
        yield step
