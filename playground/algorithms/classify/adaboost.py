"""AdaBoost (SAMME): fit a small tree, give more weight to the points that it misses, and repeat."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, Layer, Offer, Points, PointStyle, Step, Steps, View,
    Working, count, integer, number, percent,
)  # fmt: skip
from playground.maths.growing import SmallTrees, SortedPoints
from playground.maths.impurity import Gini
from playground.maths.trees import Trees, joined, vote_field, vote_shares
from playground.sketch.boosting import earlier_cuts, error_chart, newest_learner, says_chart
from playground.sketch.cuts import Questions, sharp_regions, tally, winner_label

MAX_DEPTH = 8
LEAST_WEIGHT = 1e-100
"""Keeps a point that is always right from fading to exactly 0, where it could never come back."""


@dataclass(frozen=True)
class Params:
    rounds: int = integer(50, low=1, high=500, slider=(1, 200), label="Rounds", help="How many trees to add.")
    max_depth: int = integer(
        1, low=1, high=MAX_DEPTH, label="Tree depth", help="The depth of each tree. A tree of depth 1 is a stump."
    )


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    n, classes = len(data), len(data.classes)
    learner = SmallTrees(SortedPoints(data.points, data.labels), Gini(classes), params.max_depth)
    kind = "stump" if params.max_depth == 1 else "tree"
    weights, votes = np.full(n, 1 / n), np.zeros((n, classes))
    model = Model(classes, (), (), weights, missed=np.zeros(n, dtype=bool), error=0.0)
    ending = f"Done, with {count(params.rounds, kind)}"

    for t in range(1, params.rounds + 1):
        tree = (yield from learner.best(weights)).voting()
        verdicts = tree.value[tree.leaves_at(data.points)[0]]
        missed = verdicts != data.labels
        error = float(weights @ missed)
        if error >= 1 - 1 / classes - 1e-12:
            if t == 1:
                raise no_better_than_chance(data, params)
            ending = f"Stopped, as {kind} {t} is no better than guessing"
            break

        say = math.log((1 - error) / error) + math.log(classes - 1) if error else math.inf
        votes[np.arange(n), verdicts] += say
        model = Model(classes, (*model.trees, tree), (*model.says, say), weights, missed, error)
        errors = {"vote": np.count_nonzero(votes.argmax(axis=1) != data.labels) / n, "newest": error}
        caption = f"Round {t}: the new {kind} misses {percent(error)} of the weight, so its say is {number(say)}."
        yield Step(model, caption, iteration=t, metrics=errors)
        if not error:
            ending = f"Stopped, as {kind} {t} is faultless and decides alone"
            break

        weights = weights * np.exp(say * missed)
        weights = np.maximum(weights / weights.sum(), LEAST_WEIGHT)
        model = replace(model, weights=weights, reweighted=True)
        news = f"multiply the weights of this {kind}'s misses by {number(math.exp(say))}, and rescale all to sum to 1"
        yield Step(model, f"Round {t}: {news}.", iteration=t)

    lost = len(np.setdiff1d(data.labels, data.labels[votes.argmax(axis=1) == data.labels]))
    worst = f", including all of {count(lost, 'class', 'classes')}" if lost and classes > 2 else ""
    caption = f"{ending}: the vote misses {percent(errors['vote'])} of the training points{worst}."
    yield Step(replace(model, finished=True), caption, iteration=len(model.trees))


def no_better_than_chance(data: Dataset, params: Params) -> CannotFit:
    cause = f"The first tree, of depth {params.max_depth}, is no better than guessing, so there is nothing to boost."
    if params.max_depth == MAX_DEPTH or len(np.unique(data.points, axis=0)) <= params.max_depth + 1:
        return CannotFit(f"{cause} Move the classes apart.")
    deeper = params.max_depth + 1
    return CannotFit(f"{cause} Use deeper trees.", Offer(f"Set the depth to {deeper}", params={"max_depth": deeper}))


@dataclass(frozen=True)
class Model:
    classes: int
    trees: tuple[Trees, ...]
    says: tuple[float, ...]
    weights: Array
    missed: Array
    """The points that the newest tree gets wrong, and their weight when it was fitted."""
    error: float
    reweighted: bool = False
    finished: bool = False

    @property
    def voters(self) -> tuple[Trees, Array]:
        """The trees and their says. An infinite say drowns all the others."""
        if math.isinf(self.says[-1]):
            return self.trees[-1], np.ones(1)
        return joined(self.trees), np.array(self.says)

    def scores(self, points: Array) -> Array:
        """Each class's share of the total say. It is a vote, not a probability."""
        return vote_shares(*self.voters, self.classes, points)

    def field(self, xs: Array, ys: Array) -> Array:
        return vote_field(*self.voters, self.classes, xs, ys)

    def summary(self) -> dict[str, Any]:
        return {"rounds": len(self.trees), "says": np.array(self.says)}

    def draw(self, view: View) -> Drawing:
        kind = "stump" if view.params.max_depth == 1 else "tree"
        yield sharp_regions(view, self.voters[0], "vote", full_lead=0.4)
        if view.shows("Earlier cuts"):
            yield earlier_cuts(view, self.trees if self.finished else self.trees[:-1])
        # A point's area is its weight, within limits that keep it visible and leave room for the others.
        sizes = np.clip(np.sqrt(self.weights * len(self.weights)), 0.5, 3.5)
        yield PointStyle(sizes=sizes, layer="Weights")
        yield error_chart(view, kind)
        yield says_chart(view.steps[-1].model.says, len(self.says))
        if self.finished:
            yield Fact("Rounds", f"{len(self.trees)}")
            if self.classes > 2**view.params.max_depth:
                depth = math.ceil(math.log2(self.classes))
                yield Offer(f"Use depth {depth}: a leaf for each class", params={"max_depth": depth})
            return

        yield from newest_learner(view, self.trees[-1], kind)
        ringed = view.data.points[self.missed]
        yield Points(ringed, "ring", size=0.4 + 0.6 * sizes[self.missed], layer="Its misses", legend="Its miss")
        yield Fact("Weighted error ε", percent(self.error))
        yield Fact("Say α", number(self.says[-1]))
        yield self.working(view.data)

    def working(self, data: Dataset) -> Working:
        tree, error, say = self.trees[-1], number(self.error), number(self.says[-1])
        lines = [f"ε = the weight of its misses ({np.count_nonzero(self.missed):,}) = {error}"]
        if len(tree.axis) == 3:
            yes, no = (data.classes[group] for group in tree.value[1:])
            lines.insert(0, f"If {Questions(data).asked(tree, 0)}, vote {yes}; otherwise {no}.")
        bonus = f" + ln {self.classes - 1}" if self.classes > 2 else ""
        lines.append(f"α = ln({number(1 - self.error)} / {error}){bonus} = {say}")
        if self.reweighted:
            lines.append(f"Each miss's weight × exp({say}) = {number(math.exp(self.says[-1]))}.")
            lines.append(f"The misses now hold {percent(self.weights[self.missed].sum())} of the weight.")
        return Working(f"Round {len(self.trees)}", lines)

    def probe(self, at: Array, view: View) -> Drawing:
        trees, says = self.voters
        verdicts = trees.value[trees.leaves_at(at[None])[:, 0]]
        if math.isinf(self.says[-1]):
            yield Working("At the probe", [f"The faultless tree decides alone: {view.data.classes[verdicts[0]]}."])
            return
        yield says_chart(view.steps[-1].model.says, len(says), verdicts)
        sums = []
        for group in np.unique(verdicts):
            terms = [number(say) for say in says[verdicts == group]]
            more = f" + {len(terms) - 3} more" if len(terms) > 3 else ""
            sums.append(f"{view.data.classes[group]}: {' + '.join(terms[:3])}{more}")
        votes = np.bincount(verdicts, says)
        yield winner_label(view, at, votes, f"{percent(votes.max() / votes.sum())} of the say")
        yield Working("At the probe", [*sums, *tally(view.data, "Total say", votes)])


