"""Posteriors on a grid. Planes of log p(c) p(x | c) are (classes, rows, columns)."""

from typing import Any

import numpy as np

from playground.algorithms.families.generative.fit import log
from playground.algorithms.families.generative.picture import LogJoint
from playground.core import Array
from playground.numerics.gaussians import log_density_factors, log_density_planes
from playground.numerics.exponentials import softmax_in_place
from playground.numerics.softmax_grids import softmax_of_products, softmax_of_sums

BAND = 32
"""Rows that are worked at once, so that they stay in the processor's cache."""


def gaussian_field(asked: Any, xs: Array, ys: Array) -> Array:
    model = asked.model if isinstance(asked, LogJoint) else asked
    gaussians = model.mu, model.Sigma, log(model.prior)
    if model is asked and (factors := log_density_factors(xs, ys, *gaussians)):
        return softmax_of_products(*factors)
    planes = log_density_planes(xs, ys, *gaussians)
    return _posterior_field(planes) if model is asked else np.moveaxis(planes, 0, -1)


def _posterior_field(planes: Array) -> Array:
    """The planes are overwritten, and must not all be −∞."""
    normalise = softmax_in_place if len(planes) > 2 else _sigmoid_in_place
    for start in range(0, planes.shape[1], BAND):
        normalise(planes[:, start : start + BAND])
    return np.moveaxis(planes, 0, -1)


def _sigmoid_in_place(planes: Array) -> None:
    """Two classes need only one exponential. Beyond ±700 it would overflow, or crawl through denormal numbers."""
    first, odds = planes
    odds -= first
    np.exp(np.clip(odds, -700, 700, out=odds), out=odds)
    np.reciprocal(np.add(odds, 1, out=first), out=first)
    odds *= first


def separable_field(across: Array, up: Array) -> Array:
    """For planes that are a part for x, (k, columns), plus a part for y, (k, rows)."""
    if (field := softmax_of_sums(across, up)) is not None:
        return field
    across, up = across - across.max(axis=0), up - up.max(axis=0)
    if across.min() + up.min() < -700:
        return _posterior_field(up[:, :, None] + across[:, None, :])
    # Nothing underflows, so the exponentials can be taken along the axes alone.
    across, up = np.exp(across), np.exp(up)
    planes = np.einsum("kr,kc->krc", up, across)
    for start in range(0, up.shape[1], BAND):
        planes[:, start : start + BAND] /= up[:, start : start + BAND].T @ across
    return np.moveaxis(planes, 0, -1)
