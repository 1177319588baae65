"""How well the points settle a polynomial: standard errors, and Student's t."""

import math
from functools import cache

import numpy as np

from playground.algorithms.families.polynomials.basis import Orthonormal, expansion
from playground.algorithms.families.polynomials.picture import theta_names
from playground.core import Array, Table, Working

NORMAL_QUANTILE = 1.959963984540054
"""95% of a Gaussian lies within this many deviations."""


@cache
def t_quantile(freedom: int) -> float:
    """The t for which 95% of Student's distribution lies between −t and t."""
    if freedom > 200:  # Abramowitz and Stegun, 26.7.5
        z = NORMAL_QUANTILE
        terms = (
            z,
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return sum(term / freedom**order for order, term in enumerate(terms))
    low, high = 0.0, math.pi / 2
    for _ in range(52):
        angle = (low + high) / 2
        low, high = (angle, high) if _probability_within(angle, freedom) < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _probability_within(angle: float, freedom: int) -> float:
    """P(|t| < √freedom · tan(angle)), which is a finite series: Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = math.sin(angle) * cosine**odd, 0.0
    for k in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (k + 1) / (k + 2)
    return 2 / math.pi * (angle + total) if odd else total


def standard_errors(basis: Orthonormal, root: Array) -> Array:
    """Of the coefficients of 1, x, x², …, when the weights of the basis have the covariance root · rootᵀ."""
    with np.errstate(over="ignore", invalid="ignore"):
        change = expansion(-basis.centre / basis.scale, 1 / basis.scale, basis.degree)
        return np.nan_to_num(np.hypot.reduce(change @ basis.mixtures @ root, axis=1, initial=0), nan=np.inf)


def coefficients_working(title: str, estimates: Array, errors: Array | None, statistic: str, rule: str) -> Working:
    """Without errors, the rule says why there are none."""
    columns: dict[str, object] = {"Term": theta_names(len(estimates)), "Estimate": estimates}
    if errors is not None:
        pairs = zip(estimates.tolist(), errors.tolist(), strict=True)
        columns |= {"Standard error": errors, statistic: [value / error if error else "" for value, error in pairs]}
    return Working(title, [Table.of("coefficients", title, columns), rule])
