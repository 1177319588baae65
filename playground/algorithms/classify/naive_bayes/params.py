"""The settings, with their defaults and limits."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.generative import class_priors
from playground.core import (
    Array, CannotFit, Dataset, Offer, choice,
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
