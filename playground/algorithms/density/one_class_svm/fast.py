"""The family's solver, a warm start during a drag, and the score on a grid."""

from dataclasses import replace
from functools import cached_property

from numpy.random import Generator

from playground.algorithms.density.one_class_svm.fit import Enclosure, offset, start
from playground.algorithms.density.one_class_svm.params import Params
from playground.algorithms.families.smo.fast import carried_over, maximise, sped_up
from playground.algorithms.families.smo.fit import Machine
from playground.core import Array, Dataset, Steps
from playground.numerics.kernels import Rbf


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Enclosure]:
    plain, nu_n = start(data, params)
    (m,) = sped_up([plain], total=1)
    # With ν = 1 every α is at C, and there is no pair to choose.
    m = replace(m, E=m.gram.own_sums(m.alpha), solved=nu_n == len(data))
    return maximise([m], lambda now: _Enclosure(now, nu_n))


def warm(data: Dataset, params: Params, rng: Generator, earlier: Enclosure) -> Steps[Enclosure] | None:
    """The earlier α still meet the constraints if n and ν are the same."""
    plain, nu_n = start(data, params)
    if nu_n == len(data) or (len(data), nu_n) != (len(earlier.machine.y), earlier.nu_n):
        return None
    m = carried_over(earlier.machine, *sped_up([plain], total=1))
    return maximise([m], lambda now: _Enclosure(now, nu_n), every_step=False)


class _Enclosure(Enclosure):
    """ρ is found only for a step that is shown."""

    def __init__(self, machine: Machine, nu_n: float) -> None:
        vars(self).update(machine=machine, nu_n=nu_n)

    @cached_property
    def rho(self) -> float:
        return offset(self.machine.E, self.nu_n)


def field(model: Enclosure, xs: Array, ys: Array) -> Array:
    """The kernel is an x part times a y part, so the grid is one matrix product."""
    k, alpha = Rbf(model.machine.k.sigma), model.machine.alpha
    X = model.machine.X[alpha > 0]
    return ((k(ys[:, None], X[:, 1:]) * alpha[alpha > 0]) @ k(X[:, :1], xs[:, None]))[..., None]
