"""EM with one pass for both the responsibilities and the likelihood, and its scores on a grid."""

import numpy as np

from playground.algorithms.cluster.em import MAX_ROUNDS, Params, require_width
from playground.algorithms.cluster.em.covariances import Shape
from playground.algorithms.cluster.em.fit import Mixture, m_step
from playground.algorithms.cluster.em.starts import best_start, first_guess
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.gaussians import log_density_planes
from playground.numerics.softmax import softmax_and_log_total

BAND = 130_000


def needed(data: Dataset, params: Params) -> bool:
    return len(data) * params.k * params.restarts > 750


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps[Mixture]:
    X = np.asfortranarray(data.points)
    require_width(X, shape := Shape(params.covariance, X))
    mu = yield from best_start(data, params, rng, shape, _em)
    yield from _em(X, mu, shape, params.tolerance)


def _em(X: Array, mu: Array, shape: Shape, tol: float) -> Steps[Mixture]:
    theta, ell = Mixture(*first_guess(X, mu, shape)), -np.inf
    for turn in range(MAX_ROUNDS + 1):
        w, logs = softmax_and_log_total(theta.log_joint(X), axis=1)
        before, ell = ell, float(logs.sum())
        yield Step(theta, kind="m-step" if turn else "start", metrics={"likelihood": ell})
        if (settled := ell - before < tol * len(X)) or turn == MAX_ROUNDS:
            break
        yield Step(theta, kind="e-step", metrics={"likelihood": ell})
        theta = m_step(X, w, theta, shape)
    yield Step(theta, kind="end", metrics={"likelihood": ell}, converged=settled and not theta.collapsed.any())


def field(model: Mixture, xs: Array, ys: Array) -> Array:
    """In single precision, and in bands that stay in the processor's cache."""
    planes = np.empty((len(model.phi), len(ys), len(xs)), dtype=np.float32)
    rows = max(1, BAND // (len(model.phi) * len(xs)))
    for start in range(0, len(ys), rows):
        logs = log_density_planes(xs, ys[start : start + rows], model.mu, model.Sigma, np.log(model.phi))
        logs -= logs.max(axis=0)
        band = np.exp(np.maximum(logs, -80, out=logs).astype(np.float32), out=planes[:, start : start + rows])
        band /= band.sum(axis=0)
    return np.moveaxis(planes, 0, -1)
