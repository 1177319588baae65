"""The closest pair without searching the whole table for each merge."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.hierarchical.params import Params
from playground.algorithms.cluster.hierarchical.fit import Tree, fit as plain_fit
from playground.core import Array, Dataset, Steps


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 250


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Tree]:
    """Under these linkages a merge never brings a cluster nearer, so a row's old minimum is a floor for its new one."""
    floors = np.zeros(len(data))

    def argmin(D: Array) -> int:
        while True:
            b = int(D[a := int(floors.argmin())].argmin())
            if D[a, b] <= floors[a]:
                return a * len(D) + b
            floors[a] = D[a, b]

    return plain_fit(data, params, rng, argmin)
