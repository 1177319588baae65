"""The support vector machine, by sequential minimal optimisation (SMO).

Maximise W = Σᵢ αᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼKᵢⱼ, with Σᵢ αᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.svm.params import Params
from playground.algorithms.classify.svm.units import unless_lost_to_rounding
from playground.algorithms.families.smo import optimum
from playground.algorithms.families.smo.fit import Machine, maximise, stops
from playground.algorithms.families.smo.gram import PolynomialGram, gram
from playground.core import Array, Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["SVM"]:
    K = gram(data.points, params.kernel, params.sigma, params.degree)
    C, alpha = params.C, np.zeros(len(data))
    # Two classes need one machine. More get one each, against the rest.
    classes = [1] if len(data.classes) == 2 else range(len(data.classes))
    ys = [np.where(data.labels == c, 1.0, -1.0) for c in classes]
    # On its margin a point has f(x) = y, so the targets t are the signs y.
    machines = [Machine(K, y, y, C, stops(y, C), alpha, E=-y) for y in ys]
    steps = maximise(machines, SVM, update_pair)
    yield from unless_lost_to_rounding(steps, data, params)


def update_pair(
    y: Array, C: float, alpha: Array, i: int, j: int, gap: float, eta: float
) -> tuple[Array, float]:
    """αᵢ += yᵢδ and αⱼ −= yⱼδ: δ = (Eⱼ − Eᵢ) / η, clipped to 0 ≤ α ≤ C."""
    bound_i, bound_j = C if y[i] > 0 else 0, C if y[j] < 0 else 0
    room_i, room_j = abs(bound_i - alpha[i]), abs(bound_j - alpha[j])
    delta = min(gap / eta, room_i, room_j)
    alpha, reach = alpha.copy(), delta * (1 + 1e-12)  # allow for rounding
    alpha[i] = bound_i if room_i <= reach else alpha[i] + y[i] * delta
    alpha[j] = bound_j if room_j <= reach else alpha[j] - y[j] * delta
    return alpha, delta


def f(m: Machine, Z: Array) -> Array:
    """f(x) = Σᵢ αᵢyᵢ k(xᵢ, x) + b, over the support vectors"""
    if isinstance(m.K, PolynomialGram):  # w = Σᵢ αᵢyᵢ φ(xᵢ) is short
        return m.K.phi(Z) @ optimum.weights(m) + m.b
    k, X, sv = m.K.k, m.K.X, optimum.support(m)
    return k(Z, X[sv]) @ (m.alpha[sv] * m.y[sv]) + m.b


@dataclass(frozen=True)
class SVM:
    machines: list[Machine]

    def scores(self, Z: Array) -> Array:
        """Each class's f(x). With two classes, they are −f and f."""
        F = np.column_stack([f(m, Z) for m in self.machines])
        return F if len(self.machines) > 1 else np.c_[-F, F]
