"""Least squares on many points, and batch descent over very many steps."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.descent.fit import ALL
from playground.algorithms.regress.linear.curves import polynomial_of
from playground.algorithms.regress.linear.fit import Hypothesis, descend
from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.plan import ceiling, features_for, first_theta, has_converged, plan
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Array, Dataset, Steps

MANY_POINTS, MANY_STEPS = 1000, 500


def needed(data: Dataset, params: Params) -> bool:
    if len(data) > MANY_POINTS or params.solver != "batch":
        return len(data) > MANY_POINTS
    surface = CostSurface(data, features_for(data.x, params))
    descent, _ = plan(surface, params)
    if descent.last <= MANY_STEPS:
        return False
    with np.errstate(all="ignore"):
        theta = Leaps(surface, descent.alpha).after(first_theta(surface, params), MANY_STEPS)
        return surface.excess(theta) <= ceiling(surface, params) and not has_converged(surface, theta, params)


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Hypothesis]:
    surface = CostSurface(data, features_for(data.x, params))
    h = QuickHypothesis(first_theta(surface, params), surface)
    yield h.step("start", 0)
    if params.solver == "normal":
        is_solvable = surface.is_unique and np.ptp(data.y)
        yield replace(h, theta=np.linalg.solve(surface.A, surface.b) if is_solvable else surface.lowest()).step(
            "solve", 1
        )
    elif params.solver == "sgd":
        yield from descend(h, data.ids, params, rng)
    else:
        (descent, shown), too_high, done = plan(surface, params), ceiling(surface, params), 0
        leaps = Leaps(surface, descent.alpha)
        for t in sorted(shown):
            before = leaps.after(h.theta, t - done - 1)
            theta = before - descent.alpha * ((surface.A @ before - surface.b) @ surface.A)
            h, done = QuickHypothesis(theta, surface, before, ALL), t
            converged = has_converged(surface, theta, params)
            if converged or t == descent.last or not surface.excess(theta) <= too_high:
                break
            yield h.step("update", t)
        yield h.step("update", t, converged=converged)


class Leaps:
    """Many steps of θ ← θ − α∇J at once. Along each axis of the bowl they are a geometric series."""

    def __init__(self, surface: CostSurface, alpha: float) -> None:
        self.surface, self.alpha, self.svd = surface, alpha, np.linalg.svd(surface.A, full_matrices=False)

    def after(self, theta: Array, steps: int) -> Array:
        if not steps:
            return theta
        left, roots, right = self.svd
        shrink = self.alpha * roots**2
        slow = shrink < 0.5
        # 1 − (1 − s)ᵏ rounds to nothing along a nearly flat valley, where s is below 10⁻¹⁶.
        with np.errstate(over="ignore"):
            share = np.where(slow, -np.expm1(steps * np.log1p(-shrink * slow)), 1 - (1 - shrink) ** steps)
        gaps = (self.surface.b - self.surface.A @ theta) @ left
        return theta + (np.clip(share, -1e30, 1e30) / np.maximum(roots, 1e-300) * gaps) @ right


class QuickHypothesis(Hypothesis):
    def predict(self, x: Array) -> Array:
        return polynomial_of(self.surface.phi, self.theta)(x)

    @property
    def J(self) -> float:
        excess = self.surface.excess(self.theta)
        return self.surface.least + (excess if 2 * excess > self.surface.rounding**2 else 0.0)
