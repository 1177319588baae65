"""K-medoids: like k-means, but each centre is one of the points, and any dissimilarity will do."""

import dataclasses
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from playground.core import CLUSTER
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Fact, Formula, Layer, Lines, Offer, PointStyle, Step, Steps, View,
    Working, choice, count, integer, number,
)  # fmt: skip
from playground.maths.medoids import (
    Swaps, central_members, comparable, dissimilarities, dissimilarity_planes, handicaps, nearest_medoids,
    own_dissimilarities,
)  # fmt: skip
from playground.algorithms.families.clustering.picture import best_of
from playground.algorithms.families.clustering.starts import (
    final_model, first_lowest, oldest_first, random_groups, random_rows, require_places,
)  # fmt: skip
from playground.plotting.progress import progress_chart
from playground.algorithms.families.clustering.studies import Studies
from playground.algorithms.families.clustering.picture import (
    cluster_table, distance_table, hamming_regions, medoid_marks, spokes, swap_arrow, trails, voronoi_regions,
)  # fmt: skip
from playground.plotting.shapes import segments

MAX_PAM_POINTS = 5000
TIES = "Where the canvas is blank, medoids tie. A point there joins the tied medoid that was placed first."


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Clusters k", help="How many medoids to choose.")
    metric: str = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "hamming": "Hamming"},
        label="Dissimilarity",
        help="The straight line, the sum along the axes, or how many coordinates differ once rounded to whole numbers.",
    )
    method: str = choice(
        {"alternate": "Alternate", "pam": "PAM swaps"},
        label="Method",
        help="Alternate from a random assignment, or start from random medoids and keep making the best swap.",
    )
    restarts: int = integer(
        1, low=1, high=50, label="Restarts", help="Run from this many starts, and show the run that ends lowest."
    )


def alternate(points: Array, params: Params, groups: Array) -> Steps:
    """The cost falls whenever a medoid changes, so the loop ends."""
    opening = f"Start by putting each point in a random cluster{best_of(params.restarts)}"
    yield Step(Model(params.metric, groups), opening)
    medoids, turn = None, 0
    while True:
        turn += 1
        medoids = central_members(points, groups, params.k, params.metric, held=medoids)
        model = Model.measured(points, params.metric, groups, medoids, turn)
        yield model.step("Make each cluster's most central member its medoid")

        before, groups = groups, nearest_medoids(points, medoids, params.metric)
        switched = int(np.count_nonzero(groups != before))
        model = Model.measured(points, params.metric, groups, medoids, turn + 1)
        if not switched:
            yield model.step(f"Converged after {count(turn, 'round')}: no point switches", converged=True)
            return
        news = count(switched, "point switches", "points switch")
        yield model.step(f"Assign each point to its nearest medoid: {news}")


def pam(points: Array, params: Params, medoids: Array, swaps: Swaps) -> Steps:
    """Partitioning around medoids: try every swap of a medoid for another point, and make the best."""
    model = Model.measured(points, params.metric, nearest_medoids(points, medoids, params.metric), medoids, 0)
    opening = f"Start with {count(params.k, 'random point')} as medoids{best_of(params.restarts)}"
    yield Step(model, opening, metrics={"cost": model.cost})
    tried = count(params.k * (len(points) - params.k), "swap")
    while swap := (yield from swaps.best(medoids)):
        leaving, entering = swap
        medoids = np.where(medoids == leaving, entering, medoids)
        groups = nearest_medoids(points, medoids, params.metric)
        before, model = model, Model.measured(points, params.metric, groups, medoids, model.turn + 1)
        yield model.step(f"Swap a medoid: the best of {tried} saves {number(before.cost - model.cost)}")
    yield model.step(f"Converged after {count(model.turn, 'swap')}: no other swap helps", converged=True)


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    points, k = comparable(data.points, params.metric), params.k
    require_places(points, k, "points that differ once rounded" if params.metric == "hamming" else "different points")
    if params.method == "alternate":
        run = partial(alternate, points, params)
        starts = [random_groups(points, data.ids, k, stream).astype(np.int8) for stream in rng.spawn(params.restarts)]
        groups, order = yield from best_start(run, starts, data, k)
        yield from run(np.argsort(order)[groups])
    else:
        if len(data) > MAX_PAM_POINTS:
            problem = f"PAM tries every swap, so it takes up to {MAX_PAM_POINTS:,} points. Alternate, or take a sample."
            raise CannotFit(problem, Offer("Alternate instead", params={"method": "alternate"}))
        run = partial(pam, points, params, swaps=Swaps(points, params.metric))
        starts = [random_rows(points, data.ids, k, stream) for stream in rng.spawn(params.restarts)]
        medoids, order = yield from best_start(run, starts, data, k)
        yield from run(medoids[order])


def best_start(
    run: Callable[[Array], Steps], starts: list[Array], data: Dataset, k: int
) -> Generator[None, None, tuple[Array, Array]]:
    """The start that ends lowest, and the order of its clusters that keeps the colours steady."""
    ends = []
    for start in starts:
        ends.append((yield from final_model(run(start))))
    best = first_lowest([end.cost for end in ends])
    return starts[best], oldest_first(data.ids, ends[best].groups, k)


