"""The settings that rounding would spoil."""

import numpy as np

from playground.algorithms.regress.bayesian_linear.features import Features
from playground.algorithms.regress.bayesian_linear.params import Params
from playground.core import STANDARDISE, CannotFit, Dataset


def is_workable(data: Dataset, params: Params) -> bool:
    """Whether the prior outlasts rounding when a point is set against it."""
    largest = float(np.abs(Features.of(data, params.degree, params.standardise)(data.x)).max())
    return largest * params.prior_sigma < 1e13 * params.noise


def require_workable(data: Dataset, params: Params) -> None:
    if not is_workable(data, params):
        problem = "The prior allows heights so far beyond the noise that rounding would spoil the posterior."
        if params.standardise:
            raise CannotFit(f"{problem} Lower τ, or raise σ.")
        raise CannotFit(f"{problem} Standardise the axes, lower the degree or τ, or raise σ.", STANDARDISE)
