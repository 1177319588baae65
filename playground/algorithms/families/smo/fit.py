"""The dual problem that every support vector method solves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import Array, Step

MAX_STEPS = 5000
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Kernel:
    name: str
    sigma: float
    degree: int = 1

    def __call__(self, x: Array, z: Array) -> Array:
        """k(x, z). The last axis of x and of z holds a point's coordinates."""
        if self.name == "rbf":
            gamma = 0.5 / self.sigma**2
            return np.exp(-np.sum(gamma * (x - z) ** 2, axis=-1))
        dot = np.sum(x * z, axis=-1)
        return dot if self.name == "linear" else (1 + dot) ** self.degree


@dataclass(frozen=True)
class Machine:
    """The dual problem for the signs y and targets t, and an answer so far."""

    k: Kernel
    X: Array
    y: Array  # +1 or −1
    t: Array  # what f(xᵢ) must equal if 0 < αᵢ < C
    C: float
    alpha: Array
    E: Array  # the errors without the intercept: Eᵢ = Σⱼ αⱼyⱼKᵢⱼ − tᵢ
    unit: float = 1  # the size of f, of which the tolerance is a share
    # The last step's i, j, gap, η and δ, which the picture shows.
    move: tuple[int, int, float, float, float] | None = None
    solved: bool = False

    def K(self, i: int) -> Array:
        """Row i of the kernel matrix: Kᵢⱼ = k(xᵢ, xⱼ)"""
        return self.k(self.X[i], self.X)

    def kernel_sum(self, Z: Array) -> Array:
        """Σᵢ αᵢyᵢ k(xᵢ, z) at each z. Only the support vectors count."""
        sv = self.alpha > 0
        k = self.k(self.X[sv], Z[:, None])  # a row for each z
        return k @ (self.alpha * self.y)[sv]

    @property
    def W(self) -> float:
        """The dual objective, Σᵢ αᵢyᵢtᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼKᵢⱼ"""
        return float((self.alpha * self.y) @ (self.t - self.E)) / 2

    @property
    def can_rise(self) -> Array:
        """For each point, whether αy can rise while 0 ≤ α ≤ C."""
        return np.where(self.y > 0, self.alpha < self.C, self.alpha > 0)

    @property
    def can_fall(self) -> Array:
        return np.where(self.y > 0, self.alpha > 0, self.alpha < self.C)


def update_pair(
    y: Array, C: float, alpha: Array, i: int, j: int, gap: float, eta: float
) -> tuple[Array, float]:
    """αᵢ += yᵢδ and αⱼ −= yⱼδ, which leaves Σαy as it was.

    The best δ is gap / η. It is cut short if an α would leave 0 ≤ α ≤ C.
    """
    # Each α heads for one of its two bounds.
    bound_i = C if y[i] * gap > 0 else 0
    bound_j = C if y[j] * gap < 0 else 0
    room_i, room_j = abs(bound_i - alpha[i]), abs(bound_j - alpha[j])
    delta = np.sign(gap) * min(abs(gap) / eta, room_i, room_j)
    # An α that arrives is put exactly on its bound, in spite of rounding.
    alpha, reach = alpha.copy(), abs(delta) * (1 + 1e-12)
    alpha[i] = bound_i if room_i <= reach else alpha[i] + y[i] * delta
    alpha[j] = bound_j if room_j <= reach else alpha[j] - y[j] * delta
    return alpha, delta


def distances(m: Machine, i: int) -> Array:
    """From xᵢ to each xⱼ in feature space: √η, where η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ."""
    diagonal = m.k(m.X, m.X)
    eta = diagonal[i] + diagonal - 2 * m.K(i)
    nearly_zero = 1e-14 * diagonal.max() + 1e-290  # so that η can divide
    return np.sqrt(np.maximum(eta, nearly_zero))


def violation(m: Machine) -> float:
    """The largest Eⱼ − Eᵢ, where αᵢyᵢ can rise and αⱼyⱼ can fall."""
    highest = m.E[m.can_fall].max(initial=-np.inf)
    lowest = m.E[m.can_rise].min(initial=np.inf)
    return float(highest - lowest)


def meets_kkt_conditions(m: Machine) -> bool:
    """Whether no pair can raise W, to within the tolerance."""
    # A small C flattens f, and the tolerance must shrink with f's range.
    size = min(m.unit, np.ptp(m.E + m.t))
    return violation(m) <= max(TOLERANCE * size, 1e-9 * m.unit)


def intercept(m: Machine) -> float:
    """The b that gives the least slack. It is −Eᵢ for any 0 < αᵢ < C."""
    # Each −Eᵢ is the b at which point i's slack starts or stops. The total
    # is least with as many of them below b as there are points with y = +1.
    below = np.count_nonzero(m.y > 0)
    return float(np.sort(-m.E)[below - 1 : below + 1].mean())


def step(model: Any, kind: str, turn: int, *machines: Machine) -> Step[Any]:
    """A place on the timeline, with W for its chart."""
    W = {"dual": sum(m.W for m in machines)}
    done = all(m.solved for m in machines) if kind == "end" else None
    return Step(model, kind=kind, iteration=turn, metrics=W, converged=done)
