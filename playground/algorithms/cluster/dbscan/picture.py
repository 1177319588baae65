"""DBSCAN in pictures and words."""

from typing import Any

import numpy as np

from playground.algorithms.cluster.dbscan.params import Params
from playground.algorithms.cluster.dbscan.fast import k_distances
from playground.algorithms.cluster.dbscan.fit import NOISE, Clusters, neighbours
from playground.algorithms.cluster.dbscan.working import within_reach, working as working
from playground.algorithms.families.clustering.working import explained
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Offer, Points, PointStyle, Step, Text, View,
    count, number,
)  # fmt: skip
from playground.core.contouring import areas_above
from playground.core.dataset import MAX_CLASSES
from playground.plotting import circle, segments

COLOURS = MAX_CLASSES
"""With more clusters than this, colours repeat."""
MAX_DISCS, MAX_LINKS, MAX_CIRCLES, CURVE_POINTS = 5000, 3000, 60, 400
MAX_SPOKES, SNAP_PIXELS = 200, 6


def caption(step: Step[Clusters], before: Step[Clusters] | None, data: Dataset, params: Params) -> str:
    model = step.model
    if step.kind == "core":
        rule = f"{params.min_points} or more within ε = {number(params.eps)}"
        return f"Mark the core points, drawn large, which have {rule}: {model.core.sum():,} of {len(data):,}."
    if step.kind == "end":
        found, noise = count(model.c.max() + 1, "cluster"), count(np.sum(model.c == NOISE), "point is", "points are")
        return f"Finished with {found}: {noise} out of every core point's reach, so noise."
    searched, joined = model.wave
    cluster, cores = model.c[searched[0]] + 1, np.count_nonzero(model.core[joined])
    if step.kind == "seed":
        return f"Start cluster {cluster} at a core point that no cluster has reached."
    if not len(joined):
        return f"Cluster {cluster} finds no free point within ε of its newest core points, so it is complete."
    taken = f"Cluster {cluster} takes in {count(len(joined), 'point')} within ε"
    if not cores:
        return f"{taken}, but no core point to search from, so it is complete."
    return f"{taken}, and will search on from {count(cores, 'new core point')}."


def summary(model: Clusters, data: Dataset, params: Params) -> dict[str, Any]:
    clusters = model.labels()
    kinds = {"core": model.core, "border": ~model.core & (clusters != NOISE), "noise": clusters == NOISE}
    rows = {kind: np.flatnonzero(mask) for kind, mask in kinds.items()}
    return {"eps": model.eps, "cluster_count": int(clusters.max()) + 1, "clusters": clusters, **rows}


def draw(model: Clusters, view: View) -> Drawing:
    clusters, points, core, finished = model.labels(), model.X, model.core, view.step.kind == "end"
    reached, colours = clusters != NOISE, np.where(clusters == NOISE, NOISE, clusters % COLOURS)
    border, searched = reached & ~core, reached & core
    # The first style is judged against the labels, and the last is drawn.
    yield PointStyle(groups=clusters)
    yield PointStyle(groups=colours, sizes=np.where(core, 1.1, 0.7))
    if finished:
        yield Points(points[~reached], "box", size=0.7, legend="Noise")
    elif model.wave:
        frontier, joined = model.wave
        searched[joined], searched[frontier] = False, True
        yield _search_circles(points[frontier], model.eps)
    yield Points(points[border], "ring", colours[border], size=0.8, legend="Border point")
    yield from _reach_areas(view, points[searched], clusters[searched], model.eps)
    yield from _links(view, np.where(reached, model.via, -1), clusters)
    yield _k_distance_chart(model, view)

    yield Fact.of("clusters", "Clusters", clusters.max() + 1)
    yield Fact.of("core-points", "Core points", core.sum())
    yield Fact.of("border-points", "Border points", border.sum())
    yield Fact.of("noise", "Noise" if finished else "Not reached yet", np.count_nonzero(~reached))
    if finished and not reached.any() and len(points) >= view.params.min_points:
        yield Offer("Choose ε from the data", params={"eps": None}, id="choose-eps")


def _reach_areas(view: View, cores: Array, clusters: Array, eps: float) -> Drawing:
    """The union of each cluster's discs, traced from a grid: hundreds of overlapping circles are slow to paint."""
    if not view.shows("reach"):
        return
    box = view.bounds.scaled(1.05, 1.05)
    # Distance is smooth, so a few samples to a radius give round outlines.
    xs, ys = (
        np.linspace(low, high, int(np.clip(6 * (high - low) / eps, 30, max(len(finest), 240))))
        for low, high, finest in ((box.left, box.right, view.xs), (box.bottom, box.top, view.ys))
    )
    near = (np.abs(cores - box.centre) <= np.array([box.width, box.height]) / 2 + eps).all(axis=1)
    cores, colours = cores[near], clusters[near] % COLOURS
    for colour in np.unique(colours).tolist():
        centres = cores[colours == colour]
        if len(centres) > MAX_DISCS:
            spots = np.round((centres - box.centre) / view.pixel / 2)
            centres = centres[np.unique(spots[:, 0] + 1j * spots[:, 1], return_index=True)[1]]
        across, up = _around(xs, centres[:, 0], eps), _around(ys, centres[:, 1], eps)
        for rings in areas_above(across, up, depth_in_discs(across, up, centres, eps), [0]):
            yield Areas(rings, "outlined", colour, opacity=0.14, layer="reach", legend="Within ε of a core point")


