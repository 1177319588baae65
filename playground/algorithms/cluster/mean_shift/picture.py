"""Mean shift in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.cluster.mean_shift.params import Params
from playground.algorithms.cluster.mean_shift.fast import can_tabulate, is_edited
from playground.algorithms.cluster.mean_shift.fit import MAX_SHIFTS, SAME_MODE, Climb, climb, shift
from playground.algorithms.families.clustering.picture import tag
from playground.algorithms.families.kernel_density import density_contours, kernel_factors, kernel_totals, smooth_grid
from playground.core import (
    Array, Dataset, Drawing, Fact, Lines, Points, PointStyle, Regions, Step, Table, View, Working, count, number,
)  # fmt: skip
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics.kernels import Rbf
from playground.plotting import circle

MAX_PATHS, MAX_ROWS, EARLY_SHIFTS, BASIN_SAMPLES, COPY_SAMPLES = 400, 8, 12, 120, 90


def caption(step: Step[Climb], before: Step[Climb] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if step.kind == "start":
        return f"Start a climber on each point, to go uphill on the kernel density with h = {number(model.h)}."
    moving = count(model.moving, "is", "are")
    if step.kind == "shift":
        return f"Shift each climber to the weighted mean of the points round it: {moving} still moving."
    if not step.converged:
        return f"Not converged: {moving} still moving after {MAX_SHIFTS:,} shifts, so a mode may be counted twice."
    found = count(len(model.modes), "mode")
    return f"Converged on {found}: points whose climbers reach the same mode form a cluster."


def summary(model: Climb, data: Dataset, params: Params) -> dict[str, Any]:
    return {"bandwidth": model.h, "modes": data.units.on_axes(model.modes), "labels": model.mode_at(model.Y)}


def draw(model: Climb, view: View) -> Drawing:
    labels, is_grouped = model.mode_at(model.Y), view.step.kind == "group"
    colours = labels % COLOURS if is_grouped else labels
    # The first style is judged against the labels, and the last is drawn.
    yield PointStyle(groups=labels)
    yield PointStyle(groups=colours, sizes=np.full(len(labels), 0.8))
    if view.shows("contours"):
        xs, ys = smooth_grid(view, model.h)
        peak = view.remember("peak", lambda: kernel_totals(model.X, model.h).max())
        yield density_contours(xs, ys, np.matmul(*kernel_factors(model.X, model.h, xs, ys)) / peak)
    if view.index:
        yield from _paths(view, colours)
    yield Fact.of("shifts", "Shifts", view.step.iteration - is_grouped)
    if not is_grouped:
        yield Points(model.Y, "dot", legend="Climber", glide="climbers")
        yield Fact.of("moving", "Still moving", model.moving)
        return
    yield Points(model.modes, "centre", np.arange(len(model.modes)) % COLOURS, legend="Mode")
    yield Fact.of("modes", "Modes", len(model.modes))
    sizes = np.bincount(labels)
    rows = [
        (str(group + 1), f"{sizes[group]:,}", f"{number(x)}, {number(y)}")
        for group, (x, y) in enumerate(model.modes[:MAX_ROWS])
    ]
    lines: list[str | Table] = [Table(("Mode", "Points", "At"), rows, range(len(rows)))]
    if stuck := [group for group, mode in enumerate(model.modes[:COLOURS]) if not _is_peak(mode, model)]:
        lines.append(
            "A climber that is evenly balanced at a pass or in a dip never moves off, though it is on no peak."
        )
        yield from (tag(view, model.modes[group], "not a peak", group) for group in stuck)
    if len(sizes) > COLOURS:
        lines.append(f"There are only {COLOURS} colours, so some clusters share one, and the basins are not drawn.")
    elif not can_tabulate(model):
        lines.append("The points are too many bandwidths apart for the basins to be drawn. The probe still climbs.")
    elif view.shows("basins"):
        yield _basins(model, view)
    yield Working("The clusters" if len(sizes) <= MAX_ROWS else f"The first {MAX_ROWS} clusters", lines)


def _is_peak(place: Array, model: Climb) -> bool:
    """The density curves down where the weighted points vary by less than h² in every direction."""
    weights, offsets = Rbf(model.h)(place[None], model.X)[0], (model.X - place) / model.h
    return bool(np.linalg.eigvalsh(offsets.T * weights @ offsets)[-1] <= 1.001 * weights.sum())


def _paths(view: View, colours: Array) -> Drawing:
    """Late shifts are short, so every fourth will do."""
    steps, some = view.history, slice(None, None, (len(colours) - 1) // MAX_PATHS + 1)
    visited = [step.model.Y[some] for step in (*steps[:EARLY_SHIFTS], *steps[EARLY_SHIFTS::4], view.step)]
    paths, legend = np.stack(visited, axis=1), "Path uphill" if some.step == 1 else "Some of the paths uphill"
    for colour in np.unique(colours[some]).tolist():
        yield Lines(
            paths[colours[some] == colour], "thin", None if colour < 0 else colour, layer="paths", legend=legend
        )


def _basins(model: Climb, view: View) -> Regions:
    def samples(axis: Array) -> Array:
        most = COPY_SAMPLES if is_edited(model) else max(len(axis) // 2, BASIN_SAMPLES)
        return np.linspace(axis[0], axis[-1], min(len(axis), most))

    xs, ys = samples(view.xs), samples(view.ys)
    votes = np.moveaxis(view.field_of(model, xs, ys), -1, 0).astype(np.int8, order="C")
    # A vote among neighbouring samples takes the stairs out of the edges.
    for _ in range(2):
        votes[:, 1:-1] += votes[:, 2:] + votes[:, :-2]
        votes[..., 1:-1] += votes[..., 2:] + votes[..., :-2]
    return Regions(xs, ys, np.moveaxis(votes, 0, -1), boundary="thin", layer="basins")


def probe(model: Climb, at: Array, view: View) -> Drawing:
    path = np.concatenate([at[None], *(Y for Y, _ in climb(at[None], model.X, model.h, shift))])
    yield Lines(circle(at, model.h), "dashed", legend="Radius h")
    yield Lines(path[:2], "accent", arrow=True, legend="First shift")
    first, end = (f"({number(x)}, {number(y)})" for x, y in path[[1, -1]])
    length = number(math.dist(path[1], at))
    lines = [f"Weighted by a kernel round the probe, the points' mean is {first}: a shift of {length}."]
    answer = f"Shifts by {length}"
    if len(model.modes):
        mode = int(model.mode_at(path[-1:])[0])
        yield Lines(path[1:], "accent", weight=0.6)
        yield Points(path[1:EARLY_SHIFTS], "dot")
        is_there = math.dist(path[-1], model.modes[mode]) <= SAME_MODE * model.h
        where = "which is" if is_there else "where no point's climber ended. The nearest is"
        lines.append(f"After {count(len(path) - 1, 'shift')} it stops at {end}, {where} mode {mode + 1}.")
        answer = f"{'Climbs to' if is_there else 'Stops nearest to'} mode {mode + 1}"
    yield Working("At the probe", lines, answer=answer)
