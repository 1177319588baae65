"""Gradient boosting: fit a tree to what is still wrong, add a share of it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.trees.fit import allowed_cuts, halfway
from playground.algorithms.regress.gradient_boosting.params import Params
from playground.core import Array, Dataset, Step, Steps


def fit(data: Dataset, params: Params, rng: Generator) -> Steps["Ensemble"]:
    x, y = data.points[data.x.argsort()].T.copy()
    nu, squared = params.learning_rate, params.loss == "squared"
    depth, min_leaf = params.max_depth, params.min_leaf
    start = best_constant(y, squared) if params.start == "best" else 0.0
    F = Staircase(np.empty(0), np.array([start]))
    r = y - F(x)
    model, L = Ensemble(F), {"loss": loss(r, squared)}
    yield Step(model, kind="start", iteration=0, metrics=L)

    for m in range(1, params.rounds + 1):
        h = Staircase(*fit_tree(x, r, squared, depth, min_leaf))
        if np.abs(h.heights).max() <= 1e-14 * np.abs(y).max():
            break  # only rounding is left to fit
        fitted = replace(model, waiting=h)
        yield Step(fitted, kind="fit", iteration=m - 1, metrics=L)

        F = F.plus(nu, h)
        r = y - F(x)
        model, L = Ensemble(F, (*model.trees, h)), {"loss": loss(r, squared)}
        yield Step(model, kind="add", iteration=m, metrics=L)
    yield Step(model, kind="end", iteration=len(model.trees), metrics=L)


def loss(r: Array, squared: bool) -> float:
    """L = (1/n) Σ rᵢ², or (1/n) Σ |rᵢ|."""
    return (r @ r if squared else np.abs(r).sum()) / len(r)


def best_constant(r: Array, squared: bool) -> float:
    """argmin_γ L(r − γ): the mean, or the median."""
    return r.sum() / len(r) if squared else np.median(r)


def fit_tree(
    x: Array, r: Array, squared: bool, depth: int, min_leaf: int
) -> tuple[Array, Array]:
    """Cut by least squares on −∂L/∂F. Each leaf gets argmin_γ L(r − γ)."""
    g = r if squared else np.sign(r)  # −∂L/∂F, up to a factor
    ends, negligible = [0, len(x)], 1e-20 * (g @ g)
    for _ in range(depth):
        # x is sorted, so a leaf is the run of rows between two ends.
        for a, b in pairwise(ends):
            i, gain = best_split(x[a:b], g[a:b], min_leaf)
            if gain > negligible:
                ends = sorted([*ends, a + i])
    cuts = np.array(ends[1:-1], dtype=int)
    gamma = [best_constant(r[a:b], squared) for a, b in pairwise(ends)]
    return halfway(x[cuts - 1], x[cuts]), np.array(gamma)


def best_split(x: Array, g: Array, min_leaf: int) -> tuple[int, float]:
    """The i for which parting g[:i] from g[i:] lowers their variance most."""
    n, sums = len(g), g.cumsum()
    i = allowed_cuts(x, min_leaf)
    if len(i) == 0:
        return 0, 0.0
    # The variance falls by n_L n_R (ḡ_L − ḡ_R)² / n², which comes to this.
    gains = (sums[i - 1] - i * (sums[-1] / n)) ** 2 / (i * (n - i))
    return int(i[gains.argmax()]), gains.max()


@dataclass(frozen=True, eq=False)
class Staircase:
    """A tree on one axis is a staircase, and so is any sum of such trees."""

    edges: Array  # rising; an x on an edge belongs to the stair on its left
    heights: Array  # one more than the edges

    def __call__(self, x: Array) -> Array:
        return self.heights[self.edges.searchsorted(x)]

    def plus(self, nu: float, h: "Staircase") -> "Staircase":
        """F + ν h"""
        edges = np.union1d(self.edges, h.edges)
        x = np.append(edges, np.inf)  # one x on each stair
        return Staircase(edges, self(x) + nu * h(x))


@dataclass(frozen=True, eq=False)
class Ensemble:
    F: Staircase  # F₀ + ν Σₘ hₘ
    trees: tuple[Staircase, ...] = ()
    waiting: Staircase | None = None  # a tree that is fitted, but not added

    def predict(self, x: Array) -> Array:
        return self.F(x)
