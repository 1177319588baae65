"""The decision tree, as it is worked on paper."""

from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.classify.tree.fit import Tree
from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.trees.fit import impurity, shares
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import Trees, table
from playground.algorithms.families.trees.working import (
    GAIN, GINI, Candidates, Worded, class_names, class_order, listed_counts,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, denoised, number
from playground.plotting import run_so_far

RULES = {"gini": f"Gini impurity is {GINI}", "entropy": "Entropy is I = −Σp log₂ p"}
IN_ORDER = "These cuts follow the order of the categories on the axis: each parts the earlier ones from the later."


def working(model: Tree, view: View) -> Worked:
    tree, questions = table(model.nodes), Questions(view.data)
    if model.newest is None:
        yield _leaves(tree, view, questions)
    else:
        yield _candidates(tree, model.newest, view, questions)
        yield _split(tree, model, view, questions)
        yield from _branch_per_category(tree, model.newest, view.data)
    yield run_so_far(view, partial(_row, questions, view.params.criterion))


def _impurity(counts: Array, criterion: str) -> Array:
    return denoised(impurity(counts, criterion), 1)


def _candidates(tree: Trees, node: int, view: View, questions: Questions) -> Working:
    data, criterion = view.data, view.params.criterion
    inside, present = tree.reaching(node, data.points), np.flatnonzero(tree.value[node])
    cuts = Candidates.through(data.points[inside], 1.0 * (data.labels[inside, None] == present), view.params.min_leaf)
    sides = {"I(yes)": _impurity(cuts.yes, criterion), "I(no)": _impurity(cuts.no, criterion)}
    columns = cuts.columns(questions) | sides | {"Gain": cuts.gains(criterion)}
    found = Table.of("candidates", "Candidate cuts", columns, active=cuts.chosen(tree, node))
    rule = f"{GAIN}, where I = {number(_impurity(tree.value[node], criterion).item(), 4)} before the cut."
    counts = f"The counts are {class_order(data, present)}. The largest gain wins, and of equal gains the first."
    in_order = [IN_ORDER] * _has_many_categories(data)
    return Working(found.title, [found, f"{RULES[criterion]}. {rule}", counts, *in_order])


def _has_many_categories(data: Dataset) -> bool:
    """Then a cut in two is not the same as a branch for each."""
    return any(isinstance(scale, tuple) and len(scale) > 2 for scale in data.scales)


def _branch_per_category(tree: Trees, node: int, data: Dataset) -> Worked:
    """ID3's information gain. An axis of two categories is listed too, as the rival."""
    if not _has_many_categories(data):
        return
    inside, present = tree.reaching(node, data.points), np.flatnonzero(tree.value[node])
    one_hot, before = data.labels[inside, None] == present, _impurity(tree.value[node], "entropy").item()
    for axis, (name, scale) in enumerate(zip(feature_names(data), data.scales, strict=True)):
        if not isinstance(scale, tuple):
            continue
        # A point that has been dragged off its category counts for the nearest, as it does for a cut halfway.
        nearest = np.clip(np.ceil(data.points[inside, axis] - 0.5), 0, len(scale) - 1).astype(int)
        seen = np.unique(nearest)
        counts = np.array([one_hot[nearest == category].sum(axis=0) for category in seen])
        sizes, mixing = counts.sum(axis=1), _impurity(counts, "entropy")
        parts = shares(sizes) * mixing
        columns: dict[str, Any] = {
            "Branch": [scale[category] for category in seen], "Counts": listed_counts(counts),
            "n": sizes, "I": mixing, "Share × I": parts,
        }  # fmt: skip
        after, title = float(parts.sum()), f"One branch for each category of {name}"
        found = Table.of(f"branches-{axis + 1}", title, columns, total=("Sum", "", int(sizes.sum()), "", after))
        gained = number(denoised(before - after, 1).item(), 4)
        rule = f"{RULES['entropy']}, and a branch's share is its n / {sizes.sum():,}."
        use = f"The counts are {class_order(data, present)}. ID3 splits like this, but the tree here only cuts in two."
        yield Working(
            title, [found, f"Information gain = {number(before, 4)} − {number(after, 4)} = {gained}", rule, use]
        )


def _split(tree: Trees, model: Tree, view: View, questions: Questions) -> Working:
    assert model.newest is not None
    yes, present = tree.child[model.newest], np.flatnonzero(tree.value[model.newest])
    counts = tree.value[[model.newest, yes, yes + 1]][:, present]
    sizes, mixing = counts.sum(axis=1).astype(int), _impurity(counts, view.params.criterion)
    # A class's own name might be that of another column, or be shortened to another's.
    each = {f"n({view.data.classes[group]})": own for group, own in zip(present, counts.T.astype(int), strict=True)}
    columns = {"Node": ["Before", "Yes", "No"], **each, "n": sizes, "I": mixing}
    found = Table.of("split", f"Is {questions.asked(tree, model.newest)}?", columns)
    before, left, right = (number(own, 4) for own in mixing)
    parts = f"({sizes[1]:,} × {left} + {sizes[2]:,} × {right}) / {sizes[0]:,}"
    return Working(found.title, [found, f"Gain = {before} − {parts} = {number(denoised(model.gain, 1).item(), 4)}"])


def _leaves(tree: Trees, view: View, questions: Questions) -> Working:
    leaves, parents, data = np.flatnonzero(tree.is_leaf()), tree.parents(), view.data

    def last_answer(row: int) -> str:
        leaf, parent = leaves[row], parents[leaves[row]]
        return f"{questions.asked(tree, parent)}? {'yes' if tree.child[parent] == leaf else 'no'}" if leaf else "Root"

    counts = tree.value[leaves]
    votes = counts.argmax(axis=1)
    columns: dict[str, Any] = {
        "Leaf": Worded(range(len(leaves)), last_answer), "Counts": listed_counts(counts),
        "n": counts.sum(axis=1).astype(int), "I": _impurity(counts, view.params.criterion),
        "Class": class_names(data, votes),
    }  # fmt: skip
    found = Table.of("leaves", "The leaves", columns, groups=votes)
    order = class_order(data, range(len(data.classes)))
    return Working(found.title, [found, f"The counts are {order}, and p = count / n. {RULES[view.params.criterion]}."])


def _row(questions: Questions, criterion: str, step: Step[Tree]) -> dict[str, Cell] | None:
    if (node := step.model.newest) is None and step.kind != "start":
        return None
    tree = table(step.model.nodes)
    counts = tree.value[node or 0]
    cut, gained = ("", "") if node is None else (questions.asked(tree, node), denoised(step.model.gain, 1).item())
    return {"Cut": cut, "n": int(counts.sum()), "I": _impurity(counts, criterion).item(), "Gain": gained}
