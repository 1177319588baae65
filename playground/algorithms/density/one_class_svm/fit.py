"""The one-class SVM, in Schölkopf's ν form: the SVM's dual with no labels.

Maximise W = −½ ΣᵢΣⱼ αᵢαⱼKᵢⱼ, with Σᵢ αᵢ = 1 and 0 ≤ αᵢ ≤ C = 1/νn.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.density.one_class_svm.params import Params
from playground.algorithms.families.smo.fit import (
    MAX_STEPS, Kernel, Machine, distances, meets_kkt_conditions, step,
    update_pair, violation,
)  # fmt: skip
from playground.core import Array, Dataset, Steps, worth_showing


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Enclosure"]:
    m, nu_n = start(data, params)
    m = replace(m, E=m.kernel_sum(m.X))  # Eᵢ is the score s(xᵢ)
    yield step(enclosure(m, nu_n), "start", 0, m)
    for turn in range(1, MAX_STEPS):
        if solved := meets_kkt_conditions(m):
            break
        i, j = worst_pair(m)
        gap, eta = m.E[j] - m.E[i], distances(m, i)[j] ** 2
        alpha, delta = update_pair(m.y, m.C, m.alpha, i, j, gap, eta)
        E = m.E + delta * (m.K(i) - m.K(j))
        m = replace(m, alpha=alpha, E=E, move=(i, j, gap, eta, delta))
        shown = worth_showing(turn)
        yield step(enclosure(m, nu_n), "pair", turn, m) if shown else None
    m = replace(m, solved=solved, move=None)
    yield step(enclosure(m, nu_n), "end", turn, m)


def start(data: Dataset, params: Params) -> tuple[Machine, float]:
    """Every y is +1 and every target is 0. E is left for `fit` to fill in."""
    k, X, n = Kernel("rbf", params.sigma), data.points, len(data)
    nu_n = round(params.nu * n, 9)  # so that 0.1 × 30 is exactly 3
    # Any α within the constraints will do. Fill them from the outside in.
    rank = np.argsort(np.argsort(-np.hypot(*(X - X.mean(axis=0)).T)))
    C, y, t = 1 / nu_n, np.ones(n), np.zeros(n)
    alpha = C * np.clip(nu_n - rank, 0, 1)
    return Machine(k, X, y, t, C, alpha, E=np.zeros(n), unit=min(C, 1)), nu_n


def worst_pair(m: Machine) -> tuple[int, int]:
    """The lowest score i takes weight from the j that lets W gain most."""
    i = int(np.where(m.alpha < m.C, m.E, np.inf).argmin())
    promise = (m.E - m.E[i]) / distances(m, i)  # W gains half its square
    return i, int(np.where(m.alpha > 0, promise, -np.inf).argmax())


def offset(s: Array, nu_n: float) -> float:
    """ρ, the ν-quantile of the n scores s: the ⌈νn⌉-th lowest of them.

    If νn is whole and less than n, ρ is half-way from that one to the next.
    """
    ordered = np.sort(s)
    return float(ordered[math.ceil(nu_n) - 1 : math.floor(nu_n) + 1].mean())


def enclosure(m: Machine, nu_n: float) -> "Enclosure":
    return Enclosure(m, nu_n, rho=offset(m.E, nu_n))


@dataclass(frozen=True)
class Enclosure:
    machine: Machine
    nu_n: float
    rho: float

    def score_samples(self, Z: Array) -> Array:
        """s(x) = Σᵢ αᵢ k(xᵢ, x)"""
        return self.machine.kernel_sum(Z)

    @property
    def threshold(self) -> float:
        """ρ, less the solver's error: a point on the boundary is inside."""
        error = max(violation(self.machine), 0) if self.machine.solved else 0
        return self.rho * (1 - 1e-12) - error
