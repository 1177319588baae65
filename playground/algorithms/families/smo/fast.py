"""SMO as the built-in algorithms run it: in place, from an earlier answer in a drag, and with Newton's finish."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from playground.algorithms.families.smo.fit import TOLERANCE, Machine, meets_kkt_conditions, step
from playground.algorithms.families.smo.gram import FastMachine, PolynomialGram, RbfGram
from playground.algorithms.families.smo.optimum import polished, solve_by_newton
from playground.core import Steps, worth_showing

FEW = 30
Model = TypeVar("Model")


def sped_up(machines: Sequence[Machine], total: float = 0) -> list[FastMachine]:
    """They have the same points and kernel, and so share one cache of rows."""
    k, X = machines[0].k, machines[0].X
    gram = RbfGram(X, k.sigma) if k.name == "rbf" else PolynomialGram(X, 1 if k.name == "linear" else k.degree)
    return [FastMachine(**vars(m), gram=gram, total=total) for m in machines]


def maximise(machines: list[FastMachine], model: Callable[..., Model], every_step: bool = True) -> Steps[Model]:
    """The steps of each `fit.py`, for as long as SMO is quicker than Newton's method. `model` takes the machines."""
    yield step(model(*machines), "start", 0, *machines)
    solvers, patience = list(map(_Solver, machines)), machines[0].gram.patience
    for turn in range(1, 4 * patience):
        # A list, since every machine takes its step.
        if all([solver.advance() for solver in solvers]):  # noqa: C419
            break
        if every_step and worth_showing(turn):
            machines = [solver.machine() for solver in solvers]
            yield step(model(*machines), "pair", turn, *machines)
        else:
            yield None
        if turn == patience:
            machines = yield from solve_by_newton([solver.machine() for solver in solvers])
            solvers = list(map(_Solver, machines))
    machines = [solver.machine() for solver in solvers]
    yield step(model(*machines), "end", turn, *machines)


def carried_over(old: Machine, m: FastMachine) -> FastMachine:
    """`m` with the α of an earlier machine of the same signs, scaled to the new C.

    The dual is convex, so SMO still ends at the same optimum.
    """
    scale = m.C / old.C
    alpha = np.where(old.alpha == old.C, m.C, np.minimum(old.alpha * scale, m.C))
    signed, moved = alpha * m.y, np.flatnonzero((m.X != old.X).any(axis=1)).tolist()
    if m.k == old.k and m.k.name == "rbf" and len(moved) <= FEW:
        sums = (old.E + old.t) * scale + sum(signed[i] * (m.K(i) - old.K(i)) for i in moved)
        sums[moved] = [m.K(i) @ signed for i in moved]
    else:
        sums = m.gram.sums(m.X, signed)
    return replace(m, alpha=alpha, E=sums - m.t)


class _Solver:
    """One machine's α and E, which are copied only for a step that is shown."""

    def __init__(self, m: FastMachine) -> None:
        self.m, self.alpha, self.E, self.move = m, m.alpha.copy(), m.E.copy(), m.move
        # The α at which αy can rise no more, and that at which it can fall no more.
        self.top, self.bottom = np.where(m.y > 0, m.C, 0), np.where(m.y > 0, 0, m.C)
        # Added to a number, these rule out a point that is there.
        self.no_rise, self.no_fall = np.where(m.can_rise, 0, np.inf), np.where(m.can_fall, 0, -np.inf)
        self.work = np.empty(len(m.y))

    def machine(self) -> FastMachine:
        if (m := self.m).solved:
            return m
        alpha, E = self.alpha.copy(), self.E.copy()
        return FastMachine(m.k, m.X, m.y, m.t, m.C, alpha, E, m.unit, self.move, gram=m.gram, total=m.total)

    def advance(self) -> bool:
        """One SMO step, unless the machine is solved. Returns whether it is."""
        m, alpha, E, work, top, bottom = self.m, self.alpha, self.E, self.work, self.top, self.bottom
        if m.solved:
            return True
        i = int(np.add(E, self.no_rise, out=work).argmin())
        distance = m.gram.distances(i)
        np.subtract(E, E[i], out=work)
        work /= distance
        work += self.no_fall
        j = int(work.argmax())
        gap, eta = E.item(j) - E.item(i), distance[j] ** 2
        if gap <= TOLERANCE * m.unit and meets_kkt_conditions(now := self.machine()):
            self.m = polished(replace(now, solved=True, move=None))
            return True
        ends = (i, top.item(i), alpha.item(i), 1), (j, bottom.item(j), alpha.item(j), -1)
        delta = min(float(gap / eta), *[abs(stop - before) for _, stop, before, _ in ends])
        for k, stop, before, sign in ends:
            arrives = abs(stop - before) <= delta * (1 + 1e-12)
            alpha[k] = after = stop if arrives else before + m.y.item(k) * sign * delta
            self.no_rise[k] = np.inf if after == top.item(k) else 0
            self.no_fall[k] = -np.inf if after == bottom.item(k) else 0
        np.subtract(m.gram.row(i), m.gram.row(j), out=work)
        work *= delta
        E += work
        self.move = i, j, gap, eta, delta
        return False
