"""What a press, a drag and a release do. Each gesture is a generator that is sent the mouse's positions."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core import Array, Bounds, Dataset, PlaygroundError, Points, registry
from playground.core.dataset import UNLABELLED
from playground.core.parameters import applies
from playground.core.settings import resolve, with_defaults
from playground.draw.geometry import Plot
from playground.draw.ink import touches
from playground.engine import automatic, point_edits
from playground.engine.ink import Ink
from playground.engine.scene import Pane, Viewport
from playground.gui import choosing
from playground.gui.state import State

REACH, BRUSH, SPRAY_GAP, CLICK = 9.0, 26.0, 7.0, 4.0
"""Logical pixels."""
Gesture = Generator[None, QPointF | None, None]
"""It is sent each new position, and None at the release."""


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    hint: str


TOOLS = {
    "add": Tool(
        "Add", "A", "Click to add a point, drag one to move it, right-click to remove it. Keys 1, 2, 3… pick the class."
    ),
    "spray": Tool("Spray", "S", "Drag to spray points of the current class."),
    "select": Tool("Select", "V", "Drag a box round points, then move them, press a class's number, or press Delete."),
    "erase": Tool("Erase", "E", "Drag over points or ink to remove them. A stroke that starts on ink takes only ink."),
    "probe": Tool("Probe", "P", "Click or drag anywhere to see how the model answers there. Esc removes the probe."),
    "pen": Tool("Pen", "D", "Drag to draw over the plot. Erase or a right-click takes ink away."),
    "arrow": Tool("Arrow", "W", "Drag from the arrow's tail to its tip."),
    "note": Tool("Note", "N", "Click and type, or first drag to what the note is about. Drag a note to move it."),
    "pointer": Tool("Pointer", "L", "A bright dot for the hall to follow. It edits nothing."),
    "pan": Tool("Pan", "H", "Drag to move the view. With any tool, the wheel zooms and the right button pans."),
}


class Band(Protocol):
    def __call__(self, rect: QRectF | None) -> None: ...


def _reads_x_as_time(pane: Pane) -> bool:
    found = registry.lookup(pane.algorithm)
    return bool(found and found.task.reads_order and applies(found.x_is_time, with_defaults(found, pane.params)))


def gaps(plot: Plot, points: Array, position: QPointF) -> Array:
    return np.hypot(*(plot.to_pixels(points) - (position.x(), position.y())).T)


def nearest(plot: Plot, points: Array, position: QPointF, reach: float = REACH) -> int | None:
    distances = gaps(plot, points, position)
    return int(distances.argmin()) if len(distances) and distances.min() <= reach else None


def set_view(state: State, bounds: Bounds) -> None:
    try:
        viewport = Viewport(bounds, state.viewport.equal)
    except PlaygroundError:
        return  # as far in or out as numbers can go
    state.look(viewport=viewport, draft=True)


@dataclass(frozen=True)
class PlotGestures:
    """The gestures on one plot."""

    state: State
    plot: Plot
    grid: tuple[float, float] | None = None

    def on_grid(self, points: Array) -> Array:
        if not self.grid:
            return points
        # Dividing by 10 gives 0.3 where multiplying by 0.1 would not.
        step = np.array(self.grid)
        return (
            np.where(
                step < 1,
                np.round(points / step) / np.round(1 / np.minimum(step, 1)).clip(1),
                np.round(points / step) * step,
            )
            + 0.0
        )

    def placed(self, points: Array) -> Array:
        """Where points land: on the grid, on a category, and where each model on show allows."""
        points, scene = self.on_grid(points).copy(), self.state.scene
        for axis, scale in enumerate(scene.data.scales):
            if isinstance(scale, tuple):
                points[:, axis] = points[:, axis].round().clip(0, len(scale) - 1) + 0.0
        for index, pane in enumerate(scene.panes):
            algorithm = registry.lookup(pane.algorithm)
            if algorithm and algorithm.snap:
                points = algorithm.snap(
                    points, resolve(algorithm, pane.params, automatic.training_points(scene, index))
                )
        return points

    def at(self, position: QPointF) -> Array:
        return np.array([self.plot.to_data(position)])

    def _is_time_series(self, data: Dataset) -> bool:
        return any(map(_reads_x_as_time, self.state.scene.panes)) and point_edits.runs_in_time(data)

    def _add(self, points: Array) -> None:
        state, points = self.state, self.placed(points)
        # Unlabelled data stays so, until the user makes a class or a classifier needs one.
        data = point_edits.with_classes(state.data, 1) if any(task.fits_classes for task in state.tasks) else state.data
        label = state.label if data.classes and state.uses_classes else UNLABELLED
        if self._is_time_series(data):
            for point in points:
                data = data.added([point], label, before=int(np.searchsorted(data.x, point[0], "right")))
        else:
            data = data.added(points, label)
        state.preview(replace(state.scene, data=data))

    def add(self, position: QPointF) -> Gesture:
        if (row := nearest(self.plot, self.state.data.points, position)) is None:
            self._add(self.at(position))
            if not self.state.in_gesture:
                return
            row = int(self.state.data.ids.argmax())
        yield from self.move(np.array([row]), row, position)

    def move(self, rows: Array, held: int, start: QPointF) -> Gesture:
        data, dragging = self.state.data, False
        keeps_time = self._is_time_series(data)
        while (position := (yield)) is not None:
            if dragging := dragging or (position - start).manhattanLength() > CLICK / 2:
                shift = self.on_grid(data.points[[held]] + self.at(position) - self.at(start)) - data.points[held]
                moved = point_edits.moved(data, rows, self.placed(data.points[rows] + shift))
                self.state.preview_move(moved.select(moved.x.argsort(kind="stable")) if keeps_time else moved)

    def spray(self, start: QPointF) -> Gesture:
        position: QPointF | None = start
        last = None
        while position is not None:
            if last is None or (position - last).manhattanLength() >= SPRAY_GAP:
                offsets = self.state.rng().normal(0, BRUSH / 2, (3, 2)).tolist()
                self._add(np.vstack([self.at(position + QPointF(*offset)) for offset in offsets]))
                last = position
            position = yield

    def _ink_at(self, positions: list[QPointF], reach: float) -> list[Ink]:
        return [ink for ink in self.state.scene.ink if any(touches(ink, self.plot, at, reach) for at in positions)]

    def erase(self, start: QPointF) -> Gesture:
        position: QPointF | None = start
        last, ink_only = start, bool(self._ink_at([start], REACH))
        while position is not None:
            # A quick stroke reports few positions, so the way between them is wiped too.
            shares = np.linspace(0, 1, int(min((position - last).manhattanLength() / BRUSH, 60)) + 2).tolist()
            way, scene = [last + (position - last) * share for share in shares], self.state.scene
            distances = np.min([gaps(self.plot, scene.data.points, each) for each in way], axis=0)
            if not ink_only and len(rows := np.flatnonzero(distances <= BRUSH)):
                self.state.preview(scene := replace(scene, data=point_edits.removed(scene.data, rows)))
            if touched := self._ink_at(way, BRUSH):
                self.state.preview(replace(scene, ink=tuple(each for each in scene.ink if each not in touched)))
            last, position = position, (yield)

    def select(self, start: QPointF, extend: bool, band: Band) -> Gesture:
        state = self.state
        kept = state.selected if extend else state.selected[:0]
        if (row := nearest(self.plot, state.data.points, start)) is not None:
            held = state.data.ids[[row]]
            if extend or held[0] not in state.selected:
                state.look(selected=np.setxor1d(kept, held))
            yield from self.move(state.selected_rows, row, start)
            return
        state.look(selected=kept)
        try:
            while (position := (yield)) is not None:
                band(QRectF(start, position).normalized())
                (left, right), (bottom, top) = np.sort(np.vstack([self.at(start), self.at(position)]), axis=0).T
                state.look(
                    selected=np.union1d(
                        kept, state.data.ids[Bounds(left, right, bottom, top).contains(state.data.points)]
                    )
                )
        finally:
            band(None)

    def probe(self, start: QPointF) -> Gesture:
        position: QPointF | None = start
        while position is not None:
            self.state.look(probe=tuple(self.on_grid(self.at(position))[0].clip(-1e15, 1e15).tolist()), draft=True)
            position = yield

    def pan(self, start: QPointF, or_remove: bool = False) -> Gesture:
        bounds, dragging = self.state.viewport.bounds, False
        while (position := (yield)) is not None:
            if dragging := dragging or (position - start).manhattanLength() > CLICK:
                set_view(self.state, bounds.shifted(*(self.at(start) - self.at(position))[0].tolist()))
        scene = self.state.scene
        if dragging or not or_remove:
            return
        if touched := self._ink_at([start], CLICK):
            self.state.edit(replace(scene, ink=tuple(each for each in scene.ink if each is not touched[-1])))
        elif (row := nearest(self.plot, scene.data.points, start)) is not None:
            self.state.edit_data(point_edits.removed(scene.data, np.array([row])))

    def drag_threshold(self, stops: Array, position: QPointF) -> None:
        threshold = stops[gaps(self.plot, stops[:, :2], position).argmin(), 2]
        self.state.preview(replace(self.state.scene, threshold=threshold))

    def drag_handle(self, mark: Points, index: int, start: QPointF) -> Gesture:
        assert mark.handle is not None
        while (position := (yield)) is not None:
            if mark.handle.stops is not None:
                self.drag_threshold(mark.handle.stops, position)
                continue
            places = np.array(mark.xy, dtype=float)
            places[index] = self.on_grid(places[[index]] + self.at(position) - self.at(start))[0]
            choosing.set_values(self.state, {**mark.handle.sets, mark.handle.parameter: places}, final=False)
