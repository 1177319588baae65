"""The lift: a model of degree 2 seen in a plane of two features, in which its boundary is straight.

A conic has five features, so in general it is not a line in (x₁², x₂²). It is one in (u², v²), where u and v run
along the conic's own axes from its centre. Several conics share no such axes, so they are drawn only if the model
uses nothing but x₁² and x₂².
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.core import Array, Bounds, Chart, Drawing, Lines, Mark, Points, Regions, Text, View, grid_points
from playground.numerics.monomials import Monomials, centre_and_spread, powers_up_to

LAYER = "lift"
MAX_POINTS = 2000
OWN_LETTERS = ("u", "v")
_STENCIL = grid_points(np.arange(-1.0, 2), np.arange(-1.0, 2))
_QUADRATIC_THROUGH_STENCIL = np.linalg.pinv(Monomials.plain(powers_up_to(2)).at(_STENCIL).T)


@dataclass(frozen=True, eq=False)
class Plane:
    """Two coordinates, `(p − origin) @ axes`, each raised to its power."""

    origin: Array
    axes: Array
    powers: tuple[int, int] = (2, 2)
    letters: tuple[str, str] = ("x₁", "x₂")
    weights: Array | None = None
    """(groups, 3): the scores as an intercept and two slopes in this plane, if they are linear in it."""

    def lifted(self, points: Array) -> Array:
        return ((points - self.origin) @ self.axes) ** np.array(self.powers)


def lift(view: View, scores: Callable[[Array], Array], at: Array | None = None) -> Drawing:
    """The chart, and the axes u and v on the canvas, in the layer "lift". A probe passes its position as `at`.

    `scores` maps (m, 2) positions to (m, groups) scores that are quadratic in the position: not probabilities.
    """
    if not view.shows(LAYER):
        return
    plane = plane_for(view.data.points, scores)
    shown = slice(None, None, -(-len(view.data) // MAX_POINTS))
    points = plane.lifted(view.data.points[shown])
    box = Bounds.around(points, 0.06)
    marks: list[Mark] = []
    if plane.weights is not None:
        xs, ys = np.linspace(box.left, box.right, 120), np.linspace(box.bottom, box.top, 120)
        level, across, up = plane.weights.T
        marks.append(Regions(xs, ys, level + xs[:, None] * across + ys[:, None, None] * up))
    marks.append(Points(points, "data", view.data.labels[shown], size=0.7))
    if at is not None:
        marks.append(Points(plane.lifted(at[None]), "active"))
    elif plane.letters == OWN_LETTERS:
        yield from _own_axes(plane, view)

    x_label, y_label = (letter + "²" * (power - 1) for letter, power in zip(plane.letters, plane.powers, strict=True))
    title = "Lifted: a straight boundary" if plane.weights is not None else "Lifted: two of the five features"
    yield Chart(
        title, marks, x_label=x_label, y_label=y_label, x_range=box[:2], y_range=box[2:], place="beside", layer=LAYER,
        id=LAYER,
    )  # fmt: skip


def plane_for(points: Array, scores: Callable[[Array], Array]) -> Plane:
    """(x₁², x₂²) if the scores are linear in it. Otherwise, for two groups, the boundary's own plane."""
    centre, spread = centre_and_spread(points)
    if spread.max() < 5 * spread.min():
        spread = np.full(2, spread.max())  # u and v then meet at right angles on the canvas
    samples = scores(centre + spread * _STENCIL)
    quadratics = _QUADRATIC_THROUGH_STENCIL @ (samples - samples[:, :1])
    level, linear, squares, product = quadratics[0], quadratics[1:3], quadratics[[3, 5]], quadratics[4]
    negligible = 1e-9 * np.abs(quadratics).max()
    if not negligible:
        return Plane(np.zeros(2), np.eye(2))

    offset = centre / spread
    stray = linear - 2 * offset[:, None] * squares
    if max(np.abs(product).max(), np.abs(stray).max()) <= negligible:
        weights = np.c_[level - offset**2 @ squares, squares.T / spread**2]
        return Plane(np.zeros(2), np.eye(2), weights=weights)
    if samples.shape[1] > 2:
        return Plane(np.zeros(2), np.eye(2))
    return _own_plane(quadratics[:, 1], centre, spread)


def _own_plane(quadratic: Array, centre: Array, spread: Array) -> Plane:
    """Completes the square along each principal axis. One with no curvature, as in a parabola, stays linear."""
    level, x, y, xx, xy, yy = quadratic
    angle = np.arctan(xy / (xx - yy)) / 2 if xx != yy else np.pi / 4
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    curvatures = np.diag(turn.T @ [[xx, xy / 2], [xy / 2, yy]] @ turn)
    slopes = np.array([x, y]) @ turn
    curved = np.abs(curvatures) > 1e-7 * np.abs(slopes)
    middle = np.divide(-slopes, 2 * curvatures, out=np.zeros(2), where=curved)
    unit = spread[0] if spread[0] == spread[1] else 1.0
    weights = [level - curvatures @ middle**2, *np.where(curved, curvatures / unit**2, slopes / unit)]
    powers = (1 + int(curved[0]), 1 + int(curved[1]))
    axes = unit * turn / spread[:, None]
    return Plane(centre + spread * (turn @ middle), axes, powers, OWN_LETTERS, np.array([np.zeros(3), weights]))


def _own_axes(plane: Plane, view: View) -> Drawing:
    for letter, direction in zip(plane.letters, np.linalg.inv(plane.axes), strict=True):
        reach = 0.42 * direction / np.hypot(*(direction / [view.bounds.width, view.bounds.height]))
        ends = np.array([plane.origin - reach, plane.origin + reach])
        yield Lines(ends, "thin", arrow=True, layer=LAYER)
        yield Text(plane.origin + 1.06 * reach, letter, "strong", layer=LAYER)
