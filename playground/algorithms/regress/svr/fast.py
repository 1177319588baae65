"""The family's solver, and a warm start during a drag."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.smo.fast import carried_over, maximise, sped_up
from playground.algorithms.families.smo.fit import intercept
from playground.algorithms.families.smo.gram import FastMachine
from playground.algorithms.regress.svr.fit import Tube, start
from playground.algorithms.regress.svr.params import Params
from playground.core import Array, Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Tube]:
    plain, level = start(data, params)
    return maximise(sped_up([plain], copies=2), lambda now: _Tube(now, level))


def warm(data: Dataset, params: Params, rng: Generator, earlier: Tube) -> Steps[Tube] | None:
    """The earlier α still meet the constraints if there are as many points, once they are scaled to the new C."""
    plain, level = start(data, params)
    if len(plain.y) != len(earlier.machine.y):
        return None
    m = carried_over(earlier.machine, *sped_up([plain], copies=2))
    return maximise([m], lambda now: _Tube(now, level), every_step=False)


class _Tube(Tube):
    """The solver has f at its own points already."""

    machine: FastMachine

    def predict(self, x: Array) -> Array:
        m = self.machine
        if m.k.name != "rbf" or not np.array_equal(x, m.gram.points[:, 0]) or not m.signed.any():
            return super().predict(x)
        return (m.E + m.t)[: len(x)] + (intercept(m) + self.level)
