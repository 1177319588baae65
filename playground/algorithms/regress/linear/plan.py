"""What the settings mean for a fit: its features, its start, its rate and its end."""

from itertools import cycle
from typing import Any

import numpy as np

from playground.algorithms.families.descent.fit import Descent, milestones
from playground.algorithms.families.polynomials.basis import centre_and_scale, powers
from playground.algorithms.regress.linear.params import Params
from playground.algorithms.regress.linear.surface import CostSurface, Features
from playground.core import Array

MOST_UPDATES = 10**6


def features_for(x: Array, params: Params) -> Features:
    """The normal equations keep axis units, while those are readable."""
    is_far = np.ptp(x) and abs(x.mean()) > 40 * x.std()
    is_awkward = params.degree > 2 or is_far or 0 < abs(x).max() < 1e-20
    if not (is_awkward if params.solver == "normal" else params.standardise):
        terms = params.degree + 1
        return Features(0.0, 1.0, np.zeros(terms), np.ones(terms))
    centre, scale = centre_and_scale(x)
    U = powers((x - centre) / scale, params.degree)
    means, deviations = np.r_[0, U.mean(axis=0)[1:]], U.std(axis=0)
    deviations[deviations <= 1e-9] = 1
    return Features(centre, scale, means, deviations)


def first_theta(surface: CostSurface, params: Params) -> Array:
    if params.solver != "normal":
        return params.start.flatten()
    if params.degree == 1 and params.own_line:
        return line_through(params.line, surface.phi)
    return np.zeros(params.degree + 1)


def line_through(grips: Array, phi: Features) -> Array:
    """Its θ. If one grip is right above the other, the line is level."""
    (x0, y0), (x1, y1) = grips
    if abs(x1 - x0) <= 1e-12 * max(abs(x0), abs(x1), 1e-50):
        return np.array([(y0 + y1) / 2, 0.0])
    slope = (y1 - y0) / (x1 - x0) * phi.scale * phi.deviations[1]
    return np.array([y0 - slope * phi(grips[:, 0])[0, 1], slope])


class InRowOrder(Descent):
    def batches(self, ids: Array, rng: Any) -> Any:
        rows = np.arange(len(ids))
        return cycle(np.split(rows, rows[:: self.size][1:]))


def plan(surface: CostSurface, params: Params) -> tuple[Descent, set[int]]:
    """The descent, and the updates to show. Batch descent diverges if α is
    above 2 ÷ J's largest curvature, and at just that α it bounces."""
    steepest, flattest = surface.curvatures[[0, -1]].tolist()
    size = params.batch_size if params.solver == "sgd" else None
    if size and size < len(surface.y):  # A few points can be steeper than J.
        steepest += ((surface.X**2).sum(axis=1).max() - steepest) / size
    alpha = params.learning_rate or float(f"{0.3 / steepest:.1e}")
    if params.solver == "batch":
        bounces = abs(alpha * steepest / 2 - 1) < 1e-12
        last = params.iterations or (1000 if bounces else 10**12)
        return Descent(alpha, last), set(milestones(last, 40, 10, odd=True))
    # An α that fell any faster would stall short of the optimum.
    half_life = round(1 / np.clip(alpha * flattest / 2, 1e-3, 0.1))
    last = min(params.iterations or 1000, MOST_UPDATES)
    kind = InRowOrder if params.by_hand else Descent
    descent = kind(alpha, last, size, half_life if params.decay else np.inf)
    evenly = range(0, last, last // 100 | 1)  # to show the jitter
    return descent, {*milestones(last, 40, 10, odd=True), *evenly}


def ceiling(surface: CostSurface, params: Params) -> float:
    """An excess that means divergence. LMS can leap and still come back."""
    start = surface.excess(first_theta(surface, params))
    usual = surface.least + start + float(surface.spread) ** 2
    return min((1e6 if params.solver == "sgd" else 100) * usual, 1e300)


def has_converged(surface: CostSurface, theta: Array, params: Params) -> bool:
    """LMS need only come near, unless its jitter makes that mere luck."""
    is_steady = params.decay or params.batch_size >= len(surface.y)
    is_lax = params.solver == "sgd" and is_steady
    gap = (1e-3 if is_lax else 1e-6) * surface.spread + surface.rounding
    near = max(gap**2 / 2, surface.least / 100 if is_lax else 0)
    return bool(surface.excess(theta) <= near)
