"""K-means: alternate between assigning points and moving centroids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import (
    Algorithm,
    Array,
    Bounds,
    CannotFit,
    Dataset,
    Drawing,
    Fact,
    Formula,
    Handle,
    Layer,
    Lines,
    Offer,
    Points,
    PointStyle,
    Step,
    Steps,
    Table,
    View,
    Working,
    choice,
    count,
    integer,
    number,
    point_order,
    point_uniforms,
    positions,
)
from playground.maths.distances import squared_distances
from playground.sketch.charts import progress_chart
from playground.sketch.shapes import segments

MAX_ROUNDS = 300


def ring_of_centres(data: Dataset, params: "Params") -> Array:
    box, angles = Bounds.around(data.points), 2 * np.pi * np.arange(params.k) / params.k
    return box.centre + np.c_[box.width * np.cos(angles), box.height * np.sin(angles)] / 4


@dataclass(frozen=True)
class Params:
    k: int = integer(3, low=1, high=20, label="Clusters k", help="How many centroids to place.")
    init: str = choice(
        {"random": "Random", "kmeans++": "k-means++", "manual": "By hand"},
        label="Start",
        help="Random points, points spread apart by k-means++, or centroids that you drag into place.",
    )
    centres: Array = positions(
        ring_of_centres,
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


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    if params.k > len(data):
        mend = Offer(f"Set k to {len(data)}", params={"k": len(data)})
        raise CannotFit(f"k = {params.k} needs at least {params.k} points. Add points, or lower k.", mend)
    start = yield from best_start(data, params, rng)
    yield from lloyd(data.points, start)


def lloyd(points: Array, centres: Array) -> Iterator[Step]:
    start, nearest = centres, np.full(len(points), -1)
    yield Step(Model(centres, nearest, start, np.nan), f"Start with {count(len(centres), 'centroid')}.")
    for _ in range(MAX_ROUNDS):
        before, nearest = nearest, squared_distances(points, centres).argmin(axis=1)
        model = Model.measured(points, centres, nearest, start)
        changed = int((nearest != before).sum())
        if not changed:
            yield model.step("Converged: no point changes its centroid.", converged=True)
            return
        yield model.step(f"Assign each point to its nearest centroid: {changed:,} changed.")

        centres = cluster_means(points, nearest, centres)
        model = Model.measured(points, centres, nearest, start)
        yield model.step("Move each centroid to the mean of its points.")
    yield model.step(f"Not converged after {MAX_ROUNDS} rounds.", converged=False)


def cluster_means(points: Array, nearest: Array, centres: Array) -> Array:
    """A centroid with no points stays where it is."""
    sizes = np.bincount(nearest, minlength=len(centres))[:, None]
    sums = np.stack([np.bincount(nearest, axis, len(centres)) for axis in points.T], axis=1)
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)


def best_start(data: Dataset, params: Params, rng: Generator) -> Any:
    if params.init == "manual":
        return params.centres
    starts = [starting_centres(data, params, rng) for _ in range(params.restarts)]
    if len(starts) == 1:
        return starts[0]
    ends = []
    for start in starts:
        for step in lloyd(data.points, start):
            inertia = step.model.inertia
            yield None
        ends.append(inertia)
    return starts[int(np.argmin(ends))]


def starting_centres(data: Dataset, params: Params, rng: Generator) -> Array:
    if params.init == "random":
        return data.points[point_order(data.ids, rng)[: params.k]]
    # A race of exponential clocks picks a point with probability ∝ D², using draws that stay with the points.
    clocks = -np.log(point_uniforms(data.ids, rng, params.k))
    chosen = [clocks[:, 0].argmin()]
    for column in range(1, params.k):
        gaps = squared_distances(data.points, data.points[chosen]).min(axis=1)
        chosen.append((gaps / clocks[:, column]).argmax())
    return data.points[chosen]


@dataclass(frozen=True)
class Model:
    centres: Array
    nearest: Array
    start: Array
    inertia: float

    @classmethod
    def measured(cls, points: Array, centres: Array, nearest: Array, start: Array) -> "Model":
        return cls(centres, nearest, start, float(((points - centres[nearest]) ** 2).sum()))

    def step(self, caption: str, converged: bool | None = None) -> Step:
        return Step(self, caption, metrics={"inertia": self.inertia}, converged=converged)

    def scores(self, points: Array) -> Array:
        return -squared_distances(points, self.centres)

    def summary(self) -> dict[str, Any]:
        return {"centres": self.centres, "inertia": self.inertia}

    def draw(self, view: View) -> Drawing:
        groups = np.arange(len(self.centres))
        yield view.regions(boundary="plain")
        yield PointStyle(groups=self.nearest)
        trails = np.stack([step.model.centres for step in view.history], axis=1)
        for group in range(len(self.centres)):
            spokes = segments(view.data.points[self.nearest == group], self.centres[group])
            yield Lines(spokes, "faint", group, layer="Spokes", glide=f"spokes {group}")
            yield Lines(trails[group], "plain", group, layer="Trails")
        handle = Handle("centres", sets={"init": "manual"})
        yield Points(self.start, "grip", groups, layer="Starts", legend="Start (drag it)", handle=handle)
        yield Points(self.centres, "centre", groups, legend="Centroid", glide="centres")
        yield progress_chart(view, "Summed squared distance J", "inertia", layer="Objective")
        if view.index:
            yield Fact("Objective J", number(self.inertia, 4))

    def probe(self, at: Array, view: View) -> Drawing:
        distances = np.sqrt(-self.scores(at[None])[0])
        winner = int(distances.argmin())
        yield Lines(segments(at, self.centres), "thin")
        yield Lines(segments(at, self.centres[winner]), "accent", winner)
        rows = [(str(group + 1), number(distance)) for group, distance in enumerate(distances)]
        table = Table(("Centroid", "Distance"), rows, range(len(rows)))
        yield Working("At the probe", [table, f"Centroid {winner + 1} is the nearest."])


ALGORITHM = Algorithm(
    id="kmeans",
    name="k-means",
    task="cluster",
    order=10,
    params=Params,
    fit=fit,
    idea="Give each point to its nearest centroid, then move each centroid to the mean of its points. Neither step "
    "can raise J, so the loop stops, though perhaps at a local minimum.",
    formulas=[Formula(r"J = \sum_i \|x_i - \mu_{c_i}\|^2"), Formula(r"c_i = \arg\min_j \|x_i - \mu_j\|^2")],
    things_to_try=["Drag two starts into one blob: it converges, yet J stays high.", "Raise k and watch J."],
    layers=[Layer("Regions"), Layer("Spokes"), Layer("Trails"), Layer("Starts"), Layer("Objective")],
    uses_distance=True,
)
