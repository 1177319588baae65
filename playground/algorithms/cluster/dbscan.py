"""DBSCAN: clusters spread from one crowded point to the next, and what they never reach is noise."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from playground.core import CLUSTER
from playground.core import (
    Algorithm, Array, Dataset, Drawing, Fact, Formula, Layer, Lines, Offer, Points, PointStyle, Step, Steps, Table,
    View, Working, count, integer, number, width,
)  # fmt: skip
from playground.maths.reach import NOISE, SLACK, Cells, core_distances, first_in_reach, usual_eps, usual_min_points
from playground.sketch.reach import COLOURS, distance_chart, links, reach_areas, search_circles
from playground.plotting.shapes import circle, segments

MAX_ROWS, MAX_SPOKES, SNAP_PIXELS = 8, 200, 6
MAX_SCORED = 100
"""Any further clusters share the last one's column of scores, since a small ε can give thousands."""


@dataclass(frozen=True)
class Params:
    min_points: int = integer(
        None,
        low=1,
        high=200,
        log=True,
        auto=usual_min_points,
        settles=True,
        label="Min. points m",
        help="How many points a core point has within ε, itself included.",
    )
    eps: float = width(usual_eps, slider=(1 / 8, 8), label="Radius ε", help="Points this close are neighbours.")


class Wave(NamedTuple):
    """One spread of a cluster: the rows that searched, those that joined, and the row that reached each of them."""

    cluster: int
    searched: Array
    joined: Array
    sources: Array


def fit(data: Dataset, params: Params, rng: np.random.Generator) -> Steps:
    needed = yield from core_distances(data.points, params.min_points)
    core = needed <= params.eps * SLACK
    cells, free, waves = Cells(data.points, params.eps), np.ones(len(data), dtype=bool), list[Wave]()

    def step(caption: str, finished: bool = False) -> Step:
        return Step(Model(data.points, params.eps, needed, core, waves, len(waves), finished), caption)

    rule = f"{params.min_points} or more within ε = {number(params.eps)}"
    yield step(f"Mark the core points, drawn large, which have {rule}: {core.sum():,} of {len(data):,}.")

    cluster = 0
    for seed in np.flatnonzero(core):
        if not free[seed]:
            continue
        frontier, free[seed] = np.array([seed]), False
        waves.append(Wave(cluster, frontier, frontier, np.array([-1])))
        yield step(f"Start cluster {cluster + 1} at a core point that no cluster has reached.")
        while len(frontier):
            joined, sources = cells.reached(frontier, free)
            free[joined] = False
            waves.append(Wave(cluster, frontier, joined, sources))
            frontier = joined[core[joined]]  # A border point joins, but does not pass the cluster on.
            yield step(growth(cluster, len(joined), len(frontier)))
        cluster += 1

    noise = count(int(free.sum()), "point is", "points are")
    yield step(f"Finished with {count(cluster, 'cluster')}: {noise} out of every core point's reach, so noise.", True)


def growth(cluster: int, joined: int, cores: int) -> str:
    if not joined:
        return f"Cluster {cluster + 1} finds no free point within ε of its newest core points, so it is complete."
    taken = f"Cluster {cluster + 1} takes in {count(joined, 'point')} within ε"
    if not cores:
        return f"{taken}, but no core point to search from, so it is complete."
    return f"{taken}, and will search on from {count(cores, 'new core point')}."


