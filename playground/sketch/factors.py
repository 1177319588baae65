"""The pictures and workings of naive Bayes' factors. `axes` are those that a step uses: 0 for x, 1 for y."""

from collections.abc import Sequence

import numpy as np

from playground.core import (
    Areas,
    Array,
    Chart,
    Drawing,
    Fact,
    Handle,
    Lines,
    Points,
    Table,
    View,
    Working,
    number,
)
from playground.maths.bayes_rule import log_of
from playground.maths.factors import Bars, Bells, Word
from playground.plotting.shapes import rectangles, segments
from playground.sketch.cells import Cells
from playground.sketch.generative import (
    awaiting_probe,
    bayes_rule_at,
    class_bars,
    class_ellipses,
    class_table,
    from_log,
    leading_classes,
    log_product_regions,
)

EDGE_LAYER = "Distributions"
LOGS_LAYER, LOGS_TITLE = "Sum of logs", "Sum of logs at the probe"
EDGE_PIXELS = 70
NAMES = ("x", "y")


def log_product_planes(priors: Array, across: Array, up: Array) -> Array:
    """(classes, rows, columns) from the priors and the logs of the two axes' factors."""
    return up[:, :, None] + (across + log_of(priors)[:, None])[:, None, :]


def _on_edge(view: View, axis: int, outline: Array) -> Array:
    """Stands (position, height from 0 to 1) on the bottom edge for x, or on the left edge for y."""
    base, room = (view.bounds.bottom, view.bounds.height) if axis == 0 else (view.bounds.left, view.bounds.width)
    placed = outline * (1, min(EDGE_PIXELS * view.pixel[1 - axis], room / 6)) + (0, base)
    return placed if axis == 0 else placed[..., ::-1]


def _window(view: View, axis: int) -> tuple[float, float]:
    return view.bounds[2 * axis], view.bounds[2 * axis + 1]


def draw_bells(view: View, bells: Sequence[Bells], priors: Array, axes: Sequence[int]) -> Drawing:
    logs = [bells[axis].logs(grid) * (axis in axes) for axis, grid in enumerate((view.xs, view.ys))]
    yield log_product_regions(view.xs, view.ys, log_product_planes(priors, *logs))
    standard = np.linspace(-4, 4, 65)
    for axis in axes:
        deviations = np.sqrt(bells[axis].variances)
        for group, (mean, deviation) in enumerate(zip(bells[axis].means, deviations, strict=True)):
            heights = np.exp(-(standard**2) / 2) * deviations.min() / deviation
            curve = _on_edge(view, axis, np.c_[mean + deviation * standard, heights])
            yield Areas(curve, "fill", group, opacity=0.3, layer=EDGE_LAYER)
            yield Lines(curve, "plain", group, layer=EDGE_LAYER)
    if len(axes) == 2:
        means = np.c_[bells[0].means, bells[1].means]
        yield from class_ellipses(means, np.c_[bells[0].variances, bells[1].variances][:, :, None] * np.eye(2))
        yield Points(means, "centre", np.arange(len(means)), layer="Ellipses", legend="Mean")
    columns = [values for axis in axes for values in (bells[axis].means, np.sqrt(bells[axis].variances))]
    headings = [f"{symbol} of {NAMES[axis]}" for axis in axes for symbol in "μσ"]
    yield Working(
        "The bells", [class_table(headings, [[number(value) for value in row] for row in np.array(columns).T])]
    )


