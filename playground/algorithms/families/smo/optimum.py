"""Recognising the dual's optimum, and reaching it where SMO crawls or rounding gets in the way."""

from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.families.smo import TOLERANCE
from playground.algorithms.families.smo.gram import PolynomialGram
from playground.algorithms.families.smo.interior_point import solve_soft_margin
from playground.core import Array

if TYPE_CHECKING:
    from playground.algorithms.families.smo.fit import Machine

MAX_POLISHED = 200


def violation(m: "Machine") -> float:
    """At the optimum, no point whose αy can fall has a larger error than one whose αy can rise."""
    return float(m.E[m.alpha != m.stops[1]].max(initial=-np.inf) - m.E[m.alpha != m.stops[0]].min(initial=np.inf))


def meets_kkt_conditions(m: "Machine") -> bool:
    """A small C makes all the scores small, and the tolerance must shrink with them."""
    return (worst := violation(m)) <= TOLERANCE * m.unit and worst <= max(TOLERANCE * np.ptp(m.t + m.E), 1e-9 * m.unit)


def polished(m: "Machine") -> "Machine":
    """With the points of 0 < α < C exactly on their margins, so that the numbers match a calculation by hand."""
    free = np.flatnonzero((m.alpha > 0) & (m.alpha < m.C))
    if not 1 < len(free) <= MAX_POLISHED:
        return m
    rows = np.array([m.K[i] for i in free.tolist()])
    system = np.ones((len(free) + 1, len(free) + 1))
    system[:-1, :-1], system[-1, -1] = rows[:, free] + 10 * m.K.least_eta * np.eye(len(free)), 0
    change = np.linalg.solve(system, np.append(-m.E[free], 0))[:-1]
    exact = replace(m, alpha=m.alpha.copy(), E=m.E + change @ rows)
    exact.alpha[free] += m.y[free] * change
    return exact if exact.alpha.min() >= 0 and exact.alpha.max() <= m.C and violation(exact) <= violation(m) else m


def solve_by_newton(machines: list["Machine"]) -> Generator[None, None, list["Machine"]]:
    """A machine that Newton's method cannot finish stays as it was."""
    K, results = machines[0].K, []
    features, written_out = (yield from K.factor(machines[0].C / machines[0].unit)), isinstance(K, PolynomialGram)
    for m in machines:
        problem = m.y, m.t, m.C, m.total, m.unit
        if not m.solved and features is not None and (found := (yield from solve_soft_margin(features, *problem))):
            sv = found.alpha > 0
            sums = features @ found.weights if written_out else K.k(K.X, K.X[sv]) @ (found.alpha * m.y)[sv]
            exact = replace(m, alpha=found.alpha, E=sums - m.t, move=None, solved=True, newton=found)
            m = exact if violation(exact) <= TOLERANCE * m.unit else m
        results.append(m)
    return results


def support(m: "Machine") -> Array:
    """The points with α > 0. None, where their terms cancel: what is left is rounding noise, and not a boundary."""
    terms = float(m.alpha @ m.K.diagonal) / m.unit
    cancel = terms > 1e-6 and np.ptp(m.t + m.E) < 1e-8 * min(terms, 1) * m.unit
    return np.flatnonzero(m.alpha * (not cancel))


def weights(m: "Machine") -> Array:
    """w = Σᵢ αᵢyᵢ φ(xᵢ), for a linear or polynomial kernel."""
    assert isinstance(m.K, PolynomialGram)
    w = m.newton.weights if m.newton else (m.alpha * m.y) @ m.K.features
    return w if len(support(m)) else 0 * w


def squared_norm(m: "Machine") -> float:
    """‖w‖² is ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ, unless w is written out, which rounds less."""
    if isinstance(m.K, PolynomialGram):
        return float(np.square(weights(m)).sum())
    return float((m.alpha * m.y) @ (m.E + m.t))
