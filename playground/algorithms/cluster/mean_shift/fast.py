"""Mean shift by quicker sums, a drag's draft from binned points, and the basins on a grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from playground.algorithms.cluster.mean_shift.params import Params
from playground.algorithms.cluster.mean_shift.fit import (
    AT_REST, MAX_SHIFTS, SAME_MODE, Climb, distinct, find_modes, shift,
)  # fmt: skip
from playground.algorithms.cluster.mean_shift.table import STRIDE, BinnedTable, ShiftTable, can_tabulate
from playground.algorithms.families.kernel_density import kernel_sums, nearby_sums
from playground.core import Array, Dataset, Step, Steps, grid_points
from playground.core.view import in_blocks

FEW_CLIMBERS, BLOCK = 30, 256
EXPANDABLE = 40
"""In bandwidths. Over a wider span, the expanded square would lose digits and its exponential would overflow."""
MOST_EXACT = 100
"""A drag of more points than this is drafted from bins."""
EARLY_SHIFTS, LATE_SHIFTS, LONG_STRIDE = 12, 64, 32


class LargeClimb(Climb):
    """It answers a block at a time, to spare the memory."""

    def mode_at(self, Y: Array) -> Array:
        return in_blocks(super().mode_at, Y, 2 * BLOCK)

    def predict(self, Q: Array) -> Array:
        return in_blocks(super().predict, Q, BLOCK)


@dataclass(frozen=True)
class Draft(LargeClimb):
    table: BinnedTable


def needed(data: Dataset, params: Params) -> bool:
    return len(data) > 100


def fit(data: Dataset, params: Params, rng: Generator) -> Steps[Climb]:
    centre = (data.points.min(axis=0) + data.points.max(axis=0)) / 2
    sums = _sums(data.points - centre, params.bandwidth)

    def shifted(climbers: Array, *_: object) -> Array:
        found = sums(climbers - centre)
        return centre + found[:, :2] / found[:, 2:]

    # Under a very narrow kernel, rounding could put a climber out of reach of every point.
    is_resolved = np.abs(data.points).max() < 1e11 * params.bandwidth
    for step in find_modes(data.points, params.bandwidth, shifted if is_resolved else shift_in_blocks):
        yield replace(step, model=LargeClimb(**vars(step.model))) if step and step.kind == "group" else step


def shift_in_blocks(Y: Array, X: Array, h: float) -> Array:
    return in_blocks(lambda block: shift(block, X, h), Y, BLOCK)


def _sums(X: Array, h: float) -> Callable[[Array], Array]:
    """From climbers to a multiple of their Σwx, Σwy and Σw."""
    terms = np.c_[X, np.ones(len(X))]
    by_grid = kernel_sums(X, h, terms)
    if np.hypot(*np.ptp(X, axis=0)) >= EXPANDABLE * h:
        return by_grid or nearby_sums(X, h, terms)
    # −‖y − x‖²/2 = y·x − ‖x‖²/2 − ‖y‖²/2, and the last term cancels from the mean.
    scaled, weighted = np.ascontiguousarray(X.T) / h**2, terms * np.exp(-(X**2).sum(axis=1) / (2 * h**2))[:, None]

    def by_product(Y: Array) -> Array:
        exponents = Y @ scaled
        return np.exp(exponents, out=exponents) @ weighted

    return lambda Y: by_grid(Y) if by_grid and len(Y) > FEW_CLIMBERS else in_blocks(by_product, Y, BLOCK)


def is_on_path(shifts: int) -> bool:
    """Whether a drawn path has a corner after so many. Late shifts are short, so a few will do."""
    return shifts <= EARLY_SHIFTS or shifts % (STRIDE if shifts <= LATE_SHIFTS else LONG_STRIDE) == 0


def warm(data: Dataset, params: Params, rng: Generator, earlier: Climb) -> Steps[Climb] | None:
    X, h = data.points, params.bandwidth
    return _drafted(BinnedTable(X, h)) if len(X) > MOST_EXACT and can_tabulate(X, h) else None


def _drafted(table: BinnedTable) -> Steps[Climb]:
    """Only the steps that the paths need. Climbers that have met go on as one."""
    X, h, none = table.X, table.h, np.empty((0, 2))
    yield Step(Draft(X, h, X, len(X), none, table), kind="start", iteration=0)
    places, leaders, shifts, moving = table.places(X), np.arange(len(X)), 0, len(X)
    while moving and shifts < MAX_SHIFTS:
        stride = 1 if shifts < EARLY_SHIFTS else STRIDE
        before, places = places, (table.shift if stride == 1 else table.stride)(places)
        is_moving = np.abs(places - before) > stride * AT_REST * h / table.cell
        shifts += stride
        if is_on_path(shifts) or not is_moving.any():
            Y, moving = table.positions(places).take(leaders, axis=0), int(np.count_nonzero(is_moving.take(leaders)))
            yield Step(Draft(X, h, Y, moving, none, table), kind="shift", iteration=shifts)
        if shifts >= 2 * EARLY_SHIFTS and shifts.bit_count() == 1:
            spots = (16 * places.real).astype(int) * 16 * table.rows + (16 * places.imag).astype(int)
            _, first, same = np.unique(spots, return_index=True, return_inverse=True)
            places, leaders = places[first], same[leaders]
    Y = table.positions(places).take(leaders, axis=0)
    end = Draft(X, h, Y, moving, distinct(Y, SAME_MODE * h), table)
    yield Step(end, kind="group", iteration=shifts + 1, converged=not moving)


def field(model: Climb, xs: Array, ys: Array) -> Array:
    if len(model.modes) < 2:
        return np.ones((len(ys), len(xs), 1))
    if can_tabulate(model.X, model.h):
        table = model.table if isinstance(model, Draft) else ShiftTable(model.X, model.h)
        reached = table.basins(model.mode_at, xs, ys)
    else:
        reached = in_blocks(model.predict, grid_points(xs, ys), 2048)
    return model.one_hot(reached.reshape(len(ys), len(xs)))


def is_edited(model: object) -> bool:
    """A copy's model has no table, and climbs from every node of a grid."""
    return not isinstance(model, Climb)
