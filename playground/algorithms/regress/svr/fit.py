"""Support vector regression: the SVM's dual, with two α for each point.

Minimise ½‖w‖² + C Σᵢ ξᵢ, where ξᵢ = max(0, |yᵢ − f(xᵢ)| − ε).
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.smo import optimum
from playground.algorithms.families.smo.fit import Machine, maximise, stops
from playground.algorithms.families.smo.gram import PolynomialGram, gram
from playground.algorithms.regress.svr.params import Params
from playground.algorithms.regress.svr.defaults import require_reach
from playground.core import Array, Dataset, Steps
from playground.numerics.distances import spread


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Tube"]:
    require_reach(data, params)
    X, C = np.r_[data.x, data.x][:, None], params.C
    K = gram(X, params.kernel, params.sigma, params.degree)
    level = float(data.y.mean())  # b is free, so this only lessens rounding
    s, t = edges(data.y - level, params.epsilon)
    alpha, unit = np.zeros(len(X)), spread(data.y)
    start = Machine(K, s, t, C, stops(s, C), alpha, E=-t, unit=unit)
    yield from maximise([start], lambda machines: Tube(machines[0], level))


def edges(y: Array, epsilon: float) -> tuple[Array, Array]:
    """The 2n signs s and targets t: first for every αᵢ, then for every αᵢ*.

    αᵢ pulls f(xᵢ) up (s = +1) until yᵢ is on the tube's upper edge.
    αᵢ* pulls it down (s = −1) until yᵢ is on the lower edge.
    """
    s = np.repeat([1.0, -1.0], len(y))
    t = np.r_[y - epsilon, y + epsilon]
    return s, t


@dataclass(frozen=True)
class Tube:
    machine: Machine
    level: float

    @property
    def beta(self) -> Array:
        """βᵢ = αᵢ − αᵢ*, which is 0 for a point inside the tube."""
        alpha, alpha_star = self.machine.alpha.reshape(2, -1)
        return alpha - alpha_star

    def predict(self, x: Array) -> Array:
        """f(x) = Σᵢ βᵢ k(xᵢ, x) + b, over the support vectors"""
        K, Z, b = self.machine.K, x[:, None], self.machine.b + self.level
        if isinstance(K, PolynomialGram):  # w = Σᵢ βᵢ φ(xᵢ) is short
            return K.phi(Z) @ optimum.weights(self.machine) + b
        sv = np.flatnonzero(self.beta)
        return K.k(Z, K.X[sv]) @ self.beta[sv] + b
