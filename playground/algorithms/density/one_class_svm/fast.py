"""The score on a grid, and a warm start during a drag."""

from numpy.random import Generator

from playground.algorithms.density.one_class_svm.params import Params
from playground.algorithms.density.one_class_svm.fit import Enclosure, fit, offset
from playground.algorithms.families.smo.fit import maximise
from playground.algorithms.families.smo.warm import carried_over
from playground.core import Array, Dataset, Steps


def warm(data: Dataset, params: Params, rng: Generator, earlier: Enclosure) -> Steps[Enclosure] | None:
    """The earlier α still meet the constraints if n and ν are the same."""
    start = next(fit(data, params, rng))
    assert start
    cold, nu_n = start.model.machine, start.model.nu_n
    if cold.solved or (len(data), nu_n) != (len(earlier.machine.y), earlier.nu_n):
        return None
    return maximise([carried_over(earlier.machine, cold)], lambda now: Enclosure(now[0], nu_n, offset(now[0].E, nu_n)))


def field(model: Enclosure, xs: Array, ys: Array) -> Array:
    """The kernel is an x part times a y part, so the grid is one matrix product."""
    K, alpha = model.machine.K, model.machine.alpha
    X = K.X[alpha > 0]
    return ((K.k(ys[:, None], X[:, 1:]) * alpha[alpha > 0]) @ K.k(X[:, :1], xs[:, None]))[..., None]
