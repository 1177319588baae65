"""Mean shift by matrix products, and the basins on a grid from a table of the shift."""

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.mean_shift.params import Params
from playground.algorithms.cluster.mean_shift.fit import Climb, find_modes, shift
from playground.algorithms.families.kernel_density import kernel_factors, kernel_sums
from playground.core import Array, Dataset, Steps, grid_points
from playground.core.view import in_blocks

NODES_PER_BANDWIDTH, MAX_NODES = 5, 500
DOUBLINGS, EDGE_SHIFTS = 10, 24
FEW_CLIMBERS = 30


def needed(data: Dataset, params: Params) -> bool:
    """Over a wider span, the expanded square would lose digits and its exponential would overflow."""
    return len(data) > 100 and bool(np.hypot(*np.ptp(data.points, axis=0)) < 40 * params.bandwidth)


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Climb]:
    """−‖y − x‖²/2 = y·x − ‖x‖²/2 − ‖y‖²/2, and the last term cancels from the mean."""
    centre, h = (data.points.min(axis=0) + data.points.max(axis=0)) / 2, params.bandwidth
    offsets = data.points - centre
    scaled = np.ascontiguousarray(offsets.T) / h**2
    own = np.exp(-(offsets**2).sum(axis=1) / (2 * h**2))
    terms = np.c_[offsets, np.ones(len(data))]
    weighted, by_grid = terms * own[:, None], kernel_sums(offsets, h, terms)

    def shifted(climbers: Array, *_: object) -> Array:
        if by_grid and len(climbers) > FEW_CLIMBERS:
            sums = by_grid(climbers - centre)
        else:
            exponents = (climbers - centre) @ scaled
            sums = np.exp(exponents, out=exponents) @ weighted
        return centre + sums[:, :2] / sums[:, 2:]

    return find_modes(data.points, h, shifted)


def field(model: Climb, xs: Array, ys: Array) -> Array:
    if len(model.modes) < 2:
        return np.ones((len(ys), len(xs), 1))
    if can_tabulate(model):
        reached = _ShiftTable(model).modes_from(_shifted_grid(model, xs, ys))
    else:
        reached = in_blocks(model.predict, grid_points(xs, ys), 2048)
    return model.one_hot(reached.reshape(len(ys), len(xs)))


def can_tabulate(model: Climb) -> bool:
    return bool(NODES_PER_BANDWIDTH * np.ptp(model.X, axis=0).max() / model.h < MAX_NODES)


def is_edited(model: object) -> bool:
    """A copy's model has no table, and climbs from every node of a grid."""
    return type(model) is not Climb


def _shifted_grid(model: Climb, xs: Array, ys: Array) -> Array:
    """Where one shift takes each node, as x + iy, counted in the table's cells from the points' lowest corner."""
    up, across = kernel_factors(model.X, model.h, xs, ys)
    corner, cell = model.X.min(axis=0), model.h / NODES_PER_BANDWIDTH
    total = (up @ across).ravel()
    x, y = (((up * values) @ across).ravel() / total for values in ((model.X - corner) / cell).T)
    # So far from every point, the factors have been cut short.
    if (far := total < 1e-100).any():
        ends = in_blocks(lambda block: shift(block, model.X, model.h), grid_points(xs, ys)[far], 2048)
        x[far], y[far] = ((ends - corner) / cell).T
    return x + 1j * y


class _ShiftTable:
    """It covers the points' box, which no climber leaves after its first shift."""

    def __init__(self, model: Climb) -> None:
        corner, cell = model.X.min(axis=0), model.h / NODES_PER_BANDWIDTH
        self.columns, rows = (np.ptp(model.X, axis=0) / cell).astype(int) + 3
        xs, ys = corner[0] + cell * np.arange(self.columns), corner[1] + cell * np.arange(rows)
        ends = self.shifted = _shifted_grid(model, xs, ys)
        # The table applied to itself shifts twice as many times.
        for _ in range(DOUBLINGS):
            ends = self._between(ends, ends)
        self.modes = in_blocks(model.mode_at, corner + cell * np.c_[ends.real, ends.imag])
        others = (np.roll(self.modes, -step) for step in (1, self.columns, self.columns + 1))
        self.on_edge = np.any([other != self.modes for other in others], axis=0)

    def _cells(self, places: Array) -> Array:
        return places.imag.astype(int) * self.columns + places.real.astype(int)

    def _between(self, table: Array, places: Array) -> Array:
        """Bilinear interpolation."""
        across, up = (part - part.astype(int) for part in (places.real, places.imag))
        cells, slopes = self._cells(places), np.diff(table)
        below, above = (table[row] + across * slopes[row] for row in (cells, cells + self.columns))
        return below + up * (above - below)

    def modes_from(self, places: Array) -> Array:
        """A climber is followed only until it is in a cell that lies wholly in one basin."""
        unsure = np.flatnonzero(self.on_edge[self._cells(places)])
        for _ in range(EDGE_SHIFTS):
            if len(unsure):
                places[unsure] = self._between(self.shifted, places[unsure])
                unsure = unsure[self.on_edge[self._cells(places[unsure])]]
        return self.modes[self._cells(places + (0.5 + 0.5j))]
