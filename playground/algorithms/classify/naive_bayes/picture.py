"""Naive Bayes in pictures and words. An axis is 0 for x and 1 for y, and `model.p` holds those that a step uses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.feature_names import SYMBOLS, feature_names
from playground.algorithms.classify.naive_bayes.params import Params
from playground.algorithms.classify.naive_bayes.fit import Binned, NaiveBayes, bins_of
from playground.algorithms.classify.naive_bayes.smoothing import smoothing_charts
from playground.algorithms.classify.naive_bayes.working import bell_log_odds, factors_at, logs_working, word_log_odds
from playground.algorithms.classify.naive_bayes.working import working as working
from playground.algorithms.families.generative.cells import Cells, anywhere_in
from playground.algorithms.families.generative.fit import log
from playground.algorithms.families.generative.log_odds import log_odds_equation
from playground.algorithms.families.generative.picture import (
    awaiting_probe, bayes_rule_at, class_bars, class_ellipses, draw_outcomes, leading_classes,
    log_joint_regions, priors_fact, sampled,
)  # fmt: skip
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Handle, Lines, Points, Step, View, grid_points, number, superscript,
)  # fmt: skip
from playground.plotting import rectangles, segments

EDGE_LAYER = "distributions"
LOGS_LAYER, LOGS_TITLE = "sum-of-logs", "Sum of logs at the probe"
EDGE_PIXELS = 70


def caption(step: Step[NaiveBayes], before: Step[NaiveBayes] | None, data: Dataset, params: Params) -> str:
    p, gaussian = step.model.p, params.model == "gaussian"
    if step.kind == "feature":
        bins = "each category" if isinstance(data.scales[min(p)], tuple) else f"{params.bins} bins"
        where = "on each side of the threshold" if params.model == "bernoulli" else f"in {bins}"
        action = "fit a bell to each class" if gaussian else f"count each class {where}"
        return f"Look at {feature_names(data)[min(p)]} alone: {action}."
    if step.kind == "multiply":
        ending = "bells: the ellipses cannot tilt" if gaussian else "proportions: one zero rules a class out"
        return f"Multiply the prior and the two {ending}."
    if step.kind == "count":
        return f"Pool each class's documents, {number(_stacked(p, 'counts').sum())} words in all: φ = count / total."
    if params.model == "multinomial":
        return f"Add {number(params.smoothing)} to each word's count. Each use of a word adds its log φ to the score."
    return f"Add {number(params.smoothing)} to every count: no probability is zero."


def _stacked(p: dict[int, Any], estimate: str) -> Array:
    """An estimate of every factor, as (classes, axes), or (classes, axes, bins). Zeros pad an axis with fewer bins."""
    parts = [getattr(factor, estimate) for factor in p.values()]
    size = max(map(len, parts))
    padded = [np.pad(part, [(0, size - len(part))] + [(0, 0)] * (part.ndim - 1)) for part in parts]
    return np.stack([part.T for part in padded], axis=1)


def summary(model: NaiveBayes, data: Dataset, params: Params) -> dict[str, Any]:
    if params.model == "gaussian":
        return {"priors": model.prior, "means": _stacked(model.p, "mu"), "variances": _stacked(model.p, "variance")}
    return {"priors": model.prior, "counts": _stacked(model.p, "counts"), "shares": _stacked(model.p, "phi")}


def sample(model: NaiveBayes, groups: Array, rng: Generator, data: Dataset, params: Params) -> Array:
    if params.model == "multinomial":
        # The model says nothing of a document's length, so lengths are borrowed from the data.
        lengths = rng.choice(data.points.sum(axis=1), len(groups)).round().astype(np.int64)
        first = rng.binomial(lengths, model.p[0].phi[groups])
        return np.c_[first, lengths - first].astype(float)
    return np.column_stack([
        rng.normal(factor.mu[groups], np.sqrt(factor.variance[groups])) if params.model == "gaussian"
        else anywhere_in(factor.bins, draw_outcomes(factor.phi.T[groups], rng.random(len(groups))), rng)
        for factor in model.p.values()
    ])  # fmt: skip


def draw(model: NaiveBayes, view: View) -> Drawing:
    yield from {"gaussian": _gaussians, "multinomial": _words}.get(view.params.model, _bins)(model, view)
    yield priors_fact(model.prior)
    if view.params.model != "gaussian":
        yield from smoothing_charts(view)
    yield awaiting_probe()
    if len(model.p) == 2:
        yield from sampled(view, model.prior, lambda groups, rng: sample(model, groups, rng, view.data, view.params))


def _on_edge(view: View, axis: int, outline: Array) -> Array:
    """Stands (position, height from 0 to 1) on the bottom edge for x, or on the left edge for y."""
    base, room = (view.bounds.bottom, view.bounds.height) if axis == 0 else (view.bounds.left, view.bounds.width)
    placed = outline * (1, min(EDGE_PIXELS * view.pixel[1 - axis], room / 6)) + (0, base)
    return placed if axis == 0 else placed[..., ::-1]


def _gaussians(model: NaiveBayes, view: View) -> Drawing:
    yield log_joint_regions(model, view, view.xs, view.ys)
    standard = np.linspace(-4, 4, 65)
    for axis, factor in model.p.items():
        deviations = np.sqrt(factor.variance)
        for group, (mean, deviation) in enumerate(zip(factor.mu, deviations, strict=True)):
            heights = np.exp(-(standard**2) / 2) * deviations.min() / deviation
            curve = _on_edge(view, axis, np.c_[mean + deviation * standard, heights])
            yield Areas(curve, "fill", group, opacity=0.3, layer=EDGE_LAYER)
            yield Lines(curve, "plain", group, layer=EDGE_LAYER)
    means, variances = _stacked(model.p, "mu"), _stacked(model.p, "variance")
    if len(model.p) == 2:
        yield from class_ellipses(means, variances[:, :, None] * np.eye(2))
        yield Points(means, "centre", np.arange(len(means)), layer="ellipses", legend="Mean")
    yield from log_odds_equation(view, bell_log_odds)


def _cells(model: NaiveBayes, view: View) -> Cells:
    """The bins of both axes are drawn, even at a step that uses one."""
    both = view.remember("bins", lambda: bins_of(view.data, view.params))
    return Cells(view, *(model.p[axis].bins if axis in model.p else both[axis] for axis in (0, 1)))


def _bins(model: NaiveBayes, view: View) -> Drawing:
    cells = _cells(model, view)
    corners = grid_points(cells.across.edges[:-1], cells.up.edges[:-1])
    logs = model.log_joint(corners).reshape(*cells.visible.shape, -1)
    yield cells.grid()
    yield from cells.decisions(logs)
    for axis, factor in model.p.items():
        yield from _histogram(view, axis, factor)
    undecided = np.isneginf(logs).all(axis=-1)
    total = int(undecided.sum())
    yield Fact("Undecided cells", f"{total:,} of {undecided.size:,}", id="undecided-cells", number=total)
    yield Fact.of("zero-shares", "Zero shares", sum(np.count_nonzero(each.phi == 0) for each in model.p.values()))
    if view.step.kind == "smooth":
        raw = replace(model, p={axis: replace(factor, phi=factor.counts) for axis, factor in model.p.items()})
        rescued = (raw.predict(corners).reshape(undecided.shape) < 0) & ~undecided
        if rescued.any():
            yield Fact.of("smoothed-cells", "Cells that only smoothing decides", rescued.sum())
            outlines = cells.outlines(rescued)
            yield Areas(outlines, "hatched", opacity=0.02, layer="without-smoothing", legend="Undecided if s = 0")
    if view.params.model == "bernoulli":
        yield Points(view.params.thresholds, "grip", legend="Thresholds", hint="drag", handle=Handle("thresholds"))


def _histogram(view: View, axis: int, factor: Binned) -> Drawing:
    """The classes' bars side by side in each bin."""
    edges, classes = np.clip(factor.bins.edges, view.bounds[2 * axis], view.bounds[2 * axis + 1]), factor.phi.shape[1]
    widths = np.minimum(0.8 * np.diff(edges) / classes, 28 * view.pixel[axis])
    starts = (edges[:-1] + edges[1:] - classes * widths) / 2
    for group, shares in enumerate(factor.phi.T / factor.phi.max()):
        boxes = rectangles(starts + group * widths, starts + (group + 1) * widths, 0, shares)
        yield Areas(
            _on_edge(view, axis, boxes), "fill", group, opacity=0.75, layer=EDGE_LAYER, glide=f"bars {axis} {group}"
        )


