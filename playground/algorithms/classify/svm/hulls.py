"""Convex hulls in the plane."""

import numpy as np

from playground.core import Array


def convex_hull(points: Array) -> Array:
    """The corners, anticlockwise and closed, by Andrew's monotone chain. Collinear points give a segment."""
    ordered = sorted(points.tolist())
    return np.array(_left_turns(ordered) + _left_turns(ordered[::-1])[1:])


def _left_turns(points: list[list[float]]) -> list[list[float]]:
    chain: list[list[float]] = []
    for x, y in points:
        while len(chain) > 1:
            (x0, y0), (x1, y1) = chain[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                break
            chain.pop()
        chain.append([x, y])
    return chain
