"""Kernel LMS on many points or over many steps: the updates between two steps are summed as a geometric series."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.descent.fit import milestones
from playground.algorithms.regress.kernel_lms.fit import TIMELINE, KernelSum, kernel
from playground.algorithms.regress.kernel_lms.outlook import Outlook
from playground.algorithms.regress.kernel_lms.params import MOST_ITERATIONS, Params
from playground.algorithms.regress.kernel_lms.spectrum import geometric_sums, spectrum
from playground.core import Array, Dataset, Steps
from playground.core.view import in_blocks
from playground.numerics.kernels import Polynomial

FEW_POINTS, MANY_POINTS, FEW_STEPS = 50, 400, 300


def needed(data: Dataset, params: Params) -> bool:
    """A few points take the plain way, if it will end soon."""
    if len(data) > FEW_POINTS:
        return True
    if (params.iterations or MOST_ITERATIONS) <= FEW_STEPS:
        return False
    outlook = Outlook(data.x, data.y, *np.linalg.eigh(kernel(data.x, data.x, params)), params)
    t = milestones(FEW_STEPS, *TIMELINE)[-2]
    return outlook.alpha >= outlook.limit or not outlook.should_stop(outlook.errors_after(data.y, t), t)


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[KernelSum]:
    lam, U = yield from spectrum(data.x, params)
    outlook = Outlook(data.x, data.y, lam, U, params)
    kind, alpha, done = QuickSum if len(data) > MANY_POINTS else KernelSum, outlook.alpha, 0
    h = kind(np.zeros(len(data)), data.y, outlook)
    yield h.step("start", 0)
    for t in milestones(params.iterations or MOST_ITERATIONS, *TIMELINE):
        steps, done = t - done, t
        summed = steps * h.errors
        if steps > 1:
            summed += U @ ((geometric_sums(alpha * lam, steps) - steps) * (h.errors @ U))
        beta = h.beta + alpha * summed
        h = kind(beta, data.y - U @ (lam * (beta @ U)), outlook)
        yield h.step("update", t)
        if outlook.should_stop(h.errors, t):
            break
    yield h.step("end", t, outlook.has_converged(h.errors, t))


class QuickSum(KernelSum):
    def predict(self, x: Array) -> Array:
        points, params = self.outlook.x, self.outlook.params
        if np.array_equal(x, points):
            return self.outlook.y - self.errors
        if params.kernel == "rbf":
            return in_blocks(super().predict, x, 32)
        features = Polynomial(params.degree).features
        return features(x[:, None]) @ (self.beta @ features(points[:, None]))
