"""The points that give a bell no width, or that cannot be counts of words."""

import numpy as np

from playground.algorithms.classify.naive_bayes.params import Params
from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.generative import spread_within_classes
from playground.core import CannotFit, Dataset, Offer


def check(data: Dataset, params: Params) -> None:
    if params.model == "gaussian":
        _require_width(data)
    elif params.model == "multinomial":
        _require_words(data, params.smoothing)


def _require_width(data: Dataset) -> None:
    if len(flat := np.argwhere(~spread_within_classes(data).T)):
        axis, group = flat[0]
        raise CannotFit(
            f"Class “{data.classes[group]}” has a single value of {feature_names(data)[axis]}, so its "
            "bell has no width. Spread more points round it, or use bins.",
            Offer("Use bins", params={"model": "categorical"}, id="use-bins"),
        )


def _require_words(data: Dataset, smoothing: float) -> None:
    if data.points.min() < 0:
        raise CannotFit(
            "Here x₁ and x₂ count two words in a document, so neither can be negative. Move the points.",
            Offer("Shift and round to counts", lambda whole, rng: _as_counts(whole), id="round-to-counts"),
        )
    if not smoothing and not np.bincount(data.labels, data.x + data.y).all():
        raise CannotFit(
            "One class's documents have no words, so its shares are 0 / 0. Add smoothing, or a longer document.",
            Offer("Set smoothing to 1", params={"smoothing": 1}, id="smooth"),
        )


def _as_counts(data: Dataset) -> Dataset:
    return data.changed(points=np.round(data.points - np.minimum(data.points.min(axis=0), 0)))
