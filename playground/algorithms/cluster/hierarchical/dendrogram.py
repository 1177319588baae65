"""The tree laid out, and drawn as a chart."""

import numpy as np

from playground.algorithms.cluster.hierarchical.fast import LinkedTree
from playground.algorithms.cluster.hierarchical.fit import Tree
from playground.core import Array, Chart, Handle, Lines, Mark, Points, Text, View, number
from playground.core.dataset import MAX_CLASSES as COLOURS
from playground.numerics.distances import squared_distances

MAX_NUMBERED, MAX_NAMED = 15, 150


class Layout:
    """The leaves in an order in which no branches cross, so that each node's points are one stretch of it."""

    def __init__(self, tree: Tree) -> None:
        self.tree, n = tree, len(tree.X)
        self.pairs = tree.Z[:, :2].astype(int)
        self.heights = np.r_[np.zeros(n), tree.Z[:, 2]]
        self.sizes = np.r_[np.ones(n, int), tree.Z[:, 3].astype(int)]
        # A fit that is still under way has several roots.
        roots = np.delete(np.arange(len(self.sizes)), self.pairs)
        starts = np.zeros_like(self.sizes)
        starts[roots] = self.sizes[roots].cumsum() - self.sizes[roots]
        # Lists are quicker than arrays, an item at a time.
        firsts, sizes, (lefts, rights) = starts.tolist(), self.sizes.tolist(), self.pairs.T.tolist()
        for node, a, b in zip(range(len(sizes) - 1, n - 1, -1), lefts[::-1], rights[::-1], strict=True):
            firsts[a], firsts[b] = firsts[node], firsts[node] + sizes[a]
        self.starts = np.array(firsts)
        x = (self.starts[:n] + 1.0).tolist()
        for a, b in zip(lefts, rights, strict=True):
            x.append((x[a] + x[b]) / 2)
        self.order, self.x = self.starts[:n].argsort(), np.array(x)
        self._roots = roots
        self.top = 1.15 * (self.heights.max() or 1)

    @classmethod
    def of(cls, view: View) -> "Layout":
        """Of the whole run, so that nothing moves or changes colour as the tree grows."""
        tree = view.steps[-1].model
        return view.remember(("layout", len(tree.Z)), lambda: cls(tree))

    def clusters(self, k: int) -> Array:
        """Of each node, when k are left: the tree's `node_labels`, a stretch of leaves at a time."""
        n = len(self.tree.X)
        # Each undone merge begins a stretch at its smaller node.
        heads = np.r_[self._roots, self.pairs[n - k :, 1][::-1]]
        labels = self.starts[heads].argsort()
        return labels[self.starts[heads[labels]].searchsorted(self.starts, side="right") - 1]

    def rows_of(self, node: int) -> Array:
        return self.order[self.starts[node] :][: self.sizes[node]]

    def points_of(self, node: int) -> Array:
        return self.tree.X[self.rows_of(node)]

    def links(self) -> Array:
        """(merges, 2, 2): the nearest pair of points across each merge."""
        if isinstance(self.tree, LinkedTree):
            return self.tree.X[self.tree.ends]
        points, ends = self.tree.X[self.order], []
        for first, middle, size in np.c_[self.starts[self.pairs], self.sizes[self.pairs[:, 1]]].tolist():
            squares = squared_distances(points[first:middle], points[middle : middle + size])
            row, column = divmod(int(squares.argmin()), size)
            ends.append((first + row, middle + column))
        return points[np.array(ends, int).reshape(-1, 2)]

    def brackets(self, merges: int) -> Array:
        """(merges, 4, 2): up from one node, across, and down to the other."""
        (a, b), made = self.pairs[:merges].T, len(self.tree.X) + np.arange(merges)
        return np.dstack([self.x[np.c_[a, a, b, b]], self.heights[np.c_[a, made, made, b]]])


def cut_height(tree: Tree, view: View) -> float:
    """For a number of clusters, midway between the last merge that is kept and the first that is undone."""
    if view.params.cut_by == "height":
        return max(float(view.params.cut[0, 1]), 0)
    heights = np.r_[0, tree.Z[:, 2], Layout.of(view).top]
    return float(heights[len(tree.X) - tree.k :][:2].mean())


def chart(tree: Tree, view: View, *extras: Mark) -> Chart:
    layout, n = Layout.of(view), len(tree.X)
    brackets, kept = layout.brackets(len(tree.Z)), n - tree.k
    colours = layout.clusters(tree.k)[n : n + kept] % COLOURS
    marks: list[Mark] = [Lines(brackets[kept:], "plain")]
    marks += [Lines(brackets[:kept][colours == each], "plain", each) for each in np.unique(colours).tolist()]
    is_named = bool(view.data.name_by_id) and n <= MAX_NAMED
    # Names need all the width that there is.
    margin = 0.6 if is_named else max(0.6, n / 15)
    if view.step.kind == "merge":
        marks.append(Lines(brackets[-1], "accent"))
    elif view.step.kind == "cut":
        # The grip stays in reach, however far the cut is from the tree.
        height = min(cut_height(tree, view), 0.97 * layout.top)
        along = np.clip(view.params.cut[0, 0], 1, n) if view.params.cut_by == "height" else 1 + n / 20 * is_named
        marks += [
            Lines(np.array([[1 - margin, height], [n + margin, height]]), "dashed"),
            Points(
                np.array([[along, height]]), "grip", legend="Cut", hint="drag it",
                handle=Handle("cut", sets={"cut_by": "height"}),
            ),
        ]  # fmt: skip
        if height < cut_height(tree, view):
            marks.append(Text(((1 + n) / 2, 0.95 * layout.top), "The cut is higher still", "small", side="below"))
    leaves = {float(place): view.data.name(row) for place, row in enumerate(layout.order[:MAX_NAMED], 1)}
    floor = 0.03
    if is_named:
        floor = min(0.06 + 0.025 * max(map(len, leaves.values())), 0.45)
        marks += [Text((place, 0), name, "small", upright=True) for place, name in leaves.items()]
    ticks = leaves if n <= MAX_NUMBERED and view.shows("numbers") and not is_named else {}
    return Chart(
        "Dendrogram", [*marks, *extras], x_label="points", y_label="height", x_range=(1 - margin, n + margin),
        y_range=(-floor * layout.top, layout.top), x_ticks=ticks,
        y_ticks=_height_ticks(layout.top) if is_named else None, place="beside", layer="dendrogram", id="dendrogram",
    )  # fmt: skip


def _height_ticks(top: float) -> dict[float, str]:
    """From 0 up, since the room for the names beneath is no height."""
    power = 10 ** np.floor(np.log10(top / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= top / 6)
    return {height: number(height) for height in np.arange(0, top, step).tolist()}
