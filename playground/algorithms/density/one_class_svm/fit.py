"""The one-class SVM, in Schölkopf's ν form: the SVM's dual with no labels.

Maximise W = −½ ΣᵢΣⱼ αᵢαⱼKᵢⱼ, with Σᵢ αᵢ = 1 and 0 ≤ αᵢ ≤ C = 1/νn.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.density.one_class_svm.params import Params
from playground.algorithms.families.smo import optimum
from playground.algorithms.families.smo.fit import Machine, maximise, stops
from playground.algorithms.families.smo.gram import RbfGram
from playground.core import Array, Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Enclosure"]:
    X, n = data.points, len(data)
    nu_n = round(params.nu * n, 9)  # so that 0.1 × 30 is exactly 3
    K, C = RbfGram(X, params.sigma), 1 / nu_n
    # Any α within the constraints will do. Fill them from the outside in.
    rank = np.argsort(np.argsort(-np.hypot(*(X - X.mean(axis=0)).T)))
    alpha = C * np.clip(nu_n - rank, 0, 1)
    s = K.k(X, X[alpha > 0]) @ alpha[alpha > 0]
    y, t = np.ones(n), np.zeros(n)
    start = Machine(
        K,
        y,
        t,
        C,
        stops(y, C),
        alpha,
        E=s,
        total=1,
        unit=min(C, 1),
        solved=nu_n == n,
    )

    def model(machines: list[Machine]) -> Enclosure:
        return Enclosure(machines[0], nu_n, rho=offset(machines[0].E, nu_n))

    yield from maximise([start], model)


def offset(s: Array, nu_n: float) -> float:
    """ρ, the ν-quantile of the n scores s: the ⌈νn⌉-th lowest of them.

    If νn is whole and less than n, ρ is half-way from that one to the next.
    """
    ordered = np.sort(s)
    return float(ordered[math.ceil(nu_n) - 1 : math.floor(nu_n) + 1].mean())


@dataclass(frozen=True)
class Enclosure:
    machine: Machine  # its targets are 0, so its errors E are the scores
    nu_n: float
    rho: float

    def score_samples(self, Z: Array) -> Array:
        """s(x) = Σᵢ αᵢ k(xᵢ, x), over the support vectors"""
        K, alpha = self.machine.K, self.machine.alpha
        return K.k(Z, K.X[alpha > 0]) @ alpha[alpha > 0]

    @property
    def threshold(self) -> float:
        """ρ, less the solver's error: a point on the boundary is inside."""
        m = self.machine
        error = max(optimum.violation(m), 0) if m.solved else 0
        return self.rho * (1 - 1e-12) - error