def _words(model: NaiveBayes, view: View) -> Drawing:
    left, right, bottom, top = view.bounds
    shares = _stacked(model.p, "phi")
    if right > view.pixel[0] and top > view.pixel[1]:
        # No document has fewer than no words, so only one quadrant is drawn.
        xs = np.linspace(max(left, view.pixel[0] / 100), right, len(view.xs))
        ys = np.linspace(max(bottom, view.pixel[1] / 100), top, len(view.ys))
        if (shares.all(axis=1) & (model.prior > 0)).any():
            yield log_joint_regions(model, view, xs, ys)
        else:
            yield Areas(rectangles(xs[0], right, ys[0], top), "hatched", layer="regions", legend="Undecided")
        for group, mix in enumerate(shares):
            ray = segments((0, 0), mix * (right + top))
            yield Lines(ray, "dashed", group, layer="typical-mix", legend="Typical mix", glide=f"mix {group}")
    marks = class_bars(shares, [[number(share, 2) for share in mix] for mix in shares], np.arange(len(shares)))
    yield Chart(
        "Each word's share φ of a class's words", marks, x_range=(-0.5, 1.5), y_range=(0, 1.25),
        x_ticks=dict(enumerate(feature_names(view.data))), y_ticks={0: "0", 0.5: "0.5", 1: "1"}, layer=EDGE_LAYER,
    )  # fmt: skip
    yield awaiting_probe(LOGS_TITLE, LOGS_LAYER)
    yield from log_odds_equation(view, word_log_odds)


