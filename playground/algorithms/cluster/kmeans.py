"""K-means: alternate between assigning points and moving centroids."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Handle, Layer, Lines, Offer, Points, PointStyle, Step, Steps,
    Table, View, Working, choice, count, integer, number, positions,
)  # fmt: skip
from playground.maths.centroids import (
    MAX_ROUNDS, NearestCentres, closeness_planes, cluster_means, nearest_centres, offsets, settled_centres,
    summed_squares,
)  # fmt: skip
from playground.maths.distances import squared_distances
from playground.maths.starts import (
    best_of, first_lowest, oldest_first, random_rows, require_places, ring_of_starts, spread_rows,
)  # fmt: skip
from playground.sketch.charts import progress_chart
from playground.sketch.cluster_studies import Studies
from playground.sketch.clusters import cluster_table, distance_table, spokes, tag, trails, voronoi_regions
from playground.sketch.shapes import segments


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Clusters k", help="How many centroids to place.")
    init: str = choice(
        {"random": "Random", "kmeans++": "k-means++", "manual": "By hand"},
        label="Start",
        help="Random points, points spread apart by k-means++, or centroids that you drag into place.",
    )
    centres: Array = positions(
        ring_of_starts,
        sized_by="k",
        settles=True,
        when={"init": "manual"},
        label="Starting centroids",
        help="Drag them on the canvas.",
    )
    restarts: int = integer(
        1,
        low=1,
        high=50,
        when={"init": ("random", "kmeans++")},
        label="Restarts",
        help="Run from this many starts, and show the run that ends lowest.",
    )


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    points, k = data.points, params.k
    centres, picked = (
        (params.centres, np.arange(k)) if params.init == "manual" else (yield from start(data, params, rng))
    )
    for placed in range(1, k) if params.init == "kmeans++" else ():
        caption = f"Picked {placed} of {k}: a point's chance to be next ∝ its squared distance from the nearest pick."
        yield Step(Model(centres, placed=picked[:placed]), caption)
    yield Step(Model(centres), opening(params))

    assign, nearest = NearestCentres(points), np.full(len(points), -1)
    for turn in range(1, MAX_ROUNDS + 1):
        before, nearest = nearest, assign(centres)
        switched = int(np.count_nonzero(nearest != before))
        model = Model.measured(points, centres, nearest, turn)
        if not switched:
            yield model.step(f"Converged after {count(turn - 1, 'round')}: no point switches", converged=True)
            return
        news = f": {count(switched, 'point switches', 'points switch')}" if turn > 1 else ""
        yield model.step(f"Assign each point to its nearest centroid{news}")

        centres = cluster_means(points, centres, nearest)
        model = Model.measured(points, centres, nearest, turn)
        yield model.step("Move each centroid to the mean of its points")
    yield model.step(f"Not converged: points still switch after {MAX_ROUNDS} rounds", converged=False)


def start(data: Dataset, params: Params, rng: np.random.Generator) -> Generator[None, None, tuple[Array, Array]]:
    """The starting centroids that end lowest, numbered to keep colours steady, and the order of picking them."""
    require_places(data.points, params.k)
    pick = random_rows if params.init == "random" else spread_rows
    inertias, trials = [], []
    for stream in rng.spawn(params.restarts):
        first = data.points[pick(data.points, data.ids, params.k, stream)]
        last = yield from settled_centres(data.points, first)
        nearest = nearest_centres(data.points, last)
        inertias.append(summed_squares(data.points, last, nearest))
        order = oldest_first(data.ids, nearest, params.k)
        trials.append((first[order], np.argsort(order)))
    return trials[first_lowest(inertias)]


def opening(params: Params) -> str:
    centroids = count(params.k, "centroid")
    if params.init == "manual":
        return f"Start with {centroids} placed by hand."
    how = "on randomly chosen points" if params.init == "random" else "picked by k-means++"
    return f"Start with {centroids} {how}{best_of(params.restarts)}"


@dataclass(frozen=True)
class Model:
    centres: Array
    nearest: Array | None = None
    """Each point's cluster, once they are assigned."""
    inertia: float = 0.0
    turn: int = 0
    placed: Array | None = None
    """The centroids that k-means++ has picked, while it is still picking."""

    @classmethod
    def measured(cls, points: Array, centres: Array, nearest: Array, turn: int) -> "Model":
        return cls(centres, nearest.astype(np.int8), summed_squares(points, centres, nearest), turn)

    def empty(self) -> list[int]:
        if self.nearest is None:
            return []
        present = self.nearest.tobytes()  # one byte a point, and a search stops at the first it finds
        return [group for group in range(len(self.centres)) if group not in present]

    def step(self, action: str, converged: bool | None = None) -> Step:
        caption = f"{action}, and J = {number(self.inertia, 4)}"
        if empty := self.empty():
            caption += f"; {count(len(empty), 'centroid has', 'centroids have')} no points"
        return Step(self, caption + ".", metrics={"inertia": self.inertia}, converged=converged)

    def scores(self, points: Array) -> Array:
        return -squared_distances(points, self.centres)

    def predict(self, points: Array) -> Array:
        return nearest_centres(points, self.centres)

    def field(self, xs: Array, ys: Array) -> Array:
        return np.moveaxis(closeness_planes(xs, ys, self.centres), 0, -1)

    def summary(self) -> dict[str, Any]:
        return {"centres": self.centres, "inertia": self.inertia}

    def draw(self, view: View) -> Drawing:
        points, groups = view.data.points, np.arange(len(self.centres))
        yield progress_chart(view, "Summed squared distance J", "inertia", layer="Objective")
        if self.placed is not None:
            chances = squared_distances(self.centres[self.placed], points).min(axis=0)
            yield PointStyle(groups=np.full(len(points), -1), sizes=0.4 + 1.4 * np.sqrt(chances / chances.max()))
            yield Points(self.centres[self.placed], "centre", self.placed, legend="Centroid")
            return
        yield PointStyle(groups=np.full(len(points), -1) if self.nearest is None else self.nearest)
        if self.nearest is not None:
            yield from voronoi_regions(view, self.centres)
            yield from spokes(view, self.centres, self.nearest, self.turn)
            yield from self.explain(view, self.nearest)
        visited = [step.model.centres for step in view.history]
        yield from trails(visited)
        handle = Handle("centres", sets={"init": "manual"})
        yield Points(visited[0], "grip", groups, layer="Starts", legend="Start (drag it)", handle=handle)
        yield Points(self.centres, "centre", groups, legend="Centroid", glide="centres")

    def explain(self, view: View, nearest: Array) -> Drawing:
        points = view.data.points
        squares = (offsets(points, self.centres, nearest) ** 2) @ np.ones(2)
        yield Fact("Objective J", number(self.inertia, 4))
        yield Fact("Round", str(self.turn - bool(view.step.converged)))
        lines: list[str | Table] = [cluster_table(("Centroid", "Part of J"), self.centres, nearest, squares)]
        if empty := self.empty():
            lines.append("A centroid that is nearest to no point has no mean to move to, so it stays where it is.")
            yield from (tag(view, self.centres[group], "no points", group) for group in empty)
            if view.step.converged and squares.any():
                mended = self.centres.copy()
                mended[empty[0]] = points[squares.argmax()]
                yield Offer("Move it to the farthest point", params={"init": "manual", "centres": mended.tolist()})
        yield Working("The clusters", lines)

    def probe(self, at: Array, view: View) -> Drawing:
        if self.placed is not None:
            return
        winner = int(self.predict(at[None])[0])
        yield Lines(segments(at, self.centres), "dashed", weight=0.6)
        yield Lines(segments(at, self.centres[winner]), "accent", winner)
        table = distance_table("Centroid", np.sqrt(-self.scores(at[None])[0]), winner)
        yield Working("At the probe", [table, f"Centroid {winner + 1} is the nearest, so a point here joins it."])


