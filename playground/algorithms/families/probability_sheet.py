"""A classifier's probability as a sheet over the plane."""

from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.core import Chart3D, Lines, Mark, Points, View, grid_points
from playground.core.contouring import Tracer
from playground.numerics import log_sum_exp
from playground.plotting import few_rows, floor_of, level_plane, mesh_over, raised, shortened

SIDE, CUT_SAMPLES = 27, 60


def probability_sheet(model: Any, view: View) -> Chart3D:
    """The last class's probability, with that class's points at 1 and the others at 0."""
    floor, rows, last = floor_of(view), few_rows(view), len(view.data.classes) - 1
    points, labels, name = view.data.points[rows], view.data.labels[rows], shortened(view.data.classes[last], 10)
    xs, ys = np.linspace(*floor[:2], CUT_SAMPLES), np.linspace(*floor[2:], CUT_SAMPLES)
    logits = model.logits(grid_points(xs, ys))
    cut = Tracer(xs, ys, (logits[:, last] - log_sum_exp(logits[:, :last])).reshape(len(ys), len(xs))).lines(0)
    marks: list[Mark] = [
        mesh_over(floor, lambda at: model.scores(at)[:, last], side=SIDE),
        level_plane(floor, 0.5, "P = ½"),
        Lines(raised(cut, 0.5), "main" if last == 1 else "plain"),
        Points(raised(points, labels == last), "data", labels),
    ]
    # With more classes, one can win with less than ½, so the cut is not the boundary.
    if last == 1:
        marks.append(Lines(cut, "dashed"))
    x_label, y_label = map(shortened, feature_names(view.data))
    return Chart3D(
        "The boundary is where the probability is ½" if last == 1 else f"The probability of {name}, against the rest",
        marks, x_label=x_label, y_label=y_label, z_label=f"P({name})",
        x_range=floor[:2], y_range=floor[2:], z_range=(0, 1),
    )  # fmt: skip