def probe(model: NaiveBayes, at: Array, view: View) -> Drawing:
    """Reads each axis's factor off its edge, and multiplies them."""
    if view.params.model == "multinomial":
        yield from _probe_words(model, np.maximum(np.round(at), 0), view)
        return
    logs, shown = _log_factors(model, at), leading_classes(model.log_joint(at[None])[0])
    for (axis, factor), axis_logs in zip(model.p.items(), logs, strict=True):
        if view.params.model == "gaussian":
            heights = np.exp(axis_logs) * np.sqrt(2 * np.pi * factor.variance.min())
            readings = _on_edge(view, axis, np.c_[np.full(len(heights), at[axis]), heights])
            yield Points(readings[shown], "dot", shown, size=1.5, layer=EDGE_LAYER)
        yield Lines(segments(at, _on_edge(view, axis, np.array([at[axis], 0]))), "dashed", layer=EDGE_LAYER)
    if view.params.model != "gaussian":
        yield Lines(_cells(model, view).around(at), "accent")
        yield from smoothing_charts(view, at)
    log_peak = None
    if view.params.model == "gaussian":
        log_peak = -np.log([2 * np.pi * factor.variance for factor in model.p.values()]).sum(axis=0).min() / 2
    factors = {f"p({SYMBOLS[axis]} | c)": each for axis, each in zip(model.p, logs, strict=True)}
    yield from bayes_rule_at(view, model.prior, factors, log_peak=log_peak)
    yield from factors_at(model, at, view)


def _log_factors(model: NaiveBayes, at: Array) -> Array:
    return np.concatenate([factor.log_p(at[axis : axis + 1]) for axis, factor in model.p.items()])


def _probe_words(model: NaiveBayes, document: Array, view: View) -> Drawing:
    terms = np.vstack([log(model.prior), _log_factors(model, document)])
    rows = [[number(term) for term in (*column, column.sum())] for column in terms.T]
    uses, words = [number(amount) for amount in document], feature_names(view.data)
    shown = leading_classes(terms.sum(axis=0))
    yield Points(document[None], "active")
    names = ["Prior", *(word[:9] for word in words), "Sum"]
    yield _logs_chart(np.c_[terms.T, terms.sum(axis=0)], rows, names, shown)
    factors = {f"φ{j}{superscript(int(x))}": each for j, x, each in zip("₁₂", document, terms[1:], strict=True)}
    remark = f"The nearest document has {uses[0]} × {words[0]} and {uses[1]} × {words[1]}."
    yield from bayes_rule_at(view, model.prior, factors, remark)
    yield logs_working(terms, view.data)


def _logs_chart(logs: Array, texts: Sequence[Sequence[str]], names: Sequence[str], shown: Array) -> Chart:
    """Bars that hang from 0. One of −∞ hangs further than all the others."""
    lowest = min(logs[shown].min(initial=0, where=np.isfinite(logs[shown])), -1.0)
    heights = np.maximum(logs, 1.2 * lowest)
    return Chart(
        LOGS_TITLE, class_bars(heights, texts, shown), x_range=(-0.5, 3.5), y_range=(1.35 * lowest, 0),
        x_ticks=dict(enumerate(names)), y_ticks={0: "0"}, layer=LOGS_LAYER, id=LOGS_LAYER,
    )  # fmt: skip