@dataclass(frozen=True)
class Model:
    points: Array
    eps: float
    needed: Array
    """The radius at which each point would become a core point."""
    core: Array
    waves: list[Wave]
    """Shared by the steps of a run, and only ever added to."""
    taken: int
    """How many of the waves have happened."""
    finished: bool

    def _by_point(self) -> tuple[Array, Array]:
        clusters, sources = np.full((2, len(self.points)), NOISE)
        for wave in self.waves[: self.taken]:
            clusters[wave.joined], sources[wave.joined] = wave.cluster, wave.sources
        return clusters, sources

    @property
    def cluster_count(self) -> int:
        return self.waves[self.taken - 1].cluster + 1 if self.taken else 0

    def predict(self, points: Array) -> Array:
        """The rule for a border point: the first cluster with a core point within ε, or else -1 for noise."""
        clusters, _ = self._by_point()
        cores = self.core & (clusters != NOISE)
        return first_in_reach(points, self.points[cores], clusters[cores], self.eps)

    def scores(self, points: Array) -> Array:
        """1 for the cluster predicted and 0 for the others. One more column, the last, stands for noise."""
        scores = np.zeros((len(points), min(self.cluster_count, MAX_SCORED) + 1))
        scores[np.arange(len(points)), np.minimum(self.predict(points), MAX_SCORED - 1)] = 1
        return scores

    def summary(self) -> dict[str, Any]:
        clusters, _ = self._by_point()
        kinds = {"core": self.core, "border": ~self.core & (clusters != NOISE), "noise": clusters == NOISE}
        rows = {kind: np.flatnonzero(mask) for kind, mask in kinds.items()}
        return {"eps": self.eps, "cluster_count": self.cluster_count, "clusters": clusters, **rows}

    def draw(self, view: View) -> Drawing:
        (clusters, sources), points, core = self._by_point(), self.points, self.core
        reached, colours = clusters != NOISE, np.where(clusters == NOISE, NOISE, clusters % COLOURS)
        border, searched = reached & ~core, reached & core
        # The first style is judged against the labels, and the last is drawn.
        yield PointStyle(groups=clusters)
        yield PointStyle(groups=colours, sizes=np.where(core, 1.1, 0.7))
        if self.finished:
            yield Points(points[~reached], "mistake", size=1.1, legend="Noise")
        elif self.taken:
            wave = self.waves[self.taken - 1]
            searched[wave.joined], searched[wave.searched] = False, True
            yield search_circles(points[wave.searched], self.eps)
        yield Points(points[border], "ring", colours[border], size=0.8, legend="Border point")
        yield from reach_areas(view, points[searched], clusters[searched], self.eps)
        yield from links(view, sources, clusters)
        yield distance_chart(view, self.needed, self.eps, view.params.min_points)

        yield Fact("Clusters", f"{self.cluster_count:,}")
        yield Fact("Core points", f"{core.sum():,}")
        yield Fact("Border points", f"{border.sum():,}")
        yield Fact("Noise" if self.finished else "Not reached yet", f"{np.count_nonzero(~reached):,}")
        if self.taken:
            yield self.working(clusters)
        elif self.finished and len(points) >= view.params.min_points:
            yield Offer("Choose ε from the data", params={"eps": usual_eps(view.data, view.params)})

    def working(self, clusters: Array) -> Working:
        sizes, cores = (np.bincount(clusters[mask] + 1)[1:] for mask in (clusters != NOISE, self.core))
        shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_ROWS])
        rows = [(str(group + 1), f"{cores[group]:,}", f"{sizes[group] - cores[group]:,}") for group in shown]
        lines: list[str | Table] = [Table(("Cluster", "Core", "Border"), rows, (shown % COLOURS).tolist())]
        if len(sizes) > COLOURS:
            lines.append(f"There are only {COLOURS} colours, so some clusters share one.")
        return Working("The clusters" if len(sizes) <= MAX_ROWS else f"The {MAX_ROWS} largest clusters", lines)

    def probe(self, at: Array, view: View) -> Drawing:
        """On a point, it tells why that point is of its kind. Elsewhere, it predicts."""
        pixels = np.hypot(*((self.points - at) / view.pixel).T)
        row = int(pixels.argmin()) if pixels.min() <= SNAP_PIXELS else None
        at = at if row is None else self.points[row]
        inside = np.flatnonzero(np.hypot(*(self.points - at).T) <= self.eps * SLACK)
        yield Lines(circle(at, self.eps), "main", weight=0.8, legend="ε round the probe")
        yield Lines(segments(at, self.points[inside[:MAX_SPOKES]]), "plain")

        cores, wanted = int(self.core[inside].sum()), view.params.min_points
        lines = [f"Within ε = {number(self.eps)}: {count(len(inside), 'point')}, of which {cores:,} core."]
        if row is not None:
            verdict = f"≥ {wanted}, so it is" if self.core[row] else f"< {wanted}, so it is not"
            lines.append(f"That counts this point itself. {len(inside):,} {verdict} a core point.")
        cluster = int(self.predict(at[None])[0])
        if not cores:
            lines.append("No core point is within ε, so it is noise.")
        elif cluster == NOISE:
            lines.append("No cluster has come this far yet.")
        elif row is not None and self.core[row]:
            lines.append(f"It belongs to cluster {cluster + 1}.")
        else:
            role = "the prediction is that cluster" if row is None else "it is a border point of that cluster"
            lines.append(f"Cluster {cluster + 1} is the first with a core point within ε, so {role}.")
        yield Working("At the probe", lines)


ALGORITHM = Algorithm(
    id="dbscan",
    name="DBSCAN",
    task=CLUSTER,
    order=40,
    params=Params,
    fit=fit,
    idea="A core point has at least m points within ε, itself included. A cluster starts at one and spreads to all "
    "within ε of it, and on from each core point that it meets. Other points that it reaches are its border, and those "
    "that no cluster reaches are noise. Clusters can take any shape, and their number is not set beforehand.",
    formulas=[
        Formula(r"N(p) = \{q : \|p - q\| \leq \varepsilon\}"),
        Formula(r"p \text{ is core if } |N(p)| \geq m"),
    ],
    things_to_try=[
        "Shrink ε until the clusters crumble into noise, then raise it until they merge.",
        "Draw a dense trail of points between two clusters: one bridge makes them one.",
        "Probe a ringed point: its circle holds too few points, but one of them is a core point.",
        "Put two tight blobs close together and a loose one apart: one ε may not suit them all.",
    ],
    layers=[Layer("Reach"), Layer("Links"), Layer("Radius needed")],
    uses_distance=True,
)
