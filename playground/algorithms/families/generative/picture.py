"""Priors, Bayes' rule at the probe, and sampling new points."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from functools import partial

import numpy as np
from numpy.random import Generator

from playground.algorithms.families.generative.fit import UNDECIDED, log, most_probable, posterior
from playground.algorithms.families.generative.working import posterior_table
from playground.core import (
    Areas, Array, Chart, Dataset, Drawing, Fact, Lines, Mark, Offer, Points, Regions, Text, View, Working,
    number, percent,
)  # fmt: skip
from playground.core.dataset import MAX_POINTS
from playground.core.wording import from_log
from playground.plotting import ellipse, rectangles

SAMPLES = 50
MAX_BARS = 6
RULE, RULE_TITLE = "bayes-rule", "Bayes' rule at the probe"
EQUAL_PRIORS = "Until the next step, the priors count as equal."
SURE = math.log(99)
"""The log odds at which a region's tint is deepest."""


@dataclass(frozen=True)
class LogJoint:
    """A model scored by its logs: a steep posterior jumps from 0 to 1 between samples, and would leave stairs."""

    model: Any

    def scores(self, points: Array) -> Array:
        return self.model.log_joint(points)


def log_joint_regions(model: Any, view: View, xs: Array, ys: Array) -> Regions:
    return Regions(xs, ys, view.field_of(LogJoint(model), xs, ys), "smooth", layer="regions", full_lead=SURE)


def listed(values: Array) -> str:
    """A number for each class, short enough for a caption."""
    return ", ".join(number(value, 2) for value in values[:4]) + (" and so on" if len(values) > 4 else "")


def priors_fact(priors: Array) -> Fact:
    return Fact("Priors", listed(priors), id="priors")


def leading_classes(log_joint: Array) -> Array:
    """The most probable classes, in class order: as many as a chart at the probe has room for."""
    return np.sort(np.argsort(-log_joint, kind="stable")[:MAX_BARS])


def verdict(log_joint: Array, classes: Sequence[str]) -> tuple[str, str]:
    """The decision at one position, as a short label and as a sentence."""
    winner, shares = int(most_probable(log_joint)), posterior(log_joint)
    if winner == UNDECIDED:
        return "Undecided", "Every product is 0, and 0 / 0 decides nothing."
    name, share = classes[winner], _probability(shares[winner], np.isfinite(log_joint).sum() == 1)
    if np.count_nonzero(shares == shares[winner]) > 1:
        return "Tie", f"A tie at {share}. It goes to the first, class {name}."
    relation = f"> {share[1:]}" if share.startswith(">") else f"= {share}"
    return f"P({name[:20]}) {relation}", f"Class {name} is the most probable, at {share}."


def _probability(share: float, exact: bool) -> str:
    """Only a probability that is exactly 0 or 1 reads so: others merely round to it."""
    if exact or 0.001 <= share <= 0.999:
        return percent(share)
    return "<0.1%" if share < 0.5 else ">99.9%"


def bayes_rule_at(
    view: View, priors: Array, log_factors: Mapping[str, Array], remark: str = "",
    log_peak: float | None = None,
) -> Drawing:  # fmt: skip
    """Prior × likelihood, then the posterior. The likelihood's factors are given by heading.

    A density has units, so its bar is drawn against the highest peak of any class, wherever the probe is.
    """
    log_likelihoods = np.sum(list(log_factors.values()), axis=0)
    logs = log(priors) + log_likelihoods
    possible, shares, shown = np.isfinite(logs), posterior(logs), leading_classes(logs)
    label, sentence = verdict(logs, view.data.classes)
    rule = "Multiply along a row. The posterior is that product divided by the products' sum."
    table = posterior_table(RULE_TITLE, view.data, priors, log_factors)
    yield Working(RULE_TITLE, [table, f"{rule} {remark}".strip(), sentence], answer=label)
    if view.shows(RULE):
        heights = np.c_[priors, np.exp(log_likelihoods - (log_peak or 0)), shares * possible]
        texts = [
            (
                number(prior),
                from_log(each),
                _probability(share, possible.sum() == 1 or not can) if possible.any() else "0 / 0",
            )
            for prior, each, share, can in zip(priors, log_likelihoods, shares, possible, strict=True)
        ]
        if len(shown) > 2:  # Narrow bars leave room for the winner's numbers alone.
            texts = [row if group == shares.argmax() else ("", "", "") for group, row in enumerate(texts)]
        marks = class_bars(heights, texts, shown)
        ticks = {0.0: "Prior", 1.0: "× Likelihood" if log_peak is None else "× Density", 2.0: "→ Posterior"}
        yield Chart(
            RULE_TITLE, marks, x_range=(-0.5, 2.5), y_range=(0, 1.25), x_ticks=ticks, y_ticks={}, layer=RULE, id=RULE
        )


def awaiting_probe(title: str = RULE_TITLE, layer: str = RULE, hint: str = "Place the probe on the canvas.") -> Chart:
    """Holds the place of a chart that the probe fills."""
    return Chart(title, [Text((0, 0), hint)], x_range=(-1, 1), y_range=(-1, 1), axes=False, layer=layer, id=layer)


def class_bars(heights: Array, texts: Sequence[Sequence[str]], shown: Array) -> list[Mark]:
    """Clusters of bars at x = 0, 1, 2…, one bar a class. `heights` and `texts` are (classes, clusters)."""
    bars: list[Mark] = []
    labels: list[Mark] = []
    width = 0.84 / len(shown)
    for place, group in enumerate(shown.tolist()):
        lefts = np.arange(heights.shape[1]) - 0.42 + place * width
        boxes = rectangles(lefts, lefts + width, 0, heights[group])
        bars.append(Areas(boxes, "fill", group, opacity=0.75, glide=f"bars {group}"))
        labels += [
            Text((left + width / 2, height), text, "small", side="below" if height < 0 else "above")
            for left, height, text in zip(lefts, heights[group], texts[group], strict=True)
            if text
        ]
    return bars + labels


def class_ellipses(means: Array, covariances: Array) -> Drawing:
    """Each class's contours at one and two standard deviations."""
    for group, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
        for deviations, weight in ((1, 1.5), (2, 1.0)):
            yield Lines(
                ellipse(mean, covariance, deviations), "plain", group, weight=weight, layer="ellipses",
                legend="1σ and 2σ" if deviations == 1 else "", glide=f"ellipse {group} {deviations}",
            )  # fmt: skip


def _with_samples(points: Array, names: list[str], whole: Dataset, _: Generator) -> Dataset:
    return whole.added(points, list(map(whole.classes.index, names)))


def sampled(view: View, priors: Array, sample: Callable[[Array, Generator], Array]) -> Drawing:
    """New points from the model: a class from the priors, then a position from `sample(classes, rng)`."""
    # The draws stay put while points are moved or added by hand, but are fresh once these have been added.
    rng = np.random.default_rng([view.seed, int(view.data.ids.max()) // (SAMPLES // 2)])
    groups = draw_outcomes(priors, rng.random(SAMPLES))
    points, names = sample(groups, rng), view.data.classes
    yield Points(points, "sample", groups, layer="samples", legend="Sampled")

    add = partial(_with_samples, points, [names[group] for group in groups])
    if len(view.data) + SAMPLES <= MAX_POINTS:
        yield Offer(f"Add {SAMPLES} sampled points", add, id="add-samples")


def draw_outcomes(shares: Array, uniforms: Array) -> Array:
    """One outcome for each uniform number, from one row of shares or from a row each."""
    totals = np.cumsum(shares, axis=-1)
    return (totals <= uniforms[:, None] * totals[..., -1:]).sum(axis=1)
