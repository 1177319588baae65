"""k-means in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.cluster.kmeans.params import Params
from playground.algorithms.cluster.kmeans.fit import MAX_ROUNDS, Clusters, cost
from playground.algorithms.cluster.kmeans.working import above_rounding, at_probe, working as working
from playground.algorithms.families.clustering.picture import best_of, spokes, tag, trails, voronoi_regions
from playground.core import (
    Array, Dataset, Drawing, Fact, Handle, Lines, Offer, Points, PointStyle, Step, View, Working, count, number,
)  # fmt: skip
from playground.numerics.distances import squared_distances
from playground.plotting import progress_chart, segments


def caption(step: Step[Clusters], before: Step[Clusters] | None, data: Dataset, params: Params) -> str:
    model, turn = step.model, _round(step, params)
    if model.picked is not None:
        chance = "a point's chance to be next ∝ its squared distance from the nearest pick"
        return f"Picked {len(model.picked)} of {params.k}: {chance}."
    if step.kind == "start":
        how = {"manual": "placed by hand", "random": "on randomly chosen points", "kmeans++": "picked by k-means++"}
        ending = best_of(1 if params.init == "manual" else params.restarts)
        return f"Start with {count(params.k, 'centroid')} {how[params.init]}{ending}"
    if step.kind == "assign":
        action = "Assign each point to its nearest centroid"
        if before and before.model.c is not None:
            action += f": {count(np.count_nonzero(model.c != before.model.c), 'point switches', 'points switch')}"
    elif step.kind == "move":
        action = "Move each centroid to the mean of its points"
    elif step.converged:
        action = f"Converged after {count(turn - 1, 'round')}: no point switches"
    else:
        action = f"Not converged: points still switch after {MAX_ROUNDS} rounds"
    idle = f"; {count(len(empty), 'centroid has', 'centroids have')} no points" if (empty := _empty(model)) else ""
    return f"{action}, and J = {number(above_rounding(step.metrics['inertia'], model, data), 4)}{idle}."


def _round(step: Step[Clusters], params: Params) -> int:
    picks = params.k - 1 if params.init == "kmeans++" else 0
    return min((step.iteration - picks + 1) // 2, MAX_ROUNDS)


def _empty(model: Clusters) -> list[int]:
    return [] if model.c is None else np.flatnonzero(np.bincount(model.c, minlength=len(model.mu)) == 0).tolist()


def summary(model: Clusters, data: Dataset, params: Params) -> dict[str, Any]:
    inertia = 0.0 if model.c is None else cost(data.points, model.c, model.mu)
    return {"centres": data.units.on_axes(model.mu), "inertia": above_rounding(inertia, model, data)}


def draw(model: Clusters, view: View) -> Drawing:
    points, groups = view.data.points, np.arange(len(model.mu))
    yield progress_chart(view, "Summed squared distance J", "inertia", layer="objective")
    if model.picked is not None:
        chances = squared_distances(model.mu[model.picked], points).min(axis=0)
        yield PointStyle(groups=np.full(len(points), -1), sizes=0.4 + 1.4 * np.sqrt(chances / chances.max()))
        yield Points(model.mu[model.picked], "centre", model.picked, legend="Centroid")
        return
    yield PointStyle(groups=np.full(len(points), -1) if model.c is None else model.c)
    if model.c is not None:
        yield from voronoi_regions(view, model.mu)
        yield from spokes(view, model.mu, model.c, _round(view.step, view.params))
        yield from _explain(model, model.c, view)
    visited = [step.model.mu for step in view.history]
    yield from trails(visited)
    handle = Handle("centres", sets={"init": "manual"})
    yield Points(visited[0], "grip", groups, layer="starts", legend="Start", hint="drag it", handle=handle)
    yield Points(model.mu, "centre", groups, legend="Centroid", glide="centres")


def _explain(model: Clusters, c: Array, view: View) -> Drawing:
    points = view.data.points
    squares = (points - model.mu.take(c, axis=0)) ** 2 @ np.ones(2)
    yield Fact.of("inertia", "Objective J", above_rounding(view.step.metrics["inertia"], model, view.data), digits=4)
    yield Fact.of("round", "Round", _round(view.step, view.params) - bool(view.step.converged))
    if empty := _empty(model):
        yield from (tag(view, model.mu[group], "no points", group) for group in empty)
        if view.step.converged and squares.any():
            mended = model.mu.copy()
            mended[empty[0]] = points[squares.argmax()]
            params = {"init": "manual", "centres": mended.tolist()}
            yield Offer("Move it to the farthest point", params=params, id="move-empty-centroid")


def probe(model: Clusters, at: Array, view: View) -> Drawing:
    if model.picked is not None:
        nearest = number(squared_distances(model.mu[model.picked], at[None]).min(), 4)
        sentence = (
            f"A point here would be picked in proportion to {nearest}, its squared distance from the nearest pick."
        )
        yield Working("At the probe", [sentence], answer=f"Distance² = {nearest}")
        return
    winner = int(model.predict(at[None])[0])
    yield Lines(segments(at, model.mu), "dashed", weight=0.6)
    yield Lines(segments(at, model.mu[winner]), "accent", winner)
    yield at_probe(model, at, winner, view)