STUDIES = Studies(fit, lambda model: model.inertia, "J", {"init": "kmeans++", "restarts": 8}, max_points=5000)

ALGORITHM = Algorithm(
    id="kmeans",
    name="k-means",
    task="cluster",
    order=10,
    params=Params,
    fit=fit,
    idea="Give each point to its nearest centroid, then move each centroid to the mean of its points. Neither step "
    "can raise J, so the loop stops, though perhaps at a local minimum. Labels play no part.",
    formulas=[
        Formula(r"J = \sum_i \|x_i - \mu_{c_i}\|^2"),
        Formula(r"c_i = \arg\min_j \|x_i - \mu_j\|^2"),
        Formula(r"\mu_j = \frac{1}{n_j} \sum_{c_i = j} x_i"),
    ],
    things_to_try=[
        "Drag two starts into one blob: it can converge with J still high. Restarts are the cure.",
        "Show the elbow: the best J falls with every extra cluster, so look for the bend.",
        "Try moons or rings: the borders are always straight.",
    ],
    layers=[
        *(Layer(name) for name in ("Regions", "Spokes", "Trails", "Starts", "Objective")),
        Layer("Elbow", on=False, study=STUDIES.over_k),
        Layer("Spread over restarts", on=False, study=STUDIES.over_restarts),
    ],
    uses_distance=True,
)