ALGORITHM = Algorithm(
    id="adaboost",
    name="AdaBoost",
    task=CLASSIFY,
    order=120,
    params=Params,
    fit=fit,
    idea="Fit a weak tree to weighted points, then raise the weight of those it misses, so that the next tree attends "
    "to them. A point's size shows its weight. The trees vote, and the lower a tree's weighted error, the more say it "
    "has.",
    formulas=[
        Formula(r"\alpha_t = \ln\frac{1 - \varepsilon_t}{\varepsilon_t} + \ln(K - 1)"),
        Formula(r"w_i \leftarrow w_i \, e^{\alpha_t [h_t(x_i) \neq y_i]} / Z_t"),
        Formula(r"\hat{y} = \arg\max_k \sum_t \alpha_t [h_t(x) = k]"),
    ],
    things_to_try=[
        "Step through the first rounds: missed points swell, and the next stump turns to them.",
        "Flip one label deep inside a class: that point grows heavy.",
        "Add classes: a stump can name only two, so boosting may stall until the trees are deeper.",
        "Try XOR: no sum of stumps can make a chequerboard, but trees of depth 2 can.",
    ],
    layers=[
        Layer("Regions"),
        Layer("Weights"),
        Layer("Newest tree"),
        Layer("Its misses", on=False),
        Layer("Earlier cuts", on=False),
        Layer("Error curve"),
        Layer("Says", on=False),
    ],
    probabilities=True,
)
