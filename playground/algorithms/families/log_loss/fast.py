"""Long descents, and the probabilities on a grid."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.log_loss import Params
from playground.algorithms.families.log_loss.training import Trained, batches, prepare
from playground.core import Array, Dataset, FastPath, Steps
from playground.numerics.softmax import softmax_in_place


def fast_path(model: type[Trained], baseline: bool) -> FastPath:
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

    return FastPath(field=field, fit=descend, needed=needed)


def needed(data: Dataset, params: Params) -> bool:
    return params.solver != "newton" and (params.iterations is None or params.iterations > 200)


def field(model: Trained, xs: Array, ys: Array) -> Array:
    """The terms may cancel, so they are summed in double precision, in bands that stay in the cache."""
    two = len(model.theta) == 2
    planes = np.empty((len(model.theta), len(ys), len(xs)), dtype=np.float32 if two else float)
    up, across = model.phi.factors(model.theta[:1] - model.theta[1:] if two else model.theta, xs, ys)
    with np.errstate(over="ignore"):
        for start in range(0, len(ys), 64):
            band = planes[:, start : start + 64]
            band[int(two) :] = up[:, start : start + 64] @ across
            if two:
                np.divide(1, 1 + np.exp(band[1]), out=band[1])
                np.subtract(1, band[1], out=band[0])
            else:
                softmax_in_place(band)
    return np.moveaxis(planes, 0, -1)
