"""Naive Bayes."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.generative import LAYERS, class_priors
from playground.core import (
    CLASSIFY, REGIONS, Algorithm, Array, CannotFit, Dataset, Example, FastPath, Formula, Layer, Offer, choice,
    integer, positions, real,
)  # fmt: skip

BINNED = {"model": ("categorical", "bernoulli")}
COUNTED = {"model": ("categorical", "bernoulli", "multinomial")}


@dataclass(frozen=True)
class Params:
    model: str = choice(
        {"gaussian": "Gaussian", "categorical": "Binned", "bernoulli": "Binary", "multinomial": "Word counts"},
        label="Model",
        help="Each feature is Gaussian, binned, binary (Bernoulli), or a word's count in a document (multinomial).",
    )
    bins: int = integer(
        10,
        low=2,
        high=40,
        when={"model": "categorical"},
        label="Bins per axis",
        help="Equal bins across the data. The outer ones go on without end. A category is one bin.",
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
        help="Add this to every count, so that nothing is impossible just for being unseen. Laplace smoothing adds 1.",
    )
    priors: Array = class_priors()


def require_width(variances: Array, data: Dataset, axis: int) -> None:
    if not variances.all():
        raise CannotFit(
            f"Class “{data.classes[variances.argmin()]}” has a single value of {feature_names(data)[axis]}, so its "
            "bell has no width. Spread more points round it, or use bins.",
            Offer("Use bins", params={"model": "categorical"}, id="use-bins"),
        )


def require_words(points: Array, counts: Array, smoothing: float) -> None:
    if points.min() < 0:
        raise CannotFit(
            "Here x₁ and x₂ count two words in a document, so neither can be negative. Move the points.",
            Offer("Shift and round to counts", lambda whole, rng: _as_counts(whole), id="round-to-counts"),
        )
    if not smoothing and not counts.any(axis=0).all():
        raise CannotFit(
            "One class's documents have no words, so its shares are 0 / 0. Add smoothing, or a longer document.",
            Offer("Set smoothing to 1", params={"smoothing": 1}, id="smooth"),
        )


def _as_counts(data: Dataset) -> Dataset:
    return data.changed(points=np.round(data.points - np.minimum(data.points.min(axis=0), 0)))


from . import fast, fit, picture

ALGORITHM = Algorithm(
    id="naive-bayes",
    name="Naive Bayes",
    task=CLASSIFY,
    order=30,
    params=Params,
    fit=fit.fit,
    key_function="log_likelihood",
    picture=picture,
    fast=FastPath(field=fast.field),
    idea="Model each feature on its own, then multiply. The naive assumption is conditional independence: within a "
    "class, x₁ tells nothing about x₂. That needs few points, but misses any tilt. For word counts, the assumption is "
    "that each word of a document is drawn independently of the others, given the class.",
    formulas=[
        Formula(r"p(c \mid x) \propto p(c)\, p(x_1 \mid c)\, p(x_2 \mid c)", {"model": ("gaussian", *BINNED["model"])}),
        Formula(r"p(x_j \mid c) = \mathcal{N}(x_j;\ \mu_{cj}, \sigma_{cj}^2)", {"model": "gaussian"}),
        Formula(r"p(x_j \mid c) = \frac{\mathrm{count} + s}{n_c + s \cdot \mathrm{bins}}", {"model": "categorical"}),
        Formula(r"p(x_j > t \mid c) = \frac{\mathrm{count} + s}{n_c + 2s}", {"model": "bernoulli"}),
        Formula(r"\log p(c) + x_1 \log \phi_1 + x_2 \log \phi_2", {"model": "multinomial"}),
        Formula(r"\phi = \frac{\mathrm{count} + s}{\mathrm{words}_c + 2s}", {"model": "multinomial"}),
    ],
    things_to_try=[
        "Tilt the blobs, and show the samples: the ellipses stay upright, and so do the new points.",
        "With many bins, take the smoothing from 0 to 1: the undecided stripes disappear.",
        "With word counts, probe ever longer documents of one mix: the words outweigh the prior.",
    ],
    layers=[
        REGIONS,
        Layer("Distributions", id="distributions"),
        Layer("Ellipses", when={"model": "gaussian"}, id="ellipses"),
        Layer("Bins", when=BINNED, id="bins"),
        Layer("Without smoothing", on=False, when=BINNED, id="without-smoothing"),
        Layer("Typical mix", when={"model": "multinomial"}, id="typical-mix"),
        Layer("Sum of logs", on=False, when={"model": "multinomial"}, id="sum-of-logs"),
        *LAYERS,
    ],
    example=Example("blobs", {"noise": 0.4, "seed": 26}),
    main_settings=("model", "bins", "smoothing", "priors"),
    main_facts=("training-accuracy",),
    probabilities=True,
    snap=lambda points, params: np.maximum(np.round(points), 0) if params.model == "multinomial" else points,
    invariant_to=("shift", "scale", "stretch"),
)
