"""A classifier's probability as a sheet over the plane."""

from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.core import Array, Bounds, Chart3D, Lines, Mark, Mesh, Points, View, grid_points
from playground.core.contouring import Tracer
from playground.plotting import few_rows, floor_of, level_plane, mesh_over, raised, shortened

SIDE, CUT_SAMPLES = 27, 60


def probability_sheet(model: Any, view: View) -> Chart3D:
    """Of two classes, the second's probability, with each point at its label. Of more, the likeliest one's."""
    floor, rows = floor_of(view), few_rows(view)
    points, labels = view.data.points[rows], view.data.labels[rows]
    marks: list[Mark]
    if len(view.data.classes) == 2:
        xs, ys = np.linspace(*floor[:2], CUT_SAMPLES), np.linspace(*floor[2:], CUT_SAMPLES)
        cut = Tracer(xs, ys, np.diff(model.logits(grid_points(xs, ys))).reshape(len(ys), len(xs))).lines(0)
        title, z_label = "The boundary is where the probability is ½", f"P({shortened(view.data.classes[1], 10)})"
        marks = [
            mesh_over(floor, lambda at: model.scores(at)[:, 1], side=SIDE),
            level_plane(floor, 0.5, "P = ½"),
            Lines(cut, "dashed"),
            Lines(raised(cut, 0.5), "main"),
            Points(raised(points, labels), "data", labels),
        ]
    else:
        title, z_label = "The probability of the likeliest class", "P"
        marks = [
            _likeliest(model, floor),
            Points(points, "data", labels, size=0.8),
        ]
    x_label, y_label = map(shortened, feature_names(view.data))
    return Chart3D(
        title, marks, x_label=x_label, y_label=y_label, z_label=z_label,
        x_range=floor[:2], y_range=floor[2:], z_range=(0, 1),
    )  # fmt: skip


def _likeliest(model: Any, floor: Bounds) -> Mesh:
    """Corners near a boundary are moved onto it, or its crease would be a row of teeth."""
    low, high = np.array(floor[::2]), np.array(floor[1::2])
    cell = (high - low) / (SIDE - 1)
    corners = grid_points(*np.linspace(low, high, SIDE).T)
    rivals = np.argsort(model.logits(corners))[:, -2:]

    def lead(at: Array) -> Array:
        return np.diff(np.take_along_axis(model.logits(at), rivals, axis=1))

    here = lead(corners)
    slope = np.hstack([lead(corners + nudge) - here for nudge in np.diag(cell / 100)]) * 100
    steepness = np.sum(slope**2, axis=1, keepdims=True)
    is_near = here < 0.5 * np.abs(slope).max(axis=1, keepdims=True)
    moves = np.divide(here * slope, steepness, out=np.zeros_like(slope), where=is_near & (steepness > 0))
    corners = np.clip(corners - moves * cell, low, high)
    xyz = raised(corners, model.scores(corners).max(axis=1)).reshape(SIDE, SIDE, 3)
    middles = (xyz[1:, 1:] + xyz[1:, :-1] + xyz[:-1, 1:] + xyz[:-1, :-1])[..., :2] / 4
    return Mesh(xyz, model.logits(middles.reshape(-1, 2)).argmax(axis=1).reshape(SIDE - 1, SIDE - 1))
