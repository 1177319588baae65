"""A start that is typed, and SGD in the order of the rows."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.descent.fit import Descent
from playground.algorithms.families.log_loss.params import Params
from playground.core import Array
from playground.numerics import LogLoss


def first_theta(loss: LogLoss, params: Params) -> Array:
    theta = np.zeros((len(loss.Y), len(loss.Phi)))
    if params.init == "manual":  # Then Phi is not scaled.
        theta[-len(params.start) :] = params.start
    return theta


class InTurn(Descent):
    def batches(self, ids: Array, rng: Generator) -> Iterator[Any]:
        return itertools.cycle(np.arange(len(ids))[:, None])
