"""The support vector machine, by sequential minimal optimisation (SMO).

Maximise W = Σᵢ αᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼKᵢⱼ, with Σᵢ αᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.svm.params import Params
from playground.algorithms.families.smo.fit import (
    MAX_STEPS, Kernel, Machine, distances, intercept, meets_kkt_conditions,
    step, update_pair,
)  # fmt: skip
from playground.core import Array, Dataset, Steps, worth_showing


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["SVM"]:
    machines = start(data, params)
    yield step(SVM(machines), "start", 0, *machines)
    for turn in range(1, MAX_STEPS):
        machines = [smo_step(m) for m in machines]
        if all(m.solved for m in machines):
            break
        shown = worth_showing(turn)
        yield step(SVM(machines), "pair", turn, *machines) if shown else None
    yield step(SVM(machines), "end", turn, *machines)


def start(data: Dataset, params: Params) -> list[Machine]:
    """Two classes need one machine. More get one each, against the rest."""
    k = Kernel(params.kernel, params.sigma, params.degree)
    X, C, alpha = data.points, params.C, np.zeros(len(data))
    classes = [1] if len(data.classes) == 2 else range(len(data.classes))
    signs = [np.where(data.labels == c, 1.0, -1.0) for c in classes]
    # On its margin a point has f(x) = y, so the targets t are the signs y.
    return [Machine(k, X, y, t=y, C=C, alpha=alpha, E=-y) for y in signs]


def smo_step(m: Machine) -> Machine:
    """Choose two α, and maximise W over those two alone."""
    if meets_kkt_conditions(m):
        return replace(m, solved=True, move=None)
    i, j = worst_pair(m)
    gap = m.E[j] - m.E[i]
    eta = distances(m, i)[j] ** 2  # η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ
    alpha, delta = update_pair(m.y, m.C, m.alpha, i, j, gap, eta)
    E = m.E + delta * (m.K(i) - m.K(j))
    return replace(m, alpha=alpha, E=E, move=(i, j, gap, eta, delta))


def worst_pair(m: Machine) -> tuple[int, int]:
    """i has the lowest error, and j gains most with it: (Eⱼ − Eᵢ)² / 2η.

    Any other pair is safe too. The choice decides how many steps it takes.
    """
    i = int(np.where(m.can_rise, m.E, np.inf).argmin())
    promise = (m.E - m.E[i]) / distances(m, i)
    j = int(np.where(m.can_fall, promise, -np.inf).argmax())
    return i, j


def f(m: Machine, Z: Array) -> Array:
    """f(x) = Σᵢ αᵢyᵢ k(xᵢ, x) + b"""
    return m.kernel_sum(Z) + intercept(m)


@dataclass(frozen=True)
class SVM:
    machines: list[Machine]

    def scores(self, Z: Array) -> Array:
        """Each class's f(x). With two classes, they are −f and f."""
        F = np.column_stack([f(m, Z) for m in self.machines])
        return F if len(self.machines) > 1 else np.c_[-F, F]
