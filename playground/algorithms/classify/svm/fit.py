"""The support vector machine, by sequential minimal optimisation (SMO).

Maximise W = Σᵢ αᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼKᵢⱼ, with Σᵢ αᵢyᵢ = 0 and 0 ≤ αᵢ ≤ C.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.svm import TOLERANCE, Params, optimum
from playground.algorithms.classify.svm.gram import Gram, PolynomialGram, gram
from playground.algorithms.classify.svm.interior_point import Solution
from playground.core import Array, Dataset, Step, Steps, worth_showing


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["SVM"]:
    K, C, alpha = gram(data.points, params), params.C, np.zeros(len(data))
    # Two classes need one machine. More get one each, against the rest.
    classes = [1] if len(data.classes) == 2 else range(len(data.classes))
    ys = [np.where(data.labels == c, 1.0, -1.0) for c in classes]
    machines = [Machine(K, y, C, stops(y, C), alpha, E=-y) for y in ys]
    yield step(machines, "start", 0)
    for t in range(1, 4 * K.patience):
        machines = [m if m.solved else smo(m) for m in machines]
        if solved := all(m.solved for m in machines):
            break
        yield step(machines, "pair", t) if worth_showing(t) else None
        if t == K.patience:  # SMO is crawling: move all the α at once.
            machines = yield from optimum.solve_by_newton(machines)
    yield step(machines, "end", t, converged=solved)


def stops(y: Array, C: float) -> tuple[Array, Array]:
    """The α at which αy can rise no more, and that at which it cannot fall."""
    return np.where(y > 0, C, 0), np.where(y > 0, 0, C)


def smo(m: "Machine") -> "Machine":
    """One step: choose two α, and maximise W over those two alone."""
    K, y, C = m.K, m.y, m.C
    i, j, eta = choose_pair(K, m.alpha, m.stops, m.E)
    gap = m.E[j] - m.E[i]
    if gap <= TOLERANCE and optimum.meets_kkt_conditions(m):
        return optimum.polished(replace(m, solved=True, move=None))
    alpha, delta = update_pair(y, C, m.alpha, i, j, gap, eta)
    E = m.E + delta * (K[i] - K[j])
    return Machine(K, y, C, m.stops, alpha, E, move=(i, j, gap, eta, delta))


def choose_pair(
    K: Gram, alpha: Array, stops: tuple[Array, Array], E: Array
) -> tuple[int, int, float]:
    """i has the lowest error, and j gains most with it: (Eⱼ − Eᵢ)² / 2η."""
    can_rise, can_fall = alpha != stops[0], alpha != stops[1]  # of αy
    i = int(np.where(can_rise, E, np.inf).argmin())
    # η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ is the squared distance in feature space.
    distance = K.distances(i)
    j = int(np.where(can_fall, (E - E[i]) / distance, -np.inf).argmax())
    return i, j, distance[j] ** 2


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


def step(
    machines: list["Machine"], kind: str, t: int, converged: bool | None = None
) -> Step["SVM"]:
    model, W = SVM(machines), {"dual": sum(m.W for m in machines)}
    return Step(model, kind=kind, iteration=t, metrics=W, converged=converged)


@dataclass(frozen=True)
class Machine:
    K: Gram  # Kᵢⱼ = k(xᵢ, xⱼ)
    y: Array  # +1 or −1
    C: float
    stops: tuple[Array, Array]
    alpha: Array
    E: Array  # the errors without the intercept: Eᵢ = Σⱼ αⱼyⱼKᵢⱼ − yᵢ
    move: tuple[int, int, float, float, float] | None = None  # the last step
    solved: bool = False
    newton: Solution | None = None  # if Newton's method finished it

    @property
    def W(self) -> float:
        return float((self.alpha * self.y) @ (self.y - self.E)) / 2

    @property
    def b(self) -> float:
        """The intercept of least slack: −Eᵢ at any point with 0 < αᵢ < C."""
        positives = np.count_nonzero(self.y > 0)
        return float(np.sort(-self.E)[positives - 1 : positives + 1].mean())

    def f(self, Z: Array) -> Array:
        """f(x) = Σᵢ αᵢyᵢ k(xᵢ, x) + b, over the support vectors"""
        if isinstance(self.K, PolynomialGram):  # w = Σᵢ αᵢyᵢ φ(xᵢ) is short
            return self.K.phi(Z) @ optimum.weights(self) + self.b
        k, X, sv = self.K.k, self.K.X, optimum.support(self)
        return k(Z, X[sv]) @ (self.alpha[sv] * self.y[sv]) + self.b


@dataclass(frozen=True)
class SVM:
    machines: list[Machine]

    def scores(self, Z: Array) -> Array:
        """Each class's f(x). With two classes, they are −f and f."""
        f = np.column_stack([m.f(Z) for m in self.machines])
        return f if len(self.machines) > 1 else np.c_[-f, f]
