"""The regression tree in pictures and words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.algorithms.families.trees.diagram import diagram
from playground.algorithms.families.trees.picture import digits_for, questions_on_x, stairs
from playground.algorithms.families.trees.fit import allowed_cuts, halfway
from playground.algorithms.families.trees.table import Trees, table
from playground.algorithms.regress.regression_tree.params import Params
from playground.algorithms.regress.regression_tree.fit import MEAN, RSS, SIZE, Tree, rss_after
from playground.algorithms.regress.regression_tree.working import edges_of, total_rss
from playground.algorithms.regress.regression_tree.working import working as working
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Points, PointStyle, Step, View, Working, count,
    number,
)  # fmt: skip
from playground.plotting import prediction, rectangles, residuals

MAX_LEAVES_CHARTED, MAX_DOTS, MAX_CORNERS = 32, 150, 3000


def caption(step: Step[Tree], before: Step[Tree] | None, data: Dataset, params: Params) -> str:
    tree, node = table(step.model.nodes), step.model.newest
    rss = number(total_rss(tree), 4)
    if before is None:
        mean = number(tree.value[0, MEAN], digits_for(data.y))
        return f"One leaf predicts the mean, {mean}. Its squared error, RSS, is {rss}."
    if node is not None:
        size, asked = tree.value[node, SIZE], questions_on_x(data).asked(tree, node)
        return split_caption(size, asked, total_rss(table(before.model.nodes)), total_rss(tree))
    leaves, erring = count(tree.is_leaf().sum(), "leaf", "leaves"), tree.is_leaf() & (tree.value[:, RSS] > 0)
    if not erring.any():
        return f"Done: {leaves}, and every point is fitted exactly."
    at_limit = depths(tree)[erring] == params.max_depth
    reasons = [f"the depth limit is {params.max_depth}"] if at_limit.any() else []
    if not at_limit.all():
        too_small = f"no cut leaves {params.min_leaf:,} points on each side"
        reasons.append(too_small if params.min_leaf > 1 else "no cut can separate points with the same x")
    return f"Done: {leaves} with RSS {rss}, as {' or '.join(reasons)}."


def split_caption(size: float, asked: str, before: float, after: float) -> str:
    return f"Split {size:,.0f} points at {asked}: RSS goes from {number(before, 4)} to {number(after, 4)}."


def depths(tree: Trees) -> Array:
    """Each node counts the levels to an ancestor, and each round doubles how far up that is."""
    above, levels = tree.parents(), np.minimum(np.arange(len(tree.child)), 1)
    while above.any():
        above, levels = above[above], levels + levels[above]
    return levels


def thinned(line: Array, view: View) -> Array:
    """Of a graph's corners in each column of pixels, the first, lowest, highest and last, which ink the same ones."""
    if len(line) <= MAX_CORNERS:
        return line
    columns = np.clip((line[:, 0] - view.bounds.left) // view.pixel[0], -1, view.bounds.width // view.pixel[0] + 1)
    firsts = np.flatnonzero(np.diff(columns, prepend=-2))
    sizes = np.diff(firsts, append=len(line))
    kept = [firsts, firsts + sizes - 1]
    for extreme in (np.minimum, np.maximum):
        found = np.flatnonzero(line[:, 1] == extreme.reduceat(line[:, 1], firsts).repeat(sizes))
        kept.append(found[found.searchsorted(firsts)])
    return line[np.unique(np.concatenate(kept))]


def summary(model: Tree, data: Dataset, params: Params) -> dict[str, Any]:
    tree, edges = table(model.nodes), edges_of(table(model.nodes))
    return {
        "leaves": len(edges) + 1,
        "depth": int(depths(tree).max()),
        "rss": total_rss(tree),
        "edges": edges,
        "heights": model.predict(np.r_[edges, np.inf]),
    }


def draw(model: Tree, view: View) -> Drawing:
    tree, node, facts = table(model.nodes), model.newest, summary(model, view.data, view.params)
    yield residuals(view, model.predict, layer="residuals", legend="Residual", glide="residuals")
    yield Lines(thinned(stairs(view, model.predict, facts["edges"]), view), "main", legend="Leaf's mean")
    yield Fact.of("leaves", "Leaves", facts["leaves"])
    yield Fact.of("depth", "Depth", facts["depth"])
    yield Fact.of("rss", "Squared error, RSS", facts["rss"], 4)
    if node is None:
        yield from tree_chart(view, tree, [], [])
        yield from candidates_chart(view, tree.pruned(1), tree.threshold[0], "the first cut")
        return

    t, yes = tree.threshold[node], int(tree.child[node])
    before, at = tree.pruned(yes), np.array([t, 0])
    yield from tree_chart(view, tree, tree.path(at), [yes, yes + 1])
    yield from candidates_chart(view, before, t, "this cut")
    ((left, right, bottom, top),) = before.boxes_round(at, view.bounds)
    layer, mean = "newest-split", tree.value[node, MEAN]
    yield PointStyle(faded=before.leaves_at(view.data.points)[0] != node, layer=layer)
    yield Lines(np.array([[left, mean], [right, mean]]), "dashed", weight=0.7, layer=layer, legend="Mean before")
    yield Lines(np.array([[t, bottom], [t, top]]), "accent", weight=0.7, layer=layer, legend="Newest split")


def probe(model: Tree, at: Array, view: View) -> Drawing:
    tree = table(model.nodes)
    path = tree.path(at)
    size, mean, _ = tree.value[path[-1]]
    yield Areas(rectangles(*tree.boxes_round(at, view.bounds).T), "accent", opacity=0.08, legend="The probe's leaf")
    yield from prediction(view, at[0], mean)
    yield from tree_chart(view, tree, path, path)
    digits = 1 + digits_for(view.data.y)
    asked = [questions_on_x(view.data).answered(tree, path, at)] if len(path) > 1 else []
    answer = number(mean, digits)
    mean_of = (
        f"The leaf holds {count(size, 'point')}. Their mean y = {number(size * mean, digits)} / {size:,.0f} = {answer}"
    )
    yield Working("At the probe", [*asked, mean_of], answer=f"ŷ = {answer}")


def tree_chart(view: View, tree: Trees, path: Sequence[int], lit: Sequence[int]) -> Drawing:
    if not view.shows("diagram"):
        return
    digits = digits_for(view.data.y)

    def leaf(node: int) -> tuple[None, str]:
        return None, f"{number(tree.value[node, MEAN], digits)}\nn = {tree.value[node, SIZE]:,.0f}"

    now, whole = (replace(each, value=each.value[:, [SIZE]]) for each in (tree, table(view.steps[-1].model.nodes)))
    yield diagram(now, whole, questions_on_x(view.data), path, lit, view.chart_size, leaf)


def candidates_chart(view: View, tree: Trees, chosen: float, which: str) -> Drawing:
    """The whole tree's RSS after each cut that it may make, under the place of that cut."""
    if not view.shows("candidates"):
        return
    x, y = view.data.points[view.data.x.argsort()].T
    edges, now, levels = edges_of(tree), total_rss(tree), depths(tree)
    ends, own = np.r_[0, x.searchsorted(edges, side="right"), len(x)], int(edges.searchsorted(chosen))
    marks: list[Mark] = [Lines(np.c_[view.bounds[:2], [now, now]], "dashed", weight=0.6, legend="No cut")]
    least = now
    for place in range(len(edges) + 1) if len(edges) < MAX_LEAVES_CHARTED else [own]:
        a, b = ends[place : place + 2]
        leaf, cuts = tree.path(np.array([x[a], 0]))[-1], allowed_cuts(x[a:b], view.params.min_leaf)
        if levels[leaf] == view.params.max_depth or not len(cuts):
            continue
        errors = np.maximum(now - tree.value[leaf, RSS] + rss_after(y[a:b], cuts), 0)
        candidates, least = np.c_[halfway(x[a + cuts - 1], x[a + cuts]), errors], min(least, errors.min())
        marks.append(Lines(thinned(candidates, view), "accent" if place == own else "plain", weight=0.6))
        marks.append(Points(candidates[: len(cuts) * (len(x) <= MAX_DOTS)], "dot", size=0.7))
        if (best := candidates[:, 0] == chosen).any():
            marks.append(Points(candidates[best], "active", legend="Least"))
    depth = now - least if now - least > 1e-6 * now else now or 1.0
    title, y_range = f"RSS after each candidate for {which}", (least - 0.2 * depth, now + 0.2 * depth)
    yield Chart(
        title, marks, x_range=view.bounds[:2], y_range=y_range, x_label="cut", layer="candidates", id="candidates"
    )
