"""A warm start during a drag."""

from numpy.random import Generator

from playground.algorithms.families.smo.fit import maximise
from playground.algorithms.families.smo.warm import carried_over
from playground.algorithms.regress.svr.params import Params
from playground.algorithms.regress.svr.fit import Tube, fit
from playground.core import Dataset, Steps


def warm(data: Dataset, params: Params, rng: Generator, earlier: Tube) -> Steps[Tube] | None:
    """The earlier α still meet the constraints if there are as many points, once they are scaled to the new C."""
    start = next(fit(data, params, rng))
    assert start
    cold, level = start.model.machine, start.model.level
    if len(cold.y) != len(earlier.machine.y):
        return None
    return maximise([carried_over(earlier.machine, cold)], lambda now: Tube(now[0], level))
