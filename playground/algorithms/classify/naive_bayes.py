"""Naive Bayes: model each axis on its own, and multiply as if they were independent given the class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core import CLASSIFY
from playground.core import (
    Algorithm, Array, CannotFit, Dataset, Drawing, Formula, Layer, Offer, Step, Steps, View, choice, integer, number,
    positions, real,
)  # fmt: skip
from playground.maths.bayes_rule import counted_field, log_of, posteriors, separable_field, smoothed_shares, winners
from playground.maths.bins import Bins, tally
from playground.maths.class_gaussians import means_and_scatters
from playground.maths.factors import Bars, Bells, Word
from playground.sketch import factors as picture
from playground.sketch.generative import RULE_LAYER, awaiting_probe, class_priors, priors_fact, sampled

BINNED = {"model": ("categorical", "bernoulli")}
COUNTED = {"model": ("categorical", "bernoulli", "multinomial")}
X, Y, BOTH = (0,), (1,), (0, 1)


@dataclass(frozen=True)
class Params:
    model: str = choice(
        {"gaussian": "Gaussian", "categorical": "Binned", "bernoulli": "Binary", "multinomial": "Word counts"},
        label="Model",
        help="Each axis is a bell, a histogram, above or below a threshold, or the count of a word in a document.",
    )
    bins: int = integer(
        10,
        low=2,
        high=40,
        when={"model": "categorical"},
        label="Bins per axis",
        help="Equal bins across the data. The outer ones go on without end.",
    )
    thresholds: Array = positions(
        lambda data, params: data.points.sum(axis=0, keepdims=True) / max(len(data), 1),
        settles=True,
        when={"model": "bernoulli"},
        label="Thresholds",
        help="They start at the mean. Drag their crossing on the canvas.",
    )
    smoothing: float = real(
        1.0,
        low=0,
        high=1000,
        log=True,
        slider=(0.01, 100),
        when=COUNTED,
        label="Smoothing s",
        help="Add this to every count, so that nothing is impossible just for being unseen. Laplace adds 1.",
    )
    priors: Array = class_priors()


def fit(data: Dataset, params: Params, rng: Generator) -> Steps:
    if params.model == "gaussian":
        yield from fit_bells(data, params)
    elif params.model == "multinomial":
        yield from fit_words(data, params)
    else:
        yield from fit_bars(data, params)


def fit_bells(data: Dataset, params: Params) -> Steps:
    means, scatters = means_and_scatters(data)
    variances = scatters.diagonal(axis1=1, axis2=2) / data.class_counts[:, None]  # the covariance is ignored
    if not variances.all():
        group, axis = np.argwhere(variances == 0)[0]
        raise CannotFit(
            f"Class “{data.classes[group]}” has a single value of {data.axes[axis]}, so its bell has no width. "
            "Spread more points round it, or use bins.",
            Offer("Use bins", params={"model": "categorical"}),
        )
    bells = [Bells(means[:, axis], variances[:, axis]) for axis in BOTH]
    yield Step(Model(bells, params.priors, X), f"Look at {data.axes[0]} alone: fit a bell to each class.")
    yield Step(Model(bells, params.priors, Y), f"Look at {data.axes[1]} alone: fit a bell to each class.")
    yield Step(Model(bells, params.priors), "Multiply the prior and the two bells: the ellipses cannot tilt.")


def fit_bars(data: Dataset, params: Params) -> Steps:
    binary = params.model == "bernoulli"
    cuts = Bins.split(data.points, params.thresholds[0]) if binary else Bins.equal(data.points, params.bins)
    bars = [
        Bars(bins, tally((len(data.classes), len(bins)), data.labels, bins.index(values)))
        for bins, values in zip(cuts, data.points.T, strict=True)
    ]
    where = "on each side of the threshold" if binary else f"in {params.bins} bins"
    yield Step(Model(bars, params.priors, X), f"Look at {data.axes[0]} alone: count each class {where}.")
    yield Step(Model(bars, params.priors, Y), f"Look at {data.axes[1]} alone: count each class {where}.")
    yield Step(Model(bars, params.priors), "Multiply the prior and the two shares: one zero rules a class out.")
    if params.smoothing:
        bars = [Bars(each.bins, each.counts, params.smoothing) for each in bars]  # (count + s) / (n + s·k)
        yield Step(Model(bars, params.priors), f"Add {number(params.smoothing)} to every count: no share is zero.")


def fit_words(data: Dataset, params: Params) -> Steps:
    if data.points.min() < 0:
        raise CannotFit(
            "Here x and y count two words in a document, so neither can be negative. Move the points.",
            Offer("Shift and round to counts", lambda whole, rng: whole.changed(points=as_counts(whole.points))),
        )
    counts = np.stack([np.bincount(data.labels, uses) for uses in data.points.T], axis=1)

    def model(smoothing: float) -> Model:
        shares = smoothed_shares(counts, smoothing)  # φ = (count + s) / (all the class's words + 2s)
        return Model([Word(counts[:, word], shares[:, word]) for word in BOTH], params.priors)

    if counts.any(axis=1).all():
        yield Step(model(0), f"Pool each class's documents, {number(counts.sum())} words in all: φ is a word's share.")
    elif not params.smoothing:
        raise CannotFit(
            "One class's documents have no words, so its shares are 0 / 0. Add smoothing, or a longer document.",
            Offer("Set smoothing to 1", params={"smoothing": 1}),
        )
    if params.smoothing:
        caption = (
            f"Add {number(params.smoothing)} to each word's count. Each use of a word adds its log φ to the score."
        )
        yield Step(model(params.smoothing), caption)


def as_counts(points: Array) -> Array:
    return np.round(points - np.minimum(points.min(axis=0), 0))


@dataclass(frozen=True)
class Model:
    factors: Sequence[Any]  # for x and for y: both Bells, both Bars or both Word
    priors: Array
    axes: tuple[int, ...] = BOTH

    def logs(self, xs: Array, ys: Array) -> list[Array]:
        """log p(x | c) and log p(y | c). An axis that this step ignores says nothing."""
        return [
            self.factors[axis].logs(values) if axis in self.axes else np.zeros((len(self.priors), len(values)))
            for axis, values in enumerate((xs, ys))
        ]

    def log_products(self, points: Array) -> Array:
        of_x, of_y = self.logs(*points.T)
        return log_of(self.priors)[:, None] + of_x + of_y

    def scores(self, points: Array) -> Array:
        return posteriors(self.log_products(points)).T

    def predict(self, points: Array) -> Array:
        return winners(self.log_products(points))

    def field(self, xs: Array, ys: Array) -> Array:
        of_x, of_y = self.logs(xs, ys)
        # Only counts can give ties, or leave every class impossible.
        field = separable_field if isinstance(self.factors[0], Bells) else counted_field
        return field(log_of(self.priors)[:, None] + of_x, of_y)

    def sample(self, groups: Array, rng: Generator, data: Dataset) -> Array:
        if not isinstance(self.factors[0], Word):
            return np.stack([factor.sample(groups, rng) for factor in self.factors], axis=1)
        # The model says nothing of a document's length, so lengths are borrowed from the data.
        lengths = rng.choice(data.points.sum(axis=1), len(groups)).round().astype(np.int64)
        first = rng.binomial(lengths, self.factors[0].shares[groups])
        return np.c_[first, lengths - first].astype(float)

    def summary(self) -> dict[str, Any]:
        names = ("means", "variances") if isinstance(self.factors[0], Bells) else ("counts", "shares")
        estimates = {name: np.stack([getattr(factor, name) for factor in self.factors], axis=1) for name in names}
        return {"priors": self.priors} | estimates

    def draw(self, view: View) -> Drawing:
        match self.factors[0]:
            case Bells():
                yield from picture.draw_bells(view, self.factors, self.priors, self.axes)
            case Bars():
                yield from picture.draw_bars(view, self.factors, self.priors, self.axes)
            case Word():
                yield from picture.draw_words(view, self.factors, self.priors)
        yield priors_fact(self.priors)
        yield awaiting_probe()
        if self.axes == BOTH:
            yield from sampled(view, self.priors, lambda groups, rng: self.sample(groups, rng, view.data))

    def probe(self, at: Array, view: View) -> Drawing:
        if isinstance(self.factors[0], Word):
            return picture.probe_words(at, view, self.factors, self.priors)
        return picture.probe_axes(at, view, self.factors, self.priors, self.axes)


ALGORITHM = Algorithm(
    id="naive-bayes",
    name="Naive Bayes",
    task=CLASSIFY,
    order=30,
    params=Params,
    fit=fit,
    idea="Model each axis on its own, then multiply: the naive assumption is that, within a class, x says nothing "
    "about y. That needs few points, but misses any tilt. For word counts, the assumption is that each word of a "
    "document is drawn independently of the others.",
    formulas=[
        Formula(r"p(c \mid x, y) \propto p(c)\, p(x \mid c)\, p(y \mid c)", {"model": ("gaussian", *BINNED["model"])}),
        Formula(r"p(x \mid c) = \mathcal{N}(x;\ \mu_c, \sigma_c^2)", {"model": "gaussian"}),
        Formula(r"p(x \mid c) = \frac{\mathrm{count} + s}{n_c + s \cdot \mathrm{bins}}", {"model": "categorical"}),
        Formula(r"p(x > t \mid c) = \frac{\mathrm{count} + s}{n_c + 2s}", {"model": "bernoulli"}),
        Formula(r"\log p(c) + x \log \phi_x + y \log \phi_y", {"model": "multinomial"}),
        Formula(r"\phi = \frac{\mathrm{count} + s}{\mathrm{words}_c + 2s}", {"model": "multinomial"}),
    ],
    things_to_try=[
        "Tilt the blobs, and show the samples: the ellipses stay upright, and so do the new points.",
        "With many bins, take the smoothing from 0 to 1: the undecided stripes disappear.",
        "With word counts, probe ever longer documents of one mix: the words outweigh the prior.",
    ],
    layers=[
        Layer("Regions"),
        Layer("Distributions"),
        Layer("Ellipses", when={"model": "gaussian"}),
        Layer("Bins", when=BINNED),
        Layer("Without smoothing", on=False, when=BINNED),
        Layer("Typical mix", when={"model": "multinomial"}),
        Layer("Sum of logs", on=False, when={"model": "multinomial"}),
        Layer(RULE_LAYER, on=False),
        Layer("Samples", on=False),
    ],
    probabilities=True,
    snap=lambda points, params: np.maximum(np.round(points), 0) if params.model == "multinomial" else points,
)
