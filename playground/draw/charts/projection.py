"""Paints a chart in three dimensions, by projecting it into flat marks. It needs no OpenGL, and stays vectors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.core import Areas, Array, Bounds, Chart3D, Lines, Mark, Mesh, Points, Text, number
from playground.draw.axes import multiples, round_step
from playground.draw.geometry import Plot, clipped, ring_within, unbroken
from playground.draw.mark_painter import MarkPainter
from playground.draw.rect import Rect
from playground.draw.surface import Surface
from playground.draw.symbols import crowding
from playground.draw.theme import Theme, rgb
from playground.engine.scene import CAMERA

HEIGHT = 1.45
"""Of the box, whose floor runs from −1 to 1."""
LAMP = np.array([-0.45, -0.35, 0.82])
"""To the right, away and up, as the camera sees it."""
FACE_OPACITY, EDGE_OPACITY = 0.62, 0.3


class Camera(NamedTuple):
    azimuth: float = CAMERA[0]
    elevation: float = CAMERA[1]
    rise: float = 1.0
    """How far everything has risen from the floor."""


class Projection:
    def __init__(self, chart: Chart3D, camera: Camera) -> None:
        self.low, self.high = _box(chart).T
        spans = self.high - self.low
        # A long, thin floor would leave nothing to see.
        self.half = np.maximum(spans[:2] / spans[:2].max(), 0.4) if chart.equal else np.ones(2)
        self._scale = np.array([*(2 * self.half), HEIGHT * camera.rise]) / spans
        turn, tilt = math.radians(camera.azimuth), math.radians(camera.elevation)
        self.turning = np.array([[math.cos(turn), -math.sin(turn), 0], [math.sin(turn), math.cos(turn), 0], [0, 0, 1]])
        self._tilting = np.array([[1, 0, 0], [0, math.sin(tilt), math.cos(tilt)], [0, math.cos(tilt), -math.sin(tilt)]])
        # The same at every azimuth, so that the picture does not pulse as it turns.
        reach = float(np.hypot(*self.half))
        depth = reach * math.sin(tilt)
        self.bounds = Bounds(-reach - 0.04, reach + 0.04, -depth - 0.16, HEIGHT * math.cos(tilt) + 0.9 * depth + 0.08)

    def in_box(self, places: Any) -> Array:
        """With two coordinates, they are on the floor."""
        xyz = np.asarray(places, dtype=float)
        if xyz.shape[-1] == 2:
            xyz = np.concatenate([xyz, np.full((*xyz.shape[:-1], 1), self.low[2])], axis=-1)
        return np.clip((xyz - self.low) * self._scale - [*self.half, 0], -50, 50)

    def seen(self, in_box: Array) -> Array:
        """Across, up and away."""
        return in_box @ (self._tilting @ self.turning).T

    def flat(self, mark: Any) -> Any:
        return replace(mark, xy=self.seen(self.in_box(mark.xy))[..., :2])


def _box(chart: Chart3D) -> Array:
    """(3, 2) ranges."""
    solid = [np.reshape(_places(mark), (-1, 3)) for mark in chart.marks if np.shape(_places(mark))[-1] == 3]
    xyz = np.concatenate([np.empty((0, 3)), *solid])
    ranges = []
    for given, values in zip((chart.x_range, chart.y_range, chart.z_range), xyz.T, strict=True):
        finite = values[np.isfinite(values)]
        low, high = given or ((finite.min(), finite.max()) if len(finite) else (0.0, 1.0))
        ranges.append((low, high) if high > low else (low, low + (abs(low) or 1.0)))
    return np.clip(np.array(ranges, dtype=float), -1e300, 1e300)


def _places(mark: Any) -> Any:
    return mark.xyz if isinstance(mark, Mesh) else getattr(mark, "xy", ())


def paint_3d(surface: Surface, chart: Chart3D, rect: Rect, theme: Theme, camera: Camera, hurried: bool) -> None:
    """From the floor up: what is under the cutting plane, the plane, and then what is over it."""
    view = Projection(chart, camera)
    plot = Plot(rect, view.bounds.with_aspect(rect.width, rect.height))
    marks = [mark for mark in chart.marks if np.size(_places(mark))]
    most = max((len(mark.xy) for mark in marks if isinstance(mark, Points)), default=0)
    size = min(crowding(most), max(min(rect.width, rect.height) / 420, 0.6))
    painter = MarkPainter(surface, plot, theme, size, hurried)
    solid = [mark for mark in marks if np.shape(_places(mark))[-1] == 3]
    painter.paint(_stage(view))
    painter.paint(view.flat(_on_floor(mark, view)) for mark in marks if mark not in solid)
    plane = next((mark for mark in solid if isinstance(mark, Areas)), None)
    corners, colours, edges, middles = _faces([mark for mark in solid if isinstance(mark, Mesh)], view, theme)
    for is_over in (False, True):
        part = _is_over(plane, middles, view) == is_over
        surface.faces(plot.to_pixels(corners[part]), colours[part], edges[part])
        if is_over:
            painter.paint(view.flat(mark) for mark in solid if isinstance(mark, Lines))
        for mark in solid:
            if isinstance(mark, Points):
                painter.points(view.flat(_some(mark, _is_over(plane, view.in_box(mark.xy), view) == is_over)))
        if plane and not is_over:
            painter.areas(view.flat(replace(plane, role="outlined")))
    painter.paint(
        [*_labels(chart, view, rect.width > 380), *(view.flat(mark) for mark in solid if isinstance(mark, Text))]
    )


def _on_floor(mark: Any, view: Projection) -> Any:
    """Without what lies beyond its edges."""
    floor, gap = Rect.between(view.low[:2], view.high[:2]), np.full((1, 2), np.nan)
    if isinstance(mark, Areas):
        rings = (ring_within(ring, floor) for ring in unbroken(np.asarray(mark.xy, dtype=float)))
        return replace(mark, xy=np.concatenate([gap, *(part for ring in rings for part in (ring, gap))]))
    return replace(mark, xy=clipped(np.asarray(mark.xy, dtype=float), floor)) if isinstance(mark, Lines) else mark


def _some(mark: Points, rows: Array) -> Points:
    group, size = (part[rows] if isinstance(part, np.ndarray) else part for part in (mark.group, mark.size))
    return replace(mark, xy=np.asarray(mark.xy)[rows], group=group, size=size)  # type: ignore[arg-type]


def _is_over(plane: Areas | None, in_box: Array, view: Projection) -> Array:
    """On the camera's side of it."""
    if plane is None:
        return np.ones(len(in_box), dtype=bool)
    ring = view.in_box(np.reshape(plane.xy, (-1, 3)))
    normal = np.cross(ring - ring[0], np.roll(ring, -1, axis=0) - ring[0]).sum(axis=0)
    return (in_box - ring[0]) @ normal * -view.seen(normal)[2] >= -1e-9


