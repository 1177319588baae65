"""A regression tree whose steps share one table, so that a deep one takes time and memory in step with its size."""

from collections.abc import Generator as Work
from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.trees.fit import allowed_cuts, halfway
from playground.algorithms.families.trees.picture import questions_on_x
from playground.algorithms.families.trees.table import Trees
from playground.algorithms.regress.regression_tree.fit import MEAN, RSS, SIZE, TIE, record, rss_after
from playground.algorithms.regress.regression_tree.params import Params
from playground.algorithms.regress.regression_tree.picture import split_caption
from playground.algorithms.regress.regression_tree.working import total_rss
from playground.core import Array, Dataset, Step, Steps

FEW_LEAVES = 64
"""The plain fit copies the tree at each split, which costs little up to this size."""


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 200 and (params.max_depth is None or 2**params.max_depth > FEW_LEAVES)


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Stage"]:
    x, y = data.points[data.x.argsort()].T
    yield Step(Stage(Trees(*_leaves(1), np.array([record(y)]), np.zeros(1, int)), 1), kind="start")
    tree, parents, falls = yield from _grown(x, y, params)
    # Summed from the end, so that a small RSS is not the difference of two large ones.
    taken = tree.value[parents, RSS] - tree.value[1::2, RSS] - tree.value[2::2, RSS]
    totals, questions = np.append(total_rss(tree), np.maximum(taken, 0)[::-1]).cumsum()[::-1], questions_on_x(data)
    for split, (node, fall) in enumerate(zip(parents, falls, strict=True)):
        # A long run words its steps at once, and only here does that need no copy of the tree.
        caption = split_caption(tree.value[node, SIZE], questions.asked(tree, node), *totals[split : split + 2])
        yield Step(Stage(tree, 2 * split + 3, node, fall), caption, kind="split")
    yield Step(Stage(tree, len(tree.axis)), kind="end")


def _leaves(count: int) -> tuple[Array, Array, Array]:
    return np.zeros(count, np.int8), np.full(count, np.inf), np.arange(count)


def _grown(x: Array, y: Array, params: Params) -> Work[None, None, tuple[Trees, list[int], list[float]]]:
    """The whole tree, its splits in the order in which they were made, and what each took off the RSS."""
    records = np.empty((2 * len(x), 3))
    offers: list[tuple[float, int, int, int, int, int]] = []

    def add_leaf(leaf: int, start: int, stop: int, depth: int) -> None:
        if stop - start == 1:
            records[leaf] = 1, y[start], 0
            return
        own, cuts = y[start:stop], allowed_cuts(x[start:stop], params.min_leaf)
        records[leaf] = record(own)
        if depth != params.max_depth and len(cuts) and (records[leaf, RSS] or np.ptp(own)):
            before, after = records[leaf, RSS], rss_after(own, cuts)
            best = (after <= after.min() + TIE * before).argmax()
            heappush(offers, (float(after[best] - before), leaf, start, start + int(cuts[best]), stop, depth))

    parents, falls, places = list[int](), list[float](), list[int]()
    add_leaf(0, 0, len(x), 0)
    while offers:
        change, leaf, start, cut, stop, depth = heappop(offers)
        add_leaf(2 * len(parents) + 1, start, cut, depth + 1)
        add_leaf(2 * len(parents) + 2, cut, stop, depth + 1)
        parents.append(leaf)
        falls.append(-change)
        places.append(cut)
        yield None
    size, beyond = 2 * len(parents) + 1, np.array(places, dtype=int)
    tree = Trees(*_leaves(size), records[:size], np.zeros(1, int))
    tree.threshold[parents], tree.child[parents] = halfway(x[beyond - 1], x[beyond]), np.arange(1, size, 2)
    return tree, parents, falls


@dataclass(frozen=True)
class Stage:
    """A `Tree` whose nodes are the first rows of a table that all the steps share."""

    whole: Trees
    size: int
    newest: int | None = None
    fall: float = 0.0

    @property
    def nodes(self) -> Trees:
        return self.whole.pruned(self.size)

    def predict(self, x: Array) -> Array:
        return self.nodes.predict(np.c_[x, x])[:, MEAN]
