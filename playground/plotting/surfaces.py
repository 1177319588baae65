"""The parts of a chart in three dimensions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from playground.core import Areas, Array, Bounds, Mesh, View, grid_points

MOST_POINTS = 400
"""More would hide the surface."""


def floor_of(view: View) -> Bounds:
    """The part of the plane that a surface stands on. It holds still while the plot is panned."""
    return Bounds.around(view.data.points, margin=0.15)


def mesh_over(
    floor: Bounds,
    height: Callable[[Array], Array],
    group: int | Callable[[Array], Array] | None = None,
    side: int = 23,
) -> Mesh:
    """`height` maps (m, 2) positions to (m,). So may `group`, which is then asked about the middle of each face."""
    xs, ys = np.linspace(floor.left, floor.right, side), np.linspace(floor.bottom, floor.top, side)
    corners = grid_points(xs, ys)
    xyz = raised(corners, height(corners)).reshape(side, side, 3)
    if callable(group):
        middles = grid_points((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2)
        return Mesh(xyz, group(middles).reshape(side - 1, side - 1))
    return Mesh(xyz, group)


def raised(xy: Array, z: ArrayLike) -> Array:
    """Positions or paths with a third coordinate."""
    return np.concatenate([xy, np.broadcast_to(z, xy.shape[:-1])[..., None]], axis=-1)


def level_plane(floor: Bounds, z: float, legend: str = "") -> Areas:
    left, right, bottom, top = floor
    return Areas(raised(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]), z), legend=legend)


def few_rows(view: View) -> slice:
    """Of the points that a surface shows."""
    return slice(None, None, max(-(-len(view.data) // MOST_POINTS), 1))