def _faces(meshes: Sequence[Mesh], view: Projection, theme: Theme) -> tuple[Array, Array, Array, Array]:
    """Their corners, colours, edges' colours and middles, the farthest first."""
    quads, groups = [np.empty((0, 4, 3))], [np.empty(0, dtype=int)]
    for mesh in meshes:
        grid = view.in_box(mesh.xyz)
        quads.append(np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3))
        groups.append(np.broadcast_to(-1 if mesh.group is None else mesh.group, grid[1:, 1:].shape[:2]).ravel())
    corners, group = np.concatenate(quads), np.concatenate(groups)
    whole = np.flatnonzero(np.isfinite(corners).all(axis=(1, 2)))
    order = whole[np.argsort(-view.seen(corners[whole].mean(axis=1))[:, 2], kind="stable")]
    corners, group = corners[order], group[order]
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) @ view.turning.T
    lit = np.abs(normals @ LAMP) / np.maximum(np.linalg.norm(normals, axis=1), 1e-300)
    palette = np.array([rgb(colour) for colour in (*theme.groups, theme.accent)])
    own = palette[np.where(group < 0, -1, group % len(theme.groups))]
    shifts, share = np.array([16, 8, 0]), (0.46 - 0.34 * lit)[:, None] * (0.6 if theme.is_print else 1)
    mixed = share * (own[:, None] >> shifts & 255) + (1 - share) * (rgb(theme.paper) >> shifts & 255)
    colours = (mixed.round().astype(np.uint32) << shifts.astype(np.uint32)).sum(axis=1, dtype=np.uint32)
    fills, edges = (
        each.astype(np.uint32) | np.uint32(round(255 * opacity) << 24)
        for each, opacity in ((colours, FACE_OPACITY), (own, EDGE_OPACITY))
    )
    return view.seen(corners)[..., :2], fills, edges, corners.mean(axis=1)


def _floor_corners(view: Projection) -> Array:
    return np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * [*view.half, 0]


def _upright(view: Projection) -> Array:
    """The foot and the top of the z axis, which stands on the leftmost corner."""
    foot = min(_floor_corners(view), key=lambda corner: view.seen(corner)[0])
    return view.seen(np.array([foot, [*foot[:2], view.in_box(view.high)[2]]]))[:, :2]


def _stage(view: Projection) -> Iterator[Mark]:
    ring = view.seen(_floor_corners(view))[:, :2]
    yield Areas(ring, opacity=0.05)
    yield Lines(np.vstack([ring, ring[:1]]), "faint")
    yield Lines(_upright(view), "faint")


def _labels(chart: Chart3D, view: Projection, is_roomy: bool) -> Iterator[Text]:
    """Each name stands by the nearer of its axis's two edges, with an arrow to the side where it grows."""
    for axis, name in enumerate((chart.x_label, chart.y_label)):
        along, out = np.eye(3)[axis], np.eye(3)[1 - axis] * (view.half[1 - axis] + 0.26 + 0.1 * is_roomy)
        x, y, _ = min((view.seen(out), view.seen(-out)), key=lambda place: place[2])
        across, up, _ = view.seen(along)
        arrow = "→↗↑↖←↙↓↘"[round(math.atan2(up, across) / (math.pi / 4)) % 8]
        if name:
            yield Text((x, y), f"{name} {arrow}" if across >= 0 else f"{arrow} {name}")
    for axis in (0, 1) if is_roomy else ():
        out = np.eye(3)[1 - axis] * (view.half[1 - axis] + 0.1)
        out = min((out, -out), key=lambda place: view.seen(place)[2])
        for value in multiples(view.low[axis], view.high[axis], round_step(view.high[axis] - view.low[axis], 3)):
            along = view.in_box(np.where(np.eye(3)[axis], value, view.low))[axis]
            yield Text(view.seen(out + along * np.eye(3)[axis])[:2], number(value, 4), "small")
    foot, top = _upright(view)
    if top[1] - foot[1] > 0.3:
        if chart.z_label:
            yield Text(top, chart.z_label, side="above")
        ticks = {view.low[2]: foot, view.high[2]: top - [0, 0.07]}
        for value, place in ticks.items():
            yield Text(place, number(value, 2), "small", side="right" if place is not foot else "below")
