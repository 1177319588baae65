"""Hierarchical clustering in pictures and words."""

import math
from typing import Any

import numpy as np

from playground.algorithms.cluster.hierarchical.params import Params
from playground.algorithms.cluster.hierarchical.dendrogram import MAX_NUMBERED, Layout, chart, cut_height
from playground.algorithms.cluster.hierarchical.fit import Tree
from playground.algorithms.cluster.hierarchical.hulls import hulls
from playground.algorithms.cluster.hierarchical.working import working as working
from playground.core import (
    Array, Dataset, Drawing, Fact, Lines, Points, PointStyle, Step, Text, View, Working, count, number,
)  # fmt: skip
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics.distances import squared_distances
from playground.plotting import segments

MAX_PAIRS = 300
DISTANCES = {
    "ward": "Ward's distance is {}",
    "single": "the nearest pair is {} apart",
    "complete": "the farthest pair is {} apart",
    "average": "pairs average {} apart",
}


def caption(step: Step[Tree], before: Step[Tree] | None, data: Dataset, params: Params) -> str:
    tree, n = step.model, len(data)
    if step.kind == "start":
        return f"Start with {count(n, 'cluster')}: each point is its own."
    if step.kind == "merge":
        a, b, height, _ = tree.Z[-1].tolist()
        if a < n:
            return f"Merge the closest clusters, both single points: they are {number(height)} apart."
        parts = f"{tree.Z[int(a) - n, 3]:.0f} and {1 if b < n else tree.Z[int(b) - n, 3]:.0f} points"
        return f"Merge the closest clusters, of {parts}: {DISTANCES[params.linkage].format(number(height))}."
    if params.cut_by == "height":
        return f"Cut at height {number(max(params.cut[0, 1], 0))}, which leaves {count(tree.k, 'cluster')}."
    if tree.k == 1:
        return "Cut above every merge, which leaves 1 cluster."
    low, high = map(number, np.r_[0, tree.Z[:, 2]][n - tree.k :][:2])
    if low == high:
        return f"Cut into {tree.k} clusters. It is a close call, as the merges on both sides are at height {low}."
    return f"Cut into {tree.k} clusters: any height between {low} and {high} gives them."


def summary(model: Tree, data: Dataset, params: Params) -> dict[str, Any]:
    return {"merges": np.c_[np.sort(model.Z[:, :2]), model.Z[:, 2:]], "labels": model.node_labels()[: len(data)]}


def draw(model: Tree, view: View) -> Drawing:
    layout, n, is_cut = Layout.of(view), len(model.X), view.step.kind == "cut"
    clusters = layout.clusters(model.k)
    labels, colours = clusters[:n], clusters % COLOURS
    sizes = np.bincount(labels)
    # The first style is judged against the labels, and the last is drawn.
    yield PointStyle(groups=labels)
    yield PointStyle(groups=np.where(is_cut | (sizes[labels] > 1), colours[:n], -1))
    # A chain can wind round another cluster, which a hull would then seem to hold.
    is_chained = view.params.linkage == "single"
    if view.shows("hulls") and not is_chained:
        yield from hulls(layout, n - model.k, colours, view)
    if view.shows("links") and is_chained:
        # The newest merge shows its deciding distance instead.
        merges = n - model.k - (view.step.kind == "merge")
        links, own = view.remember(("links", len(layout.pairs)), layout.links)[:merges], colours[n : n + merges]
        for colour in np.unique(own).tolist():
            yield Lines(links[own == colour], "thin", colour, layer="links", legend="Nearest pair across a merge")
    yield chart(model, view)
    yield Fact.of("clusters", "Clusters", model.k)
    if view.step.kind == "merge":
        yield Fact.of("height", "Height of this merge", model.Z[-1, 2])
        a, b = layout.pairs[len(model.Z) - 1]
        yield from _merge(layout.points_of(a), layout.points_of(b), view.params.linkage)
    elif is_cut:
        yield Fact.of("height", "Height of the cut", cut_height(model, view))
        yield Fact.of("smallest", "Points in the smallest cluster", sizes.min())
    for row, (x, y) in enumerate(model.X if n <= MAX_NUMBERED and not view.data.name_by_id else ()):
        yield Text((x + 9 * view.pixel[0], y), view.data.name(row), "small", side="right", layer="numbers")


def _merge(A: Array, B: Array, method: str) -> Drawing:
    """The two clusters, and the distance that brought them together."""
    yield Points(A, "ring", size=0.85, legend="Cluster A")
    yield Points(B, "box", size=0.85, legend="Cluster B")
    distances = np.sqrt(squared_distances(A, B))
    if method == "ward":
        means = np.array([A.mean(axis=0), B.mean(axis=0)])
        yield Lines(means, "accent", legend="Between the means")
        yield Points(means, "dot")
    elif method == "average":
        shown = np.linspace(0, distances.size - 1, min(distances.size, MAX_PAIRS)).round().astype(int)
        rows, columns = np.divmod(shown, len(B))
        legend = "Pairs averaged" if len(shown) == distances.size else "Some of the pairs averaged"
        yield Lines(segments(A[rows], B[columns]), "accent" if len(shown) < 10 else "faint", weight=0.6, legend=legend)
    else:
        word, place = ("Nearest", distances.argmin()) if method == "single" else ("Farthest", distances.argmax())
        yield Lines(segments(A[place // len(B)], B[place % len(B)]), "accent", legend=f"{word} pair")


def probe(model: Tree, at: Array, view: View) -> Drawing:
    layout, row = Layout.of(view), int(squared_distances(at[None], model.X).argmin())
    labels = layout.clusters(model.k)[: len(model.X)]
    yield Lines(segments(at, model.X[row]), "dashed")
    yield Points(model.X[[row]], "active", legend="Nearest to the probe")
    yield chart(model, view, Points(np.array([[layout.x[row], 0]]), "dot", size=1.4))
    lines = [
        f"The nearest is point {view.data.name(row)}, {number(math.dist(at, model.X[row]))} away. It is in cluster "
        f"{labels[row] + 1}, which has {count(np.sum(labels == labels[row]), 'point')}.",
        "The tree holds only the points that it was built on, so a new position borrows the nearest one's cluster.",
    ]
    yield Working("At the probe", lines, answer=f"Nearest to cluster {labels[row] + 1}")
