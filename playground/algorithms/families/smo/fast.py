"""SMO as the built-in algorithms run it: in place, from an earlier answer in a drag, and with Newton's finish."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from playground.algorithms.families.smo.fit import Machine, step
from playground.algorithms.families.smo.gram import FastMachine, PolynomialGram, RbfGram
from playground.algorithms.families.smo.optimum import solve_by_newton
from playground.algorithms.families.smo.solver import Solver
from playground.core import Step, Steps, worth_showing

FEW = 30
BETWEEN_PAUSES = 32
_SHOWN_BETWEEN_PAUSES = [turn for turn in range(1, 32 * BETWEEN_PAUSES) if worth_showing(turn)]
Model = TypeVar("Model")


def sped_up(machines: Sequence[Machine], total: float = 0, copies: int = 1) -> list[FastMachine]:
    """They have the same points and kernel, and so share one cache of rows."""
    k, X = machines[0].k, machines[0].X
    gram = (
        RbfGram(X, k.sigma, copies)
        if k.name == "rbf"
        else PolynomialGram(X, 1 if k.name == "linear" else k.degree, copies)
    )
    return [FastMachine(**vars(m), gram=gram, total=total) for m in machines]


def maximise(machines: list[FastMachine], model: Callable[..., Model], every_step: bool = True) -> Steps[Model]:
    """The steps of each `fit.py`, for as long as SMO is quicker than Newton's method. `model` takes the machines."""
    yield step(model(*machines), "start", 0, *machines)
    solvers, patience, turn = list(map(Solver, machines)), machines[0].gram.patience, 0
    for stop in _stops(patience, every_step):
        turn += max([solver.advance(stop - turn) for solver in solvers])
        if all(solver.m.solved for solver in solvers):
            break
        if every_step and worth_showing(turn):
            dual = {"dual": sum([solver.W for solver in solvers])}
            yield Step(model(*[solver.for_later() for solver in solvers]), kind="pair", iteration=turn, metrics=dual)
        else:
            yield None
        if turn == patience:
            machines = yield from solve_by_newton([solver.machine() for solver in solvers])
            solvers = list(map(Solver, machines))
    machines = [solver.machine() for solver in solvers]
    yield step(model(*machines), "end", turn, *machines)


def _stops(patience: int, every_step: bool) -> list[int]:
    """The turns after which there is more to do than take the next."""
    last = 4 * patience - 1
    turns = {*range(BETWEEN_PAUSES, last, BETWEEN_PAUSES), *(_SHOWN_BETWEEN_PAUSES if every_step else ()), patience}
    return [*sorted(turn for turn in turns if turn < last), last]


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
        sums = m.gram.own_sums(signed)
    return replace(m, alpha=alpha, E=sums - m.t)
