"""The neighbours of the probe: how far they reach, and how they vote."""

import numpy as np

from playground.core import Areas, Array, Drawing, Lines, Points, Table, Text, View, Working, number, percent
from playground.maths.neighbours import NORMS, TOUCHING, Neighbours
from playground.plotting.shapes import circle, segments

NEIGHBOURS_LISTED = 7
CROWD = 30
"""From this many neighbours on, their marks are lighter."""
SQUARE = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]])


def ball(centre: Array, radius: float, metric: str) -> Array:
    """The positions at one distance: a circle, a diamond or a square."""
    directions = SQUARE if metric == "chebyshev" else circle((0, 0), 1)
    return centre + radius * directions / np.linalg.norm(directions, NORMS[metric], axis=1, keepdims=True)


def neighbourhood(search: Neighbours, k: int, at: Array, view: View) -> Drawing:
    data = view.data
    found, rows = search.nearest(at[None], min(k + 1, len(data)))
    votes = search.tally(found[:, :k], rows[:, :k])[:, 0]
    distances = np.where(found[0] < TOUCHING, 0, found[0])[:k] * search.scale
    points, labels = data.points[rows[0, :k]], data.labels[rows[0, :k]]
    voters = [group for group in np.argsort(-votes, kind="stable").tolist() if votes[group]]
    shares = votes / votes.sum()

    top = max(at[1], points[:, 1].max())
    if not search.hidden:
        reach = ball(at, distances[-1], search.metric)
        yield Areas(reach, "fill", opacity=0.05)
        yield Lines(reach, "dashed")
        top = reach[:, 1].max()
    for group in voters:
        yield Lines(segments(at, points[labels == group]), "plain" if k < CROWD else "thin", group)
    yield Points(points, "ring", size=1 if k < CROWD else 0.7, legend="Neighbour")

    weighted = search.weights == "distance"
    tally = [f"{data.classes[group]}: {percent(shares[group]) if weighted else votes[group]}" for group in voters]
    height = min(top + 14 * view.pixel[1], view.bounds.top - 50 * view.pixel[1])
    yield Text((at[0], height), "  ·  ".join(tally[:4] + ["…"] * (len(tally) > 4)), "boxed", side="above")

    lines = _listed(distances, labels, weighted, view)
    if search.hidden:
        lines.append(f"d includes the hidden coordinates. In the plane alone, they are up to "
                     f"{number(np.linalg.norm(points - at, NORMS[search.metric], axis=1).max())} away.")  # fmt: skip
    if found.shape[1] > k and found[0, k] - found[0, k - 1] < TOUCHING:
        lines.append("Another point is just as near as the last. Chance chose between them.")
    if weighted and not distances[0]:
        lines.append("At d = 0 the weight is infinite, so only what lies at the probe counts.")
    else:
        totals = votes / search.scale if weighted else votes
        cells = [(data.classes[group], number(totals[group]), percent(shares[group])) for group in voters]
        lines.append(Table(("Class", "Σ 1/d" if weighted else "Votes", "Share"), cells, voters))
    winner, tied = data.classes[voters[0]], (votes == votes.max()).sum() > 1
    lines.append(f"A tie, which goes to the class listed first: {winner}." if tied else f"{winner} wins the vote.")
    yield Working("At the probe", lines)


def _listed(distances: Array, labels: Array, weighted: bool, view: View) -> list[str | Table]:
    groups, columns = labels[:NEIGHBOURS_LISTED].tolist(), 3 if weighted else 2
    rows = [
        (view.data.classes[group], number(distance), number(1 / distance) if distance else "∞")[:columns]
        for group, distance in zip(groups, distances.tolist(), strict=False)
    ]
    table = Table(("Neighbour", "Distance d", "1/d")[:columns], rows, groups)
    more = len(labels) - len(groups)
    return [table, f"… and {more:,} more, out to d = {number(distances[-1])}."] if more else [table]
