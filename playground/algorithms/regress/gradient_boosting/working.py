"""Gradient boosting, as it is worked on paper."""

from dataclasses import replace

import numpy as np

from playground.algorithms.families.trees.fit import halfway
from playground.algorithms.families.trees.picture import questions_on_x
from playground.algorithms.families.trees.working import intervals, rss_candidates
from playground.algorithms.regress.gradient_boosting.fit import Ensemble, Staircase, best_split
from playground.core import Array, Cell, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far

BEST_CONSTANTS = {"squared": "mean", "absolute": "median"}


def working(model: Ensemble, view: View) -> Worked:
    data, added = view.data, view.step.kind == "add"
    scale = np.abs(data.y).max()
    now = denoised(model.predict(data.x), scale)
    if tree := model.waiting or (model.trees[-1] if added else None):
        m, leaves = len(model.trees) + (not added), denoised(tree(data.x), scale)
        before = denoised(now - added * view.params.learning_rate * leaves, scale)
        yield _round(view, m, before, leaves, now if added else None)
        yield _leaves(tree, m, view)
        if not added and len(tree.edges):
            yield _first_cut(view, data.y - model.predict(data.x))
    else:
        yield _residuals(view, now)
    yield run_so_far(view, _row)


def _residuals(view: View, predicted: Array) -> Working:
    data, squared = view.data, view.params.loss == "squared"
    r = denoised(data.y - predicted, np.abs(data.y).max())
    heading, losses = ("r²", r**2) if squared else ("|r|", np.abs(r))
    columns = {"x": data.x, "y": data.y, "F": predicted, "r": r, heading: losses}
    total = ("Mean", "", "", "", "", losses.mean())
    found = Table.of_points("residuals", "The residuals", data, columns, given=3, total=total)
    return Working(found.title, [found, f"r = y − F(x), and the loss is the mean of {heading}."])


def _round(view: View, m: int, before: Array, leaves: Array, after: Array | None) -> Working:
    data = view.data
    r = denoised(data.y - before, np.abs(data.y).max())
    columns = {"x": data.x, "y": data.y, "F before": before, "r": r, "Leaf": leaves}
    rule = f"r = y − F, and a leaf holds the {BEST_CONSTANTS[view.params.loss]} of its points' r."
    if after is not None:
        columns["F after"] = after
        rule += f" F after = F before + {number(view.params.learning_rate, 4)} × leaf."
    found = Table.of_points("round", f"Round {m}", data, columns, given=3)
    return Working(found.title, [found, rule])


def _leaves(tree: Staircase, m: int, view: View) -> Table:
    sizes = np.bincount(tree.edges.searchsorted(view.data.x), minlength=len(tree.heights))
    heights = denoised(tree.heights, np.abs(view.data.y).max())
    columns = {"Where": intervals(tree.edges, questions_on_x(view.data)), "n": sizes, "Leaf": heights}
    return Table.of("leaves", f"Tree {m}", columns | {"ν × leaf": view.params.learning_rate * heights})


def _first_cut(view: View, r: Array) -> Working:
    order, squared, least = view.data.x.argsort(), view.params.loss == "squared", view.params.min_leaf
    x, targets = view.data.x[order], (r if squared else np.sign(r))[order]
    i, _ = best_split(x, targets, least)
    found = rss_candidates(x, targets, least, questions_on_x(view.data), float(halfway(x[i - 1], x[i])), "Mean")
    found = replace(found, title="Candidates for its first cut")
    rule = f"The tree is cut on {'r' if squared else 'sign(r)'}. Each side's RSS is about its own mean."
    again = " Each side is then cut in the same way." * (view.params.max_depth > 1)
    return Working(found.title, [found, f"{rule} The least sum wins.{again}"])


def _row(step: Step[Ensemble]) -> dict[str, Cell] | None:
    if step.kind not in ("start", "add"):
        return None
    trees, loss = step.model.trees, float(step.metrics["loss"])
    return {"Trees": len(trees), "Leaves": len(trees[-1].heights) if trees else "", "Loss": loss}
