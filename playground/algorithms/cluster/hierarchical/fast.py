"""The whole tree first and its steps after, or among many ties the plain loop with a quicker search."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.hierarchical.params import Params
from playground.algorithms.cluster.hierarchical.fit import Tree, clusters_left, fit as plain_fit
from playground.algorithms.cluster.hierarchical.numbering import numbered
from playground.algorithms.cluster.hierarchical.rounds import NotInRounds, merges_of
from playground.core import Array, Dataset, Step, Steps
from playground.numerics.work import Work, finished


@dataclass(frozen=True)
class LinkedTree(Tree):
    ends: Array
    """As in `Merges`."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 100


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Tree]:
    X, n = data.points, len(data)
    yield Step(Tree(X, np.empty((0, 4)), n), kind="start")
    if (cut := (yield from _cut(X, params))) is None:
        steps = _one_at_a_time(data, params, rng)
        next(steps)
        yield from steps
        return
    for made in range(1, n):
        yield Step(Tree(X, cut.model.Z[:made], n - made), kind="merge")
    yield cut


def warm(data: Dataset, params: Params, rng: Generator, earlier: Tree) -> Steps[Tree] | None:
    cut = finished(_cut(data.points, params)) if needed(data, params) else None
    return iter([cut]) if cut else None


def _cut(X: Array, params: Params) -> Work[Step[Tree] | None]:
    """The last step, if rounds can find it."""
    try:
        Z, ends = numbered(X, (yield from merges_of(X, params.linkage)), params.linkage)
    except NotInRounds:
        return None
    return Step(LinkedTree(X, Z, clusters_left(Z, params), ends), kind="cut", iteration=len(X))


def _one_at_a_time(data: Dataset, params: Params, rng: Generator) -> Steps[Tree]:
    """A merge never brings a cluster nearer, so a row's old minimum is a floor for its new one."""
    floors = np.zeros(len(data))

    def argmin(D: Array) -> int:
        while True:
            b = int(D[a := int(floors.argmin())].argmin())
            if D[a, b] <= floors[a]:
                return a * len(D) + b
            floors[a] = D[a, b]

    return plain_fit(data, params, rng, argmin)
