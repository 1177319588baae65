"""The gestures that add, move, select and remove points, and those that move the probe, the view and the knobs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from playground.core import Array, Bounds, Dataset, Points, registry
from playground.core.dataset import MAX_COORDINATE, UNLABELLED
from playground.core.parameters import applies
from playground.core.settings import with_defaults
from playground.draw.geometry import Plot
from playground.draw.ink import touches
from playground.draw.rect import Rect
from playground.draw.surface import Ruler
from playground.engine import point_edits
from playground.engine.ink import Ink
from playground.engine.scene import Pane
from playground.interaction.commands.model import set_values
from playground.interaction.commands.view import show_bounds, turned
from playground.interaction.gestures.reach import BRUSH, CLICK, REACH, Gesture, gaps, nearest, travel
from playground.interaction.placing import on_grid, placed
from playground.interaction.state import State

SPRAY_GAP = 7.0
"""Logical pixels."""
SNAPS_AMONG = 500
"""Among more points than this, the probe could never rest between them."""


def _reads_x_as_time(pane: Pane) -> bool:
    found = registry.lookup(pane.algorithm)
    return bool(found and found.task.reads_order and applies(found.x_is_time, with_defaults(found, pane.params)))


def drag_threshold(state: State, plot: Plot, stops: Array, position: Array) -> None:
    state.preview(replace(state.scene, threshold=stops[gaps(plot, stops[:, :2], position).argmin(), 2]))


def turn(state: State, start: Array) -> Gesture:
    """A chart in three dimensions."""
    camera = state.scene.camera
    while (position := (yield)) is not None:
        across, down = (0.5 * (position - start)).tolist()
        state.preview_move(replace(state.scene, camera=turned(camera, across, down)), draft=False)


@dataclass(frozen=True)
class PlotGestures:
    """The gestures on one plot."""

    state: State
    plot: Plot
    ruler: Ruler

    def at(self, position: Array) -> Array:
        return np.array([self.plot.to_data(position)])

    def _is_time_series(self, data: Dataset) -> bool:
        return any(map(_reads_x_as_time, self.state.scene.panes)) and point_edits.runs_in_time(data)

    def _add(self, points: Array) -> None:
        state, points = self.state, placed(self.state, points)
        # Unlabelled data stays so, until the user makes a class or a classifier needs one.
        data = point_edits.with_classes(state.data, 1) if any(task.fits_classes for task in state.tasks) else state.data
        label = state.hand.label if data.classes and state.uses_classes else UNLABELLED
        if self._is_time_series(data):
            for point in points:
                data = data.added([point], label, before=int(np.searchsorted(data.x, point[0], "right")))
        else:
            data = data.added(points, label)
        state.preview(replace(state.scene, data=data))

    def add(self, position: Array) -> Gesture:
        if (row := nearest(self.plot, self.state.data.points, position)) is None:
            self._add(self.at(position))
            if not self.state.in_gesture:
                return
            row = int(self.state.data.ids.argmax())
        yield from self.move(np.array([row]), row, position)

    def move(self, rows: Array, held: int, start: Array) -> Gesture:
        data, dragging = self.state.data, False
        keeps_time = self._is_time_series(data)
        while (position := (yield)) is not None:
            if dragging := dragging or travel(start, position) > CLICK / 2:
                shift = (
                    on_grid(self.state, data.points[[held]] + self.at(position) - self.at(start)) - data.points[held]
                )
                moved = point_edits.moved(data, rows, placed(self.state, data.points[rows] + shift))
                moved = moved.select(moved.x.argsort(kind="stable")).changed() if keeps_time else moved
                self.state.preview_move(replace(self.state.scene, data=moved))

    def spray(self, start: Array) -> Gesture:
        position: Array | None = start
        last = None
        while position is not None:
            if last is None or travel(last, position) >= SPRAY_GAP:
                offsets = self.state.rng.normal(0, BRUSH / 2, (3, 2))
                self._add(np.vstack([self.at(position + offset) for offset in offsets]))
                last = position
            position = yield

    def _ink_at(self, positions: list[Array], reach: float) -> list[Ink]:
        return [
            ink
            for ink in self.state.scene.ink
            if any(touches(self.ruler, ink, self.plot, at, reach) for at in positions)
        ]

    def erase(self, start: Array) -> Gesture:
        position: Array | None = start
        last, ink_only = start, bool(self._ink_at([start], REACH))
        while position is not None:
            # A quick stroke reports few positions, so the way between them is wiped too.
            shares = np.linspace(0, 1, int(min(travel(last, position) / BRUSH, 60)) + 2).tolist()
            way, scene = [last + (position - last) * share for share in shares], self.state.scene
            distances = np.min([gaps(self.plot, scene.data.points, each) for each in way], axis=0)
            if not ink_only and len(rows := np.flatnonzero(distances <= BRUSH)):
                self.state.preview(scene := replace(scene, data=point_edits.removed(scene.data, rows)))
            if touched := self._ink_at(way, BRUSH):
                self.state.preview(replace(scene, ink=tuple(each for each in scene.ink if each not in touched)))
            last, position = position, (yield)

    def select(self, start: Array, extend: bool, band: Callable[[Rect | None], None]) -> Gesture:
        state = self.state
        kept = state.selected if extend else state.selected[:0]
        if (row := nearest(self.plot, state.data.points, start)) is not None:
            held = state.data.ids[[row]]
            if extend or held[0] not in state.selected:
                state.select(np.setxor1d(kept, held))
            yield from self.move(state.selected_rows, row, start)
            return
        state.select(kept)
        try:
            while (position := (yield)) is not None:
                band(Rect.between(start, position))
                (left, right), (bottom, top) = np.sort(np.vstack([self.at(start), self.at(position)]), axis=0).T
                inside = Bounds(left, right, bottom, top).contains(state.data.points)
                state.select(np.union1d(kept, state.data.ids[inside]))
        finally:
            band(None)

    def probe(self, start: Array) -> Gesture:
        position: Array | None = start
        while position is not None:
            points = self.state.data.points
            row = nearest(self.plot, points, position, CLICK + 2) if len(points) <= SNAPS_AMONG else None
            place = on_grid(self.state, self.at(position))[0] if row is None else points[row]
            place = place.clip(-MAX_COORDINATE, MAX_COORDINATE)
            self.state.set_probe(tuple(place.tolist()), draft=True)
            position = yield

    def pan(self, start: Array, or_remove: bool = False) -> Gesture:
        bounds, dragging = self.state.viewport.bounds, False
        while (position := (yield)) is not None:
            if dragging := dragging or travel(start, position) > CLICK:
                show_bounds(self.state, bounds.shifted(*(self.at(start) - self.at(position))[0].tolist()))
        scene = self.state.scene
        if dragging or not or_remove:
            return
        if touched := self._ink_at([start], CLICK):
            self.state.edit(replace(scene, ink=tuple(each for each in scene.ink if each is not touched[-1])))
        elif (row := nearest(self.plot, scene.data.points, start)) is not None:
            self.state.edit_data(point_edits.removed(scene.data, np.array([row])))

    def drag_handle(self, mark: Points, index: int, start: Array, snaps: bool) -> Gesture:
        assert mark.handle is not None
        while (position := (yield)) is not None:
            if mark.handle.stops is not None:
                drag_threshold(self.state, self.plot, mark.handle.stops, position)
                continue
            places = np.array(mark.xy, dtype=float)
            moved = places[[index]] + self.at(position) - self.at(start)
            places[index] = (on_grid(self.state, moved) if snaps else moved)[0]
            set_values(self.state, {**mark.handle.sets, mark.handle.parameter: places}, final=False)