def _around(axis: Array, values: Array, eps: float) -> Array:
    """The part of a grid's axis that the discs touch, and a little more."""
    first, last = axis.searchsorted([values.min() - eps, values.max() + eps])
    return axis[max(first - 2, 0) : last + 2]


def depth_in_discs(xs: Array, ys: Array, centres: Array, eps: float) -> Array:
    """(len(ys), len(xs)) values of ε − the distance to the nearest centre. They are exact in and next to the discs."""
    nodes, squares = [], []
    for axis, values in zip((xs, ys), centres.T, strict=True):
        spacing = (axis[-1] - axis[0]) / (len(axis) - 1)
        size = int(min(2 * eps / spacing + 4, len(axis)))
        first = np.clip(axis.searchsorted(values - eps) - 1, 0, len(axis) - size)
        nodes.append(first[:, None] + np.arange(size))
        squares.append((axis[nodes[-1]] - values[:, None]) ** 2)
    nearest = np.full(len(ys) * len(xs), (2 * eps) ** 2)
    for start in range(0, len(centres), 100):
        part = slice(start, start + 100)
        cells = nodes[1][part, :, None] * len(xs) + nodes[0][part, None, :]
        np.minimum.at(nearest, cells.ravel(), (squares[1][part, :, None] + squares[0][part, None, :]).ravel())
    return eps - np.sqrt(nearest).reshape(len(ys), len(xs))


def _links(view: View, sources: Array, clusters: Array) -> Drawing:
    """A line to each point from the core point that brought it in. Among thousands they would only be a blot."""
    points, rows = view.data.points, np.flatnonzero(sources >= 0)
    if view.shows("links") and len(points) <= MAX_LINKS:
        for colour in np.unique(clusters[rows] % COLOURS).tolist():
            own = rows[clusters[rows] % COLOURS == colour]
            yield Lines(segments(points[sources[own]], points[own]), "thin", colour, layer="links")


def _search_circles(centres: Array, eps: float) -> Lines:
    shown = centres[:: len(centres) // MAX_CIRCLES + 1]
    legend = "Searched in this step" if len(shown) == len(centres) else "Some of this step's circles"
    paths = shown[:, None] + circle((0, 0), eps)[::2]
    return Lines(paths, "accent", weight=0.55 if len(shown) < 10 else 0.35, legend=legend)


def _k_distance_chart(model: Clusters, view: View) -> Chart:
    eps, m = model.eps, view.params.min_points
    ordered = view.remember("k-distances", lambda: np.sort(k_distances(model, m)))
    ranks = np.unique(np.linspace(0, len(ordered) - 1, min(len(ordered), CURVE_POINTS)).round().astype(int))
    last = max(len(view.data), 2)
    top = max(1.3 * eps, min(1.05 * ordered.max(initial=0), 4 * eps), 1.2 * ordered[: last // 2 + 1].max(initial=0))
    marks: list[Mark] = [
        Lines(np.c_[ranks + 1, ordered[ranks]], "accent", weight=0.8),
        Lines(np.array([[1, eps], [last, eps]]), "dashed"),
        Text((1, eps), f"ε = {number(eps)}: core points are below", "small", side="above"),
    ]
    title = f"Radius that each point needs to hold {count(m, 'point')}"
    return Chart(
        title, marks, x_label="points, the most crowded first", x_range=(1, last), y_range=(0, top), x_whole=True,
        layer="k-distance", id="k-distance",
    )  # fmt: skip


def probe(model: Clusters, at: Array, view: View) -> Drawing:
    """On a point, it tells why that point is of its kind. Elsewhere, it predicts."""
    pixels = np.hypot(*((model.X - at) / view.pixel).T)
    row = int(pixels.argmin()) if pixels.min() <= SNAP_PIXELS else None
    at = at if row is None else model.X[row]
    inside = np.flatnonzero(neighbours(at[None], model.X, model.eps))
    yield Lines(circle(at, model.eps), "main", weight=0.8, legend="ε round the probe")
    yield Lines(segments(at, model.X[inside[:MAX_SPOKES]]), "plain")

    cores, wanted = int(model.core[inside].sum()), view.params.min_points
    lines = [f"Within ε = {number(model.eps)}: {count(len(inside), 'point')}, of which {cores:,} core."]
    if row is not None:
        verdict = f"≥ {wanted}, so it is" if model.core[row] else f"< {wanted}, so it is not"
        lines.append(f"That counts this point itself. {len(inside):,} {verdict} a core point.")
    cluster = int(model.predict(at[None])[0])
    answer = f"Cluster {cluster + 1}"
    if not cores:
        answer = "Noise"
        lines.append("No core point is within ε, so it is noise.")
    elif cluster == NOISE:
        answer = "Not reached yet"
        lines.append("No cluster has come this far yet.")
    elif row is not None and model.core[row]:
        lines.append(f"It belongs to cluster {cluster + 1}.")
    else:
        role = "the prediction is that cluster" if row is None else "it is a border point of that cluster"
        lines.append(f"Cluster {cluster + 1} is the first with a core point within ε, so {role}.")
    yield explained(within_reach(model, at, inside, view), view, *lines, answer=answer)
