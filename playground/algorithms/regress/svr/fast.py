"""The family's solver, and a warm start during a drag."""

from numpy.random import Generator

from playground.algorithms.families.smo.fast import carried_over, maximise, sped_up
from playground.algorithms.regress.svr.fit import Tube, start
from playground.algorithms.regress.svr.params import Params
from playground.core import Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Tube]:
    plain, level = start(data, params)
    return maximise(sped_up([plain]), lambda now: Tube(now, level))


def warm(data: Dataset, params: Params, rng: Generator, earlier: Tube) -> Steps[Tube] | None:
    """The earlier α still meet the constraints if there are as many points, once they are scaled to the new C."""
    plain, level = start(data, params)
    if len(plain.y) != len(earlier.machine.y):
        return None
    m = carried_over(earlier.machine, *sped_up([plain]))
    return maximise([m], lambda now: Tube(now, level), every_step=False)
