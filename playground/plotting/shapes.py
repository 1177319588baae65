"""Coordinates of common shapes, to give to `Lines` and `Areas`."""

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Array, Bounds

_ANGLES = np.linspace(0, 2 * np.pi, 73)
_UNIT_CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def segments(starts: ArrayLike, ends: ArrayLike) -> Array:
    """(m, 2, 2) straight paths. Either end may be one point, shared by all."""
    return np.stack(np.broadcast_arrays(np.atleast_2d(starts), np.atleast_2d(ends)), axis=1).astype(float)


def circle(centre: ArrayLike, radius: float) -> Array:
    return np.asarray(centre) + radius * _UNIT_CIRCLE


def ellipse(mean: ArrayLike, covariance: Array, deviations: float = 1.0) -> Array:
    """The points at a Mahalanobis distance. The symmetric root keeps each vertex in place as it glides."""
    variances, directions = np.linalg.eigh(covariance)
    root = (directions * np.sqrt(np.maximum(variances, 0))) @ directions.T
    return np.asarray(mean) + deviations * _UNIT_CIRCLE @ root


def rectangles(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Array:
    """(m, 5, 2) closed rectangles."""
    x0, x1, y0, y1 = np.broadcast_arrays(*(np.atleast_1d(edge) for edge in (left, right, bottom, top)))
    return np.stack([np.c_[x0, x1, x1, x0, x0], np.c_[y0, y0, y1, y1, y0]], axis=-1).astype(float)


def line_across(bounds: Bounds, normal: Array, offset: float) -> Array:
    """The line normal · p + offset = 0, long enough to cross the bounds. Empty if the normal is zero."""
    size = np.array([bounds.width, bounds.height])
    scaled = normal * size
    length = float(np.hypot(*scaled))
    if not 0 < length < np.inf:
        return np.empty((0, 2))
    unit = scaled / length
    foot = -(normal @ bounds.centre + offset) / length * unit
    along = np.array([-unit[1], unit[0]])
    return bounds.centre + size * np.array([foot - along, foot + along])
