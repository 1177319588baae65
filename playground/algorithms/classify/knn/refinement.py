"""Fills a grid with costly shares of a vote: coarsely first, then finely only where something changes."""

from collections.abc import Callable

import numpy as np

from playground.core import Array

COARSE_CELLS = 44
"""The first grid has at least this many cells along its longer side."""
FLAT = 0.03
"""A cell whose corners have one winner, and shares that differ by less than this, is interpolated."""
GENTLE_CELLS, GENTLE_FLAT = 20, 0.15
"""The same two for a vote of many, whose steps are too fine to see and whose regions are broad."""
ROTATED_GRID = np.array([[1, 2], [2, -1], [-1, -2], [-2, 1]]) / 5
"""With its centre, these sample a cell in five different rows and five different columns."""


def refined_field(
    shares: Callable[[Array], Array], xs: Array, ys: Array, landmarks: Array, winners: Array, gentle: bool = False
) -> Array:
    """(groups, len(ys), len(xs)), where `shares` takes (m, 2) positions to (groups, m).

    The corners of a cell can miss an island, so `landmarks` are positions whose `winners` are known.
    """
    cells, flat = (GENTLE_CELLS, GENTLE_FLAT) if gentle else (COARSE_CELLS, FLAT)
    stride = 1 << max(0, (max(len(xs), len(ys)) // cells).bit_length() - 1, min(len(xs), len(ys)) > cells)
    across, up = (
        np.pad(axis, (0, -(len(axis) - 1) % stride or stride * (len(axis) == 1)), "edge") for axis in (xs, ys)
    )
    columns, rows = np.searchsorted(across, landmarks[:, 0]) - 1, np.searchsorted(up, landmarks[:, 1]) - 1
    inside = (columns >= 0) & (columns < len(across) - 1) & (rows >= 0) & (rows < len(up) - 1)
    columns, rows, winners = columns[inside], rows[inside], winners[inside]

    nodes = np.stack(np.meshgrid(across[::stride], up[::stride]), axis=-1)
    # Much of the time goes into writing the planes, so they are in single precision.
    planes = shares(nodes.reshape(-1, 2)).reshape(-1, *nodes.shape[:2]).astype(np.float32)
    while stride > 1:
        winner = _winner(planes)
        split = _corners_differ(winner, 0)
        # The last halving would cost more than all the others, so it is spent on the boundaries alone.
        for plane in planes[: 1 if len(planes) == 2 else None] if stride > 2 else ():
            split |= _corners_differ(plane, flat)
        if gentle and stride > 2:
            # A vote that is nearly tied can change hands anywhere, however gentle it is.
            second, best = np.sort(planes, axis=0)[-2:]
            close = best - second < FLAT
            split |= close[1:, 1:] | close[1:, :-1] | close[:-1, 1:] | close[:-1, :-1]
        island = winner[rows // stride, columns // stride] != winners
        split[rows[island] // stride, columns[island] // stride] = True

        stride //= 2
        planes = _doubled(planes)
        row, column = np.divmod(np.flatnonzero(_new_nodes(split)), planes.shape[2])
        planes[:, row, column] = shares(np.stack([across[column * stride], up[row * stride]], axis=1))
    return planes[:, : len(ys), : len(xs)]


def antialiased(shares: Callable[[Array], Array], xs: Array, ys: Array, field: Array) -> Array:
    """A (len(ys), len(xs), groups) field in which each node beside a boundary holds the mean over its own cell.

    A vote jumps, so a line traced through the plain values climbs in stairs. This places it between the nodes.
    """
    planes = np.moveaxis(field, -1, 0).copy()
    winner, beside = _winner(planes), np.zeros(planes.shape[1:], dtype=bool)
    for values, marks in ((winner, beside), (winner.T, beside.T)):
        changes = values[1:] != values[:-1]
        marks[1:] |= changes
        marks[:-1] |= changes
    rows, columns = np.nonzero(beside)
    nodes, cell = np.c_[xs[columns], ys[rows]], np.array([xs[1] - xs[0], ys[1] - ys[0]])
    samples = np.split(shares((nodes + ROTATED_GRID[:, None] * cell).reshape(-1, 2)), len(ROTATED_GRID), axis=1)
    planes[:, rows, columns] = np.mean([planes[:, rows, columns], *samples], axis=0)
    return np.moveaxis(planes, 0, -1)


def _winner(planes: Array) -> Array:
    """As argmax over the first axis, which is slow on that axis."""
    winner, best = np.zeros(planes.shape[1:], dtype=np.int8), planes[0]
    for group, plane in enumerate(planes[1:], start=1):
        np.putmask(winner, plane > best, group)
        best = np.maximum(best, plane)
    return winner


def _corners_differ(values: Array, tolerance: float) -> Array:
    sideways, upwards = np.abs(np.diff(values, axis=1)) > tolerance, np.abs(np.diff(values, axis=0)) > tolerance
    return sideways[1:] | sideways[:-1] | upwards[:, 1:] | upwards[:, :-1]


def _doubled(planes: Array) -> Array:
    """With a node half way between every two, by linear interpolation."""
    groups, rows, columns = planes.shape
    fine = np.empty((groups, 2 * rows - 1, 2 * columns - 1), planes.dtype)
    fine[:, ::2, ::2] = planes
    fine[:, ::2, 1::2] = (planes[:, :, 1:] + planes[:, :, :-1]) / 2
    np.add(fine[:, 2::2], fine[:, :-1:2], out=fine[:, 1::2])
    fine[:, 1::2] /= 2
    return fine


def _new_nodes(split: Array) -> Array:
    """On the doubled grid, the centres of the split cells and the middles of their sides."""
    nodes = np.zeros((2 * split.shape[0] + 1, 2 * split.shape[1] + 1), dtype=bool)
    nodes[1::2, 1::2] = nodes[:-1:2, 1::2] = nodes[1::2, :-1:2] = split
    nodes[2::2, 1::2] |= split
    nodes[1::2, 2::2] |= split
    return nodes
