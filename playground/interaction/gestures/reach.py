"""What the gestures share. Each is a generator that is sent the mouse's positions, in the figure's logical pixels."""

from collections.abc import Generator

import numpy as np

from playground.core import Array
from playground.core.dataset import MAX_COORDINATE
from playground.draw.geometry import Plot
from playground.engine.ink import Position

REACH, BRUSH, CLICK = 9.0, 26.0, 4.0
"""Logical pixels."""
Gesture = Generator[None, Array | None, None]
"""It is sent each new position, and None at the release."""


def travel(start: Array, end: Array) -> float:
    return float(np.abs(end - start).sum())


def gaps(plot: Plot, points: Array, position: Array) -> Array:
    return np.hypot(*(plot.to_pixels(points) - position).T)


def nearest(plot: Plot, points: Array, position: Array, reach: float = REACH) -> int | None:
    distances = gaps(plot, points, position)
    return int(distances.argmin()) if len(distances) and distances.min() <= reach else None


def place_at(plot: Plot, position: Array) -> Position:
    x, y = np.clip(plot.to_data(position), -MAX_COORDINATE, MAX_COORDINATE).tolist()
    return x, y
