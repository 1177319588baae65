"""Among many points, a step's belief comes straight from the prior, and only when it is shown."""

from functools import cached_property

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.bayesian_linear.features import Features
from playground.algorithms.regress.bayesian_linear.fit import ONE_BY_ONE, Belief, update
from playground.algorithms.regress.bayesian_linear.params import Params
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Belief]:
    phi = Features.of(data, params.degree, params.standardise)
    prior, n = Belief(phi, phi.prior_mean, np.eye(params.degree + 1) / params.prior_sigma), 0
    yield Step(prior, kind="prior", iteration=0)
    while n < len(data):
        n = n + 1 if n < ONE_BY_ONE else min(2 * n, len(data))
        yield Step(_Later(prior, data.x[:n], data.y[:n], params.noise), kind="update", iteration=n)
    yield Step(Belief(phi, *update(prior.m, prior.R, phi(data.x), data.y, params.noise)), kind="end", iteration=n)


class _Later(Belief):
    def __init__(self, prior: Belief, x: Array, y: Array, noise: float) -> None:
        vars(self).update(phi=prior.phi)
        self.prior, self.x, self.y, self.noise = prior, x, y, noise

    @cached_property
    def _updated(self) -> tuple[Array, Array]:
        return update(self.prior.m, self.prior.R, self.phi(self.x), self.y, self.noise)

    @property
    def m(self) -> Array:
        return self._updated[0]

    @property
    def R(self) -> Array:
        return self._updated[1]
