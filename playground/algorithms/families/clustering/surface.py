"""A density as a landscape, with the points on the floor beneath it."""

from collections.abc import Callable, Sequence

import numpy as np

from playground.core import Array, Bounds, Chart3D, Mark, Mesh, Points, View, grid_points
from playground.plotting import few_rows, floor_of, raised, shortened

LEAST_SIDE, MOST_SIDE = 25, 37


def density_surface(
    view: View,
    density: Callable[[Array, Array], Array],
    top: float,
    detail: Array | float,
    *,
    floor: Bounds | None = None,
    groups: Array | None = None,
    group_at: Callable[[Array], Array] | None = None,
    extras: Sequence[Mark] = (),
) -> Chart3D:
    """`density` is asked about a grid's xs and ys. `detail` is the deviation of the narrowest peak, along each axis or
    both. A `floor` that is given keeps its shape, so that round peaks look round. `groups` colours the points.
    """
    keeps_shape, floor, rows = floor is not None, floor or floor_of(view), few_rows(view)
    wanted = np.array([floor.width, floor.height]) / detail
    columns, lines = np.clip(1.5 * wanted, LEAST_SIDE, MOST_SIDE).astype(int)
    xs, ys = np.linspace(floor.left, floor.right, columns), np.linspace(floor.bottom, floor.top, lines)
    corners, middles = grid_points(xs, ys), grid_points((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2)
    xyz = raised(corners, np.minimum(density(xs, ys).ravel(), top)).reshape(lines, columns, 3)
    marks = [
        Points(
            view.data.points[rows], "dot", (np.full(len(view.data), -1) if groups is None else groups)[rows], size=1.2
        ),
        Mesh(xyz, group_at(middles).reshape(lines - 1, columns - 1) if group_at else None),
        *extras,
    ]
    across, up = map(shortened, view.data.axes)
    return Chart3D(
        "The density" if wanted.max() <= 1.5 * MOST_SIDE else "The density; the mesh misses narrow peaks",
        marks, x_label=across, y_label=up, z_label="p(x)", x_range=floor[:2], y_range=floor[2:], z_range=(0, top),
        equal=keeps_shape,
    )  # fmt: skip
