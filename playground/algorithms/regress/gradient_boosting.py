"""Gradient boosting: fit a small tree to what the model still gets wrong, add a share of it, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.core import REGRESS
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, Step, Steps, Table, View, Working, choice, count,
    integer, number, real,
)  # fmt: skip
from playground.maths.staircases import Splitter, Staircase
from playground.plotting import curves
from playground.plotting.progress import progress_chart
from playground.sketch.cuts import digits_for
from playground.sketch.staircases import stairs, targets_chart

MAX_TABLE_ROWS = 8


@dataclass(frozen=True)
class Params:
    rounds: int = integer(30, low=1, high=500, slider=(1, 200), label="Rounds", help="How many trees to add.")
    learning_rate: float = real(
        0.2, low=0.001, high=1, log=True, label="Learning rate ν", help="The share of each tree that is added."
    )
    max_depth: int = integer(
        2, low=1, high=6, label="Tree depth", help="The depth of each tree. A tree of depth 1 is a single step."
    )
    min_leaf: int = integer(
        1, low=1, high=10_000, slider=(1, 50), label="Min leaf size", help="The fewest points that a leaf may hold."
    )
    loss: str = choice(
        {"squared": "Squared", "absolute": "Absolute"},
        label="Loss",
        help="Absolute error cuts on the residuals' signs alone, so an outlier pulls no harder than the rest.",
    )


class Loss(NamedTuple):
    name: str
    value: Callable[[Array], Any]
    downhill: Callable[[Array], Array]
    """The negative gradient at each point, up to a constant factor, from its residual."""
    best_constant: Callable[[Array], Any]
    constant_name: str


LOSSES = {
    "squared": Loss("mean squared error", lambda r: r @ r / len(r), lambda r: r, lambda r: r.sum() / len(r), "mean"),
    "absolute": Loss("mean absolute error", lambda r: np.abs(r).mean(), np.sign, np.median, "median"),
}


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    x, y = data.points[data.x.argsort()].T.copy()
    loss, rate = LOSSES[params.loss], params.learning_rate
    splitter = Splitter(x, params.max_depth, params.min_leaf)
    targets = "the residuals" if params.loss == "squared" else "the residuals' signs"
    ending, rounding = f"Done, with {count(params.rounds, 'tree')}", 1e-14 * np.abs(y).max()

    F = Staircase.level(loss.best_constant(y))
    residuals = y - F(x)
    model = Model(F, (), loss.value(residuals))
    yield model.step(0, f"Start flat, at the {loss.constant_name} of y: {number(F.heights[0], 4)}.")

    for m in range(1, params.rounds + 1):
        edges, leaves = splitter.grow(loss.downhill(residuals))
        tree = Staircase(edges, np.array([loss.best_constant(residuals[leaf]) for leaf in leaves]))
        if np.abs(tree.heights).max() <= rounding:
            ending = f"Stopped, as tree {m} would change nothing"
            break
        size = count(len(leaves), "leaf", "leaves")
        yield replace(model, before=None, waiting=tree).step(m - 1, f"Round {m}: fit a tree of {size} to {targets}.")

        before, F = F, F.plus(rate, tree)
        residuals = y - F(x)
        model = Model(F, (*model.trees, tree), loss.value(residuals), before)
        yield model.step(m, f"Round {m}: add {number(rate)} × the tree. The {loss.name} is {number(model.loss)}.")

    yield replace(model, before=None).step(len(model.trees), f"{ending}: the {loss.name} is {number(model.loss)}.")


@dataclass(frozen=True, eq=False)
class Model:
    F: Staircase
    """The starting level, plus ν times each of the trees."""
    trees: tuple[Staircase, ...]
    loss: float
    before: Staircase | None = None
    """What F was, if a tree has just been added."""
    waiting: Staircase | None = None
    """A tree that has been fitted, but not yet added."""

    def step(self, iteration: int, caption: str) -> Step:
        return Step(self, caption, iteration=iteration, metrics={"loss": self.loss})

    def predict(self, x: Array) -> Array:
        return self.F(x)

    def summary(self) -> dict[str, Any]:
        return {"rounds": len(self.trees), "loss": float(self.loss), "edges": self.F.edges, "heights": self.F.heights}

    def draw(self, view: View) -> Drawing:
        data, loss = view.data, LOSSES[view.params.loss]
        yield curves.residuals(view, self.F, layer="Residuals", legend="Residual", glide="residuals")
        if self.before:
            yield Lines(stairs(view, self.before), "dashed", layer="Last round", legend="Last round")
        edges = np.union1d(self.F.edges, self.waiting.edges) if self.waiting else None
        yield Lines(stairs(view, self.F, edges), "main", legend="F(x)", glide="F")

        # The first round's scale is kept, so that the residuals are seen to shrink.
        reach = view.remember("reach", lambda: np.abs(data.y - view.steps[0].model.F(data.x)).max() or 1.0)
        residuals = data.y - self.F(data.x)
        title = f"Residuals y − F(x), and tree {len(self.trees) + 1}" if self.waiting else "Residuals y − F(x)"
        yield targets_chart(view, title, residuals, max(reach, np.abs(residuals).max()), self.waiting, "Next tree")
        if view.params.loss == "absolute":
            yield targets_chart(view, "Their signs, which place the cuts", np.sign(residuals), 1.2, None, "Signs")
        yield progress_chart(view, loss.name.capitalize(), "loss", x_label="trees", layer="Loss")
        yield Fact("Trees", f"{len(self.trees)}")
        yield Fact("Stairs in F", f"{len(self.F.heights):,}")
        if tree := self.waiting or (self.before and self.trees[-1]):
            yield leaves_working(tree, len(self.trees) + bool(self.waiting), view)

    def probe(self, at: Array, view: View) -> Drawing:
        x, rate = at[:1], view.params.learning_rate
        start, answer = view.steps[0].model.F.heights[0], self.F(x)[0]
        says = np.array([tree(x)[0] for tree in self.trees])
        sums = start + rate * says.cumsum()
        rows = [(f"{m + 1}", number(says[m]), number(sums[m], 4)) for m in range(len(says))]
        if len(rows) > MAX_TABLE_ROWS:
            rows[4:-2] = [(f"{len(rows) - 6} more", number(says[4:-2].sum()), number(sums[-3], 4))]
        total = f"F = {number(start, 4)} + {number(rate)} × {curves.bracketed(says.sum(), 4)} = {number(answer, 4)}"
        table: list[str | Table] = [Table(("Tree", "Its leaf", "F so far"), rows), total] if rows else []
        where = number(x[0], 1 + digits_for(view.data.x))
        yield Working("At the probe", [f"At x = {where}, F starts at {number(start, 4)}.", *table])
        yield from curves.prediction(view, x[0], answer)


def leaves_working(tree: Staircase, m: int, view: View) -> Working:
    sizes = np.bincount(tree.edges.searchsorted(view.data.x))
    digits = 1 + digits_for(view.data.x)
    ends = [*(number(edge, digits) for edge in tree.edges), "the end"]
    rows = [
        (end, f"{size:,}", number(height), number(view.params.learning_rate * height))
        for end, size, height in zip(ends, sizes, tree.heights, strict=True)
    ]
    if len(rows) > MAX_TABLE_ROWS:
        rows[4:-2] = [(f"{len(rows) - 6} more", f"{sizes[4:-2].sum():,}", "", "")]
    rule = f"Each leaf holds the {LOSSES[view.params.loss].constant_name} of its points' residuals."
    return Working(f"Tree {m}", [rule, Table(("x up to", "Points", "Leaf", "× ν"), rows)])


ALGORITHM = Algorithm(
    id="gradient-boosting",
    name="Gradient boosting",
    task=REGRESS,
    order=70,
    params=Params,
    fit=fit,
    idea="Start with a flat line. Fit a small tree to the residuals, add a share ν of it, and repeat on what is left. "
    "For squared error the residuals are the loss's negative gradient, so this is gradient descent in which each step "
    "is a tree. Another loss gives the trees another gradient to fit.",
    formulas=[
        Formula(r"r_i = y_i - F_{m-1}(x_i)"),
        Formula(r"h_m = \text{a tree fitted to } r_i", when={"loss": "squared"}),
        Formula(r"h_m = \text{a tree cut on sign}(r_i)", when={"loss": "absolute"}),
        Formula(r"F_m(x) = F_{m-1}(x) + \nu \, h_m(x)"),
    ],
    things_to_try=[
        "Step through the first rounds: each tree goes where the residuals are large, and they shrink.",
        "Set ν to 1 and add rounds: the staircase chases the noise. Hold out test points to see the cost.",
        "Drag one point far up, then switch to absolute error: the spike all but goes.",
        "Look beyond the last point: trees can only carry on flat.",
    ],
    layers=[
        Layer("Residuals"),
        Layer("Last round"),
        Layer("Next tree"),
        Layer("Signs", on=False, when={"loss": "absolute"}),
        Layer("Loss", on=False),
    ],
)
