"""A tree's cuts on the plane, and its questions in words."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from playground.algorithms.families.feature_names import SYMBOLS, feature_names
from playground.algorithms.families.trees.grids import leaf_field
from playground.algorithms.families.trees.table import Trees
from playground.plotting import shortened
from playground.core import REGIONS, Array, Dataset, Lines, Regions, Table, View, number
from playground.core.scales import DATES, worded

MAX_TABLE_ROWS = 10
MAX_NAME = 10


class Questions:
    """Words a split as "x₁ ≤ 0.52", with enough digits for data that lies far from 0."""

    def __init__(self, data: Dataset, names: Sequence[str] = ()) -> None:
        self.names = names or _brief_names(feature_names(data))
        self.digits = [digits_for(column) for column in data.points.T]
        self._scales = data.scales

    def test(self, tree: Trees, node: int) -> str:
        return self._test(tree.axis[node], float(tree.threshold[node]))

    def _test(self, axis: int, threshold: float) -> str:
        """What is asked of the axis: "≤ 0.52", "≤ 2020-03-01", "is rain" or "is not sun"."""
        scale = self._scales[axis]
        if not isinstance(scale, tuple) or not 0 <= threshold < len(scale) - 1:
            return f"≤ {self.place(axis, threshold)}"
        below, above = scale[: int(threshold) + 1], scale[int(threshold) + 1 :]
        if min(len(below), len(above)) > 2:
            return f"is {below[0]} to {below[-1]}"
        return f"is {' or '.join(below)}" if len(below) <= len(above) else f"is not {' or '.join(above)}"

    def place(self, axis: int, threshold: float) -> str:
        if self._scales[axis] == DATES:
            return worded(threshold, DATES)
        return number(threshold, self._digits(axis, threshold))

    def _digits(self, axis: int, threshold: float) -> int:
        """One more where that is exact: 44.75 parts 44.7 from 44.8, and must not read 44.8."""
        digits = self.digits[axis]
        return digits + math.isclose(float(f"{threshold:.{digits}e}"), threshold, rel_tol=1e-14)

    def cut(self, axis: int, threshold: float) -> str:
        return f"{self.names[axis]} {self._test(axis, float(threshold))}"

    def asked(self, tree: Trees, node: int) -> str:
        return self.cut(tree.axis[node], tree.threshold[node])

    def answered(self, tree: Trees, path: Sequence[int], at: Array) -> Table:
        """The questions on a point's way to its leaf. The middle of a long path is left out."""
        rows = [self._answer(tree, node, at) for node in path[:-1]]
        if len(rows) > MAX_TABLE_ROWS:
            rows[4:-5] = [(f"{len(rows) - 9:,} more", "", "")]
        return Table(("Question", "Probe", "Answer"), rows, title="The probe's path", id="path", given=2)

    def _answer(self, tree: Trees, node: int, at: Array) -> tuple[str, str, str]:
        axis, threshold = tree.axis[node], tree.threshold[node]
        answer = "yes" if at[axis] <= threshold else "no"
        if self._scales[axis]:
            return self.asked(tree, node), worded(at[axis], self._scales[axis]), answer
        # Rounding must never make the row read "0.52 ≤ 0.52? no".
        digits = self._digits(axis, threshold)
        while at[axis] > threshold and number(at[axis], digits) == number(threshold, digits):
            digits += 1
        question = f"{self.names[axis]} ≤ {number(threshold, digits)}"
        return question, number(at[axis], digits), answer


def questions_on_x(data: Dataset) -> Questions:
    """For a regression, whose trees ask about x alone."""
    return Questions(data, [data.axes[0] if 0 < len(data.axes[0]) <= MAX_NAME else "x"])


@lru_cache(4)
def _brief_names(axes: Sequence[str]) -> list[str]:
    """What tells the axes apart in a few letters: "length" and "depth", or failing that x₁ and x₂."""
    first, second = (re.split(r"[\s_.]+", name) for name in axes)
    own = [" ".join(word for word in one if word not in other) for one, other in ((first, second), (second, first))]
    for names in (list(axes), own):
        if all(name[:1].isalpha() and len(name) <= MAX_NAME for name in names) and names[0] != names[1]:
            return names
    return list(SYMBOLS)


def digits_for(values: Array) -> int:
    """Enough significant digits to tell these apart, however far they lie from 0."""
    low, high = values.min(), values.max()
    return 3 if low == high else 3 + max(0, int(np.log10(max(-low, high)) - np.log10(high - low)))


