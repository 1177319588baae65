"""What the classifiers that model p(x | c) and apply Bayes' rule share."""

from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import REGIONS, SURFACE, Array, Dataset, Layer, probabilities

LAYERS = (Layer("Bayes' rule", on=False, id="bayes-rule"), Layer("Samples", on=False, id="samples"))
GAUSSIAN_LAYERS = (
    REGIONS,
    Layer("Ellipses", id="ellipses"),
    Layer("Posterior 0.9", on=False, id="contour"),
    replace(SURFACE, name="3-D densities"),
    *LAYERS,
)


def spread_within_classes(data: Dataset) -> Array:
    """(classes, 2): whether a class has more than one value along an axis."""
    spread = np.empty((len(data.classes), 2), bool)
    for axis, values in enumerate(data.points.T):
        one_of_each = np.zeros(len(spread))
        one_of_each[data.labels] = values
        spread[:, axis] = np.bincount(data.labels, (values - one_of_each[data.labels]) ** 2, len(spread)) > 0
    return spread


def class_priors() -> Any:
    """Declares the `priors` parameter."""
    return probabilities(
        lambda data, params: data.class_counts / max(data.class_counts.sum(), 1),
        columns=lambda data, params: data.classes,
        by_hand=True,
        label="Priors",
        help="How probable each class is before looking at a point. Unless you set them, its share of the points.",
    )
