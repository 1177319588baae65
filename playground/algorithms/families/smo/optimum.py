"""Reaching the dual's optimum where SMO crawls, and exactly."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from playground.algorithms.families.smo.fit import TOLERANCE, violation
from playground.algorithms.families.smo.gram import FastMachine, PolynomialGram
from playground.algorithms.families.smo.interior_point import solve_soft_margin

MAX_POLISHED = 200


def polished(m: FastMachine) -> FastMachine:
    """With the points of 0 < α < C exactly on their margins, so that the numbers match a calculation by hand."""
    free = np.flatnonzero((m.alpha > 0) & (m.alpha < m.C))
    if not 1 < len(free) <= MAX_POLISHED:
        return m
    rows = np.array([m.gram.row(i) for i in free.tolist()])
    system = np.ones((len(free) + 1, len(free) + 1))
    system[:-1, :-1], system[-1, -1] = rows[:, free] + 10 * m.gram.least_eta * np.eye(len(free)), 0
    change = np.linalg.solve(system, np.append(-m.E[free], 0))[:-1]
    exact = replace(m, alpha=m.alpha.copy(), E=m.E + change @ rows)
    exact.alpha[free] += m.y[free] * change
    # Whole numbers often put a point on its margin with α at exactly 0 or C, which rounding would miss.
    for bound in (0, m.C):
        exact.alpha[np.abs(exact.alpha - bound) < 1e-12 * exact.alpha[free].max()] = bound
    return exact if exact.alpha.min() >= 0 and exact.alpha.max() <= m.C and violation(exact) <= violation(m) else m


def solve_by_newton(machines: list[FastMachine]) -> Generator[None, None, list[FastMachine]]:
    """A machine that Newton's method cannot finish stays as it was."""
    K, results = machines[0].gram, []
    features, written_out = (yield from K.factor(machines[0].C / machines[0].unit)), isinstance(K, PolynomialGram)
    for m in machines:
        problem = m.y, m.t, m.C, m.total, m.unit
        if (
            not m.solved
            and features is not None
            and (found := (yield from solve_soft_margin(K.repeated(features), *problem)))
        ):
            sums = K.repeated(features @ found.weights) if written_out else K.own_sums(found.alpha * m.y)
            exact = replace(m, alpha=found.alpha, E=sums - m.t, move=None, solved=True, newton=found)
            m = exact if violation(exact) <= TOLERANCE * m.unit else m
        results.append(m)
    return results
