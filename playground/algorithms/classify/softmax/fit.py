"""Softmax regression: each class has a score θₖᵀφ(x), and the
probabilities are their normalised exponentials.

Adding one vector to every row of θ changes no probability. Starting from
0, the rows always sum to 0.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss import Params, training
from playground.algorithms.families.log_loss.fit import error, hessian
from playground.core import Array, Dataset, Steps
from playground.numerics.exponentials import softmax


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Softmax"]:
    run = yield from training.prepare(data, params, Softmax, baseline=False)
    # Phi holds φ(x) and Y the one-hot label, a column a point. L is λ/n.
    Phi, Y, L = run.loss.Phi, run.loss.Y, run.loss.L
    theta = np.zeros((len(Y), len(Phi)))  # a row a class
    yield run.start(theta)

    for i in training.batches(data, params, rng):  # all, or one for SGD
        P = h(theta, Phi[:, i])
        g = gradient(P, Y[:, i], Phi[:, i]) + theta @ L
        if params.solver == "newton":
            H = yield from hessian(P, Phi, L)
            d = run.loss.solve(H, g)  # H⁻¹∇J
            alpha = yield from run.line_search(g, d)  # 1, as a rule
        else:
            alpha, d = run.learning_rate(), g
        theta = theta - alpha * d
        yield run.step(theta, alpha, i)
        if run.over:
            return


def gradient(P: Array, Y: Array, Phi: Array) -> Array:
    """∇ₖJ = (1/n) Σᵢ (p(k|xᵢ) − 1{yᵢ = k}) φ(xᵢ)"""
    return error(P, Y) @ Phi.T / Phi.shape[1]  # the error is P − Y


def h(theta: Array, Phi: Array) -> Array:
    """p(k|x) = exp(θₖᵀφ(x)) / Σⱼ exp(θⱼᵀφ(x))"""
    return softmax(theta @ Phi, axis=0)


@dataclass(frozen=True, eq=False)
class Softmax(training.Trained):
    def scores(self, X: Array) -> Array:
        return h(self.theta, self.phi.at(X)).T
