"""The SVM's scores on a grid, and its SMO steps in place."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.svm import fit as plain
from playground.algorithms.classify.svm.params import Params
from playground.algorithms.classify.svm.units import unless_lost_to_rounding
from playground.algorithms.classify.svm.fit import SVM
from playground.algorithms.families.smo import TOLERANCE
from playground.algorithms.families.smo.fit import Machine, step
from playground.algorithms.families.smo.gram import Gram, RbfGram
from playground.algorithms.families.smo.optimum import meets_kkt_conditions, polished, solve_by_newton, support, weights
from playground.algorithms.families.smo.warm import carried_over
from playground.core import Array, Dataset, Steps, worth_showing
from playground.core.view import in_blocks

MANY = 500
"""From so many points, filling fresh memory with an RBF row takes longer than working the row out again."""
MAX_RADIUS = 17
"""In widths σ from the mean. Within it, an expanded square is accurate, and its exponential does not underflow."""

BLOCK = 512

Row = Callable[[int], Array]


def field(model: SVM, xs: Array, ys: Array) -> Array:
    """Each kernel is made of x parts times y parts, so a plane is one matrix product."""
    planes = np.empty((max(len(model.machines), 2), len(ys), len(xs)))
    for m, plane in zip(model.machines, planes[-len(model.machines) :], strict=True):
        K = m.K
        if isinstance(K, RbfGram):
            sv, b = support(m), m.b
            up, across = K.k(ys[:, None], K.X[sv, 1:]) * (m.alpha * m.y)[sv], K.k(K.X[sv, :1], xs[:, None])
        else:
            w = weights(m)
            (up, across), b = K.k.grid_factors(xs - K.origin[0], ys - K.origin[1], w), m.b - K.mean @ w
        # As one more term of the product, b needs no pass of its own.
        np.matmul(np.c_[up, np.full(len(ys), b)], np.vstack([across, np.ones(len(xs))]), out=plane)
    if len(model.machines) == 1:
        np.negative(planes[1], out=planes[0])
    return np.moveaxis(planes, 0, -1)


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[SVM]:
    """With `MANY` points, rounding may break a tie between pairs the other way, on the way to the same optimum."""
    start = next(plain.fit(data, params, rng))
    assert start
    yield start
    yield from unless_lost_to_rounding(_solved(start.model.machines, worth_showing), data, params)


def warm(data: Dataset, params: Params, rng: Generator, earlier: SVM) -> Steps[SVM] | None:
    """The earlier α still meet the constraints if the labels are the same, once they are scaled to the new C."""
    start = next(plain.fit(data, params, rng))
    assert start
    cold, old = start.model.machines, earlier.machines
    if len(cold) != len(old) or not all(np.array_equal(new.y, was.y) for new, was in zip(cold, old, strict=True)):
        return None
    return unless_lost_to_rounding(_solved(list(map(carried_over, old, cold)), lambda t: False), data, params)


class _Scored(SVM):
    """The solver has f at its own points already."""

    def predict_points(self, data: Dataset) -> Array:
        if not np.array_equal(data.points, self.machines[0].K.X) or not all(len(support(m)) for m in self.machines):
            return in_blocks(self.scores, data.points, BLOCK).argmax(axis=1)
        F = np.column_stack([m.E + m.t + m.b for m in self.machines])
        return F.argmax(axis=1) if len(self.machines) > 1 else (F[:, 0] > 0).astype(int)


def _solved(machines: list[Machine], shown: Callable[[int], bool]) -> Steps[SVM]:
    solvers, patience = [_Solver(m) for m in machines], machines[0].K.patience
    for t in range(1, 4 * patience):
        # A list, since every machine takes its step.
        if solved := all([solver.advance() for solver in solvers]):  # noqa: C419
            break
        yield step(SVM, [solver.machine() for solver in solvers], "pair", t) if shown(t) else None
        if t == patience:
            machines = yield from solve_by_newton([solver.machine() for solver in solvers])
            solvers = [_Solver(m) for m in machines]
    yield step(_Scored, [solver.machine() for solver in solvers], "end", t, solved)


class _Solver:
    """One machine's α and E, which are copied only for a step that is shown."""

    def __init__(self, m: Machine) -> None:
        self.m, self.alpha, self.E, self.move = m, m.alpha.copy(), m.E.copy(), m.move
        self.row, self.distances = _rows(m.K)
        # Added to a number, these rule out a point whose αy is at its stop.
        self.no_rise = np.where(m.alpha == m.stops[0], np.inf, 0)
        self.no_fall = np.where(m.alpha == m.stops[1], -np.inf, 0)
        self.work = np.empty(len(m.y))

    def machine(self) -> Machine:
        if (m := self.m).solved:
            return m
        return Machine(m.K, m.y, m.t, m.C, m.stops, self.alpha.copy(), self.E.copy(), move=self.move)

    def advance(self) -> bool:
        """One SMO step, unless the machine is solved. Returns whether it is."""
        m, alpha, E, work = self.m, self.alpha, self.E, self.work
        if m.solved:
            return True
        i = int(np.add(E, self.no_rise, out=work).argmin())
        row = self.row(i)
        distance = self.distances(i, row)
        np.subtract(E, E[i], out=work)
        work /= distance
        work += self.no_fall
        j = int(work.argmax())
        gap, eta = E.item(j) - E.item(i), distance[j] ** 2
        if gap <= TOLERANCE and meets_kkt_conditions(now := self.machine()):
            self.m = polished(replace(now, solved=True, move=None))
            return True
        top, bottom = m.stops
        ends = (i, top.item(i), alpha.item(i), 1), (j, bottom.item(j), alpha.item(j), -1)
        delta = min(float(gap / eta), *[abs(stop - before) for _, stop, before, _ in ends])
        for k, stop, before, sign in ends:
            arrives = abs(stop - before) <= delta * (1 + 1e-12)
            alpha[k] = after = stop if arrives else before + m.y.item(k) * sign * delta
            self.no_rise[k] = np.inf if after == top.item(k) else 0
            self.no_fall[k] = -np.inf if after == bottom.item(k) else 0
        np.subtract(row, self.row(j), out=work)
        work *= delta
        E += work
        self.move = i, j, gap, eta, delta
        return False


def _rows(K: Gram) -> tuple[Row, Callable[[int, Array], Array]]:
    """A row of K, and from it a row of distances in feature space."""
    if isinstance(K, RbfGram) and len(K.X) >= MANY:
        Z = (K.X - K.X.mean(axis=0)) / K.k.sigma
        halves, ones = -np.square(Z).sum(axis=1) / 2, np.ones(len(Z))
        # A width far beyond the points leaves differences in K that the expansion would round away.
        if 0.5 < -halves.min() < MAX_RADIUS**2 / 2:
            left, right = np.c_[Z, halves, ones], np.array([*Z.T, ones, halves])

            def distances(i: int, row: Array) -> Array:
                squares = row * -2
                squares += 2 + 1e-12  # more than the rounding, so that none is 0 or less
                return np.sqrt(squares, out=squares)

            return lambda i: np.exp(left[i].dot(right)), distances
    return K.__getitem__, lambda i, row: K.distances(i)
