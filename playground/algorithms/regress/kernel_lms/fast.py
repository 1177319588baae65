"""Kernel LMS on many points: the same fit, with models that predict faster."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.regress.kernel_lms.params import Params
from playground.algorithms.regress.kernel_lms.fit import KernelSum, fit as plain_fit
from playground.core import Array, Dataset, Steps
from playground.core.view import in_blocks
from playground.numerics.kernels import Rbf


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[KernelSum]:
    for step in plain_fit(data, params, rng):
        yield step and replace(step, model=QuickSum(**vars(step.model)))


class QuickSum(KernelSum):
    def predict(self, x: Array) -> Array:
        k, points = self.descent.k, self.descent.x
        if np.array_equal(x, points):
            return self.descent.y - self.errors
        if isinstance(k, Rbf):
            return in_blocks(super().predict, x, 32)
        return k.features(x[:, None]) @ (self.beta @ k.features(points[:, None]))
