"""The mouse or a finger on the figure: what is under it, and which gesture that starts."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np
from psygnal import Signal

from playground.core import Array, Chart3D, PlaygroundError, Points
from playground.draw.charts.chart import ChartFigure
from playground.draw.figure import Figure
from playground.draw.geometry import Plot
from playground.draw.pane import PaneFigure
from playground.draw.rect import Pixel
from playground.interaction.answering import Answering
from playground.interaction.commands.view import show_bounds
from playground.interaction.gestures.guess import guessing
from playground.interaction.gestures.ink import InkGestures
from playground.interaction.gestures.points import PlotGestures, turn
from playground.interaction.gestures.reach import REACH, Gesture, nearest
from playground.interaction.hand import INK_TOOLS
from playground.interaction.state import State

Button = Literal["left", "right", "middle"]
Cursor = Literal["none", "arrow", "hand", "cross", "brush"]


class Mouse:
    """Positions are the figure's own logical pixels, whichever view of it is under the mouse."""

    hovered = Signal(object)
    """The place in axis units, or None outside the plots."""
    point_opened = Signal(int)
    note_opened = Signal(object)
    band_changed = Signal(object)
    """The selection's box, or None when it goes."""

    def __init__(self, state: State, figure: Figure, answering: Answering) -> None:
        self._state, self._figure, self._answering = state, figure, answering
        self._gesture: Gesture | None = None
        self._gesture_era, self._previewed, self._pressed_on_point = 0, False, False
        state.changed.connect(self._on_change)

    def _on_change(self) -> None:
        if self._gesture and (self._state.era != self._gesture_era or (self._previewed and not self._state.in_gesture)):
            # Something else (an undo, a file, a key) has taken over in the middle of a drag.
            self._gesture = None

    @property
    def is_dragging(self) -> bool:
        return self._gesture is not None

    def _pane_at(self, position: Pixel) -> PaneFigure | None:
        panes = self._figure.panes
        return next((pane for pane in panes if len(panes) == 1 or pane.layout.cell.contains(position)), None)

    def _chart_at(self, pane: PaneFigure, position: Pixel) -> ChartFigure | None:
        return next((chart for chart in pane.charts if chart.cell.contains(position)), None)

    def _can_turn(self, pane: PaneFigure, position: Pixel) -> bool:
        chart = self._chart_at(pane, position)
        return bool(chart and isinstance(chart.chart, Chart3D) and self._state.hand.tool != "pointer")

    def _handle_at(self, pane: PaneFigure, position: Array) -> tuple[Plot, Points, int] | None:
        if self._state.hand.tool == "pointer":
            return None
        chart = self._chart_at(pane, position)
        marks, plot = (chart.chart.marks, chart.plot) if chart else (pane.frame.marks, pane.plot)
        for mark in marks if plot.rect.contains(position) else ():
            if isinstance(mark, Points) and mark.handle:
                index = nearest(plot, mark.xy, position, REACH + 2)
                if index is not None:
                    return plot, mark, index
        return None

    def _start(self, pane: PaneFigure, position: Array, button: Button, shift: bool) -> Gesture | None:
        state, tool, ruler = self._state, self._state.hand.tool, self._figure.ruler
        is_on_plot = pane.plot.rect.contains(position)
        if button == "left" and is_on_plot and pane is self._figure.panes[0] and self._answering.is_guessing:
            return guessing(self._answering, state.data.points, pane.plot, position)
        if button == "left" and (handle := self._handle_at(pane, position)):
            plot, mark, index = handle
            return PlotGestures(state, plot, ruler).drag_handle(mark, index, position, snaps=plot is pane.plot)
        if button == "left" and self._can_turn(pane, position):
            return turn(state, position)
        if not is_on_plot:
            return None
        gestures = PlotGestures(state, pane.plot, ruler)
        if button != "left":
            return gestures.pan(position, or_remove=button == "right" and tool != "pointer")
        if tool == "pointer":
            return None
        if tool in INK_TOOLS:
            return getattr(InkGestures(state, pane.plot, ruler, self.note_opened.emit), tool)(position)
        if tool == "select":
            return gestures.select(position, shift, self.band_changed.emit)
        if tool != "pan" and len(state.selected):
            state.select([])
        return getattr(gestures, tool)(position)

    def _advance(self, position: Array | None) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is None:
            return
        try:
            with suppress(StopIteration):
                gesture.send(position)
                self._gesture, self._gesture_era, self._previewed = gesture, self._state.era, self._state.in_gesture
        except PlaygroundError as error:
            self._state.messages.say(str(error))
        finally:
            if self._gesture is None:
                self._state.commit()

    def cancel_gesture(self) -> bool:
        if self._gesture is None:
            return False
        self._gesture = None
        self._state.cancel()
        return True

    def press(self, position: Pixel, button: Button = "left", shift: bool = False) -> None:
        self._advance(None)
        if (pane := self._pane_at(position)) is None:
            return
        if (index := self._figure.panes.index(pane)) != self._state.pane_index:
            self._state.choose_pane(index)
        self._pressed_on_point = nearest(pane.plot, self._state.data.points, np.array(position)) is not None
        self._gesture = self._start(pane, np.array(position), button, shift)
        self._advance(None)

    def double_click(self, position: Pixel, button: Button = "left", shift: bool = False) -> None:
        state, pane = self._state, self._pane_at(position)
        if pane and len(self._figure.panes) == 1 and (chart := self._chart_at(pane, position)):
            key = chart.chart.key
            state.edit(replace(state.scene, enlarged="" if state.scene.enlarged == key else key))
        # Two quick clicks on an empty spot are someone adding points, not asking for a dialog.
        elif pane and state.hand.tool in ("add", "select") and self._pressed_on_point and button == "left":
            if (row := nearest(pane.plot, state.data.points, np.array(position))) is not None:
                self.point_opened.emit(row)
        else:
            self.press(position, button, shift)

    def move(self, position: Pixel) -> None:
        if self._gesture:
            self._advance(np.array(position))
        else:
            pane = self._pane_at(position)
            self.hovered.emit(pane.plot.to_data(position) if pane and pane.plot.rect.contains(position) else None)

    def release(self) -> None:
        self._advance(None)

    def leave(self) -> None:
        self.hovered.emit(None)

    def zoom_at(self, position: Pixel, factor: float) -> None:
        pane = self._pane_at(position)
        if pane and pane.plot.rect.contains(position) and self._gesture is None:
            factor = min(max(factor, 0.2), 5)
            show_bounds(self._state, self._state.viewport.bounds.scaled(factor, factor, pane.plot.to_data(position)))

    def cursor_at(self, position: Pixel) -> Cursor:
        tool, points, pane = self._state.hand.tool, self._state.data.points, self._pane_at(position)
        if tool == "pointer":
            return "none"
        if pane and (self._handle_at(pane, np.array(position)) or self._can_turn(pane, position)):
            return "hand"
        if not (pane and pane.plot.rect.contains(position)):
            return "arrow"
        if tool in ("spray", "erase"):
            return "brush"
        may_grab = tool in ("add", "select") and len(points) < 20_000
        grabs = tool == "pan" or (may_grab and nearest(pane.plot, points, np.array(position)) is not None)
        return "hand" if grabs else "cross"
