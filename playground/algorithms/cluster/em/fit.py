"""EM for a mixture of Gaussians: find responsibilities, refit, repeat."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field

import numpy as np

from playground.algorithms.cluster.em.params import Params
from playground.algorithms.families.clustering.fit import (
    first_lowest, kmeans_centres, last_steps, nearest_centres, oldest_first,
    random_rows,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps
from playground.numerics import log_densities, log_sum_exp, softmax

MAX_ROUNDS = 500
EMPTY = 1e-8  # with less of a point than this, a component stays as it is
TINY = np.exp(-600)  # the least weight, so that log φ is finite


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    mu = yield from best_start(data, params, rng, em)
    yield from em(data.points, mu, params)


def em(X: Array, mu: Array, params: Params) -> Steps:
    """From the means mu, until the log-likelihood ℓ stops rising."""
    kind, floor = params.covariance, narrowest(X, params.covariance)
    phi, Sigma = first_guess(X, mu, params)
    Sigma, collapsed = constrain(Sigma, phi, kind, floor)
    theta = Mixture(phi, mu, Sigma, collapsed)
    ell = log_likelihood(X, theta)
    yield Step(theta, kind="start", metrics={"likelihood": ell})
    for _ in range(MAX_ROUNDS):
        w = e_step(X, phi, mu, Sigma)
        yield Step(theta, kind="e-step", metrics={"likelihood": ell})

        phi, mu, Sigma = m_step(X, w, mu, Sigma)
        Sigma, collapsed = constrain(Sigma, phi, kind, floor)
        theta = Mixture(phi, mu, Sigma, collapsed, theta)
        before, ell = ell, log_likelihood(X, theta)
        yield Step(theta, kind="m-step", metrics={"likelihood": ell})
        if settled := ell - before < params.tolerance * len(X):
            break
    ok = settled and not collapsed.any()
    yield Step(theta, kind="end", metrics={"likelihood": ell}, converged=ok)


def e_step(X: Array, phi: Array, mu: Array, Sigma: Array) -> Array:
    """wᵢⱼ = φⱼ N(xᵢ; μⱼ, Σⱼ) / Σₗ φₗ N(xᵢ; μₗ, Σₗ)"""
    return softmax(np.log(phi) + log_densities(X, mu, Sigma), axis=1)


def m_step(X: Array, w: Array, mu: Array, Sigma: Array) -> tuple[Array, ...]:
    """φⱼ, μⱼ, Σⱼ = the share, mean and covariance, weighting xᵢ by wᵢⱼ."""
    n = w.sum(axis=0)  # how many points each is responsible for
    phi, mu, Sigma = np.maximum(n / len(X), TINY), mu.copy(), Sigma.copy()
    offsets = X - X[0]  # their mean loses no digits far from the origin
    for j in np.flatnonzero(n >= EMPTY):
        mu[j] = X[0] + w[:, j] @ offsets / n[j]
        d = X - mu[j]
        Sigma[j] = (w[:, j] * d.T) @ d / n[j]
    return phi, mu, Sigma


def log_likelihood(X: Array, theta: "Mixture") -> float:
    """ℓ = Σᵢ log Σⱼ φⱼ N(xᵢ; μⱼ, Σⱼ)"""
    return float(log_sum_exp(theta.log_joint(X), axis=1).sum())


@dataclass(frozen=True)
class Mixture:
    phi: Array  # the weights, (k,)
    mu: Array  # the means, (k, 2)
    Sigma: Array  # the covariances, (k, 2, 2)
    collapsed: Array  # which are held at the narrowest width allowed
    old: "Mixture | None" = field(default=None, repr=False)  # a round ago

    def log_joint(self, X: Array) -> Array:
        """log p(xᵢ, zᵢ = j) = log φⱼ + log N(xᵢ; μⱼ, Σⱼ)"""
        return np.log(self.phi) + log_densities(X, self.mu, self.Sigma)

    def scores(self, X: Array) -> Array:
        return e_step(X, self.phi, self.mu, self.Sigma)


def constrain(
    Sigma: Array, phi: Array, kind: str, floor: Array
) -> tuple[Array, Array]:
    """The likeliest covariances of this kind, and which have collapsed."""
    if kind == "tied":  # all share their weighted mean
        Sigma = np.array([np.average(Sigma, axis=0, weights=phi)] * len(phi))
    elif kind == "diagonal":
        Sigma = Sigma * np.eye(2)
    elif kind == "spherical":
        Sigma = np.array([S.trace() / 2 * np.eye(2) for S in Sigma])
    # A Gaussian on one point, or on a line, would narrow for ever. So, in
    # units of the floor, any eigenvalue below 1 is raised to 1.
    Sigma, unit = Sigma.copy(), floor[:, None] * floor
    collapsed = np.linalg.eigvalsh(Sigma / unit)[:, 0] <= 1
    for j in collapsed.nonzero()[0]:
        values, V = np.linalg.eigh(Sigma[j] / unit)
        Sigma[j] = V @ np.diag(np.maximum(values, 1)) @ V.T * unit
    return Sigma, collapsed


def narrowest(X: Array, kind: str) -> Array:
    """The floor on a Gaussian's deviation, along x and along y."""
    rounding = 1e-13 * np.abs(X).max(axis=0) + 1e-30
    floor = np.maximum(1e-5 * X.std(axis=0), rounding)
    return np.full(2, np.hypot(*floor)) if kind == "spherical" else floor


def first_guess(X: Array, mu: Array, params: Params) -> tuple[Array, Array]:
    """Equal φⱼ, and upright Σⱼ as wide as the scatter round the means."""
    if params.init == "manual":  # or else as they were typed
        xx, xy, yy = params.covariances.T
        Sigma = np.c_[xx, xy, xy, yy].reshape(-1, 2, 2)
        return np.maximum(params.weights, TINY), Sigma
    k, d = len(mu), X - mu.take(nearest_centres(X, mu), axis=0)
    return np.full(k, 1 / k), np.array([np.diag(np.mean(d**2, axis=0))] * k)


def best_start(
    data: Dataset, params: Params, rng: np.random.Generator, run: Callable
) -> Generator[None, None, Array]:
    """Of several first means, those from which EM ends likeliest."""
    if params.init == "manual":
        return params.means
    X, ids, k, starts = np.asfortranarray(data.points), data.ids, params.k, []
    for r in rng.spawn(params.restarts):
        if params.init == "random":
            starts.append(X[random_rows(X, ids, k, r)])
        else:
            starts.append((yield from kmeans_centres(X, ids, k, r)))
    if params.init == "kmeans" and params.restarts == 1:  # no trial needed
        return starts[0][oldest_first(ids, nearest_centres(X, starts[0]), k)]
    ends = yield from last_steps([run(X, mu, params) for mu in starts])
    # A collapsed run owes its likelihood to the floor, so it is a last resort.
    sound = [i for i, end in enumerate(ends) if not end.model.collapsed.any()]
    tried = sound or list(range(len(ends)))
    best = tried[first_lowest([-ends[i].metrics["likelihood"] for i in tried])]
    c = ends[best].model.scores(X).argmax(axis=1)
    return starts[best][oldest_first(ids, c, k)]
