"""Logistic regression: the log-odds are θᵀφ(x), and θ maximises the
likelihood.

θ has a row for each class. The first is the baseline, whose row stays 0,
so with two classes θ[1] is the θ of the textbook.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss.by_hand import first_theta
from playground.algorithms.families.log_loss.fit import (
    Trained, Update, cost, has_converged, hessian, is_over, line_search,
    set_up, solve,
)  # fmt: skip
from playground.algorithms.families.log_loss.params import Params
from playground.core import Array, Dataset, Steps, worth_showing
from playground.numerics import softmax


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Logistic"]:
    loss, descent, best = yield from set_up(data, params, baseline=True)
    # Phi holds φ(x) and Y the one-hot label, a column a point. L is λ/n.
    Phi, Y, L = loss.Phi, loss.Y, loss.L
    theta = first_theta(loss, params)  # 0, unless it is given by hand
    start = theta @ loss.to_phi  # Phi is scaled, and this undoes that.
    model = Logistic(loss.phi, start, *cost(loss, theta), descent, best)
    yield model.step("start")

    # The batch i is all the points, or just one for SGD.
    for t, i in enumerate(descent.batches(data.ids, rng), start=1):
        P = h(theta, Phi[:, i])
        g = gradient(P, Y[:, i], Phi[:, i]) + theta @ L
        g[0] = 0  # the baseline stays
        if params.solver == "newton":
            d = solve(hessian(P, Phi, L), g)  # H⁻¹∇J
            limit = np.inf if params.init == "manual" else model.J
            alpha = line_search(loss, theta, d, limit)  # 1, as a rule
        else:
            d, alpha = g, descent.rate(t)
        before, theta = theta, theta - alpha * d

        if descent.size == 1 and t < descent.last and not worth_showing(t):
            yield None  # J needs every point, so SGD seldom works it out.
            continue
        update = Update(t, before, alpha, i)
        model = model.moved(loss, theta, cost(loss, theta), update)
        if is_over(model, len(data), params, gain=np.vdot(g, d)):
            break
        yield model.step(params.solver) if worth_showing(t) else None

    # A J that has stopped falling may only be levelling off for ever.
    best = best or (yield from loss.minimum(before, steps=1))
    converged = has_converged(model.J, best, params)
    yield replace(model, best=best).step(params.solver, converged=converged)


def gradient(P: Array, Y: Array, Phi: Array) -> Array:
    """∇J = (1/n) Σᵢ (h(xᵢ) − yᵢ) φ(xᵢ)"""
    return (P - Y) @ Phi.T / Phi.shape[1]


def h(theta: Array, Phi: Array) -> Array:
    """Each class's probability. Of two, the second has σ(θᵀφ(x))."""
    z = theta @ Phi
    if len(z) == 2:
        return sigmoid(z - z[::-1])  # σ(−θᵀφ) and σ(θᵀφ)
    return softmax(z, axis=0)  # exp(zₖ) / (1 + Σⱼ exp(zⱼ)), as z₀ = 0


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + exp(−z))"""
    return 1 / (1 + np.exp(-np.maximum(z, -600)))


class Logistic(Trained):
    def scores(self, X: Array) -> Array:
        return h(self.theta, self.phi.at(X)).T
