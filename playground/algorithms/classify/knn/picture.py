"""k-nearest neighbours in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.classify.knn.params import Params
from playground.algorithms.classify.knn.fast import MANY_VOTERS, NORMS, indexed
from playground.algorithms.classify.knn.fit import TOUCHING, Neighbours
from playground.algorithms.classify.knn.refinement import antialiased
from playground.algorithms.classify.knn.working import Ranking, distances_working, ranked, votes_table
from playground.algorithms.classify.knn.working import working as working
from playground.algorithms.families.generative.picture import awaiting_probe
from playground.core import REGIONS, Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, Regions, Step
from playground.core import Table, View, Working, count, number, percent
from playground.plotting import circle, rectangles, segments

CHART, CHART_TITLE = "distances", "The points nearest to the probe"
CROWD = 30
"""From this many neighbours on, their marks are lighter."""
SQUARE = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]])


def caption(step: Step[Neighbours], before: Step[Neighbours] | None, data: Dataset, params: Params) -> str:
    if params.noise_dimensions:
        noise = count(params.noise_dimensions, "hidden noise dimension")
        return f"“Nearest” now counts {noise} too. For the regions and the probe, they are 0."
    if params.k == 1:
        return "Each position takes the class of its nearest point."
    weighted = ", each weighted by 1 / distance" if params.weights == "distance" else ""
    return f"Each position takes the vote of its {params.k:,} nearest points{weighted}."


def summary(model: Neighbours, data: Dataset, params: Params) -> dict[str, Any]:
    return {"leave_one_out_accuracy": model.accuracy}


def draw(model: Neighbours, view: View) -> Drawing:
    if view.shows(REGIONS.id):
        quick = indexed(model)
        shares = antialiased(lambda at: quick.scores(at).T, view.xs, view.ys, view.field)
        # Half a vote short, so that no step of the shading falls exactly on a lead that whole areas have.
        full_lead = 1 - 0.5 / max(model.params.k, MANY_VOTERS)
        yield Regions(view.xs, view.ys, shares, "vote", layer=REGIONS.id, full_lead=full_lead)
    yield Fact.share("leave-one-out-accuracy", "Leave-one-out", model.accuracy)
    yield awaiting_probe(CHART_TITLE, CHART)
    if hidden := model.space.hidden:
        yield Fact("Dimensions", f"2 + {hidden}", id="dimensions", number=2 + hidden)
        yield Fact.of("noise-deviation", "Noise deviation", model.space.noise_deviation)


def ball(centre: Array, radius: float, metric: str) -> Array:
    """The positions at one distance: a circle, a diamond or a square."""
    directions = SQUARE if metric == "chebyshev" else circle((0, 0), 1)
    return centre + radius * directions / np.linalg.norm(directions, NORMS[metric], axis=1, keepdims=True)


def probe(model: Neighbours, at: Array, view: View) -> Drawing:
    data, space, k, metric = view.data, model.space, model.params.k, model.params.metric
    found, rows = model.nearest(space.of_positions(at[None]), min(k + 1, len(data)))
    votes = model.votes(found[:, :k], rows[:, :k])[0]
    ranking = ranked(model, at, data, found[0, :k], rows[0, :k])
    distances = ranking.d[:k]
    points, labels = data.points[rows[0, :k]], data.labels[rows[0, :k]]
    voters = [group for group in np.argsort(-votes, kind="stable").tolist() if votes[group]]
    shares = votes / votes.sum()

    if not space.hidden:
        reach = ball(at, distances[-1], metric)
        yield Areas(reach, "fill", opacity=0.05)
        yield Lines(reach, "dashed")
    for group in voters:
        yield Lines(segments(at, points[labels == group]), "plain" if k < CROWD else "thin", group)
    yield Points(points, "ring", size=1 if k < CROWD else 0.7, legend="Neighbour")

    weighted = model.params.weights == "distance"
    lines: list[str | Table] = [votes_table(ranking, shares)]
    if space.hidden:
        lines.append(f"d includes the hidden coordinates. In the plane alone, they are up to "
                     f"{number(np.linalg.norm(points - at, NORMS[metric], axis=1).max())} away.")  # fmt: skip
    if found.shape[1] > k and found[0, k] - found[0, k - 1] < TOUCHING:
        lines.append("Another point is just as near as the last. Chance chose between them.")
    if weighted and not distances[0]:
        lines.append("At d = 0 the weight is infinite, so only what lies at the probe counts.")
    winner, tied = data.classes[voters[0]], np.count_nonzero(votes >= votes.max() * (1 - TOUCHING)) > 1
    settled = "chance settles" if weighted else "goes to the class listed first"
    lines.append(f"A tie, which {settled}: {winner}." if tied else f"{winner} wins the vote.")
    lead = f"{percent(shares.max())} of the vote" if weighted else f"{votes.max():,} of {count(k, 'vote')}"
    yield Working("The vote", lines, answer=f"{winner[:20]}: {lead}{', a tie' if tied else ''}")
    yield distances_working(model, ranking)
    if view.shows(CHART):
        yield _in_order(ranking, k)


def _in_order(ranking: Ranking, k: int) -> Chart:
    """A bar for each point's distance. Those beyond the k voters are pale."""
    d = ranking.d[: max(12, k + k // 2)]
    labels, ranks, top = ranking.points.labels[: len(d)], np.arange(1, len(d) + 1), 1.15 * d.max() or 1.0
    marks: list[Mark] = []
    for group in np.unique(labels).tolist():
        for chosen, opacity in ((ranks <= k, 0.75), (ranks > k, 0.2)):
            own = chosen & (labels == group)
            marks.append(
                Areas(rectangles(ranks[own] - 0.36, ranks[own] + 0.36, 0, d[own]), "fill", group, opacity=opacity)
            )
    marks.append(Lines(segments((k + 0.5, 0), (k + 0.5, top)), "dashed", legend=f"k = {k:,}"))
    if len(d) <= CROWD:
        marks.append(Points(np.c_[ranks, d + 0.05 * top], "data", labels))
    return Chart(
        CHART_TITLE, marks, x_label="rank", y_label="distance d", x_range=(0.4, len(d) + 0.6), y_range=(0, top),
        x_whole=True, layer=CHART, id=CHART,
    )  # fmt: skip
