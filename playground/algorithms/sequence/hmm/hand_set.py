"""Hidden Markov models set by hand: sensible values to start editing from."""

from typing import Any

import numpy as np

from playground.algorithms.sequence.hmm.model import axis_units
from playground.core import Array, Bounds, Dataset
from playground.numerics.distances import rounded, spread

SAMPLE = 2000
"""A guess at the means looks at about this many observations."""


def observed_axes(params: Any) -> slice:
    return slice(1, None) if params.observe == "y" else slice(None)


def sticky(states: int) -> Array:
    """Mostly stay, or else move to any other state alike."""
    if states == 1:
        return np.ones((1, 1))
    return np.where(np.eye(states, dtype=bool), 0.9, round(0.1 / (states - 1), 15))


def nearest_mean(observed: Array, means: Array) -> Array:
    return ((observed[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)


def suggested_states(data: Dataset, params: Any) -> int:
    return 2 if params.emission == "categorical" else max(len(data.classes), 2)


def suggested_means(data: Dataset, params: Any) -> Array:
    """The classes' means if there is a state for each, or else the middles of clumps."""
    states, counts = params.states, data.class_counts
    if states == len(counts) > 1 and counts.all():
        return np.transpose([np.bincount(data.labels + 1, axis)[1:] / counts for axis in data.points.T])
    box = Bounds.around(data.points)
    angles = np.pi * (0.75 + 2 * np.arange(states) / states)
    means = box.centre + np.c_[box.width * np.cos(angles), box.height * np.sin(angles)] / 4
    if params.observe == "y":
        means[:, 1] = box.bottom + box.height * (1 + np.arange(states)) / (states + 1)
    if states == len(data.classes) and np.count_nonzero(data.class_counts) > 1:
        return _group_means(data.points, data.labels, means)
    if len(data) < 2 * states:
        return means
    points, axes = data.points[:: 1 + len(data) // SAMPLE], observed_axes(params)
    units = axis_units(points)[axes]
    scaled = points[:, axes] / units
    along = scaled @ np.linalg.eigh(np.atleast_2d(np.cov(scaled.T)))[1][:, -1]
    groups = np.argsort(np.argsort(along)) * states // len(points)
    for _ in range(8):
        means = _group_means(points, groups, means)
        groups = nearest_mean(scaled, means[:, axes] / units)
    return means


def _group_means(points: Array, groups: Array, otherwise: Array) -> Array:
    return np.array([points[groups == k].mean(axis=0) if k in groups else mean for k, mean in enumerate(otherwise)])


def suggested_sigma(data: Dataset, params: Any) -> float:
    """The deviation of the points from their own state's mean, along one axis."""
    axes, rows = observed_axes(params), slice(None, None, 1 + len(data) // SAMPLE)
    observed, means, labels = data.points[rows, axes], params.means[:, axes], data.labels[rows]
    if len(data) >= 2 * params.states:
        own = (labels >= 0) & (params.states == len(data.classes)) & (np.count_nonzero(data.class_counts) > 1)
        groups = np.where(own, labels, nearest_mean(observed, means))
        within = float(np.sqrt(np.mean((observed - means[groups]) ** 2)))
        if within > spread(observed) / 100:
            return rounded(within)
    return rounded(spread(means) / 3)


def suggested_emissions(data: Dataset, params: Any) -> Array:
    """Each state favours its own stretch of the symbols."""
    states, symbols = params.states, max(len(data.classes), 1)
    fewer = min(states, symbols)
    weights = 1 + 3 * (np.arange(states)[:, None] % fewer == np.arange(symbols) * fewer // symbols)
    return weights / weights.sum(axis=1, keepdims=True)
