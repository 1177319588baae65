"""Mean shift, as it is worked on paper."""

from itertools import islice

import numpy as np

from playground.algorithms.cluster.mean_shift.fast import shift_in_blocks
from playground.algorithms.cluster.mean_shift.fit import Climb, climb
from playground.algorithms.cluster.mean_shift.table import can_tabulate
from playground.algorithms.families.clustering.working import (
    WHOLE_MATRIX, affordable_rows, explained, run_table, symbols, tidied,
)  # fmt: skip
from playground.core import Array, Cell, Step, Table, View, Worked, number
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics import squared_distances
from playground.numerics.kernels import Rbf

FIRST_WEIGHTS, MOST_SUMS, UNDERFLOW = 4, 1000, -700


def working(model: Climb, view: View) -> Worked:
    data = view.data
    if view.step.kind == "start":
        table = Table.of_points("climbers", "The climbers", data, {"x": data.x, "y": data.y}, given=3)
        yield explained(table, view, "A climber starts on each point. The points themselves never move.")
    elif view.step.kind == "shift":
        yield from _shift(model, view)
    else:
        yield from _modes(model, view)
    yield run_table(view, _row)


def _before(model: Climb, view: View, rows: Array) -> Array:
    """These climbers one shift ago. A long run does not keep every step, so the missing shifts are made again."""
    earlier = view.steps[view.index - 1]
    before = earlier.model.Y[rows]
    moved = (before != model.Y[rows]).any(axis=1)
    missing = view.step.iteration - earlier.iteration - 1
    for Y, _ in islice(climb(before[moved], model.X, model.h, shift_in_blocks), missing):
        before[moved] = Y
    return before


def _shift(model: Climb, view: View) -> Worked:
    listed, unlisted = affordable_rows(view.data, MOST_SUMS)
    before = _before(model, view, listed)
    lengths = np.hypot(*tidied(model.Y[listed] - before, view.data).T)
    moved = lengths > 1e-9 * model.h
    rows = np.flatnonzero(moved) if view.index > 1 and moved.any() else np.arange(len(moved))
    data, w = view.data.select(rows), np.exp(squared_distances(before[rows], model.X) / (-2 * model.h**2))
    (x, y), (new_x, new_y), (old_x, old_y) = (
        tidied(each, view.data).T for each in (w @ model.X, model.Y[rows], before[rows])
    )
    columns = {"Σw": w.sum(axis=1), "Σwx": x, "Σwy": y, "New x": new_x, "New y": new_y, "Shift": lengths[rows]}
    resting = "Those that have come to rest are left out." * (len(rows) < len(moved))
    rule = "Each point's climber moves to (Σwx / Σw, Σwy / Σw), where the sums run over all the points."
    yield explained(Table.of_points("shifts", "The weighted means", data, columns), view, rule, resting, unlisted)

    shown = len(model.X) if len(model.X) <= WHOLE_MATRIX else FIRST_WEIGHTS
    columns = {"From x": old_x, "From y": old_y, **dict(zip(symbols("w#", shown), w.T, strict=False))}
    rule = f"wᵢ = exp(−d² / 2h²), for the distance d from the climber to point i, and h = {number(model.h, 4)}."
    left_out = f"It shows only the first {shown} of the {len(model.X):,} weights." * (shown < len(model.X))
    yield explained(Table.of_points("weights", "The weights", data, columns, given=3), view, rule, left_out, unlisted)


def is_peak(place: Array, model: Climb) -> bool:
    """The density curves down where the weighted points vary by less than h² in every direction."""
    weights, offsets = Rbf(model.h)(place[None], model.X)[0], (model.X - place) / model.h
    return bool(np.linalg.eigvalsh(offsets.T * weights @ offsets)[-1] <= 1.001 * weights.sum())


def _modes(model: Climb, view: View) -> Worked:
    labels, groups, (x, y) = model.mode_at(model.Y), np.arange(len(model.modes)), tidied(model.modes, view.data).T
    columns = {"Mode": groups + 1, "x": x, "y": y, "n": np.bincount(labels, minlength=len(groups))}
    lines = ["Climbers that end within h / 2 of a mode share it."]
    if not all(is_peak(mode, model) for mode in model.modes[:COLOURS]):
        lines.append(
            "A climber that is evenly balanced at a pass or in a dip never moves off, though it is on no peak."
        )
    if len(groups) > COLOURS:
        lines.append(f"There are only {COLOURS} colours, so some clusters share one, and the basins are not drawn.")
    elif not can_tabulate(model.X, model.h):
        lines.append("The points are too many bandwidths apart for the basins to be drawn. The probe still climbs.")
    yield explained(Table.of("modes", "The modes", columns, groups=groups % COLOURS), view, *lines)
    x, y = tidied(model.Y, view.data).T
    columns = {"x": x, "y": y, "Mode": labels + 1}
    yield explained(
        Table.of_points("climbers", "Where the climbers end", view.data, columns, groups=labels % COLOURS), view
    )


def _row(step: Step[Climb]) -> dict[str, Cell]:
    return {"Does": step.kind, "Shifts": step.iteration - (step.kind == "group"), "Still moving": step.model.moving}


def first_shift(model: Climb, at: Array, view: View) -> tuple[Table, str]:
    """The terms of the weighted mean at a position, and their rule."""
    squares = squared_distances(at[None], model.X)[0]
    logs = squares / (-2 * model.h**2)
    is_far = bool(logs.max() < UNDERFLOW)
    w = np.exp(logs - logs.max() * is_far)
    columns = {"d²": squares, "w": w, "wx": w * model.X[:, 0], "wy": w * model.X[:, 1]}
    total = ("Sum", "", w.sum(), *(w @ model.X).tolist())
    rule = "w = exp(−d² / 2h²)" + ", divided by the largest, as all are too small to write" * is_far
    return Table.of_points("probe", "At the probe", view.data, columns, total=total), f"{rule}."
