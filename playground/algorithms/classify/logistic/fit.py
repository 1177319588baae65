"""Logistic regression: the log-odds are θᵀφ(x), and θ maximises the
likelihood.

θ has a row for each class. The first is the baseline, whose row stays 0,
so with two classes θ[1] is the θ of the textbook.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss import Params, training
from playground.algorithms.families.log_loss.fit import error, hessian
from playground.core import Array, Dataset, Steps
from playground.numerics.exponentials import softmax


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Logistic"]:
    run = yield from training.prepare(data, params, Logistic, baseline=True)
    # Phi holds φ(x) and Y the one-hot label, a column a point. L is λ/n.
    Phi, Y, L = run.loss.Phi, run.loss.Y, run.loss.L
    theta = np.zeros((len(Y), len(Phi)))
    yield run.start(theta)

    for i in training.batches(data, params, rng):  # all, or one for SGD
        P = h(theta, Phi[:, i])
        g = gradient(P, Y[:, i], Phi[:, i]) + theta @ L
        g[0] = 0  # the baseline stays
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
    """∇J = (1/n) Σᵢ (h(xᵢ) − yᵢ) φ(xᵢ)"""
    return error(P, Y) @ Phi.T / Phi.shape[1]  # the error is P − Y


def h(theta: Array, Phi: Array) -> Array:
    """Each class's probability. Of two, the second has σ(θᵀφ(x))."""
    z = theta @ Phi
    if len(z) == 2:
        return sigmoid(z - z[::-1])  # σ(−θᵀφ) and σ(θᵀφ)
    return softmax(z, axis=0)  # exp(zₖ) / (1 + Σⱼ exp(zⱼ)), as z₀ = 0


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + exp(−z))"""
    return 1 / (1 + np.exp(-np.maximum(z, -600)))


@dataclass(frozen=True, eq=False)
class Logistic(training.Trained):
    def scores(self, X: Array) -> Array:
        return h(self.theta, self.phi.at(X)).T
