"""The regression tree, as it is worked on paper."""

from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.families.trees.picture import Questions, questions_on_x
from playground.algorithms.families.trees.table import Trees, table
from playground.algorithms.families.trees.working import intervals, rss_candidates
from playground.algorithms.regress.regression_tree.fit import MEAN, RSS, SIZE, Tree
from playground.core import Array, Cell, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far


def working(model: Tree, view: View) -> Worked:
    tree, node, questions = table(model.nodes), model.newest, questions_on_x(view.data)
    if node is not None:
        yield _candidates(tree, node, view, questions)
        yield _split(tree, node, view, questions)
    yield _leaves(tree, node, view, questions)
    yield run_so_far(view, partial(_row, questions))


def total_rss(tree: Trees) -> float:
    return float(tree.value[tree.is_leaf(), RSS].sum())


def edges_of(tree: Trees) -> Array:
    return np.sort(tree.threshold[~tree.is_leaf()])


def _columns(records: Array, view: View) -> dict[str, Any]:
    means = denoised(records[:, MEAN], np.abs(view.data.y).max())
    return {"n": records[:, SIZE].astype(int), "ȳ": means, "RSS": records[:, RSS]}


def _candidates(tree: Trees, node: int, view: View, questions: Questions) -> Working:
    points = view.data.points[tree.reaching(node, view.data.points)]
    x, y = points[points[:, 0].argsort()].T
    found = rss_candidates(x, y, view.params.min_leaf, questions, tree.threshold[node])
    rule = "Each side's RSS is Σ(y − ȳ)² about its own mean. The least sum wins, and of equal sums the first."
    which = ["These are the cuts of the leaf whose RSS can fall the most."] * (node > 0)
    return Working(found.title, [found, rule, *which])


def _split(tree: Trees, node: int, view: View, questions: Questions) -> Working:
    records = tree.value[[node, tree.child[node], tree.child[node] + 1]]
    columns = {"Node": ["Before", "Yes", "No"], **_columns(records, view)}
    found = Table.of("split", f"Is {questions.asked(tree, node)}?", columns)
    before, yes, no = (number(each, 4) for each in records[:, RSS])
    return Working(found.title, [found, f"RSS falls by {before} − ({yes} + {no}) = {number(_fall(tree, node), 4)}"])


def _fall(tree: Trees, node: int) -> float:
    before, yes, no = tree.value[[node, tree.child[node], tree.child[node] + 1], RSS]
    return max(denoised(before - yes - no, before).item(), 0.0)


def _leaves(tree: Trees, node: int | None, view: View, questions: Questions) -> Working:
    edges = edges_of(tree)
    leaves = tree.leaves_at(np.c_[np.r_[edges, np.finfo(float).max], np.zeros(len(edges) + 1)])[0]
    newest = [] if node is None else np.flatnonzero(tree.parents()[leaves] == node).tolist()
    columns = {"Leaf": intervals(edges, questions), **_columns(tree.value[leaves], view)}
    found = Table.of("leaves", "The leaves", columns, active=newest, total=("Sum", len(view.data), "", total_rss(tree)))
    return Working(found.title, [found, "A leaf predicts ȳ, the mean y of its points. Its RSS is Σ(y − ȳ)²."])


def _row(questions: Questions, step: Step[Tree]) -> dict[str, Cell] | None:
    if step.kind == "end":
        return None
    tree, node = table(step.model.nodes), step.model.newest
    cut, fall = ("", "") if node is None else (questions.asked(tree, node), _fall(tree, node))
    return {"Cut": cut, "Fall": fall, "RSS": total_rss(tree)}
