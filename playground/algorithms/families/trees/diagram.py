"""A tree as a diagram. Branches that do not fit are folded, so the words are as large for any tree."""

import heapq
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import Trees
from playground.core import Chart, Lines, Mark, Points, Text
from playground.plotting.shapes import segments

MAX_QUESTIONS = 7
MAX_ROWS = 6
"""The most questions shown on one path."""
COLUMN, ROW = 42, 36
"""The least pixels for a tip, and for a level."""
TITLE, HEAD, FOOT = 24, 20, 58
"""The pixels for the chart's title, above the root, and for the words under the lowest tips."""
AMPLE = (400, 480)


class Layout:
    """Which nodes of a tree are shown, and where: a column for each tip, and a row for each level.

    The nodes on `path` are shown first, and then those with the most points. The middle of a long path is skipped.
    """

    def __init__(self, tree: Trees, path: Sequence[int], room: tuple[float, float] = AMPLE) -> None:
        self.tree = tree
        self.max_questions = int(np.clip(room[0] // COLUMN - 1, 3, MAX_QUESTIONS))
        self.max_rows = int(np.clip((room[1] - TITLE - HEAD - FOOT) // ROW, 2, min(MAX_ROWS, self.max_questions)))
        self.branches: dict[int, list[int]] = {}
        """The two nodes below each question that is shown."""
        self.skipped: dict[int, int] = {}
        """How many questions are left out just above a node."""
        self._open_largest([])
        if any(node not in self.branches for node in path[:-1]):
            self._open_largest(list(path))
        self.places: dict[int, tuple[float, float]] = {}
        self.columns = 0
        self._place(0, 0)
        self.rows = -min(y for _, y in self.places.values())

    def _children(self, node: int) -> list[int]:
        return [int(self.tree.child[node]), int(self.tree.child[node]) + 1]

    def _open_largest(self, path: list[int]) -> None:
        self.branches = {node: self._children(node) for node in path[:-1]}
        if (excess := len(self.branches) - self.max_rows) > 0:
            for node in path[1 : 1 + excess]:
                del self.branches[node]
            self.branches[0][self.branches[0].index(path[1])] = path[1 + excess]
            self.skipped = {path[1 + excess]: excess}
        waiting = [(0.0, 0, 0)]
        while waiting:
            _, node, row = heapq.heappop(waiting)
            if len(self.branches) < self.max_questions and row < self.max_rows and not self.tree.is_leaf(node):
                self.branches.setdefault(node, self._children(node))
            for child in self.branches.get(node, ()):
                heapq.heappush(waiting, (-self.tree.value[child].sum(), child, row + 1))

    def _place(self, node: int, row: int) -> float:
        if node in self.branches:
            x = sum(self._place(child, row + 1) for child in self.branches[node]) / 2
        else:
            x, self.columns = self.columns, self.columns + 1
        self.places[node] = (x, -row)
        return x


def diagram(
    tree: Trees,
    whole: Trees,
    questions: Questions,
    path: Sequence[int],
    lit: Sequence[int],
    room: tuple[float, float],
    leaf: Callable[[int], tuple[int | None, str]],
) -> Chart:
    """`tree` is a stage in the growth of `whole`, which sets the layout so that nodes stay put as others appear.

    The nodes of `path` are sure to be shown, and the branches that lead to the nodes in `lit` stand out. A node's
    values sum to its number of points. `leaf` gives a leaf's class, if it has one, and the words to go under it.
    """
    layout = Layout(whole, path, room)
    rows = max(layout.rows, 2)
    pixel = rows / max(room[1] - TITLE - HEAD - FOOT, ROW)
    shown = [node for node in layout.places if node < len(tree.axis)]
    asking = [node for node in shown if node in layout.branches and not tree.is_leaf(node)]
    marks = [
        *_branches(layout, asking, lit),
        *(_question(tree, questions, node, layout.places[node]) for node in sorted(asking)),
    ]
    for node in shown:
        if tree.is_leaf(node):
            marks += _leaf(layout.places[node], *leaf(node), node in lit)
        elif node not in asking:
            marks += _folded(tree, node, layout.places[node], pixel)
    marks += _answers(layout, asking, pixel)
    middle, reach = (layout.columns - 1) / 2, max(layout.columns, 4) / 2 + 0.15
    x_range, y_range = (middle - reach, middle + reach), (-rows - FOOT * pixel, HEAD * pixel)
    return Chart(
        "The tree", marks, x_range=x_range, y_range=y_range, axes=False, place="beside", layer="diagram", id="diagram"
    )


def _branches(layout: Layout, asking: list[int], lit: Sequence[int]) -> Iterator[Mark]:
    """A branch that skips questions is broken into dashes."""
    for node in asking:
        for child in layout.branches[node]:
            ends = np.array([layout.places[node], layout.places[child]])
            if child in layout.skipped:
                ends = np.linspace(ends[0], ends[1], 12).reshape(-1, 2, 2)
            yield Lines(ends, "accent" if child in lit else "plain")


def _question(tree: Trees, questions: Questions, node: int, place: tuple[float, float]) -> Text:
    name, test = questions.names[tree.axis[node]], questions.test(tree, node)
    gap = " " if len(name) + len(test) <= 12 else "\n"
    return Text(place, f"{name}{gap}{test}", "boxed")


def _leaf(place: tuple[float, float], group: int | None, words: str, lit: bool) -> Iterator[Mark]:
    yield Points(np.array([place]), "dot" if group is None else "data", group, size=1.7)
    if lit:
        yield Points(np.array([place]), "active", size=1.2)
    # The empty line clears the marker by the same number of pixels at any size of chart.
    yield Text(place, f"\n{words}", "small", side="below")


def _folded(tree: Trees, node: int, place: tuple[float, float], pixel: float) -> Iterator[Mark]:
    """A small fan over the branch's number of leaves."""
    x, y = place
    yield Lines(segments(place, [(x + step, y - 18 * pixel) for step in (-0.3, -0.1, 0.1, 0.3)]), "thin")
    yield Points(np.array([place]), "dot")
    yield Text((x, y - 16 * pixel), f"{_leaves_under(tree, node):,}\nleaves", "small", side="below")


def _leaves_under(tree: Trees, node: int) -> int:
    level, splits = np.array([node]), 0
    while len(level := level[~tree.is_leaf(level)]):
        splits += len(level)
        level = np.concatenate([tree.child[level], tree.child[level] + 1])
    return splits + 1


def _answers(layout: Layout, asking: list[int], pixel: float) -> Iterator[Text]:
    """Yes is always to the left, so only the first question says so."""
    if 0 in asking:
        for child, answer in zip(layout.branches[0], ("yes", "no"), strict=True):
            more = f", then {layout.skipped[child]:,} more" if child in layout.skipped else ""
            middle = np.mean([layout.places[0], layout.places[child]], axis=0)
            # Off the branch, unless that would run into the question.
            middle[1] += np.clip(0.5 - 23 * pixel, 0, 8 * pixel)
            yield Text(middle, f"{answer}{more}", "small", side="left" if answer == "yes" else "right")
