"""Least squares on many points, and batch descent over very many steps."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.descent import Descent, milestones
from playground.algorithms.regress.linear.fit import Hypothesis, lms
from playground.algorithms.regress.linear.surface import CostSurface
from playground.core import Array, Dataset, Steps


def needed(data: Dataset, params: Params) -> bool:
    if len(data) > 1000 or params.solver != "batch":
        return len(data) > 1000
    surface = CostSurface(data, params)
    descent = Descent(surface, params)
    t = min(descent.iterations, 500)
    with np.errstate(all="ignore"):
        return not descent.finished(t, after_steps(surface, surface.start, descent.alpha, t))


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Hypothesis]:
    surface = CostSurface(data, params)
    h = QuickHypothesis(surface.phi, surface.start, surface)
    yield h.step("start", 0)
    if params.solver == "normal":
        yield replace(h, theta=surface.lowest).step("solve", 1)
    elif params.solver == "sgd":
        yield from lms(surface.X, data.y, h, Descent(surface, params), rng)
    else:
        descent, done = Descent(surface, params), 0
        for t in milestones(descent.iterations):
            before = after_steps(surface, h.theta, descent.alpha, t - done - 1)
            theta = before - descent.alpha * ((surface.A @ before - surface.b) @ surface.A)
            h, done = replace(h, theta=theta, before=before), t
            if descent.finished(t, theta):
                break
            yield h.step("update", t)
        yield h.step("update", t, converged=descent.converged(theta))


def after_steps(surface: CostSurface, theta: Array, alpha: float, steps: int) -> Array:
    """Where so many steps of θ ← θ − α∇J lead. Along each axis of the bowl they are a geometric series."""
    if not steps:
        return theta
    (left, roots, right), shrink = surface.svd, alpha * surface.curvatures
    slow = shrink < 0.5
    # 1 − (1 − s)ᵏ rounds to nothing along a nearly flat valley, where s is below 10⁻¹⁶.
    with np.errstate(over="ignore"):
        share = np.where(slow, -np.expm1(steps * np.log1p(-shrink * slow)), 1 - (1 - shrink) ** steps)
    gaps = (surface.b - surface.A @ theta) @ left
    return theta + (np.clip(share, -1e30, 1e30) / np.maximum(roots, 1e-300) * gaps) @ right


class QuickHypothesis(Hypothesis):
    def predict(self, x: Array) -> Array:
        return self.phi.polynomial(self.theta)(x)

    @property
    def J(self) -> float:
        excess = self.surface.excess(self.theta)
        return self.surface.least + (excess if 2 * excess > self.surface.rounding**2 else 0.0)
