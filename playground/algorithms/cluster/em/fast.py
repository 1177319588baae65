"""EM with one pass for both the responsibilities and the likelihood, and its scores on a grid."""

import numpy as np

from playground.algorithms.cluster.em import MAX_ROUNDS, Params, require_width
from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.cluster.em.fit import EMPTY, Mixture, m_step
from playground.algorithms.cluster.em.starts import best_start, first_guess
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.gaussians import log_density_factors, log_density_planes
from playground.numerics.softmax import softmax_and_log_total, softmax_in_place
from playground.numerics.softmax_grids import softmax_of_products

FEW = 20_000
"""Up to this many pairs of a point and a component, the time goes into calls, so all components share each call."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.k * params.restarts > 320


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Mixture]:
    X = np.asfortranarray(data.points)
    require_width(X, shape := Shape(params.covariance, X))
    mu = yield from best_start(data, params, rng, shape, _em)
    yield from _em(X, mu, shape, params.tolerance)


def _em(X: Array, mu: Array, shape: Shape, tol: float) -> Steps[Mixture]:
    theta, ell = Mixture(*first_guess(X, mu, shape)), -np.inf
    refit = _m_step if len(X) * len(mu) <= FEW else m_step
    for turn in range(MAX_ROUNDS + 1):
        w, logs = softmax_and_log_total(theta.log_joint(X), axis=1)
        before, ell = ell, float(logs.sum())
        yield Step(theta, kind="m-step" if turn else "start", metrics={"likelihood": ell})
        if (settled := ell - before < tol * len(X)) or turn == MAX_ROUNDS:
            break
        yield Step(theta, kind="e-step", metrics={"likelihood": ell})
        theta = refit(X, w, theta, shape)
    yield Step(theta, kind="end", metrics={"likelihood": ell}, converged=settled and not theta.collapsed.any())


def _m_step(X: Array, w: Array, old: Mixture, shape: Shape) -> Mixture:
    n = w.sum(axis=0)
    if n.min() < EMPTY:
        return m_step(X, w, old, shape)
    shares = w.T / n[:, None]
    mu = X[0] + shares @ (X - X[0])
    d, phi = X.T - mu[:, :, None], n / len(X)
    return Mixture(phi, mu, *shape.nearest((d * shares[:, None]) @ d.transpose(0, 2, 1), phi), old)


def field(model: Mixture, xs: Array, ys: Array) -> Array:
    gaussians = model.mu, model.Sigma, np.log(model.phi)
    if factors := log_density_factors(xs, ys, *gaussians):
        return softmax_of_products(*factors)
    planes = log_density_planes(xs, ys, *gaussians)
    softmax_in_place(planes)
    return planes.transpose(1, 2, 0)
