"""k-means, as it is worked on paper."""

import numpy as np

from playground.algorithms.cluster.kmeans.fit import Clusters
from playground.core import Cell, Step, Table, View, Worked, Working, denoised, subscript
from playground.numerics import squared_distances
from playground.plotting import run_so_far


def working(model: Clusters, view: View) -> Worked:
    if model.picked is not None:
        yield _chances(model, view)
    elif model.c is None:
        yield Table.of("centroids", "The starting centroids", _centroids(model), groups=range(len(model.mu)), given=3)
    elif view.step.kind == "move":
        yield _means(model, view)
    else:
        yield _distances(model, view)
    yield run_so_far(view, _row)


def _centroids(model: Clusters) -> dict[str, object]:
    x, y = denoised(model.mu).T
    return {"Centroid": [f"μ{subscript(j + 1)}" for j in range(len(model.mu))], "x": x, "y": y}


def _chances(model: Clusters, view: View) -> Working:
    data = view.data
    squares = squared_distances(model.mu[model.picked], data.points).min(axis=0)
    columns = {"x": data.x, "y": data.y, "D²": squares, "Chance": squares / squares.sum()}
    total = ("Sum", "", "", squares.sum(), 1)
    table = Table.of_points("chances", "The next pick", data, columns, given=3, total=total)
    return Working(table.title, [table, "D² is the squared distance to the nearest centroid so far."])


def _distances(model: Clusters, view: View) -> Working:
    assert model.c is not None
    data = view.data
    squares = np.sum(denoised(data.points[:, None] - model.mu, np.abs(model.mu).max()) ** 2, axis=2)
    columns = {"x": data.x, "y": data.y} | {f"d²(μ{subscript(j + 1)})": each for j, each in enumerate(squares.T)}
    table = Table.of_points(
        "distances", "Squared distances", data, columns | {"Cluster": model.c + 1}, groups=model.c, given=3
    )
    return Working(table.title, [table, "Each point joins the nearest centroid. J is the sum of those d²."])


def _means(model: Clusters, view: View) -> Working:
    assert model.c is not None
    data, k = view.data, len(model.mu)
    sizes, sums = np.bincount(model.c, minlength=k), [denoised(np.bincount(model.c, axis, k)) for axis in data.points.T]
    squares = np.sum(denoised(data.points - model.mu[model.c], np.abs(model.mu).max()) ** 2, axis=1)
    name, x, y = _centroids(model).values()
    columns = {"Centroid": name, "n": sizes, "Σx": sums[0], "Σy": sums[1], "x": x, "y": y}
    total = ("J", "", "", "", "", "", squares.sum())
    table = Table.of(
        "means", "The new centroids", columns | {"Σd²": np.bincount(model.c, squares, k)}, groups=range(k), total=total
    )
    idle = ["A centroid with no points has no mean to move to, so it stays."] * (not sizes.all())
    return Working(table.title, [table, "Each centroid moves to (Σx / n, Σy / n).", *idle])


def _row(step: Step[Clusters]) -> dict[str, Cell] | None:
    if step.model.picked is not None:
        return None
    places = {
        f"μ{subscript(j + 1)} {axis}": value
        for j, centroid in enumerate(denoised(step.model.mu).tolist())
        for axis, value in zip("xy", centroid, strict=True)
    }
    return {"Does": step.kind, "J": step.metrics.get("inertia", ""), **places}
