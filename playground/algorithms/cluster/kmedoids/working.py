"""k-medoids, as it is worked on paper."""

from functools import partial

import numpy as np

from playground.algorithms.cluster.kmedoids.fit import TIE, Medoids, comparable, pairwise
from playground.algorithms.families.clustering.working import (
    affordable_rows, between_points, explained, markers, run_table, symbols,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, number

MOST_SUMS = 1000
RULES = {
    "euclidean": "d = √(Δx² + Δy²).",
    "manhattan": "d = |Δx| + |Δy|.",
    "hamming": "d counts the coordinates that differ, once they are rounded to whole numbers.",
}
TIES = "A tie goes to the medoid that comes first among the points."
BLANKS = "Where the canvas is blank, medoids tie."


def working(model: Medoids, view: View) -> Worked:
    data, kind, metric = view.data, view.step.kind, model.metric
    X = comparable(data.points, metric)
    if not len(model.m):
        columns = {"x": data.x, "y": data.y, "Cluster": model.c + 1}
        yield explained(
            Table.of_points("clusters", "The random clusters", data, columns, groups=model.c, given=4), view
        )
    else:
        if kind == "update":
            yield _sums(model, X, view)
        else:
            if view.params.method == "pam" and view.index:
                yield _swaps(view.steps[view.index - 1].model, model, X, view)
            yield _distances(model, X, view)
        yield _medoids(model, X, view)
    if kind in ("start", "update"):
        yield between_points(
            view, "matrix", "The dissimilarities",
            lambda A, B: pairwise(comparable(A, metric), comparable(B, metric), metric), RULES[metric],
        )  # fmt: skip
    yield run_table(view, partial(_row, data))


def _distances(model: Medoids, X: Array, view: View) -> Working:
    data, D = view.data, pairwise(model.centres, X, model.metric)
    columns = {"x": data.x, "y": data.y, **dict(zip(symbols("d(m#)", len(D)), D, strict=True)), "Cluster": model.c + 1}
    table = Table.of_points("distances", "Distances to the medoids", data, columns, groups=model.c, given=3)
    ties = bool((np.sum(D.min(axis=0) * TIE >= D, axis=0) > 1).any())
    return explained(table, view, f"{RULES[model.metric]} Each point joins the nearest medoid.", TIES * ties)


def _sums(model: Medoids, X: Array, view: View) -> Working:
    rows, left_out = affordable_rows(view.data, MOST_SUMS, model.m)
    data, c, sums = view.data.select(rows), model.c[rows], np.empty(len(rows))
    for j in np.unique(c):
        sums[c == j] = pairwise(X[rows[c == j]], X[model.c == j], model.metric).sum(axis=1)
    table = Table.of_points(
        "sums", "The most central members", data, {"x": data.x, "y": data.y, "Cluster": c + 1, "Σd": sums},
        groups=c, given=4, active=np.sort(rows.searchsorted(model.m)).tolist(),
    )  # fmt: skip
    rule = "Σd adds up a point's distances to the rest of its cluster. The least in each cluster is its medoid."
    return explained(table, view, f"{rule} In a tie the old medoid stays, or else the first wins.", left_out)


def _swaps(before: Medoids, model: Medoids, X: Array, view: View) -> Working:
    entering = np.setdiff1d(model.m, before.m)
    rows, left_out = affordable_rows(view.data, MOST_SUMS, entering)
    rows = np.setdiff1d(rows, before.m)
    newcomers, medoids = pairwise(X[rows], X, model.metric), pairwise(before.centres, X, model.metric)
    columns = {
        heading: np.minimum(newcomers, np.delete(medoids, j, axis=0).min(axis=0, initial=np.inf)).sum(axis=1)
        for j, heading in enumerate(symbols("For m#", len(medoids)))
    }
    active = np.flatnonzero(np.isin(rows, entering)).tolist()
    table = Table.of_points("swaps", "The cost after each swap", view.data.select(rows), columns, active=active)
    cost = number(before.costs(X).sum(), 4)
    verdict = f"The least is under {cost}, so that swap is made." if active else f"None is under {cost}, so PAM stops."
    return explained(table, view, f"Each cell is the cost if that point stood in for that medoid. {verdict}", left_out)


def _places(model: Medoids, data: Dataset) -> dict[str, object]:
    x, y = data.points[model.m].T
    return {"Medoid": symbols("m#", len(model.m)), "Point": list(map(data.name, model.m)), "x": x, "y": y}


def _medoids(model: Medoids, X: Array, view: View) -> Working:
    k, costs = len(model.m), model.costs(X)
    columns = _places(model, view.data) | {"n": np.bincount(model.c, minlength=k), "Σd": np.bincount(model.c, costs, k)}
    table = Table.of(
        "medoids", "The medoids", columns, groups=markers(range(k), model.c), points=view.data.ids[model.m],
        given=4 if view.step.kind == "start" else 1, total=("Cost", "", "", "", "", costs.sum()),
    )  # fmt: skip
    rule = "Σd adds up the distances from a medoid to the n points of its cluster."
    return explained(table, view, rule, BLANKS * (model.metric == "hamming"))


def _row(data: Dataset, step: Step[Medoids]) -> dict[str, Cell]:
    names = dict(zip(symbols("m#", len(step.model.m)), map(data.name, step.model.m), strict=True))
    return {"Does": step.kind, "Cost": step.metrics.get("cost", ""), **names}


def at_probe(model: Medoids, at: Array, winner: int, view: View) -> Working:
    place = comparable(at[None], model.metric)
    gaps, (across, up) = pairwise(place, model.centres, model.metric)[0], np.abs(place[0] - model.centres[winner])
    terms = {
        "euclidean": f"√({number(across)}² + {number(up)}²)",
        "manhattan": f"{number(across)} + {number(up)}",
        "hamming": f"{int(across > 0)} for x + {int(up > 0)} for y",
    }
    tie = np.count_nonzero(gaps <= gaps[winner] * TIE) > 1
    verdict = "wins a tie, as the earliest point" if tie else "is the nearest"
    table = Table.of(
        "probe", "At the probe", _places(model, view.data) | {"d": gaps}, groups=markers(range(len(gaps)), model.c),
        points=view.data.ids[model.m], given=4, active=[winner],
    )  # fmt: skip
    sentence = f"Medoid {winner + 1} {verdict}: {terms[model.metric]} = {number(gaps[winner], 4)}."
    return explained(table, view, sentence, answer=f"Joins medoid {winner + 1}")