def tally(data: Dataset, heading: str, amounts: Array) -> list[str | Table]:
    """What each class has and its proportion, the largest first, and then who wins."""
    ranked = [group for group in np.argsort(-amounts, kind="stable").tolist() if amounts[group] > 0]
    rows = [(data.classes[group], amounts[group].item(), float(amounts[group] / amounts.sum())) for group in ranked]
    winner = data.classes[ranked[0]]
    tied = len(ranked) > 1 and amounts[ranked[0]] == amounts[ranked[1]]
    verdict = f"A tie, which goes to the earlier class: {winner}." if tied else f"The prediction is {winner}."
    return [Table(("Class", heading, "Proportion"), rows, ranked, title="The vote at the probe", id="vote"), verdict]


def abridged_sum(terms: Sequence[str]) -> str:
    return " + ".join(terms if len(terms) <= 4 else [*terms[:2], "…", terms[-1]])


def winner_name(data: Dataset, votes: Array) -> str:
    """Short enough to stand by the probe."""
    return shortened(data.classes[int(votes.argmax())])


def cut_lines(trees: Trees, nodes: Array, boxes: Array) -> Array:
    """(m, 2, 2): the line across the box of each of these nodes that is split, where it lies within the box."""
    axes, thresholds, rows = trees.axis[nodes], trees.threshold[nodes], np.arange(len(nodes))
    ends = boxes.reshape(-1, 2, 2).copy()
    inside = (ends[rows, axes, 0] <= thresholds) & (thresholds <= ends[rows, axes, 1])
    ends[rows, axes] = thresholds[:, None]
    return ends[inside].swapaxes(1, 2)


def stairs(view: View, function: Callable[[Array], Array], edges: Array) -> Array:
    """A step function's graph across the view. Two graphs with the same `edges` can glide into each other."""
    left, right = view.bounds[:2]
    x = np.r_[left, edges[(left < edges) & (edges < right)], right]
    return np.c_[x.repeat(2)[1:-1], function(x[1:]).repeat(2)]


def clear_spot(view: View, cut: Array) -> Array:
    """A place on a cut for its label: the farthest from the points, and clear of the legend at the far end."""
    spots = cut[0] + np.linspace(0.1, 0.75, 8)[:, None] * (cut[1] - cut[0])
    points = view.data.points[:: 1 + len(view.data) // 500]
    # Labels are about twice as wide as they are tall.
    gaps = np.abs(spots[:, None] - points) / view.pixel / (2, 1)
    return spots[np.minimum(gaps.max(axis=2).min(axis=1), 45).argmax()]


def sharp_grid(view: View, trees: Trees) -> tuple[Array, Array]:
    """Ticks just either side of each cut, so that corners come out square and no sliver is missed.

    An axis with too many cuts for that keeps the view's own ticks.
    """
    splits, grid = ~trees.is_leaf(), []
    for axis, ticks in enumerate((view.xs, view.ys)):
        cuts = np.unique(trees.threshold[splits & (trees.axis == axis)])
        cuts, hair = cuts[(ticks[0] < cuts) & (cuts < ticks[-1])], view.pixel[axis] / 50
        few = 2 * len(cuts) < max(len(ticks), 200)
        grid.append(np.unique(np.concatenate([ticks[[0, -1]], cuts - hair, cuts + hair])) if few else ticks)
    return grid[0], grid[1]


def sharp_regions(view: View, trees: Trees, shading: Literal["flat", "vote"], **options: Any) -> Regions:
    """The regions of the model on show, whose cuts are those of `trees`."""
    xs, ys = sharp_grid(view, trees)
    return Regions(xs, ys, view.field_of(view.step.model, xs, ys), shading, layer=REGIONS.id, **options)


def own_boundary(view: View, tree: Trees, **options: Any) -> Lines:
    """Where the vote of one tree changes."""
    xs, ys = sharp_grid(view, tree)
    winners = leaf_field(tree, tree.value[:, None], xs, ys)[..., 0]
    across, up = (np.concatenate([ticks[:1], (ticks[:-1] + ticks[1:]) / 2, ticks[-1:]]) for ticks in (xs, ys))
    level = _edges(winners[1:] != winners[:-1], across, up)
    upright = _edges(winners.T[1:] != winners.T[:-1], up, across)[..., ::-1]
    return Lines(np.concatenate([level, upright]), "accent", **options)


def _edges(changes: Array, along: Array, heights: Array) -> Array:
    """(m, 2, 2) level segments, one for each unbroken stretch of changes between two rows."""
    rows, ends = np.nonzero(np.diff(changes, axis=1, prepend=False, append=False))
    return np.c_[along[ends], heights[rows + 1]].reshape(-1, 2, 2)
