"""The shift on a grid, to be looked up in place of a sum over the points."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from playground.algorithms.cluster.mean_shift.fit import shift
from playground.algorithms.families.kernel_density import kernel_factors
from playground.core import Array, grid_points
from playground.core.view import in_blocks
from playground.numerics.kernels import Rbf

NODES_PER_BANDWIDTH, MAX_NODES = 5, 500
STRIDE, DOUBLINGS, EDGE_SHIFTS = 4, 8, 24
SETTLED = 0.01
"""In cells."""
FAINT = 1e-100
"""So far from every point, the kernels' factors have been cut short."""


def can_tabulate(X: Array, h: float) -> bool:
    return bool(NODES_PER_BANDWIDTH * np.ptp(X, axis=0).max() / h < MAX_NODES)


class ShiftTable:
    """It covers the points' box, which no climber leaves after its first shift.

    Its places are x + iy, counted in cells from the box's lowest corner.
    """

    def __init__(self, X: Array, h: float) -> None:
        self.X, self.h, self.corner, self.cell = X, h, X.min(axis=0), h / NODES_PER_BANDWIDTH
        self.columns, self.rows = ((np.ptp(X, axis=0) / self.cell).astype(int) + 3).tolist()
        self.xs, self.ys = (
            low + self.cell * np.arange(size) for low, size in zip(self.corner, (self.columns, self.rows), strict=True)
        )

    def places(self, positions: Array) -> Array:
        x, y = np.maximum((positions - self.corner) / self.cell, 0).T
        return x + 1j * y

    def positions(self, places: Array) -> Array:
        return (complex(*self.corner) + self.cell * places).view(float).reshape(-1, 2)

    def shifted(self, xs: Array, ys: Array) -> Array:
        """The place that one shift takes each node of any grid to."""
        up, across = kernel_factors(self.X, self.h, xs, ys)
        total, own = (up @ across).ravel(), self.places(self.X)
        x, y = (((up * values) @ across).ravel() / total for values in (own.real, own.imag))
        return self._mended(x + 1j * y, total, xs, ys)

    def _mended(self, places: Array, total: Array, xs: Array, ys: Array) -> Array:
        if (far := total.ravel() < FAINT).any():
            ends = in_blocks(lambda block: shift(block, self.X, self.h), grid_points(xs, ys)[far], 256)
            places[far] = self.places(ends)
        return places

    @cached_property
    def _once(self) -> Array:
        return self.shifted(self.xs, self.ys)

    @cached_property
    def _strided(self) -> Array:
        """A table applied to itself shifts twice as many times."""
        twice = self.shift(self._once)
        return self._lookup(twice)(twice)

    @cached_property
    def shift(self) -> Callable[[Array], Array]:
        return self._lookup(self._once)

    @cached_property
    def stride(self) -> Callable[[Array], Array]:
        """`STRIDE` shifts at once."""
        return self._lookup(self._strided)

    def _cells(self, places: Array) -> Array:
        return places.imag.astype(int) * self.columns + places.real.astype(int)

    def _lookup(self, table: Array) -> Callable[[Array], Array]:
        """Bilinear interpolation."""
        slopes, columns = np.diff(table), self.columns

        def between(places: Array) -> Array:
            parts = places.view(float)
            whole = parts.astype(int)
            parts, cells = parts - whole, whole[1::2] * columns + whole[::2]
            across, up = parts[::2], parts[1::2]
            below = table.take(cells) + across * slopes.take(cells)
            cells += columns
            return below + up * (table.take(cells) + across * slopes.take(cells) - below)

        return between

    def basins(self, mode_at: Callable[[Array], Array], xs: Array, ys: Array) -> Array:
        """The mode reached from each node of a grid, which is followed until it is in a cell wholly in one basin."""
        ends, moving = self._strided.copy(), np.arange(self.rows * self.columns)
        for _ in range(DOUBLINGS):
            # Only the nodes that still move are followed further.
            after = self._lookup(ends)(before := ends[moving])
            ends[moving] = after
            moving = moving[np.abs(after - before) > SETTLED]
        # Most end in the same few cells.
        cells, visitor = self._cells(ends), np.zeros(len(ends), int)
        visitor[cells] = np.arange(len(ends))
        reached, modes = np.flatnonzero(np.bincount(cells)), np.zeros(len(ends), int)
        modes[reached] = in_blocks(mode_at, self.positions(ends[visitor[reached]]), 1024)
        modes = modes[cells]
        on_edge = np.any([np.roll(modes, -step) != modes for step in (1, self.columns, self.columns + 1)], axis=0)
        places = self.shifted(xs, ys)
        unsure = np.flatnonzero(on_edge[self._cells(places)])
        for _ in range(EDGE_SHIFTS):
            if len(unsure):
                places[unsure] = self.shift(places[unsure])
                unsure = unsure[on_edge[self._cells(places[unsure])]]
        return modes[self._cells(places + (0.5 + 0.5j))]


class BinnedTable(ShiftTable):
    """Each point is shared among the four nodes round it, so the number of points hardly matters."""

    NARROWING = 1 - 1 / (6 * NODES_PER_BANDWIDTH**2)
    """Sharing adds a sixth of a squared cell to a kernel's variance, so the kernel has that much less."""

    def __init__(self, X: Array, h: float) -> None:
        super().__init__(X, h)
        own = self.places(X)
        cells, across, up = self._cells(own), own.real % 1, own.imag % 1
        shares = np.array([1 - up, up])[:, None] * np.array([1 - across, across])
        nodes = cells + np.array([[0], [1], [self.columns], [self.columns + 1]])
        self._mass = np.bincount(nodes.ravel(), shares.ravel(), self.rows * self.columns).reshape(self.rows, -1)

    def _factors(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        kernel = Rbf(self.h * self.NARROWING**0.5)
        return kernel(ys[:, None], self.ys[:, None]), kernel(self.xs[:, None], xs[:, None])

    def totals(self, xs: Array, ys: Array) -> Array:
        """As `grid_totals`."""
        up, across = self._factors(xs, ys)
        return up @ self._mass @ across / self.NARROWING

    def shifted(self, xs: Array, ys: Array) -> Array:
        up, across = self._factors(xs, ys)
        by_row, by_column = self._mass @ across, up @ self._mass
        total, places = up @ by_row, np.empty((len(ys), len(xs)), complex)
        means = by_column * np.arange(self.columns) @ across / total, up * np.arange(self.rows) @ by_row / total
        starts = (xs - self.corner[0]) / self.cell, (ys[:, None] - self.corner[1]) / self.cell
        for part, mean, start, size in zip((places.real, places.imag), means, starts, self._mass.T.shape, strict=True):
            np.clip(start + (mean - start) / self.NARROWING, 0, size - 1.6, out=part)
        return self._mended(places.ravel(), total, xs, ys)
