"""Hierarchical clustering, as it is worked on paper."""

import math
from functools import partial

import numpy as np

from playground.algorithms.cluster.hierarchical.dendrogram import Layout
from playground.algorithms.cluster.hierarchical.fit import Tree
from playground.algorithms.families.clustering.working import (
    MATRIX_CORNER, WHOLE_MATRIX, between_points, distinct, explained, listed, run_table,
)  # fmt: skip
from playground.core import Array, Cell, Dataset, Step, Table, View, Worked, Working, count, number
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics import squared_distances

UPDATES = {
    "single": "Single linkage keeps the smaller of d(A, C) and d(B, C).",
    "complete": "Complete linkage keeps the larger of d(A, C) and d(B, C).",
    "average": "Average linkage takes the mean of d(A, C) and d(B, C), weighted by the sizes of A and B.",
    "ward": "Ward's d between m points and n points is √(2mn / (m + n)) times the distance between their means.",
}


def working(model: Tree, view: View) -> Worked:
    layout = Layout.of(view)
    if view.step.kind == "start":
        rule = "Each point is a cluster, and d = √(Δx² + Δy²)."
        yield between_points(view, "distances", "Distances between the points", _apart, rule)
        return
    if view.step.kind == "merge":
        yield from _merge(layout, len(model.Z) - 1, view)
    else:
        yield _clusters(model, layout, view)
    yield run_table(view, partial(_row, layout, view.data), "The merges so far")


def _apart(A: Array, B: Array) -> Array:
    return np.sqrt(squared_distances(A, B))


def _name(layout: Layout, data: Dataset, node: int) -> str:
    rows = np.sort(layout.rows_of(node))
    return data.name(node) if len(rows) == 1 else f"{{{listed(data, rows, 5)}}}"


def _linkages(layout: Layout, node: int, others: Array, method: str) -> Array:
    """From one cluster to each of the others, by the definition."""
    X, sizes = layout.tree.X, layout.sizes[others]
    own, rest = layout.points_of(node), X[np.concatenate([layout.rows_of(other) for other in others])]
    firsts = sizes.cumsum() - sizes
    if method == "ward":
        gaps = np.add.reduceat(rest - own[0], firsts) / sizes[:, None] - (own - own[0]).mean(axis=0)
        found = np.sqrt(2 * len(own) * sizes / (len(own) + sizes)) * np.hypot(*gaps.T)
    elif method == "average":
        found = np.add.reduceat(_apart(own, rest).mean(axis=0), firsts) / sizes
    else:
        pick = np.minimum if method == "single" else np.maximum
        found = pick.reduceat(pick.reduce(_apart(own, rest)), firsts)
    return np.where(others == node, 0.0, found)


def _merge(layout: Layout, merge: int, view: View) -> Worked:
    data, method, (a, b) = view.data, view.params.linkage, layout.pairs[merge].tolist()
    union = len(data) + merge
    nodes = np.delete(np.arange(union), layout.pairs[:merge])
    nodes = nodes[np.argsort([layout.rows_of(node).min() for node in nodes.tolist()])]
    from_a, from_b, from_union = (_linkages(layout, node, nodes, method) for node in (a, b, union))
    is_merged, shown = np.isin(nodes, (a, b)), np.arange(len(nodes))
    if len(nodes) > WHOLE_MATRIX:
        shown = np.sort(np.argsort(np.where(is_merged, -1, from_union), kind="stable")[:MATRIX_CORNER])
    names = np.array([_name(layout, data, node) for node in nodes.tolist()])
    points = np.where(nodes < len(data), data.ids.take(nodes, mode="clip"), -1)

    rows = [[names[row], *_linkages(layout, nodes[row], nodes[shown], method).tolist()] for row in shown]
    matrix = Table(
        ["Cluster", *distinct(names[shown].tolist())], rows, title="Distances before this merge", id="distances",
        points=points[shown], active=np.flatnonzero(is_merged[shown]).tolist(),
    )  # fmt: skip
    which = f"No d is less than that between A = {_name(layout, data, a)} and B = {_name(layout, data, b)}."
    left_out = f"Of the {len(nodes):,} clusters, it shows only these two and their nearest." * (len(shown) < len(nodes))
    reason = _reason(layout.points_of(a), layout.points_of(b), layout.heights[union], method)
    yield explained(matrix, view, f"{which} {reason}", left_out)
    if (rest := ~is_merged).any():
        columns = {"C": names, "d(A, C)": from_a, "d(B, C)": from_b, "d(A ∪ B, C)": from_union}
        table = Table.of(
            "updated", "Distances from the new cluster", {heading: cells[rest] for heading, cells in columns.items()},
            points=points[rest], given=3,
        )  # fmt: skip
        yield explained(table, view, UPDATES[method])


def _reason(A: Array, B: Array, height: float, method: str) -> str:
    pairs, d = len(A) * len(B), number(height, 4)
    if method == "ward":
        factor, gap = (
            f"2 × {len(A)} × {len(B)} / {len(A) + len(B)}",
            number(math.dist(A.mean(axis=0), B.mean(axis=0)), 4),
        )
        return (
            f"Their means are {gap} apart, so d = √({factor}) × {gap} = {d}. "
            f"Merging adds d² / 2 = {number(height**2 / 2, 4)} to the summed squared distances from the means."
        )
    if pairs == 1:
        return f"They are d = {d} apart."
    if method == "average":
        return f"The mean over their {pairs:,} pairs of points is d = {number(height * pairs, 4)} / {pairs:,} = {d}."
    return f"The {'nearest' if method == 'single' else 'farthest'} of their {pairs:,} pairs of points is d = {d} apart."


def _clusters(model: Tree, layout: Layout, view: View) -> Working:
    labels = layout.clusters(model.k)[: len(model.X)]
    members = [listed(view.data, np.flatnonzero(labels == group)) for group in range(model.k)]
    columns = {"Cluster": np.arange(1, model.k + 1), "n": np.bincount(labels), "Points": members}
    table = Table.of("clusters", "The clusters", columns, groups=np.arange(model.k) % COLOURS)
    shared = f"There are only {COLOURS} colours, so some clusters share one." * (model.k > COLOURS)
    undone = f"The cut undoes the last {count(model.k - 1, 'merge')}." if model.k > 1 else "The cut undoes no merge."
    return explained(table, view, undone, shared)


def _row(layout: Layout, data: Dataset, step: Step[Tree]) -> dict[str, Cell] | None:
    if step.kind != "merge":
        return None
    a, b, height, size = step.model.Z[-1].tolist()
    return {"A": _name(layout, data, int(a)), "B": _name(layout, data, int(b)), "Height": height, "n": int(size)}