@dataclass(frozen=True)
class Model:
    metric: str
    groups: Array
    medoids: Array = dataclasses.field(default_factory=lambda: np.empty(0, dtype=int))
    """Row numbers."""
    places: Array = dataclasses.field(default_factory=lambda: np.empty((0, 2)))
    """Where the medoids are, as the metric sees them."""
    cost: float = 0.0
    turn: int = 0

    @classmethod
    def measured(cls, points: Array, metric: str, groups: Array, medoids: Array, turn: int) -> "Model":
        cost = float(own_dissimilarities(points, medoids, groups, metric).sum())
        return cls(metric, groups.astype(np.int8), medoids, points[medoids], cost, turn)

    def step(self, action: str, converged: bool | None = None) -> Step:
        caption = f"{action}, and the cost is {number(self.cost, 4)}."
        return Step(self, caption, metrics={"cost": self.cost}, converged=converged)

    def scores(self, points: Array) -> Array:
        return dissimilarities(comparable(points, self.metric), self.places, self.metric) * -handicaps(self.medoids)

    def predict(self, points: Array) -> Array:
        return self.scores(points).argmax(axis=1) if len(self.medoids) else np.full(len(points), -1)

    def field(self, xs: Array, ys: Array) -> Array:
        planes = dissimilarity_planes(xs, ys, self.places, self.metric)
        planes *= -handicaps(self.medoids)[:, None, None]
        return np.moveaxis(planes, 0, -1)

    def summary(self) -> dict[str, Any]:
        return {"medoids": self.medoids, "cost": self.cost}

    def draw(self, view: View) -> Drawing:
        yield PointStyle(groups=self.groups)
        yield progress_chart(view, "Cost: the summed dissimilarity", "cost", layer="Cost")
        if not len(self.medoids):
            return
        points, centres = view.data.points, view.data.points[self.medoids]
        if view.index > 1 or view.params.method == "pam":
            yield from self.regions(view, centres)
        yield from spokes(view, centres, self.groups, self.turn)
        visited = [points[step.model.medoids] for step in view.history if len(step.model.medoids)]
        yield from trails(visited)
        if view.params.method == "pam" and view.index:
            for group in np.flatnonzero((visited[-2] != centres).any(axis=1)):
                yield from swap_arrow(view, visited[-2][group], centres[group])
        yield from medoid_marks(view, centres)
        yield Fact("Cost", number(self.cost, 4))
        costs = own_dissimilarities(comparable(points, self.metric), self.medoids, self.groups, self.metric)
        table = cluster_table(("Medoid", "Cost"), self.places, self.groups, costs)
        yield Working("The clusters", [table, TIES] if self.metric == "hamming" else [table])

    def regions(self, view: View, centres: Array) -> Drawing:
        if self.metric == "euclidean":
            yield from voronoi_regions(view, centres)
        elif self.metric == "hamming":
            yield from hamming_regions(view, centres)
        elif view.shows("Regions"):
            yield view.regions(boundary="plain")

    def probe(self, at: Array, view: View) -> Drawing:
        if not len(self.medoids):
            return
        winner, centres = int(self.predict(at[None])[0]), view.data.points[self.medoids]
        paths = segments(at, centres)
        if self.metric != "euclidean":
            paths = np.insert(paths, 1, np.c_[centres[:, 0], np.full(len(centres), at[1])], axis=1)
        yield Lines(paths, "dashed", weight=0.6)
        yield Lines(paths[winner], "accent", winner)
        place = comparable(at[None], self.metric)
        gaps, (across, up) = dissimilarities(place, self.places, self.metric)[0], np.abs(place[0] - self.places[winner])
        terms = {
            "euclidean": f"√({number(across)}² + {number(up)}²)",
            "manhattan": f"{number(across)} + {number(up)}",
            "hamming": f"{int(across > 0)} for x + {int(up > 0)} for y",
        }
        tie = np.count_nonzero(gaps <= gaps[winner] * (1 + 1e-11)) > 1
        verdict = "wins a tie, as the earliest point" if tie else "is the nearest"
        sentence = f"Medoid {winner + 1} {verdict}: {terms[self.metric]} = {number(gaps[winner], 4)}."
        yield Working("At the probe", [distance_table("Medoid", gaps, winner), sentence])


STUDIES = Studies(fit, lambda step: step.model.cost, "cost", {"method": "pam", "restarts": 2}, max_points=500)

ALGORITHM = Algorithm(
    id="kmedoids",
    name="k-medoids",
    task=CLUSTER,
    order=20,
    params=Params,
    fit=fit,
    idea="Each cluster is represented by one of its own points, the medoid: the member with the least summed "
    "dissimilarity to the rest. No mean is taken, so any dissimilarity will do, and an outlier pulls little. "
    "Both methods can stop at a local minimum, PAM less often.",
    formulas=[
        Formula(r"\text{cost} = \sum_i d(x_i, m_{c_i})"),
        Formula(r"m_j = \arg\min_{x \in C_j} \sum_{x_i \in C_j} d(x_i, x)", when={"method": "alternate"}),
        Formula(r"d = \sqrt{\Delta x^2 + \Delta y^2}", when={"metric": "euclidean"}),
        Formula(r"d = |\Delta x| + |\Delta y|", when={"metric": "manhattan"}),
        Formula(r"d = [\Delta x \neq 0] + [\Delta y \neq 0]", when={"metric": "hamming"}),
    ],
    things_to_try=[
        "Drag a point away from its cluster, beside k-means: the mean follows it, and the medoid barely moves.",
        "Show the spread over restarts, then switch to PAM: more starts usually reach the lowest cost.",
        "Choose Manhattan: the borders run only along the axes and diagonals.",
    ],
    layers=[
        *(Layer(name) for name in ("Regions", "Spokes", "Cost")),
        Layer("Trails", on=False),
        Layer("Elbow", on=False, study=STUDIES.over_k),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts),
    ],
    uses_distance=True,
)
