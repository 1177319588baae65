"""Decisions that are constant on the cells of a grid. Tables of cells are (rows, columns, classes)."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.generative.fit import UNDECIDED, Bins, most_probable, posterior
from playground.core import Areas, Array, Drawing, Lines, Text, View
from playground.plotting import rectangles, segments

TINTS = (0.1, 0.17, 0.25)
LEADS = (0.35, 0.75)
"""The winner's leads over the runner-up at which the tint deepens."""
DIGIT_PIXELS, GAP_PIXELS, LINE_PIXELS, POINT_PIXELS = 10, 14, 24, 6
RIM = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0), (0.5, 1), (0, 0.5), (1, 0.5)])
"""Places for a cell's counts, across and down from its top left corner, the best first."""
MAX_COUNTS = 160
MAX_OBSTACLES = 1000


def anywhere_in(bins: Bins, chosen: Array, rng: Generator) -> Array:
    """A random value in each of the chosen bins."""
    return bins.edges[chosen] + np.diff(bins.edges)[chosen] * rng.random(len(chosen))


def _within(bins: Bins, low: float, high: float) -> Array:
    """The edges as they appear in a window on the axis. A bin outside it has no width."""
    return np.clip(np.r_[low, bins.edges[1:-1], high], low, high)


class Cells:
    """The cells as they appear in a view."""

    def __init__(self, view: View, across: Bins, up: Bins) -> None:
        self.view, self.across, self.up = view, across, up
        self.xs, self.ys = _within(across, *view.bounds[:2]), _within(up, *view.bounds[2:])
        self.visible = np.outer(np.diff(self.ys) > 0, np.diff(self.xs) > 0)

    def outlines(self, mask: Array) -> Array:
        rows, columns = np.nonzero(mask & self.visible)
        return rectangles(self.xs[columns], self.xs[columns + 1], self.ys[rows], self.ys[rows + 1])

    def around(self, at: Array) -> Array:
        """The outline of the cell that holds a position."""
        mask = np.zeros_like(self.visible)
        mask[self.up.index(at[1]), self.across.index(at[0])] = True
        return self.outlines(mask)

    def grid(self) -> Lines:
        xs, ys = self.xs[1:-1], self.ys[1:-1]
        left, right, bottom, top = self.view.bounds
        upright = segments(np.c_[xs, np.full_like(xs, bottom)], np.c_[xs, np.full_like(xs, top)])
        level = segments(np.c_[np.full_like(ys, left), ys], np.c_[np.full_like(ys, right), ys])
        return Lines(np.concatenate([upright, level]), "faint", layer="bins")

    def decisions(self, log_joint: Array) -> Drawing:
        """Each cell in its winner's colour. A tie is plain grey, and a cell where all products are 0 is hatched."""
        winner, ranked = most_probable(log_joint), np.sort(posterior(log_joint))
        lead = ranked[..., -1] - ranked[..., -2]
        owner, depth = np.where(lead > 0, winner, UNDECIDED), np.digitize(lead, LEADS)
        for group, level in sorted(set(zip(owner[lead > 0].tolist(), depth[lead > 0].tolist(), strict=True))):
            tinted = self.outlines((owner == group) & (depth == level))
            yield Areas(tinted, "fill", group, opacity=TINTS[level], layer="regions")
        if (winner == UNDECIDED).any():
            yield Areas(self.outlines(winner == UNDECIDED), "hatched", layer="regions", legend="Undecided")
        if (tied := (lead == 0) & (winner != UNDECIDED)).any():
            yield Areas(self.outlines(tied), "fill", opacity=0.08, layer="regions", legend="Tie")
        yield Lines(self._borders(owner), "main", weight=0.7, layer="regions")

    def _borders(self, owner: Array) -> Array:
        """The cell sides that have a different class on either hand."""

        def parted(one: Array, other: Array) -> tuple[Array, ...]:
            return np.nonzero((one != other) & (one != UNDECIDED) & (other != UNDECIDED))

        rows, columns = parted(owner[:, :-1], owner[:, 1:])
        upright = segments(*(np.c_[self.xs[columns + 1], self.ys[rows + end]] for end in (0, 1)))
        rows, columns = parted(owner[:-1], owner[1:])
        level = segments(*(np.c_[self.xs[columns + end], self.ys[rows + 1]] for end in (0, 1)))
        return np.concatenate([upright, level])

    def counts(self, counts: Array) -> Drawing:
        """Each class's count, at the emptiest place on its cell's rim, where there is room for them all."""
        shown = counts * self.visible[..., None]
        if np.count_nonzero(shown) > MAX_COUNTS:
            return
        pixel = np.array(self.view.pixel)
        lowest, highest = np.c_[self.across.edges[[0, -1]], self.up.edges[[0, -1]]]
        obstacles = self.view.data.points[:MAX_OBSTACLES]
        for row, column in np.argwhere(shown.any(axis=-1)):
            groups = np.flatnonzero(shown[row, column])
            texts = [f"{amount:,}" for amount in shown[row, column, groups]]
            widths = np.array([DIGIT_PIXELS * len(text) + GAP_PIXELS for text in texts]) * pixel[0]
            half = np.array([widths.sum(), LINE_PIXELS * pixel[1]]) / 2
            # An outer cell runs to the edge of the view, but its counts stay beside the data.
            left, bottom = np.maximum(half + np.array([self.xs[column], self.ys[row]]), lowest - half)
            right, top = np.minimum(np.array([self.xs[column + 1], self.ys[row + 1]]) - half, highest + half)
            if left > right or bottom > top:
                continue
            places = np.array([left, top]) + RIM * [right - left, bottom - top]
            reach = half + POINT_PIXELS * pixel
            near = [np.abs(obstacles[:, axis] - places[:, axis, None]) < reach[axis] for axis in (0, 1)]
            x, y = places[(near[0] & near[1]).sum(axis=1).argmin()]
            middles = x - half[0] + np.cumsum(widths) - widths / 2
            for group, text, middle in zip(groups.tolist(), texts, middles, strict=True):
                yield Text((middle, y), text, "strong", group, layer="counts")
