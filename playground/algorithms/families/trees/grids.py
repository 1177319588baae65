"""What trees answer on a grid, painted a leaf at a time."""

import numpy as np

from playground.algorithms.families.trees.table import Trees
from playground.core import Array

FEW_NODES = 300
"""Up to this size, walking a tree in Python is quicker than a level at a time in NumPy."""


def vote_field(trees: Trees, weights: Array, classes: int, xs: Array, ys: Array) -> Array:
    """Each class's share of the vote. The trees' weights are whole numbers, so that a tie is exact."""
    owners, leaves, windows = trees.windows(xs, ys)
    blocks, widths, heights = _summed(windows, weights[owners], trees.value[leaves].astype(int), classes)
    blocks /= weights.sum()
    return _spread(blocks, widths, heights)


def leaf_field(tree: Trees, answers: Array, xs: Array, ys: Array) -> Array:
    """The row of `answers` for the leaf of one tree at each node of a grid."""
    if len(tree.axis) <= FEW_NODES:
        return _painted(tree, answers, xs, ys)
    _, leaves, windows = tree.windows(xs, ys)
    blocks, widths, heights = _summed(windows, leaves, np.zeros_like(leaves), 1)
    return _spread(answers.T.take(blocks[0].astype(int), axis=1), widths, heights)


def _painted(tree: Trees, answers: Array, xs: Array, ys: Array) -> Array:
    edges = np.where(tree.axis, *(ticks.searchsorted(tree.threshold, side="right") for ticks in (ys, xs))).tolist()
    axes, children, colours = tree.axis.tolist(), tree.child.tolist(), answers[:, :, None, None]
    planes = np.empty((answers.shape[1], len(ys), len(xs)), answers.dtype)
    boxes = [(int(tree.roots[0]), 0, len(xs), 0, len(ys))]
    for node, left, right, bottom, top in boxes:
        if (child := children[node]) == node:
            planes[:, bottom:top, left:right] = colours[node]
        elif axes[node]:
            edge = min(max(edges[node], bottom), top)
            boxes += (child, left, right, bottom, edge), (child + 1, left, right, edge, top)
        else:
            edge = min(max(edges[node], left), right)
            boxes += (child, left, edge, bottom, top), (child + 1, edge, right, bottom, top)
    return planes.transpose(1, 2, 0)


def _summed(windows: Array, amounts: Array, planes: Array, depth: int) -> tuple[Array, Array, Array]:
    """Add an amount all over each window of its plane: mark the four corners, then sum along both axes.

    Columns and rows that no edge separates are merged into blocks, whose widths and heights are returned too.
    """
    (left, right), widths = _merged(windows[:, :2].T)
    (bottom, top), heights = _merged(windows[:, 2:].T)
    shape = (depth, len(heights) + 1, len(widths) + 1)
    bottom, top = ((planes * shape[1] + row) * shape[2] for row in (bottom, top))
    corners = np.concatenate([bottom + left, top + right, bottom + right, top + left])
    sums = np.bincount(corners, np.concatenate([amounts, amounts, -amounts, -amounts]), np.prod(shape)).reshape(shape)
    sums.cumsum(axis=2, out=sums)
    # Adding row to row is several times faster than a cumulative sum down the columns.
    for below, row in zip(sums.swapaxes(0, 1), sums.swapaxes(0, 1)[1:], strict=False):
        row += below
    return sums[:, :-1, :-1], widths, heights


def _merged(ends: Array) -> tuple[Array, Array]:
    used = np.bincount(ends.ravel()) > 0
    return (used.cumsum() - 1)[ends], np.diff(np.flatnonzero(used))


def _spread(blocks: Array, widths: Array, heights: Array) -> Array:
    columns = np.arange(len(widths)).repeat(widths)
    return np.moveaxis(blocks.take(columns, axis=2).repeat(heights, axis=1), 0, -1)
