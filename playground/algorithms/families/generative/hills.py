"""Each Gaussian class's density, times its prior, as a hill over the plane."""

from typing import Any

import numpy as np

from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.generative.estimators import covariances
from playground.algorithms.families.generative.picture import LogJoint
from playground.core import Array, Bounds, Chart3D, Lines, Mark, Mesh, Points, Regions, View
from playground.core.contouring import Tracer
from playground.numerics.gaussians import log_peaks
from playground.plotting import ellipse, few_rows, raised

RINGS = np.array([0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.8, 2.1, 2.5, 3])
"""In standard deviations. A mesh of rings suits a hill however narrow it is."""
FLOOR_SAMPLES = 90


def hills(model: Any, view: View) -> Chart3D:
    models = [step.model for step in view.steps]
    reaches = [RINGS[-1] * np.sqrt(covariances(each).diagonal(axis1=1, axis2=2)) for each in models]
    rims = [each.mu + side * reach for each, reach in zip(models, reaches, strict=True) for side in (-1, 1)]
    floor = Bounds.around(np.concatenate([view.data.points, *rims]), margin=0.01)
    xs, ys = np.linspace(*floor[:2], FLOOR_SAMPLES), np.linspace(*floor[2:], FLOOR_SAMPLES)
    rows, few = few_rows(view), len(model.mu) <= 3
    logs = view.field_of(LogJoint(model), xs, ys)
    marks: list[Mark] = [
        Regions(xs, ys, logs),
        *_hidden_boundaries(xs, ys, logs),
        Points(view.data.points[rows], "sample", view.data.labels[rows], size=0.7),
    ]
    rings = RINGS if few else RINGS[::2]
    for group, (mean, covariance, peak) in enumerate(zip(model.mu, covariances(model), _peaks(model), strict=True)):
        rim = ellipse((0, 0), covariance)[:: 3 if few else 6]
        marks.append(Mesh(raised(mean + rings[:, None, None] * rim, peak * np.exp(-(rings[:, None] ** 2) / 2)), group))
    across, up = feature_names(view.data)
    return Chart3D(
        "Prior × density: the higher hill wins", marks, x_label=across, y_label=up, z_label="p(c) p(x | c)",
        x_range=floor[:2], y_range=floor[2:], z_range=(0, max(_peaks(each).max() for each in models)),
    )  # fmt: skip


def _hidden_boundaries(xs: Array, ys: Array, logs: Array) -> list[Lines]:
    """The hills cover the floor. A line with three coordinates shows through them, dashed as a hidden edge is."""
    logs = np.maximum(logs, -1e300)
    leads = (logs[..., group] - np.delete(logs, group, axis=-1).max(axis=-1) for group in range(logs.shape[-1] - 1))
    return [Lines(raised(Tracer(xs, ys, lead).lines(0), 0), "dashed") for lead in leads]


def _peaks(model: Any) -> Array:
    return model.prior * np.exp(log_peaks(covariances(model)))
