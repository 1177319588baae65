"""The random forest in pictures and words."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.classify.forest.params import Params
from playground.algorithms.classify.forest.fit import Forest
from playground.algorithms.classify.forest.tiles import tiles
from playground.algorithms.classify.forest.working import working as working
from playground.algorithms.families.trees.picture import cut_lines, own_boundary, sharp_regions, tally, winner_name
from playground.algorithms.families.trees.table import joined, table
from playground.core import Array, Dataset, Drawing, Fact, Lines, PointStyle, Step, View, Working, count, percent
from playground.plotting import progress_chart, rectangles


def caption(step: Step[Forest], before: Step[Forest] | None, data: Dataset, params: Params) -> str:
    model, error = step.model, step.model.oob_error
    test = "no point has been left out to test on" if error is None else f"out-of-bag error is {percent(error)}"
    if step.kind == "end":
        return f"Done, with a vote of {count(len(model.trees), 'tree')}: {test}."
    distinct = np.count_nonzero(model.drawn)
    return f"Tree {len(model.trees)} learns from {len(data):,} draws, {distinct:,} of them distinct: {test}."


def summary(model: Forest, data: Dataset, params: Params) -> dict[str, Any]:
    return {"oob_error": model.oob_error}


def draw(model: Forest, view: View) -> Drawing:
    # Two bold boundaries would be hard to tell apart, so the vote's gives way to the newest tree's.
    bold = view.step.kind == "end" or not view.shows("newest-tree")
    yield sharp_regions(view, joined(model.trees), "vote", boundary="main" if bold else "thin")
    if view.shows("some-trees"):
        yield tiles(model.trees, view)
    if view.shows("error-curve"):
        chart = progress_chart(view, "Out-of-bag error", "out-of-bag error", x_label="trees", layer="error-curve")
        worst = max(step.model.oob_error or 0 for step in view.steps) or 0.1
        yield replace(chart, y_range=(-0.03 * worst, 1.08 * worst))
    yield Fact.of("trees", "Trees", len(model.trees))
    if model.oob_error is not None:
        yield Fact.share("out-of-bag-error", "Out-of-bag error", model.oob_error)
    if view.step.kind != "end":
        yield from _newest_tree(model, view)


def _newest_tree(model: Forest, view: View) -> Drawing:
    newest, drawn = table(model.trees[-1]), model.drawn.astype(int)
    if view.shows("newest-cuts"):
        yield Lines(cut_lines(newest, *newest.boxes(view.bounds)), "thin", layer="newest-cuts")
    yield own_boundary(view, newest, weight=0.75, layer="newest-tree", legend="Newest tree alone")
    yield PointStyle(sizes=np.sqrt(np.maximum(drawn, 1)) * 0.85, faded=drawn == 0, layer="bootstrap-sample")


def probe(model: Forest, at: Array, view: View) -> Drawing:
    trees = joined(model.trees)
    verdicts, leaves = trees.votes(at[None])[0], rectangles(*trees.boxes_round(at, view.bounds).T)
    for group in np.unique(verdicts).tolist():
        yield Lines(leaves[verdicts == group], "faint", group, layer="probe-leaves")
    votes = np.bincount(verdicts)
    if view.shows("some-trees"):
        yield tiles(model.trees, view, at)
    answer = f"{winner_name(view.data, votes)}: {votes.max()} of {count(len(model.trees), 'tree')}"
    yield Working("At the probe", tally(view.data, "Trees", votes), answer=answer)
