"""EM with one pass for both the responsibilities and the likelihood, and its scores on a grid."""

import math

import numpy as np

from playground.algorithms.cluster.em.params import Params
from playground.algorithms.cluster.em.fit import (
    EMPTY, MAX_ROUNDS, Mixture, best_start, constrain, first_guess, m_step, narrowest,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.gaussians import log_density_factors, log_density_planes
from playground.numerics.exponentials import softmax_and_log_total, softmax_in_place
from playground.numerics.softmax_grids import softmax_of_products

FEW = 20_000
"""Up to this many pairs of a point and a component, the time goes into calls, so all components share each call."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.k * params.restarts > 320


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Mixture]:
    mu = yield from best_start(data, params, rng, _em)
    yield from _em(np.asfortranarray(data.points), mu, params)


def _em(X: Array, mu: Array, params: Params) -> Steps[Mixture]:
    kind, floor, (phi, Sigma) = params.covariance, narrowest(X, params.covariance), first_guess(X, mu, params)
    theta, ell = Mixture(phi, mu, *constrain(Sigma, phi, kind, floor)), -np.inf
    weigh, refit = (_e_step, _m_step) if len(X) * len(mu) <= FEW else (_e_step_of_many, m_step)
    for turn in range(MAX_ROUNDS + 1):
        before, (w, ell) = ell, weigh(X, theta)
        yield Step(theta, kind="m-step" if turn else "start", metrics={"likelihood": ell})
        if (settled := ell - before < params.tolerance * len(X)) or turn == MAX_ROUNDS:
            break
        yield Step(theta, kind="e-step", metrics={"likelihood": ell})
        phi, mu, Sigma = refit(X, w, theta.mu, theta.Sigma)
        theta = Mixture(phi, mu, *constrain(Sigma, phi, kind, floor), theta)
    yield Step(theta, kind="end", metrics={"likelihood": ell}, converged=settled and not theta.collapsed.any())


def _e_step_of_many(X: Array, theta: Mixture) -> tuple[Array, float]:
    """The responsibilities and the log-likelihood."""
    w, logs = softmax_and_log_total(theta.log_joint(X), axis=1)
    return w, float(logs.sum())


def _e_step(X: Array, theta: Mixture) -> tuple[Array, float]:
    """Each component's few numbers are quicker in plain Python. As in `gaussians`, it is p(x) p(y | x)."""
    whiteners, peaks = list[float](), list[float]()
    for phi, ((xx, xy), (_, yy)) in zip(theta.phi.tolist(), theta.Sigma.tolist(), strict=True):
        across, up = math.sqrt(2 * xx), math.sqrt(2 * (yy - xy / xx * xy))
        whiteners += 1 / across, 0, -xy / xx / up, 1 / up
        peaks.append(math.log(phi) - math.log(math.pi * across * up))
    white = np.array(whiteners).reshape(-1, 2, 2) @ (X.T - theta.mu[:, :, None])
    white *= white
    w, logs = softmax_and_log_total(np.array(peaks)[:, None] - (white[:, 0] + white[:, 1]))
    return w.T, float(logs.sum())


def _m_step(X: Array, w: Array, mu: Array, Sigma: Array) -> tuple[Array, ...]:
    n = w.sum(axis=0)
    if n.min() < EMPTY:
        return m_step(X, w, mu, Sigma)
    shares = w.T / n[:, None]
    mu = X[0] + shares @ (X - X[0])
    d = X.T - mu[:, :, None]
    return n / len(X), mu, (d * shares[:, None]) @ d.transpose(0, 2, 1)


def field(model: Mixture, xs: Array, ys: Array) -> Array:
    gaussians = model.mu, model.Sigma, np.log(model.phi)
    if factors := log_density_factors(xs, ys, *gaussians):
        return softmax_of_products(*factors)
    planes = log_density_planes(xs, ys, *gaussians)
    softmax_in_place(planes)
    return planes.transpose(1, 2, 0)
