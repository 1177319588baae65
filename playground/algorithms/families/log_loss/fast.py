"""Long descents, Newton's method for two classes, and the probabilities on a grid."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss import Params
from playground.algorithms.families.log_loss.objective import solved
from playground.algorithms.families.log_loss.training import Trained, batches, prepare
from playground.core import Array, Dataset, FastPath, Steps
from playground.numerics.softmax_grids import softmax_of_products, softmax_of_sums


def fast_path(
    model: type[Trained], plain: Callable[[Dataset, Params, Generator], Steps[Trained]], baseline: bool
) -> FastPath:
    def descend(data: Dataset, params: Params, rng: Generator) -> Steps[Trained]:
        """Descent never needs the last digits of a tiny error, so it does without their safeguards."""
        run = yield from prepare(data, params, model, baseline)
        theta = run.loss.origin().theta
        yield run.start(theta)
        for i in batches(data, params, rng):
            Phi, alpha = run.loss.Phi[:, i], run.learning_rate()
            z = theta @ Phi
            P = np.exp(z - z.max(axis=0))
            step = (P / P.sum(axis=0) - run.loss.Y[:, i]) @ Phi.T * (alpha / Phi.shape[1])
            if params.penalty:
                step += alpha * theta @ run.loss.L
            if baseline:
                step[0] = 0
            theta = theta - step
            yield run.step(theta, alpha, i)
            if run.over:
                return

    def newton(data: Dataset, params: Params) -> Steps[Trained]:
        """With two classes and a baseline, only one row of θ moves."""
        run = yield from prepare(data, params, model, baseline)
        theta, A, L = run.loss.origin().theta, run.loss.against, run.loss.L
        shares = A / len(data)
        yield run.start(theta)
        while not run.over:
            odds = np.exp(np.minimum(np.maximum(theta[1] @ A, -600), 600))  # against each point's own class
            right = 1 / (1 + odds)
            wrong = odds * right
            g, d = np.zeros((2, *theta.shape))
            g[1] = shares @ wrong + theta[1] @ L
            d[1] = solved((shares * (wrong * right)) @ A.T + L, g[1])
            alpha = yield from run.line_search(g, d)
            theta = theta - alpha * d
            yield run.step(theta, alpha, slice(None))

    def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Trained]:
        if params.solver != "newton":
            return descend(data, params, rng)
        return newton(data, params) if baseline and len(data.classes) == 2 else plain(data, params, rng)

    def needed(data: Dataset, params: Params) -> bool:
        if params.solver == "newton":
            return baseline and len(data.classes) == 2 and len(data) > 160
        return params.iterations is None or params.iterations > 200

    return FastPath(field=field, fit=fit, needed=needed)


def field(model: Trained, xs: Array, ys: Array) -> Array:
    phi, theta = model.phi, model.theta
    if phi.degree == 1:
        x, y = (xs - phi.centre[0]) / phi.scale[0], (ys - phi.centre[1]) / phi.scale[1]
        if (shares := softmax_of_sums(theta[:, :1] + theta[:, 1:2] * x, theta[:, 2:] * y)) is not None:
            return shares
    up, across = phi.factors(theta, xs, ys)
    return softmax_of_products(up, across[None])