def draw_bars(view: View, bars: Sequence[Bars], priors: Array, axes: Sequence[int]) -> Drawing:
    cells = Cells(view, bars[0].bins, bars[1].bins)
    logs = [log_of(each.shares) if axis in axes else np.zeros(each.shares.shape) for axis, each in enumerate(bars)]
    products = log_product_planes(priors, *logs)
    yield cells.grid("Bins")
    yield from cells.decisions(products)
    for axis in axes:
        yield from _histogram(view, axis, bars[axis])
    undecided = np.isneginf(products).all(axis=0)
    yield Fact("Undecided cells", f"{undecided.sum():,} of {undecided.size:,}")
    yield Fact("Zero shares", f"{sum(np.count_nonzero(bars[axis].shares == 0) for axis in axes):,}")
    if len(axes) == 2:
        raw = log_product_planes(priors, *(log_of(each.counts) for each in bars))
        rescued = np.asarray(np.isneginf(raw).all(axis=0) & ~undecided)
        if rescued.any():
            yield Fact("Cells that only smoothing decides", f"{rescued.sum():,}")
            outlines = cells.outlines(rescued)
            yield Areas(outlines, "hatched", opacity=0.02, layer="Without smoothing", legend="Undecided if s = 0")
    if view.params.model == "bernoulli":
        yield Points(view.params.thresholds, "grip", legend="Thresholds", hint="drag", handle=Handle("thresholds"))
        rows = [[number(bars[axis].shares[group, 1]) for axis in axes] for group in range(len(priors))]
        headings = [f"p({NAMES[axis]} > {number(view.params.thresholds[0, axis])})" for axis in axes]
        yield Working("Shares above the thresholds", [class_table(headings, rows)])


def _histogram(view: View, axis: int, bars: Bars) -> Drawing:
    """The classes' bars side by side in each bin."""
    edges, classes = np.clip(bars.bins.edges, *_window(view, axis)), len(bars.shares)
    widths = np.minimum(0.8 * np.diff(edges) / classes, 28 * view.pixel[axis])
    starts = (edges[:-1] + edges[1:] - classes * widths) / 2
    for group, shares in enumerate(bars.shares / bars.shares.max()):
        boxes = rectangles(starts + group * widths, starts + (group + 1) * widths, 0, shares)
        yield Areas(
            _on_edge(view, axis, boxes), "fill", group, opacity=0.75, layer=EDGE_LAYER, glide=f"bars {axis} {group}"
        )


def draw_words(view: View, words: Sequence[Word], priors: Array) -> Drawing:
    left, right, bottom, top = view.bounds
    shares, counts = np.c_[words[0].shares, words[1].shares], np.c_[words[0].counts, words[1].counts]
    if right > view.pixel[0] and top > view.pixel[1]:
        # No document has fewer than no words, so only one quadrant is drawn.
        xs = np.linspace(max(left, view.pixel[0] / 100), right, len(view.xs))
        ys = np.linspace(max(bottom, view.pixel[1] / 100), top, len(view.ys))
        if (shares.all(axis=1) & (priors > 0)).any():
            yield log_product_regions(xs, ys, log_product_planes(priors, words[0].logs(xs), words[1].logs(ys)))
        else:
            yield Areas(rectangles(xs[0], right, ys[0], top), "hatched", layer="Regions", legend="Undecided")
        for group, mix in enumerate(shares):
            ray = segments((0, 0), mix * (right + top))
            yield Lines(ray, "dashed", group, layer="Typical mix", legend="Typical mix", glide=f"mix {group}")
    yield _word_chart(view, shares)
    yield awaiting_probe(LOGS_TITLE, LOGS_LAYER)
    rows = [[number(value) for value in row] for row in np.c_[counts, shares]]
    yield Working("Words in each class", [class_table(("Count x", "Count y", "φ of x", "φ of y"), rows)])


def _word_chart(view: View, shares: Array) -> Chart:
    marks = class_bars(shares, [[number(share, 2) for share in mix] for mix in shares], np.arange(len(shares)))
    return Chart(
        "Each word's share φ of a class's words", marks, x_range=(-0.5, 1.5), y_range=(0, 1.25),
        x_ticks=dict(enumerate(view.data.axes)), y_ticks={0: "0", 0.5: "0.5", 1: "1"}, layer=EDGE_LAYER,
    )  # fmt: skip


