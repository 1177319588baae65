"""The random forest, as it is worked on paper."""

import numpy as np

from playground.algorithms.classify.forest.fit import Forest
from playground.algorithms.families.feature_names import SYMBOLS
from playground.algorithms.families.trees.table import joined, table
from playground.algorithms.families.trees.working import GINI, class_names, class_order, splits_made
from playground.core import Cell, Step, Table, View, Worked, Working, percent
from playground.plotting import run_so_far

MAX_ROWS = 1000
"""Each row of the out-of-bag table takes a walk down every tree."""


def working(model: Forest, view: View) -> Worked:
    data, tree = view.data, table(model.trees[-1])
    if view.step.kind != "end":
        yield _sample(model, view)
        if not tree.is_leaf(tree.roots[0]):
            order = class_order(data, range(model.K))
            tried = "the best on a feature drawn at random" if view.params.features == 1 else "the best on any feature"
            rule = f"The counts are draws of {order}. Each cut is {tried}, by the fall in Gini impurity, {GINI}."
            yield splits_made(tree, data, np.eye(model.K)[data.labels] * model.drawn[:, None], "gini", rule)
    yield _out_of_bag(model, view)
    yield run_so_far(view, _row)


def _sample(model: Forest, view: View) -> Working:
    data, drawn = view.data, model.drawn.astype(int)
    first, second = SYMBOLS
    columns = {first: data.x, second: data.y, "Class": class_names(data, data.labels), "Drawn": drawn}
    columns["Vote"] = class_names(data, model.trees[-1].predict(data.points))
    found = Table.of_points(
        "sample", f"The sample of tree {len(model.trees)}", data, columns,
        groups=data.labels, given=5, total=("Sum", "", "", "", int(drawn.sum()), ""),
    )  # fmt: skip
    rule = "A point counts once for each time that it is drawn. One that is never drawn is out of the bag."
    return Working(found.title, [found, rule])


def _out_of_bag(model: Forest, view: View) -> Working:
    title, error = "The out-of-bag vote", model.oob_error
    verdict = "No point has been left out yet."
    if error is not None:
        verdict = f"The out-of-bag error is {model.missed:,} / {model.tested:,} = {percent(error)}."
    samples = {len(step.model.trees): step.model.drawn[:MAX_ROWS] for step in view.history}
    if len(samples) < len(model.trees):  # a long run does not keep every step
        return Working(title, [verdict])
    labels, left_out = view.data.labels[:MAX_ROWS], np.array(list(samples.values())).T == 0
    ballots = joined(model.trees).votes(view.data.points[:MAX_ROWS])
    votes = np.column_stack([(left_out & (ballots == group)).sum(axis=1) for group in range(model.K)])
    winners, tested, rows = votes.argmax(axis=1), left_out.any(axis=1), range(len(labels))
    columns = {
        "Point": [view.data.name(row) for row in rows] if view.data.name_by_id else view.data.rows[:MAX_ROWS] + 1,
        "Class": class_names(view.data, labels),
        "Trees": votes.sum(axis=1), "Right": votes[rows, labels],
        "Vote": np.where(tested, class_names(view.data, winners), ""),
        "Wrong": np.where(tested, (winners != labels).astype(int).astype(object), ""),
    }  # fmt: skip
    found = Table.of("out-of-bag", title, columns, groups=labels, points=view.data.ids[:MAX_ROWS], given=2)
    rule = "Only the trees that never drew a point vote on it. A tie goes to the earlier class."
    cut_short = [f"Only the first {MAX_ROWS:,} points are shown."] * (len(view.data) > MAX_ROWS)
    return Working(title, [found, rule, verdict, *cut_short])


def _row(step: Step[Forest]) -> dict[str, Cell] | None:
    if step.kind == "end":
        return None
    model, error = step.model, step.model.oob_error
    sample = {"Tree": len(model.trees), "Left out": int(np.count_nonzero(model.drawn == 0))}
    return {**sample, "Tested": model.tested, "Wrong": model.missed, "Error": "" if error is None else error}
