"""Support vector regression: the SVM's dual, with two α for each point.

Minimise ½‖w‖² + C Σᵢ ξᵢ, where ξᵢ = max(0, |yᵢ − f(xᵢ)| − ε).
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.smo.fit import (
    MAX_STEPS, Kernel, Machine, distances, intercept, meets_kkt_conditions,
    step, update_pair,
)  # fmt: skip
from playground.algorithms.regress.svr.params import Params
from playground.core import Array, Dataset, Steps, worth_showing


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tube"]:
    m, level = start(data, params)
    yield step(Tube(m, level), "start", 0, m)
    for turn in range(1, MAX_STEPS):
        if solved := meets_kkt_conditions(m):
            break
        i, j = worst_pair(m)
        gap, eta = m.E[j] - m.E[i], distances(m, i)[j] ** 2
        alpha, delta = update_pair(m.y, m.C, m.alpha, i, j, gap, eta)
        E = m.E + delta * (m.K(i) - m.K(j))
        m = replace(m, alpha=alpha, E=E, move=(i, j, gap, eta, delta))
        shown = worth_showing(turn)
        yield step(Tube(m, level), "pair", turn, m) if shown else None
    m = replace(m, solved=solved, move=None)
    yield step(Tube(m, level), "end", turn, m)


def start(data: Dataset, params: Params) -> tuple[Machine, float]:
    """A machine with every point in it twice, and every α at 0."""
    k = Kernel(params.kernel, params.sigma, params.degree)
    X = np.r_[data.x, data.x][:, None]
    level = float(data.y.mean())  # b is free, so this only lessens rounding
    s, t = edges(data.y - level, params.epsilon)
    alpha = np.zeros(len(X))
    varies = data.y.std() > max(1e-14 * abs(level), 1e-25)  # beyond rounding
    unit = float(data.y.std()) if varies else 1.0
    return Machine(k, X, s, t, params.C, alpha, E=-t, unit=unit), level


def edges(y: Array, epsilon: float) -> tuple[Array, Array]:
    """The 2n signs s and targets t: first for every αᵢ, then for every αᵢ*.

    αᵢ pulls f(xᵢ) up (s = +1) until yᵢ is on the tube's upper edge.
    αᵢ* pulls it down (s = −1) until yᵢ is on the lower edge.
    """
    s = np.repeat([1.0, -1.0], len(y))
    t = np.r_[y - epsilon, y + epsilon]
    return s, t


def worst_pair(m: Machine) -> tuple[int, int]:
    """i most needs f pulled up, and j gains most by pulling it down."""
    i = int(np.where(m.can_rise, m.E, np.inf).argmin())
    promise = (m.E - m.E[i]) / distances(m, i)  # W gains half its square
    return i, int(np.where(m.can_fall, promise, -np.inf).argmax())


@dataclass(frozen=True)
class Tube:
    machine: Machine  # its y holds the signs s, and not the heights
    level: float

    @property
    def beta(self) -> Array:
        """βᵢ = αᵢ − αᵢ*, which is 0 for a point inside the tube."""
        alpha, alpha_star = self.machine.alpha.reshape(2, -1)
        return alpha - alpha_star

    def predict(self, x: Array) -> Array:
        """f(x) = Σᵢ βᵢ k(xᵢ, x) + b"""
        b = intercept(self.machine) + self.level
        return self.machine.kernel_sum(x[:, None]) + b
