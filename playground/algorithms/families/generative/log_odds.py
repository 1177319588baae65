"""The log odds of the second of two classes, as a polynomial in x₁ and x₂. It is 0 on their boundary."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.algorithms.families.components.equation import precise_sum
from playground.algorithms.families.components.working import multiplied, tidy
from playground.core import Array, Drawing, Equation, View, denoised
from playground.numerics.gaussians import whitening
from playground.plotting import shortened

TERMS = ("", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²")
LONGEST = 72


def inverse(covariance: Array) -> Array:
    whiten = whitening(tidy(covariance))
    return whiten.T @ whiten + 0.0


def gaussian_log_odds(model: Any, means: Array, inverses: Array) -> Array:
    """The coefficients of `TERMS`. They are found round the middle of the means, where nothing large cancels."""
    middle, half = means.mean(axis=0), (means[1] - means[0]) / 2
    first, second = model.log_joint(middle[None])[0]
    if not np.isfinite([first, second]).all():
        return np.full(len(TERMS), np.inf)
    bend = (inverses[0] - inverses[1]) / 2
    bend[np.abs(bend) <= 1e-12 * np.abs(inverses).sum(axis=0)] = 0
    slope = multiplied(half, inverses.sum(axis=0))
    parts = np.array([second, -first, *(-slope * middle), middle @ bend @ middle])
    linear = multiplied(np.r_[1, -2 * middle], np.vstack([slope, bend]))
    return np.r_[denoised(parts.sum(), np.abs(parts).max()), linear, bend[0, 0], 2 * bend[0, 1], bend[1, 1]]


def log_odds_equation(view: View, coefficients: Callable[[Any], Array]) -> Drawing:
    """Only with two classes, and if it is finite and short at every step."""
    if len(view.data.classes) != 2:
        return
    sums = [view.remember(("log odds", step), lambda: _written(step.model, view, coefficients)) for step in view.steps]  # noqa: B023
    if all(0 < len(each) <= LONGEST for each in sums):
        yield Equation(f"log odds({shortened(view.data.classes[1], 12)}) = {sums[view.index]}")


def _written(model: Any, view: View, coefficients: Callable[[Any], Array]) -> str:
    theta = coefficients(model)
    if not np.isfinite(theta).all():
        return ""
    x, y = np.abs(view.data.points).max(axis=0)
    some = view.data.points[:: -(-len(view.data) // 50)]
    typical = np.abs(np.diff(model.log_joint(some))).mean()
    return precise_sum(theta, TERMS, np.array([1, x, y, x * x, x * y, y * y]), max(typical, 0.1))
