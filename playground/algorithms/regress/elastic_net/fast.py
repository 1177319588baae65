"""The same descent on at most degree + 1 rows, which have the inner products of all the points."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.elastic_net.params import Params
from playground.algorithms.regress.elastic_net.fit import ElasticNet, coordinate_descent
from playground.algorithms.regress.elastic_net.problem import Problem
from playground.core import Array, Dataset, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[ElasticNet]:
    problem, l1, l2 = Problem(data, params), params.penalty * params.mix, params.penalty * (1 - params.mix)
    return coordinate_descent(problem.terms, problem.target, QuickElasticNet(problem, np.zeros(params.degree), l1, l2))


class QuickElasticNet(ElasticNet):
    def predict(self, x: Array) -> Array:
        return (self.least_squares or self.problem.polynomial(self.beta))(x)
