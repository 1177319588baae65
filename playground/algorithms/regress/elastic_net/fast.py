"""The same descent on at most degree + 1 rows, with an exact solve in place of the sweeps that are not shown."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.polynomials.basis import Polynomial
from playground.algorithms.regress.elastic_net.fit import SWEEPS_SHOWN, UPDATES_SHOWN, ElasticNet, best_coefficient
from playground.algorithms.regress.elastic_net.params import Params
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import Array, Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[ElasticNet]:
    problem, p = Problem(data, params.degree, params.standardise), params.degree
    l1, l2 = params.penalty * params.mix, params.penalty * (1 - params.mix)
    beta, r = np.zeros(p), problem.target
    h = PreciseNet(problem, l1, l2, problem.beta_0, beta.copy(), problem.total)
    yield h.step("start", 0)
    for done in range(0, SWEEPS_SHOWN * p, p):
        one_by_one = done + p <= UPDATES_SHOWN
        for j, z in enumerate(problem.terms.T):
            r = r + beta[j] * z
            rho = 2 * float(z @ r)
            beta[j] = best_coefficient(rho, z, l1, l2)
            r = r - beta[j] * z
            if one_by_one:
                h = replace(h, beta=beta.copy(), error=problem.squared_error(beta), rho=rho)
                yield h.step("update", done + j + 1)
        if not one_by_one:
            h = replace(h, beta=beta.copy(), error=problem.squared_error(beta))
            yield h.step("sweep", done + p)
        if problem.has_converged(beta, l1, l2):
            yield h.step("end", done + p, converged=True)
            return

    # Powers of x are so alike that the rest could take millions of sweeps.
    beta, least_squares, converged = problem.finish(beta, l1, l2)
    error = problem.least if least_squares else problem.squared_error(beta)
    h = replace(h, beta=beta, error=error, least_squares=least_squares)
    yield h.step("skip", SWEEPS_SHOWN * p + 1, converged=converged)


@dataclass(frozen=True)
class PreciseNet(ElasticNet):
    """It keeps its digits however far x is from 0."""

    terms: Problem  # type: ignore[assignment]
    least_squares: Polynomial | None = None
    """At λ = 0, β can be too large to give the curve back."""

    @property
    def polynomial(self) -> Polynomial:
        return self.least_squares or self.terms.polynomial(self.beta)

    def predict(self, x: Array) -> Array:
        return self.polynomial(x)
