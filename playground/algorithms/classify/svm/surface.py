"""The SVM in three dimensions: the points rise, a plane separates them, and its cut falls back as the boundary.

The quadratic kernel has five features, but one machine uses only three: x₁, x₂ and its own mix of the other three.
That is a true lift. Every other machine is drawn as its decision function.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.algorithms.classify.svm.fit import SVM
from playground.algorithms.families.feature_names import feature_names
from playground.algorithms.families.smo.picture import quadratic, textbook_intercept
from playground.core import (
    Areas, Array, Bounds, Chart3D, Lines, Mark, Mesh, Points, Regions, View, grid_points, signed_sum,
)  # fmt: skip
from playground.core.contouring import Tracer
from playground.plotting import few_rows, floor_of, level_plane, mesh_over, raised

SIDE, STRIDE = 67, 3
"""The floor's samples along a side, and how many of them lie between the mesh's vertices."""
RINGS, SPOKES = 11, 36


class Floor(NamedTuple):
    box: Bounds
    xs: Array
    ys: Array

    def scores(self, model: SVM, view: View) -> Array:
        return view.field_of(model, self.xs, self.ys)


class Raised(NamedTuple):
    """What stands over the floor."""

    title: str
    z_label: str
    z_range: tuple[float, float]
    marks: list[Mark]
    height: Callable[[Array], Array]


def surface_chart(model: SVM, view: View) -> Chart3D:
    box, (first, *others) = floor_of(view), model.machines
    floor = Floor(box, np.linspace(box.left, box.right, SIDE), np.linspace(box.bottom, box.top, SIDE))
    scores = floor.scores(model, view)
    is_conic = not others and first.k.name == "polynomial" and first.k.degree == 2
    over = _lift(model, view, box) if is_conic else _decision_function(model, view, floor, scores)
    points, labels = view.data.points[few_rows(view)], view.data.labels[few_rows(view)]
    marks: list[Mark] = []
    if np.ptp(scores, axis=(0, 1)).any():
        marks += [Regions(floor.xs, floor.ys, scores, boundary="plain"), _cut(floor, scores, over)]
    marks += [
        Points(points, "sample", labels, size=0.6),
        *over.marks,
        Points(raised(points, over.height(points)), "data", labels, size=0.85),
    ]
    x_label, y_label = feature_names(view.data)
    return Chart3D(
        over.title, marks, x_label=x_label, y_label=y_label, z_label=over.z_label, x_range=box[:2], y_range=box[2:],
        z_range=over.z_range, equal=max(box.width, box.height) < 3 * min(box.width, box.height),
    )  # fmt: skip


def _cut(floor: Floor, scores: Array, over: Raised) -> Lines:
    """The boundary, on the surface."""
    groups = range(scores.shape[2]) if scores.shape[2] > 2 else [1]
    leads = (scores[..., group] - np.delete(scores, group, axis=2).max(axis=2) for group in groups)
    gap = np.full((1, 2), np.nan)
    path = np.concatenate([part for lead in leads for part in (Tracer(floor.xs, floor.ys, lead).lines(0), gap)])
    drawn, z = np.isfinite(path[:, 0]), np.full(len(path), np.nan)
    if drawn.any():
        z[drawn] = over.height(path[drawn])
    return Lines(_within(raised(path, z), over.z_range), "main", weight=0.8)


def _within(xyz: Array, z_range: tuple[float, float]) -> Array:
    """What leaves the box is left out. Flattening it would draw a surface that is not there."""
    return np.where((z_range[0] <= xyz[..., 2:]) & (xyz[..., 2:] <= z_range[1]), xyz, np.nan)


def _heights(scores: Array) -> Array:
    return scores[..., 1] if scores.shape[-1] == 2 else scores.max(axis=-1)


def _span(model: SVM, view: View, scores: Array) -> tuple[float, float]:
    """It holds the points and f = 0, and the surface unless its corners soar far beyond them."""
    own, sheet = np.r_[_heights(model.scores(view.data.points[few_rows(view)])), 0], _heights(scores)
    room = 1.5 * np.ptp(own)
    low, high = np.clip([sheet.min(), sheet.max()], own.min() - room, own.max() + room)
    return min(low, own.min()), max(high, own.max())


def _decision_function(model: SVM, view: View, floor: Floor, scores: Array) -> Raised:
    last, spans = view.steps[-1].model, [_span(model, view, scores)]
    # The box is that of the last step. It gives way only to a step that overshoots it.
    if last is not model:
        spans.append(view.remember(("span", view.steps[-1]), lambda: _span(last, view, floor.scores(last, view))))
    low, high = float(np.min(spans)), float(np.max(spans))
    z_range = (low - 0.3 * (high - low), high) if high > low else (-1.0, 1.0)
    corners = grid_points(floor.xs[::STRIDE], floor.ys[::STRIDE])
    sheet = _heights(scores)[::STRIDE, ::STRIDE]
    xyz = _within(raised(corners.reshape(*sheet.shape, 2), sheet), z_range)

    def height(places: Array) -> Array:
        return _heights(model.scores(places))

    if len(model.machines) == 1:
        marks: list[Mark] = [Mesh(xyz), level_plane(floor.box, 0)]
        return Raised("The decision function, cut at f = 0", "f", z_range, marks, height)
    winners = scores[1::STRIDE, 1::STRIDE].argmax(axis=2) if np.ptp(sheet) else None
    return Raised("The largest f: its creases are boundaries", "f", z_range, [Mesh(xyz, winners)], height)


def _lift(model: SVM, view: View, box: Bounds) -> Raised:
    """With u = x − origin, f = size·z + slope·u + level, where z = uᵀQu. So f = 0 is a plane in (x₁, x₂, z)."""
    (m,), points = model.machines, view.data.points
    A, w = quadratic(m)
    about_zero = bool(box.scaled(0.4, 0.4).contains(np.zeros(2)))
    origin = np.zeros(2) if about_zero else np.array(box.centre)
    slope, level = w + 2 * A @ origin, textbook_intercept(m) + w @ origin + origin @ A @ origin
    # The largest coefficient of z is 1. A machine with no quadratic part is a plane under any lift.
    size = max((A[0, 0], A[1, 1], 2 * A[0, 1]), key=abs)
    Q = A / size if size else np.eye(2)

    def height(places: Array) -> Array:
        return np.sum((places - origin) @ Q * (places - origin), axis=-1)

    mesh = _bowl(Q, origin, 1.08 * height(points).max(), box) or mesh_over(box, height)
    heights = np.r_[mesh.xyz[..., 2].ravel(), height(points)]
    z_range = float(heights.min() - 0.12 * np.ptp(heights)), float(heights.max())
    plane = _section(box, z_range, lambda xyz: (xyz[..., :2] - origin) @ slope + size * xyz[..., 2] + level)
    title = "Lifted by the quadratic part of f"
    if about_zero and not view.params.standardise:
        terms = zip(np.round([Q[0, 0], 2 * Q[0, 1], Q[1, 1]], 2), ("x₁²", "x₁x₂", "x₂²"), strict=True)
        title = f"Lifted to z {'≈' if size else '='} {signed_sum(terms, 2)}"
    elif not size:
        title = "Lifted onto a bowl"
    return Raised(title, "z", z_range, [mesh, *([Areas(plane)] if len(plane) > 2 else [])], height)


def _bowl(Q: Array, origin: Array, rim: float, box: Bounds) -> Mesh | None:
    """With a level rim, if the surface is a bowl and that fits over the floor."""
    curvatures, axes = np.linalg.eigh(Q)
    if curvatures[0] <= 1e-6 or rim <= 0:
        return None
    angles, radii = np.linspace(0, 2 * np.pi, SPOKES + 1), np.linspace(0, 1, RINGS + 1)[:, None]
    edge = np.c_[np.cos(angles), np.sin(angles)] @ (axes * np.sqrt(rim / curvatures)).T
    if not box.scaled(1.1, 1.1).contains(origin + edge).all():
        return None
    return Mesh(raised(origin + radii[..., None] * edge, rim * radii**2))


def _section(box: Bounds, z_range: tuple[float, float], linear: Callable[[Array], Array]) -> Array:
    """The corners, in order, of the polygon in which a linear function is 0 inside the box."""
    unit = np.array(list(itertools.product((0.0, 1.0), repeat=3)))
    low, high = np.array([box[:2], box[2:], z_range]).T
    values = linear(low + unit * (high - low))
    crossings = [
        unit[a] + (unit[b] - unit[a]) * values[a] / (values[a] - values[b])
        for a, b in itertools.combinations(range(8), 2)
        if (a ^ b).bit_count() == 1 and (values[a] > 0) != (values[b] > 0)
    ]
    if not crossings:
        return np.empty((0, 3))
    centred = crossings - np.mean(crossings, axis=0)
    across, along = np.linalg.svd(centred)[2][:2] @ centred.T
    return low + np.array(crossings)[np.argsort(np.arctan2(along, across))] * (high - low)
