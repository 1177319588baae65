"""AdaBoost in pictures and words."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.classify.adaboost.params import Params
from playground.algorithms.classify.adaboost.fit import Ensemble
from playground.algorithms.classify.adaboost.working import working as working
from playground.algorithms.families.trees.picture import (
    abridged_sum, clear_spot, cut_lines, own_boundary, sharp_regions, tally, winner_name,
)  # fmt: skip
from playground.algorithms.families.trees.table import Trees, joined, table
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Equation, Fact, Lines, Offer, Points, PointStyle, Step, Text, View, Working,
    count, number, percent, subscript,
)  # fmt: skip
from playground.plotting import progress_chart, rectangles, shortened


def caption(step: Step[Ensemble], before: Step[Ensemble] | None, data: Dataset, params: Params) -> str:
    model, kind, t, alpha = step.model, _learner_name(params), step.iteration, step.model.alphas[-1]
    if step.kind == "fit":
        news = f"the {kind} misses {percent(model.epsilon)} of the weight, so its estimator weight α is {number(alpha)}"
        return f"Round {t}: {news}."
    if step.kind == "reweight":
        news = f"multiply the weights of this {kind}'s misses by {number(math.exp(alpha))}, and rescale all to sum to 1"
        return f"Round {t}: {news}."
    ending = f"Done, with {count(t, kind)}"
    if not model.epsilon:
        ending = f"Stopped, as {kind} {t} is faultless and decides alone"
    elif t < params.rounds:
        ending = f"Stopped, as {kind} {t + 1} is no better than guessing"
    lost = len(np.setdiff1d(data.labels, data.labels[~model.wrong]))
    worst = f", including all of {count(lost, 'class', 'classes')}" if lost and model.K > 2 else ""
    return f"{ending}: the vote misses {percent(model.wrong.mean())} of the training points{worst}."


def _learner_name(params: Params) -> str:
    return "stump" if params.max_depth == 1 else "tree"


def summary(model: Ensemble, data: Dataset, params: Params) -> dict[str, Any]:
    return {"rounds": len(model.trees), "says": np.array(model.alphas)}


def draw(model: Ensemble, view: View) -> Drawing:
    kind, finished = _learner_name(view.params), view.step.kind == "end"
    yield sharp_regions(view, joined(model.trees if model.epsilon else model.trees[-1:]), "vote", full_lead=0.4)
    if view.shows("earlier-cuts") and (earlier := model.trees if finished else model.trees[:-1]):
        together = joined(earlier)
        yield Lines(cut_lines(together, *together.boxes(view.bounds)), "faint", layer="earlier-cuts")
    # A point's area is its weight, within limits that keep it visible and leave room for the others.
    sizes = np.clip(np.sqrt(model.w * len(model.w)), 0.5, 3.5)
    yield PointStyle(sizes=sizes, layer="weights")
    if model.K == 2:
        yield _equation(model)
    if view.shows("error-curve"):
        yield _error_chart(view, kind)
    if view.shows("estimator-weights"):
        yield _alphas_chart(view.steps[-1].model.alphas, len(model.alphas))
    if finished:
        yield Fact.of("rounds", "Rounds", len(model.trees))
        if 2**view.params.max_depth < model.K:
            depth = math.ceil(math.log2(model.K))
            yield Offer(f"Use depth {depth}: a leaf for each class", params={"max_depth": depth}, id="deepen")
        return

    yield from _newest_learner(view, table(model.trees[-1]), kind)
    ringed = view.data.points[model.missed]
    yield Points(ringed, "ring", size=0.4 + 0.6 * sizes[model.missed], layer="misclassified", legend="Its miss")
    yield Fact.share("weighted-error", "Weighted error ε", model.epsilon)
    yield Fact.of("estimator-weight", "Estimator weight α", model.alphas[-1])


def _equation(model: Ensemble) -> Equation:
    """Of two classes, between which each tree votes −1 or +1."""
    if math.isinf(model.alphas[-1]):
        return Equation(f"H(x) = h{subscript(len(model.alphas))}")
    terms = [f"{number(alpha)}h{subscript(t)}" for t, alpha in enumerate(model.alphas, 1)]
    return Equation(f"H(x) = sign({abridged_sum(terms)}), where each h is ±1")


def probe(model: Ensemble, at: Array, view: View) -> Drawing:
    verdicts, alphas = joined(model.trees).votes(at[None])[0], np.array(model.alphas)
    if math.isinf(model.alphas[-1]):
        name = view.data.classes[verdicts[-1]]
        yield Working(
            "At the probe", [f"The faultless tree decides alone: {name}."], answer=f"{shortened(name)}: all the vote"
        )
        return
    yield _alphas_chart(view.steps[-1].model.alphas, len(alphas), verdicts)
    sums = []
    for group in np.unique(verdicts):
        terms = [number(alpha) for alpha in alphas[verdicts == group]]
        more = f" + {len(terms) - 3} more" if len(terms) > 3 else ""
        sums.append(f"{view.data.classes[group]}: {' + '.join(terms[:3])}{more}")
    votes = np.bincount(verdicts, alphas)
    answer = f"{winner_name(view.data, votes)}: {percent(votes.max() / votes.sum())} of the vote"
    yield Working("At the probe", [*sums, *tally(view.data, "Total α", votes)], answer=answer)


def _newest_learner(view: View, tree: Trees, kind: str) -> Drawing:
    """A stump is its cut, with the vote of each side. A deeper tree is its boundary, over its cuts."""
    cuts, layer = cut_lines(tree, *tree.boxes(view.bounds)), "newest-tree"
    if len(tree.axis) > 3:
        yield Lines(cuts, "thin", layer=layer)
        yield own_boundary(view, tree, weight=0.8, layer=layer, legend=f"Newest {kind}")
        return
    yield Lines(cuts, "accent", layer=layer, legend=f"Newest {kind}")
    for cut in cuts:
        place, (yes, no) = clear_spot(view, cut), tree.value[1:].tolist()
        low, high = (shortened(view.data.classes[group]) for group in (yes, no))
        if tree.axis[0] == 0:
            yield Text(place, f"← {low}", "boxed", yes, side="left", layer=layer)
            yield Text(place, f"{high} →", "boxed", no, side="right", layer=layer)
        else:
            yield Text(place, f"↓ {low}", "boxed", yes, side="below", layer=layer)
            yield Text(place, f"↑ {high}", "boxed", no, side="above", layer=layer)


def _error_chart(view: View, kind: str) -> Chart:
    """The vote's error and each tree's own, under the error of a guess, with room above that for the legend."""
    curves = {"vote": "Whole vote", "newest": f"Each {kind}, weighted"}
    chart = progress_chart(view, "Training error", curves, x_label="round", layer="error-curve")
    guess, last = 1 - 1 / len(view.data.classes), max(view.steps[-1].iteration, 2)
    level = [
        Lines(np.array([[1, guess], [last, guess]]), "thin"),
        Text((last, guess), "guessing", "small", side="above"),
    ]
    highest = max(guess, *(step.metrics.get("vote", 0) for step in view.steps))
    return replace(chart, marks=[*level, *chart.marks], y_range=(-0.02, 1.3 * highest))


def _alphas_chart(alphas: Sequence[float], so_far: int, verdicts: Array | None = None) -> Chart:
    """A bar for each round so far. With `verdicts`, it takes the colour of the class that its tree votes for."""
    top = 1.1 * max(filter(np.isfinite, alphas), default=1)
    rounds = np.arange(1, so_far + 1)
    bars = rectangles(rounds - 0.4, rounds + 0.4, 0, np.minimum(alphas[:so_far], top))
    if verdicts is None:
        marks = [Areas(bars[:-1], opacity=0.45), Areas(bars[-1:], "accent", opacity=0.9)]
    else:
        marks = [Areas(bars[verdicts == group], "fill", group, opacity=0.9) for group in np.unique(verdicts).tolist()]
    return Chart(
        "Estimator weight α", marks, x_label="round", x_range=(0.4, len(alphas) + 0.6), y_range=(0, top), x_whole=True,
        layer="estimator-weights", id="estimator-weights",
    )  # fmt: skip
