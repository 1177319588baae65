"""k-nearest neighbours, as it is worked on paper."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.classify.knn.fit import TOUCHING, Neighbours, distances
from playground.algorithms.families.components.working import explained
from playground.core import Array, Dataset, Table, View, Worked, Working, count

MOST_ROWS, MOST_NAMED, MOST_TALLIED = 500, 5, 3
RULES = {
    "euclidean": "d² is the sum of the squared differences from the probe.",
    "manhattan": "d is the sum of the absolute differences from the probe.",
    "chebyshev": "d is the largest absolute difference from the probe.",
}


@dataclass(frozen=True)
class Ranking:
    """All the points in order from a position, with the k voters first."""

    points: Dataset
    d: Array
    weights: Array
    """Of the voters."""


def ranked(model: Neighbours, at: Array, data: Dataset, found: Array, voters: Array) -> Ranking:
    """`found` and `voters` are the distances and the rows of the model's k nearest."""
    space = model.space
    d = distances(at[None], data.points, model.params.metric)[0]
    # These are exact, where the model's are nudged. But it may measure otherwise, as it does with noise dimensions.
    if not np.allclose(d[voters] / space.scale, found, rtol=1e-9, atol=TOUCHING):
        every, rows = model.nearest(space.of_positions(at[None]), len(data))
        d[rows[0]] = every[0] * space.scale
    d[d < TOUCHING * space.scale] = 0
    is_out = np.ones(len(data), dtype=bool)
    is_out[voters] = False
    order = np.lexsort((d, is_out))
    with np.errstate(divide="ignore"):
        weights = 1 / d[order[: len(voters)]] if model.params.weights == "distance" else np.ones(len(voters))
    return Ranking(data.select(order), d[order], weights)


def _class_names(data: Dataset, labels: Array) -> Array:
    return np.array(data.classes, dtype=object)[labels]


def distances_working(model: Neighbours, ranking: Ranking) -> Working:
    data, params, k = ranking.points, model.params, len(ranking.weights)
    columns = {"x₁": data.x, "x₂": data.y, "Class": _class_names(data, data.labels)}
    columns |= {"d²": ranking.d**2} if params.metric == "euclidean" else {}
    columns |= {"d": ranking.d, "Vote": np.pad(ranking.weights, (0, len(data) - k))}
    table = Table.of_points(
        "distances", "Distances from the probe", data, columns, groups=data.labels, given=4, active=range(k)
    )
    voters = "The nearest point has" if k == 1 else f"Each of the {k:,} nearest has"
    return explained(
        table,
        f"{RULES[params.metric]} {voters} {'a vote of 1/d' if params.weights == 'distance' else 'one vote'}.",
        "The coordinates are standardised." * params.standardise,
    )


def votes_table(ranking: Ranking, shares: Array) -> Table:
    data = ranking.points
    totals = np.bincount(data.labels[: len(ranking.weights)], ranking.weights, len(shares))
    # The model's own are nudged, so that they would not show as fractions.
    if np.isfinite(totals).all() and np.allclose(totals / totals.sum(), shares):
        shares = totals / totals.sum()
    columns = {"Class": data.classes, "Votes": totals, "Proportion": shares}
    return Table.of("votes", "The vote", columns, groups=range(len(shares)), active=[int(shares.argmax())])


def working(model: Neighbours, view: View) -> Worked:
    data, k = view.data.select(np.arange(min(len(view.data), MOST_ROWS))), min(model.params.k, len(view.data) - 1)
    found = [model.nearest(part, k + 1) for part in model.blocks(model.space.of_points(data))]
    d, rows = (np.concatenate(parts) for parts in zip(*found, strict=True))
    others = rows != np.arange(len(data))[:, None]
    others[others.all(axis=1), -1] = False  # Among many duplicates, a point may not be its own neighbour.
    d, rows = (part[others].reshape(len(data), k) for part in (d, rows))
    votes = model.votes(d, rows)
    winners, weighted = votes.argmax(axis=1), model.params.weights == "distance"
    if weighted:
        votes = np.where(votes < 0.5 / TOUCHING, votes / model.space.scale, np.inf)

    columns = {"Class": _class_names(data, data.labels)}
    if k <= MOST_NAMED:
        columns["Nearest"] = np.array([", ".join(map(view.data.name, each)) for each in rows.tolist()], dtype=object)
    if len(data.classes) <= MOST_TALLIED:
        columns |= {f"For {name}": each for name, each in zip(data.classes, votes.T, strict=True)}
    else:
        columns |= {"For its own": votes[np.arange(len(data)), data.labels], "For the winner": votes.max(axis=1)}
    columns["Winner"] = _class_names(data, winners)
    total = ("Right", *[""] * (len(columns) - 1), int(np.sum(winners == data.labels)))
    yield explained(
        Table.of_points("leave-one-out", "Leave-one-out", data, columns, groups=data.labels, given=2, total=total),
        f"Each point is classified by its {count(k, 'nearest other point')}{', with votes of 1/d' * weighted}. "
        "A tied vote goes to the class listed first. Place the probe to see the distances.",
        f"These are the first {MOST_ROWS} points." * (len(data) < len(view.data)),
    )
