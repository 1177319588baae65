"""Softmax regression: each class has a score θₖᵀφ(x), and the
probabilities are their normalised exponentials.

Adding one vector to every row of θ changes no probability. Starting from
0, the rows always sum to 0.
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


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Softmax"]:
    loss, descent, best = yield from set_up(data, params, baseline=False)
    # Phi holds φ(x) and Y the one-hot label, a column a point. L is λ/n.
    Phi, Y, L = loss.Phi, loss.Y, loss.L
    theta = first_theta(loss, params)  # 0, unless it is given by hand
    start = theta @ loss.to_phi  # Phi is scaled, and this undoes that.
    model = Softmax(loss.phi, start, *cost(loss, theta), descent, best)
    yield model.step("start")

    # The batch i is all the points, or just one for SGD.
    for t, i in enumerate(descent.batches(data.ids, rng), start=1):
        P = h(theta, Phi[:, i])
        g = gradient(P, Y[:, i], Phi[:, i]) + theta @ L
        if params.solver == "newton":
            # H⁻¹∇J, with the first row held still and then the rows
            # centred. Centring takes L/K out of the penalty's curvature.
            H = hessian(P, Phi, L) - L[:, None] / len(Y)
            d = solve(H, g - theta.mean(axis=0) @ L)
            d += (theta - d).mean(axis=0)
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
    """∇ₖJ = (1/n) Σᵢ (p(k|xᵢ) − 1{yᵢ = k}) φ(xᵢ)"""
    return (P - Y) @ Phi.T / Phi.shape[1]


def h(theta: Array, Phi: Array) -> Array:
    """p(k|x) = exp(θₖᵀφ(x)) / Σⱼ exp(θⱼᵀφ(x))"""
    return softmax(theta @ Phi, axis=0)


class Softmax(Trained):
    def scores(self, X: Array) -> Array:
        return h(self.theta, self.phi.at(X)).T
