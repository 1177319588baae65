"""Kernel LMS: gradient descent on features that are never written out."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.kernel_lms.params import (
    Params,
    chosen_kernel,
)
from playground.algorithms.regress.kernel_lms.descent import (
    Descent, KernelMatrix, kernel_matrix, loss, strides,
)  # fmt: skip
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.distances import rounded


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["KernelSum"]:
    x, y, k = data.x, data.y, chosen_kernel(data, params)
    K = yield from kernel_matrix(k, x)  # Kᵢⱼ = k(xᵢ, xⱼ)
    alpha = params.learning_rate or rounded(1 / K.largest_eigenvalue)
    descent = Descent(k, x, y, K, alpha)
    if params.iterations is None:
        descent.require_reach()

    beta = np.zeros(len(x))
    h, J = KernelSum(beta, y, descent), {"loss": loss(y)}
    yield Step(h, kind="start", iteration=0, metrics=J)
    # Late in a run one update shows too little, so they come in batches.
    for t, updates in strides(params.iterations):
        if updates <= K.affordable_updates:
            for _ in range(updates):
                beta = update(beta, K, y, alpha)
        else:  # the same updates, summed as a geometric series
            beta = beta + alpha * K.summed_errors(h.errors, alpha, updates)
        errors = y - K @ beta
        h, J = KernelSum(beta, errors, descent), {"loss": loss(errors)}
        yield Step(h, kind="update", iteration=t, metrics=J)
        if descent.should_stop(errors, t, params.iterations):
            break
    converged = descent.at_limit(errors) or descent.within_tolerance(errors, t)
    yield Step(h, kind="end", iteration=t, metrics=J, converged=converged)


def update(beta: Array, K: KernelMatrix, y: Array, alpha: float) -> Array:
    """β ← β + α(y − Kβ): each β gains α times its point's error."""
    return beta + alpha * (y - K @ beta)


@dataclass(frozen=True)
class KernelSum:
    beta: Array  # one coefficient for each point
    errors: Array  # y − Kβ
    descent: Descent  # the kernel k, the points x and y, and the rate α

    def predict(self, x: Array) -> Array:
        """h(x) = Σᵢ βᵢ k(xᵢ, x)"""
        k, points = self.descent.k, self.descent.x
        return k(x[:, None], points[:, None]) @ self.beta