def probe_axes(at: Array, view: View, factors: Sequence[Bells | Bars], priors: Array, axes: Sequence[int]) -> Drawing:
    """Reads each axis's factor off its edge, and multiplies them."""
    logs = np.array([factors[axis].logs(at[axis : axis + 1])[:, 0] for axis in axes])
    shown = leading_classes(logs.sum(axis=0) + log_of(priors))
    columns = []
    for axis, axis_logs in zip(axes, logs, strict=True):
        factor = factors[axis]
        if isinstance(factor, Bars):
            columns.append(_fractions(factor, int(factor.bins.index(at[axis]))))
        else:
            columns.append([from_log(log) for log in axis_logs])
            heights = np.exp(axis_logs) * np.sqrt(2 * np.pi * factor.variances.min())
            readings = _on_edge(view, axis, np.c_[np.full(len(priors), at[axis]), heights])
            yield Points(readings[shown], "dot", shown, size=1.5, layer=EDGE_LAYER)
        yield Lines(segments(at, _on_edge(view, axis, np.array([at[axis], 0]))), "dashed", layer=EDGE_LAYER)
    if isinstance(factors[0], Bars) and isinstance(factors[1], Bars):
        yield Lines(Cells(view, factors[0].bins, factors[1].bins).around(at), "accent")
    rows = list(zip(*columns, map(from_log, logs.sum(axis=0)), strict=True))
    headings = [f"{sign}p({NAMES[axis]} | c)" for sign, axis in zip(("", "× "), axes, strict=False)]
    table = class_table([*headings, "Likelihood"], rows, shown)
    yield from bayes_rule_at(at, view, priors, logs.sum(axis=0), [table])


def _fractions(bars: Bars, place: int) -> list[str]:
    """(count + s) / (n + s·k) for each class, as 4/52."""
    padded = bars.counts + bars.smoothing
    return [f"{number(row[place], 4)}/{number(row.sum(), 4)}" for row in padded]


def probe_words(at: Array, view: View, words: Sequence[Word], priors: Array) -> Drawing:
    """The sum of logs, for the document nearest the probe."""
    document = np.maximum(np.round(at), 0)
    terms = np.array([log_of(priors), *(word.logs(document[axis : axis + 1])[:, 0] for axis, word in enumerate(words))])
    rows = [[number(term) for term in (*column, column.sum())] for column in terms.T]
    uses = [number(amount) for amount in document]
    headings = ("log p(c)", f"{uses[0]} log φx", f"{uses[1]} log φy", "Sum")
    shown = leading_classes(terms.sum(axis=0))
    lines: list[str | Table] = [
        f"The nearest document has {uses[0]} × {view.data.axes[0]} and {uses[1]} × {view.data.axes[1]}.",
        class_table(headings, rows, shown),
        "Each sum is the log of a product:",
    ]
    yield Points(document[None], "active")
    names = ["Prior", *(f"+ {amount} {word[:12]}" for amount, word in zip(uses, view.data.axes, strict=True)), "= Sum"]
    yield _logs_chart(np.c_[terms.T, terms.sum(axis=0)], rows, names, shown)
    yield from bayes_rule_at(document, view, priors, terms[1:].sum(axis=0), lines)


def _logs_chart(logs: Array, texts: Sequence[Sequence[str]], names: Sequence[str], shown: Array) -> Chart:
    """Bars that hang from 0. One of −∞ hangs further than all the others."""
    lowest = min(logs[shown].min(initial=0, where=np.isfinite(logs[shown])), -1.0)
    heights = np.maximum(logs, 1.2 * lowest)
    return Chart(
        LOGS_TITLE, class_bars(heights, texts, shown), x_range=(-0.5, 3.5), y_range=(1.35 * lowest, 0),
        x_ticks=dict(enumerate(names)), y_ticks={0: "0"}, layer=LOGS_LAYER,
    )  # fmt: skip
