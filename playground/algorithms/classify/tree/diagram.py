"""A decision tree's diagram, in which a leaf is its class's marker over its count."""

from collections.abc import Sequence

from playground.algorithms.families.trees.diagram import AMPLE, diagram
from playground.algorithms.families.trees.picture import Questions
from playground.algorithms.families.trees.table import Trees
from playground.core import Chart


def tree_diagram(
    tree: Trees,
    whole: Trees,
    questions: Questions,
    path: Sequence[int],
    lit: Sequence[int],
    room: tuple[float, float] = AMPLE,
) -> Chart:
    def leaf(node: int) -> tuple[int, str]:
        most, total = tree.value[node].max(), tree.value[node].sum()
        return int(tree.value[node].argmax()), f"{total:,.0f}" if most == total else f"{most:,.0f}\nof {total:,.0f}"

    return diagram(tree, whole, questions, path, lit, room, leaf)
