"""DBSCAN, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.cluster.dbscan.fit import NOISE, Clusters, neighbours
from playground.algorithms.families.clustering.working import (
    affordable_rows, between_points, explained, listed, run_table,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, number
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics import squared_distances

MOST_SEARCHED = 2000


def working(model: Clusters, view: View) -> Worked:
    clusters = model.labels()
    yield _points(model, clusters, view)
    if view.step.kind == "core":
        rule = f"Two points are neighbours if √(Δx² + Δy²) ≤ {number(model.eps, 4)}."
        yield between_points(
            view, "matrix", "Distances between the points", lambda A, B: np.sqrt(squared_distances(A, B)), rule
        )
    elif clusters.max() != NOISE:
        yield _clusters(model, clusters)
    yield run_table(view, partial(_row, view.data))


def _kinds(core: Array, clusters: Array, view: View) -> Array:
    return np.select([core, clusters != NOISE], ["core", "border"], "noise" if view.step.kind == "end" else "not core")


def _colours(clusters: Array) -> Array:
    return np.where(clusters == NOISE, NOISE, clusters % COLOURS)


def _points(model: Clusters, clusters: Array, view: View) -> Working:
    rows, left_out = affordable_rows(view.data, MOST_SEARCHED)

    def search() -> dict[str, list[Cell]]:
        found = [np.flatnonzero(near) for near in neighbours(model.X[rows], model.X, model.eps)]
        return {"Within ε": [listed(view.data, each) for each in found], "Count": [len(each) for each in found]}

    own = clusters[rows]
    columns = view.remember("neighbours", search) | {
        "Kind": _kinds(model.core[rows], own, view),
        "Cluster": ["" if cluster == NOISE else cluster + 1 for cluster in own.tolist()],
    }
    active = np.flatnonzero(np.isin(rows, model.wave[1])).tolist() if model.wave else []
    table = Table.of_points(
        "neighbours", "Neighbours", view.data.select(rows), columns, groups=_colours(own), active=active
    )
    rule = (
        f"A core point has {view.params.min_points} or more within ε = {number(model.eps, 4)}, itself included. "
        "Clusters start in the order of the points, and a border point stays with the first to reach it."
    )
    return explained(table, view, rule, left_out)


def _clusters(model: Clusters, clusters: Array) -> Working:
    groups = np.arange(clusters.max() + 1)
    cores, borders = (
        np.bincount(clusters[mask] + 1, minlength=len(groups) + 1)[1:] for mask in (model.core, ~model.core)
    )
    columns = {"Cluster": groups + 1, "Core": cores, "Border": borders}
    table = Table.of("clusters", "The clusters", columns, groups=groups % COLOURS)
    shared = [f"There are only {COLOURS} colours, so some clusters share one."] * (len(groups) > COLOURS)
    return Working(table.title, [table, *shared])


def _row(data: Dataset, step: Step[Clusters]) -> dict[str, Cell] | None:
    if not step.model.wave:
        return None
    searched, joined = step.model.wave
    return {
        "Cluster": int(step.model.c[searched[0]]) + 1,
        "Searches from": "" if step.kind == "seed" else listed(data, np.sort(searched), 4),
        "Takes in": listed(data, np.sort(joined), 4) or "none",
    }


def within_reach(model: Clusters, at: Array, inside: Array, view: View) -> Table:
    """The points at these rows, the nearest first."""
    distances = np.hypot(*(model.X[inside] - at).T)
    rows = inside[np.argsort(distances, kind="stable")]
    clusters = model.labels()[rows]
    columns = {"Distance": np.sort(distances), "Kind": _kinds(model.core[rows], clusters, view)}
    return Table.of_points("probe", "At the probe", view.data.select(rows), columns, groups=_colours(clusters))
