"""The linear and polynomial kernels depend on the units: the C that makes up for them, and where none can."""

import math
from typing import Any, TypeVar

import numpy as np

from playground.algorithms.families.smo import degree_of, require_accurate_powers
from playground.core import STANDARDISE, CannotFit, Dataset, Steps
from playground.numerics.distances import spread

MOST_COST = 1e40
Model = TypeVar("Model")


def usual_cost(data: Dataset, params: Any) -> float:
    """1, unless the points are so close together that a boundary would cost more than getting a class wrong."""
    if params.kernel == "rbf" or not data.class_counts.any():
        return 1.0
    size, degree = min(spread(data.points), 1.0), degree_of(params)
    # With every α at C, the classes' scores differ by about this many times C.
    pull = data.class_counts[data.class_counts > 0].min() * size ** (2 * degree)
    if size**degree > 0.45 or pull > 4:
        return 1.0
    return float(f"1e{math.ceil(min(2 * degree * math.log10(2 / size), math.log10(MOST_COST)))}")


def require_usable_powers(data: Dataset, params: Any) -> None:
    """They must be neither too large for rounding, nor too small for any C."""
    require_accurate_powers(data.points, degree := degree_of(params))
    if degree > 1 and 2 * degree * math.log10(spread(data.points)) < -math.log10(MOST_COST):
        raise _unlike_powers(degree)


def unless_lost_to_rounding(steps: Steps[Model], data: Dataset, params: Any) -> Steps[Model]:
    """The same steps, or a refusal if the powers turn out too unlike for the solver."""
    degree = degree_of(params)
    decades = degree * max(abs(math.log10(spread(axis))) for axis in np.transpose(data.points))
    for step in steps:
        if step and step.converged is False and degree > 1 and decades > 8:
            raise _unlike_powers(degree)
        yield step


def _unlike_powers(degree: int) -> CannotFit:
    problem = f"In these units, the powers up to {degree} differ too much in size to find the boundary."
    return CannotFit(f"{problem} Standardise, or lower the degree.", STANDARDISE)
