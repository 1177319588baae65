"""k-means, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.cluster.kmeans.fit import Clusters
from playground.algorithms.families.clustering.working import (
    explained, markers, places_by_heading, run_table, symbols, tidied,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working
from playground.numerics import squared_distances

TIES = "A tie goes to the leftmost centroid."


def working(model: Clusters, view: View) -> Worked:
    if model.picked is not None:
        yield _chances(model, view)
    elif model.c is None:
        yield explained(Table.of("centroids", "The starting centroids", _centroids(model, view.data), given=3), view)
    elif view.step.kind == "move" or view.step.converged is False:
        yield _means(model, model.c, view)
    else:
        yield _distances(model, model.c, view)
    yield run_table(view, partial(_row, view.data))


def _centroids(model: Clusters, data: Dataset) -> dict[str, object]:
    x, y = tidied(model.mu, data).T
    return {"Centroid": symbols("μ#", len(model.mu)), "x": x, "y": y}


def _squares(offsets: Array, data: Dataset) -> Array:
    return np.sum(tidied(offsets, data) ** 2, axis=-1)


def _has_tie(squares: Array) -> bool:
    return bool(((squares == squares.min(axis=-1, keepdims=True)).sum(axis=-1) > 1).any())


def _chances(model: Clusters, view: View) -> Working:
    data = view.data
    squares = squared_distances(model.mu[model.picked], data.points).min(axis=0)
    columns = {"x": data.x, "y": data.y, "D²": squares, "Chance": squares / squares.sum()}
    total = ("Sum", "", "", squares.sum(), 1)
    table = Table.of_points("chances", "The next pick", data, columns, given=3, total=total)
    return explained(table, view, "D² is the squared distance to the nearest centroid so far. The chance is D² / ΣD².")


def _distances(model: Clusters, c: Array, view: View) -> Working:
    data = view.data
    squares = _squares(data.points[:, None] - model.mu, data)
    columns = {"x": data.x, "y": data.y, **dict(zip(symbols("d²(μ#)", len(model.mu)), squares.T, strict=True))}
    table = Table.of_points("distances", "Squared distances", data, columns | {"Cluster": c + 1}, groups=c, given=3)
    rule = "Each point joins the nearest centroid. J is the sum of those d²."
    return explained(table, view, rule, TIES * _has_tie(squares))


def _means(model: Clusters, c: Array, view: View) -> Working:
    data, k = view.data, len(model.mu)
    sizes, sums = (
        np.bincount(c, minlength=k),
        tidied(np.transpose([np.bincount(c, axis, k) for axis in data.points.T]), data),
    )
    squares = _squares(data.points - model.mu[c], data)
    name, x, y = _centroids(model, data).values()
    columns = {"Centroid": name, "n": sizes, "Σx": sums[:, 0], "Σy": sums[:, 1], "x": x, "y": y}
    table = Table.of(
        "means", "The new centroids", columns | {"Σd²": np.bincount(c, squares, k)},
        groups=markers(range(k), c), total=("J", "", "", "", "", "", squares.sum()),
    )  # fmt: skip
    idle = "A centroid with no points has no mean to move to, so it stays." * (not sizes.all())
    return explained(table, view, "Each centroid moves to (Σx / n, Σy / n).", idle)


def _row(data: Dataset, step: Step[Clusters]) -> dict[str, Cell] | None:
    model = step.model
    if model.picked is not None:
        return None
    inertia = "" if model.c is None else above_rounding(step.metrics["inertia"], model, data)
    return {"Does": step.kind, "J": inertia, **places_by_heading("μ", model.mu, data)}


def above_rounding(inertia: float, model: Clusters, data: Dataset) -> float:
    """The mean of equal numbers can miss them in the last digit, which must not read as a J of 10⁻³²."""
    return inertia if inertia > len(data) * (1e-15 * np.abs(model.mu).max()) ** 2 else 0.0


def at_probe(model: Clusters, at: Array, winner: int, view: View) -> Working:
    squares = _squares(at - model.mu, view.data)
    table = Table.of(
        "probe", "At the probe", _centroids(model, view.data) | {"d²": squares},
        groups=markers(range(len(squares)), model.c), given=3, active=[winner],
    )  # fmt: skip
    verdict = f"Centroid {winner + 1} has the least squared distance, so a point here joins it."
    return explained(table, view, verdict, TIES * _has_tie(squares), answer=f"Joins centroid {winner + 1}")
