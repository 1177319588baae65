"""The default λ. The penalty depends on the units of x and y, so no one number suits all points."""

from typing import Any

import numpy as np

from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import CannotFit, Dataset

MOST_LOST, NEAR_ENOUGH = 0.1, 0.02
"""Shares of the variance of y: what the units may cost before λ is lowered, and afterwards."""
DECADES = 32


def usual_penalty(data: Dataset, params: Any) -> float:
    """1, unless the units make that far stronger than in standard units. Then a power of ten that fits as well."""
    if len(data) < 2 or not np.ptp(data.points, axis=0).all():
        return 1.0
    try:
        problem = Problem(data, params.degree, params.standardise)
    except CannotFit:
        return 1.0
    missed = _unexplained(problem, 1.0, params.mix)
    if missed <= problem.least / (problem.total or 1) + MOST_LOST:
        return 1.0
    usual = _unexplained(Problem(data.in_standard_units(), params.degree, True), 1.0, params.mix)
    return 1.0 if missed <= usual + MOST_LOST else _strongest(problem, params.mix, usual + NEAR_ENOUGH)


def _unexplained(problem: Problem, strength: float, mix: float) -> float:
    beta = problem.solve(np.zeros(len(problem.squares)), strength * mix, strength * (1 - mix))
    return problem.squared_error(beta) / (problem.total or 1)


def _strongest(problem: Problem, mix: float, allowed: float) -> float:
    """By bisection, since the error grows with λ. It is 0 where rounding would hide so slight a penalty."""
    strong, weak = 0, DECADES
    while weak - strong > 1:
        middle = (strong + weak) // 2
        strong, weak = (strong, middle) if _unexplained(problem, 10.0**-middle, mix) <= allowed else (middle, weak)
    strength = float(f"1e-{weak}")
    *_, is_solved = problem.finish(np.zeros(len(problem.squares)), strength * mix, strength * (1 - mix))
    return strength if is_solved and weak < DECADES else 0.0
