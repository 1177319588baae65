"""Long descents, Newton's method on many points or many weights, and the probabilities on a grid."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.descent.fit import ALL
from playground.algorithms.families.log_loss.by_hand import first_theta
from playground.algorithms.families.log_loss.fit import Trained, Update, cost, has_converged, is_over, set_up
from playground.algorithms.families.log_loss.params import Params
from playground.core import Array, Dataset, FastPath, Steps, worth_showing
from playground.numerics import LogLoss
from playground.numerics.softmax_grids import softmax_of_products, softmax_of_sums


def fast_path(kind: type[Trained], baseline: bool) -> FastPath:
    return FastPath(field=field, fit=partial(fit, kind, baseline), needed=needed)


def needed(data: Dataset, params: Params) -> bool:
    if params.solver == "newton":
        is_large = len(data) * len(data.classes) > 600 or len(data.classes) * params.degree > 4
        # The fast way shortens a step that overshoots, which the textbook does not.
        return is_large and params.init != "manual"
    return len(data) > 500 or params.iterations is None or params.iterations > 200


def fit(kind: type[Trained], baseline: bool, data: Dataset, params: Params, rng: Generator) -> Steps[Trained]:
    loss, descent, best = yield from set_up(data, params, baseline)
    theta, chance = first_theta(loss, params), float(np.log(len(loss.Y)))
    costs = cost(loss, theta) if theta.any() else (chance, chance)
    model = kind(loss.phi, theta @ loss.to_phi, *costs, descent, best)
    yield model.step("start")
    model = yield from _descend(model, loss, data, params, rng) if best else _newton(model, loss)
    yield model.step(params.solver, converged=has_converged(model.J, model.best, params))


def _newton(model: Trained, loss: LogLoss) -> Any:
    """It yields every step but the last, whose model it returns."""
    theta, t = np.zeros((len(loss.Y), len(loss.Phi))), 0
    for here in loss.newton(None, model.descent.last):
        if here:
            t += 1
            model = model.moved(loss, here.theta, (here.loss, here.data_loss), Update(t, theta, here.stride, ALL))
            if here.is_final or t == model.descent.last:
                return replace(model, best=here)
            theta = here.theta
        yield model.step("newton") if here and worth_showing(t) else None


def _descend(model: Trained, loss: LogLoss, data: Dataset, params: Params, rng: Generator) -> Any:
    """Likewise. Descent never needs the last digits of a tiny error, so it does without their safeguards."""
    theta, descent = first_theta(loss, params), model.descent
    for t, i in enumerate(descent.batches(data.ids, rng), start=1):
        columns = slice(i[0], i[0] + 1) if isinstance(i, np.ndarray) else i
        Phi, alpha = loss.Phi[:, columns], descent.rate(t)
        z = theta @ Phi
        P = np.exp(z - z.max(axis=0))
        change = (P / P.sum(axis=0) - loss.Y[:, columns]) @ Phi.T * (alpha / Phi.shape[1])
        if params.penalty:
            change += alpha * theta @ loss.L
        if loss.baseline:
            change[0] = 0
        before, theta, is_shown = theta, theta - change, worth_showing(t)
        if is_shown or not descent.size or t == descent.last:
            here = loss.at(theta)
            model = model.moved(loss, theta, (here.loss, here.data_loss), Update(t, before, alpha, i))
            if is_over(model, len(data), params, gain=np.inf):
                return model
        yield model.step(params.solver) if is_shown else None


def field(model: Trained, xs: Array, ys: Array) -> Array:
    phi, theta = model.phi, model.theta
    if phi.degree == 1:
        x, y = (xs - phi.centre[0]) / phi.scale[0], (ys - phi.centre[1]) / phi.scale[1]
        if (shares := softmax_of_sums(theta[:, :1] + theta[:, 1:2] * x, theta[:, 2:] * y)) is not None:
            return shares
    up, across = phi.factors(theta, xs, ys)
    return softmax_of_products(up, across[None])
