"""The family's solver, a warm start during a drag, and the scores on a grid."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.classify.svm.fit import SVM, start
from playground.algorithms.classify.svm.params import Params
from playground.algorithms.classify.svm.units import unless_lost_to_rounding
from playground.algorithms.families.smo.fast import carried_over, maximise, sped_up
from playground.algorithms.families.smo.fit import intercept
from playground.algorithms.families.smo.gram import BLOCK, FastMachine, RbfGram
from playground.core import Array, Dataset, Steps
from playground.core.view import in_blocks


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[SVM]:
    return unless_lost_to_rounding(maximise(sped_up(start(data, params)), _scored), data, params)


def warm(data: Dataset, params: Params, rng: Generator, earlier: SVM) -> Steps[SVM] | None:
    """The earlier α still meet the constraints if the labels are the same, once they are scaled to the new C."""
    cold, old = start(data, params), earlier.machines
    if len(cold) != len(old) or not all(np.array_equal(new.y, was.y) for new, was in zip(cold, old, strict=True)):
        return None
    machines = list(map(carried_over, old, sped_up(cold)))
    return unless_lost_to_rounding(maximise(machines, _scored, every_step=False), data, params)


class _Scored(SVM):
    """The solver has f at its own points already."""

    def predict_points(self, data: Dataset) -> Array:
        own = np.array_equal(data.points, self.machines[0].X)
        if not own or not all(isinstance(m, FastMachine) and m.signed.any() for m in self.machines):
            return in_blocks(self.scores, data.points, BLOCK).argmax(axis=1)
        F = np.column_stack([m.E + m.t + intercept(m) for m in self.machines])
        return F.argmax(axis=1) if len(self.machines) > 1 else (F[:, 0] > 0).astype(int)


def _scored(*machines: FastMachine) -> SVM:
    return _Scored(list(machines))


def field(model: SVM, xs: Array, ys: Array) -> Array:
    """Each kernel is made of x parts times y parts, so a plane is one matrix product."""
    planes = np.empty((max(len(model.machines), 2), len(ys), len(xs)))
    for m, plane in zip(model.machines, planes[-len(model.machines) :], strict=True):
        assert isinstance(m, FastMachine)
        K, b = m.gram, intercept(m)
        if isinstance(K, RbfGram):
            sv = np.flatnonzero(signed := m.signed)
            up, across = K.k(ys[:, None], K.X[sv, 1:]) * signed[sv], K.k(K.X[sv, :1], xs[:, None])
        else:
            w = m.weights
            (up, across), b = K.k.grid_factors(xs - K.origin[0], ys - K.origin[1], w), b - K.mean @ w
        # As one more term of the product, b needs no pass of its own.
        np.matmul(np.c_[up, np.full(len(ys), b)], np.vstack([across, np.ones(len(xs))]), out=plane)
    if len(model.machines) == 1:
        np.negative(planes[1], out=planes[0])
    return np.moveaxis(planes, 0, -1)
