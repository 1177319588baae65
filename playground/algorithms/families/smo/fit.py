"""Sequential minimal optimisation (SMO), for signs y and targets t.

Maximise W = Σᵢ αᵢyᵢtᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼKᵢⱼ, with Σᵢ αᵢyᵢ fixed and 0 ≤ αᵢ ≤ C.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.families.smo import TOLERANCE, optimum
from playground.algorithms.families.smo.gram import Gram
from playground.algorithms.families.smo.interior_point import Solution
from playground.core import Array, Step, Steps, worth_showing
from playground.core.step import Model

Update = Callable[..., tuple[Array, float]]


def maximise(
    machines: list["Machine"],
    model: Callable[[list["Machine"]], Model],
    update_pair: Update | None = None,
) -> Steps[Model]:
    """Take SMO steps in each machine, until no pair of α can raise its W."""
    yield step(model, machines, "start", 0)
    patience = machines[0].K.patience
    for t in range(1, 4 * patience):
        machines = [m if m.solved else smo(m, update_pair) for m in machines]
        if solved := all(m.solved for m in machines):
            break
        yield step(model, machines, "pair", t) if worth_showing(t) else None
        if t == patience:  # SMO is crawling: move all the α at once.
            machines = yield from optimum.solve_by_newton(machines)
    yield step(model, machines, "end", t, solved)


def smo(m: "Machine", update_pair: Update | None) -> "Machine":
    """One step: choose two α, and maximise W over those two alone."""
    K, y, C = m.K, m.y, m.C
    i, j, eta = choose_pair(K, m.alpha, m.stops, m.E)
    gap = m.E[j] - m.E[i]
    if gap <= TOLERANCE * m.unit and optimum.meets_kkt_conditions(m):
        return optimum.polished(replace(m, solved=True, move=None))
    if update_pair:
        alpha, delta = update_pair(y, C, m.alpha, i, j, gap, eta)
    else:
        alpha, delta = transfer(m, i, j, gap / eta)
    E, move = m.E + delta * (K[i] - K[j]), (i, j, gap, eta, delta)
    return Machine(K, y, m.t, C, m.stops, alpha, E, m.total, m.unit, move)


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


def transfer(m: "Machine", i: int, j: int, best: float) -> tuple[Array, float]:
    """αᵢyᵢ rises and αⱼyⱼ falls by the best δ, or until one of them stops."""
    alpha, ends = m.alpha.copy(), ((i, m.stops[0][i]), (j, m.stops[1][j]))
    delta = min(best, *[abs(stop - alpha[k]) for k, stop in ends])
    for (k, stop), change in zip(ends, (delta, -delta), strict=True):
        arrives = abs(stop - alpha[k]) <= delta * (1 + 1e-12)
        alpha[k] = stop if arrives else alpha[k] + m.y[k] * change
    return alpha, delta


def step(
    model: Callable[[list["Machine"]], Model],
    machines: list["Machine"],
    kind: str,
    t: int,
    solved: bool | None = None,
) -> Step[Model]:
    now, W = model(machines), {"dual": sum(m.W for m in machines)}
    return Step(now, kind=kind, iteration=t, metrics=W, converged=solved)


def stops(y: Array, C: float) -> tuple[Array, Array]:
    """The α at which αy can rise no more, and that at which it cannot fall."""
    return np.where(y > 0, C, 0), np.where(y > 0, 0, C)


@dataclass(frozen=True)
class Machine:
    K: Gram  # Kᵢⱼ = k(xᵢ, xⱼ)
    y: Array  # +1 or −1
    t: Array  # what f(xᵢ) equals wherever 0 < αᵢ < C
    C: float
    stops: tuple[Array, Array]
    alpha: Array
    E: Array  # the errors without the intercept: Eᵢ = Σⱼ αⱼyⱼKᵢⱼ − tᵢ
    total: float = 0  # Σᵢ αᵢyᵢ
    unit: float = 1  # the size of f, of which the tolerance is a share
    move: tuple[int, int, float, float, float] | None = None  # the last step
    solved: bool = False
    newton: Solution | None = None  # if Newton's method finished it

    @property
    def W(self) -> float:
        return float((self.alpha * self.y) @ (self.t - self.E)) / 2

    @property
    def b(self) -> float:
        """With Σαy = 0, the intercept of least slack: −Eᵢ if 0 < αᵢ < C."""
        positives = np.count_nonzero(self.y > 0)
        return float(np.sort(-self.E)[positives - 1 : positives + 1].mean())
