"""Mean shift in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.cluster.mean_shift.params import Params
from playground.algorithms.cluster.mean_shift.fast import BLOCK, EARLY_SHIFTS, Draft, is_edited, is_on_path
from playground.algorithms.cluster.mean_shift.fit import MAX_SHIFTS, SAME_MODE, Climb, climb, shift
from playground.algorithms.cluster.mean_shift.table import can_tabulate
from playground.algorithms.cluster.mean_shift.working import first_shift, is_peak, working as working
from playground.algorithms.families.clustering.picture import tag
from playground.algorithms.families.clustering.surface import density_surface
from playground.algorithms.families.clustering.working import explained
from playground.algorithms.families.kernel_density import (
    density_contours, grid_totals, kernel_totals, smooth_grid, surface_floor,
)  # fmt: skip
from playground.core import (
    Array, Chart3D, Dataset, Drawing, Fact, Lines, Points, PointStyle, Regions, Step, View, count, number,
)  # fmt: skip
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.core.view import in_blocks
from playground.numerics import squared_distances
from playground.numerics.kernels import Rbf
from playground.plotting import circle, few_rows, raised

MAX_PATHS, BASIN_SAMPLES, COPY_SAMPLES = 400, 120, 90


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
        yield density_contours(xs, ys, _totals(model, xs, ys) / view.remember("peak", lambda: _peak(model)))
    if view.shows("surface"):
        yield _surface(model, view, colours)
    if view.index:
        yield from _paths(view, colours)
    yield Fact.of("shifts", "Shifts", view.step.iteration - is_grouped)
    if not is_grouped:
        yield Points(model.Y, "dot", legend="Climber", glide="climbers")
        yield Fact.of("moving", "Still moving", model.moving)
        return
    yield Points(model.modes, "centre", np.arange(len(model.modes)) % COLOURS, legend="Mode")
    yield Fact.of("modes", "Modes", len(model.modes))
    for group, mode in enumerate(model.modes[:COLOURS]):
        if not is_peak(mode, model):
            yield tag(view, mode, "not a peak", group)
    if view.shows("basins") and len(model.modes) <= COLOURS and can_tabulate(model.X, model.h):
        yield _basins(model, view)


def _totals(model: Climb, xs: Array, ys: Array) -> Array:
    return model.table.totals(xs, ys) if isinstance(model, Draft) else grid_totals(model.X, model.h, xs, ys)


def _totals_at(model: Climb, places: Array) -> Array:
    return in_blocks(lambda block: Rbf(model.h)(block, model.X).sum(axis=1), places, BLOCK)


def _peak(model: Climb) -> float:
    """At the densest point. For a draft, that is the one nearest to a mode."""
    if isinstance(model, Draft) and 0 < len(model.modes) <= COLOURS:
        return float(_totals_at(model, model.X[squared_distances(model.modes, model.X).argmin(axis=1)]).max())
    return float(kernel_totals(model.X, model.h).max())


def _surface(model: Climb, view: View, colours: Array) -> Chart3D:
    """The climbers stand on it."""
    mass, rows, last = 2 * np.pi * model.h**2 * len(model.X), few_rows(view), view.steps[-1].model

    def density(places: Array) -> Array:
        return _totals_at(model, places) / mass

    highest = last.modes if len(last.modes) else last.Y[rows]
    top = 1.1 * view.remember(("summit", len(view.steps)), lambda: density(highest).max())
    if len(model.modes):
        climbers = Points(raised(model.modes, density(model.modes)), "centre", np.arange(len(model.modes)) % COLOURS)
    else:
        climbers = Points(raised(model.Y[rows], density(model.Y[rows])), "dot")
    return density_surface(
        view, lambda xs, ys: _totals(model, xs, ys) / mass, top, model.h,
        floor=surface_floor(model.X, model.h), groups=colours, extras=[climbers],
    )  # fmt: skip


def _paths(view: View, colours: Array) -> Drawing:
    steps, some = view.history, slice(None, None, (len(colours) - 1) // MAX_PATHS + 1)
    visited = [step.model.Y[some] for step in steps if is_on_path(step.iteration) or step is view.step]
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
    table, rule = first_shift(model, at, view)
    lines = [f"{rule} Weighted by a kernel round the probe, the points' mean is {first}: a shift of {length}."]
    answer = f"Shifts by {length}"
    if len(model.modes):
        mode = int(model.mode_at(path[-1:])[0])
        yield Lines(path[1:], "accent", weight=0.6)
        yield Points(path[1:EARLY_SHIFTS], "dot")
        is_there = math.dist(path[-1], model.modes[mode]) <= SAME_MODE * model.h
        where = "which is" if is_there else "where no point's climber ended. The nearest is"
        lines.append(f"After {count(len(path) - 1, 'shift')} it stops at {end}, {where} mode {mode + 1}.")
        answer = f"{'Climbs to' if is_there else 'Stops nearest to'} mode {mode + 1}"
    yield explained(table, view, *lines, answer=answer)
