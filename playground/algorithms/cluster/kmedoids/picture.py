"""k-medoids in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.cluster.kmedoids.params import Params
from playground.algorithms.cluster.kmedoids.fit import Medoids, comparable, pairwise
from playground.algorithms.cluster.kmedoids.working import at_probe, working as working
from playground.algorithms.families.clustering.picture import TINT, best_of, spokes, trails, voronoi_regions
from playground.core import (
    Areas, Array, Dataset, Drawing, Fact, Handle, Lines, Points, PointStyle, Step, View, count, grid_points, number,
)  # fmt: skip
from playground.plotting import progress_chart, rectangles, segments

CROWD, RING_PIXELS = 1000, 16


def caption(step: Step[Medoids], before: Step[Medoids] | None, data: Dataset, params: Params) -> str:
    if before is None and params.init == "manual":
        return f"Start with {count(params.k, 'medoid')} chosen by hand, at a cost of {number(step.metrics['cost'], 4)}."
    if before is None:
        pam = f"with {count(params.k, 'random point')} as medoids"
        how = pam if params.method == "pam" else "by putting each point in a random cluster"
        return f"Start {how}{best_of(params.restarts)}"
    if step.kind == "update":
        action = "Make each cluster's most central member its medoid"
    elif step.kind == "assign":
        switched = count(np.count_nonzero(step.model.c != before.model.c), "point switches", "points switch")
        action = f"Assign each point to its nearest medoid: {switched}"
    elif step.kind == "swap":
        tried, saved = params.k * (len(data) - params.k), before.metrics["cost"] - step.metrics["cost"]
        action = f"Swap a medoid: the best of {count(tried, 'swap')} saves {number(saved)}"
    elif params.method == "pam":
        action = f"Converged after {count(step.iteration - 1, 'swap')}: no other swap helps"
    else:
        action = f"Converged after {count(step.iteration // 2, 'round')}: no point switches"
    return f"{action}, and the cost is {number(step.metrics['cost'], 4)}."


def summary(model: Medoids, data: Dataset, params: Params) -> dict[str, Any]:
    costs = model.costs(comparable(data.points, model.metric)) if len(model.m) else 0
    return {"medoids": model.m, "cost": float(np.sum(costs))}


def draw(model: Medoids, view: View) -> Drawing:
    yield PointStyle(groups=model.c)
    yield progress_chart(view, "Cost: the summed dissimilarity", "cost", layer="cost")
    if not len(model.m):
        return
    points, centres = view.data.points, view.data.points[model.m]
    if view.step.kind != "update" or view.index > 1:
        yield from _regions(model, view, centres)
    stage = view.step.iteration if view.params.method == "pam" else view.step.iteration // 2
    yield from spokes(view, centres, model.c, stage)
    visited = [points[step.model.m] for step in view.history if len(step.model.m)]
    yield from trails(visited)
    if view.params.method == "pam" and view.index:
        for group in np.flatnonzero((visited[-2] != centres).any(axis=1)):
            yield from _swap_arrow(view, visited[-2][group], centres[group])
    if view.params.init == "manual":
        grips, groups = view.params.centres, np.arange(len(centres))
        yield Points(grips, "grip", groups, layer="starts", legend="Start", hint="drag it", handle=Handle("centres"))
    yield from _medoid_marks(view, centres)
    yield Fact.of("cost", "Cost", view.step.metrics["cost"], digits=4)


def _regions(model: Medoids, view: View, centres: Array) -> Drawing:
    if model.metric == "euclidean":
        yield from voronoi_regions(view, centres)
    elif model.metric == "hamming":
        yield from _hamming_regions(view, centres)
    elif view.shows("regions"):
        yield view.regions(boundary="plain")


def _hamming_regions(view: View, medoids: Array) -> Drawing:
    """The rows and columns of whole numbers that one medoid wins outright. Ties are left blank."""
    places, bounds = comparable(medoids, "hamming"), view.bounds.scaled(1.5, 1.5)
    xs, ys = (
        np.unique(np.clip(np.r_[ends, values - 0.5, values + 0.5], *ends))
        for values, ends in zip(places.T, (bounds[:2], bounds[2:]), strict=True)
    )
    (left, bottom), (right, top) = grid_points(xs[:-1], ys[:-1]).T, grid_points(xs[1:], ys[1:]).T
    gaps = pairwise(places, comparable(np.c_[left + right, bottom + top] / 2, "hamming"), "hamming")
    nearest = gaps == gaps.min(axis=0)
    for group, wins in enumerate(nearest & (nearest.sum(axis=0) == 1)):
        yield Areas(rectangles(left, right, bottom, top)[wins], "fill", group, opacity=1.5 * TINT, layer="regions")


def _medoid_marks(view: View, centres: Array) -> Drawing:
    """Double rings, or in a crowd, where a ring would be lost, the mark of a centre."""
    if len(view.data) > CROWD:
        yield Points(centres, "centre", np.arange(len(centres)), legend="Medoid", glide="medoids")
    else:
        yield Points(centres, "ring", legend="Medoid", glide="medoids")
        yield Points(centres, "ring", size=1.35, glide="outer rings")


def _swap_arrow(view: View, leaving: Array, entering: Array) -> Drawing:
    """From the old medoid to the edge of the new one's ring."""
    pixels = np.hypot(*((entering - leaving) / view.pixel))
    yield Points(leaving[None], "box", legend="Swapped out")
    if pixels > 3 * RING_PIXELS:
        clear = (entering - leaving) * RING_PIXELS / pixels
        yield Lines(segments(leaving + clear, entering - clear), "accent", arrow=True)


def probe(model: Medoids, at: Array, view: View) -> Drawing:
    if not len(model.m):
        return
    winner, centres = int(model.predict(at[None])[0]), view.data.points[model.m]
    paths = segments(at, centres)
    if model.metric != "euclidean":
        paths = np.insert(paths, 1, np.c_[centres[:, 0], np.full(len(centres), at[1])], axis=1)
    yield Lines(paths, "dashed", weight=0.6)
    yield Lines(paths[winner], "accent", winner)
    yield at_probe(model, at, winner, view)
