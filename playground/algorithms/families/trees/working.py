"""The tables that trees share: the cuts that could be made, and those that were."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.families.trees.fit import allowed_cuts, gain, halfway
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import Trees
from playground.core import Array, Cell, Dataset, Table, Working, denoised, number
from playground.plotting import shortened

MAX_SPLITS = 15
GINI = "I = 1 − Σp²"
GAIN = "Gain = I − (n(yes)·I(yes) + n(no)·I(no)) / n"


@dataclass(frozen=True)
class Worded:
    """A column of text whose cells are worded only when they are read, as it may be very long."""

    rows: range
    word: Callable[[int], str]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: Any) -> Any:
        return Worded(self.rows[row], self.word) if isinstance(row, slice) else self.word(self.rows[row])


def class_names(data: Dataset, groups: Array) -> Array:
    return np.array([shortened(name) for name in data.classes], dtype=object)[groups]


def class_order(data: Dataset, groups: Sequence[int] | Array) -> str:
    """What the places in a list of counts stand for."""
    return f"[{', '.join(class_names(data, np.asarray(groups)))}]"


def counts_text(counts: Array) -> str:
    return f"[{', '.join(number(each).replace(',', '') for each in counts)}]"


def listed_counts(counts: Array) -> Worded:
    return Worded(range(len(counts)), lambda row: counts_text(counts[row]))


@dataclass(frozen=True, eq=False)
class Candidates:
    """Every cut that may be made through some points, along x₁ and then x₂, with each side's amount of each class."""

    axes: Array
    thresholds: Array
    yes: Array
    no: Array

    @staticmethod
    def through(points: Array, amounts: Array, min_leaf: int = 1) -> "Candidates":
        parts = []
        for axis, column in enumerate(points.T):
            order = column.argsort()
            x, own = column[order], amounts[order]
            i = allowed_cuts(x, min_leaf)
            sides = own.cumsum(axis=0)[i - 1], own[::-1].cumsum(axis=0)[::-1][i]
            parts.append((np.full(len(i), axis), halfway(x[i - 1], x[i]), *sides))
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))

    def columns(self, questions: Questions) -> dict[str, Any]:
        cuts = Worded(range(len(self.axes)), lambda row: questions.cut(self.axes[row], self.thresholds[row]))
        return {"Cut": cuts, "Yes": listed_counts(self.yes), "No": listed_counts(self.no)}

    def gains(self, criterion: str) -> Array:
        return denoised(gain(self.yes, self.no, criterion), 1)

    def chosen(self, tree: Trees, node: int) -> list[int]:
        return np.flatnonzero((self.axes == tree.axis[node]) & (self.thresholds == tree.threshold[node])).tolist()


def splits_made(tree: Trees, data: Dataset, amounts: Array, criterion: str, rule: str) -> Working:
    """A finished tree's splits, from the root down. `amounts[i, k]` is how much point i counts for class k."""
    questions, rows = Questions(data), list[list[Cell]]()
    waiting = deque([(int(tree.roots[0]), "", np.flatnonzero(amounts.any(axis=1)))])
    while waiting and len(rows) < MAX_SPLITS:
        node, path, own = waiting.popleft()
        if not tree.is_leaf(node):
            is_yes, child = data.points[own, tree.axis[node]] <= tree.threshold[node], int(tree.child[node])
            yes, no = amounts[own[is_yes]].sum(axis=0), amounts[own[~is_yes]].sum(axis=0)
            gained = float(denoised(gain(yes, no, criterion), 1))
            rows.append([path or "Root", questions.asked(tree, node), counts_text(yes), counts_text(no), gained])
            waiting += [(child, f"{path}Y", own[is_yes]), (child + 1, f"{path}N", own[~is_yes])]
    table = Table(("Node", "Cut", "Yes", "No", "Gain"), rows, title="Its splits", id="splits", given=2)
    more = any(not tree.is_leaf(node) for node, _, _ in waiting)
    notes = ["A node is named by the answers that lead to it."] * (len(rows) > 1)
    return Working(table.title, [table, rule, *notes, *[f"Only the first {MAX_SPLITS} splits are shown."] * more])


def rss_candidates(x: Array, y: Array, min_leaf: int, questions: Questions, chosen: float, mean: str = "ȳ") -> Table:
    """Each side's mean and squared error, for every cut through points that are in order of x."""
    i, centred = allowed_cuts(x, min_leaf), y - y.mean()
    thresholds, means, errors = halfway(x[i - 1], x[i]), [], []
    for values, sizes in ((centred, i), (centred[::-1], len(y) - i)):
        sums, squares = values.cumsum()[sizes - 1], (values**2).cumsum()[sizes - 1]
        means.append(denoised(y.mean() + sums / sizes, np.abs(y).max()))
        errors.append(np.where(squares - sums**2 / sizes > 1e-12 * squares, squares - sums**2 / sizes, 0))
    errors = [denoised(each, 1e-12 * float(y @ y)) for each in errors]
    columns = {
        "Cut": Worded(range(len(i)), lambda row: questions.cut(0, thresholds[row])),
        f"{mean}(yes)": means[0], f"{mean}(no)": means[1],
        "RSS(yes)": errors[0], "RSS(no)": errors[1], "Sum": errors[0] + errors[1],
    }  # fmt: skip
    return Table.of("candidates", "Candidate cuts", columns, active=np.flatnonzero(thresholds == chosen).tolist())


def intervals(edges: Array, questions: Questions) -> Worded:
    """The stairs between rising edges: "x ≤ 1.5", "1.5 < x ≤ 4", "4 < x"."""

    def word(row: int) -> str:
        low = f"{questions.place(0, edges[row - 1])} < " if row else ""
        high = f" ≤ {questions.place(0, edges[row])}" if row < len(edges) else ""
        return f"{low}{questions.names[0]}{high}" if len(edges) else "All"

    return Worded(range(len(edges) + 1), word)
