"""The mouse on the figure, in whichever view of it: what is under it, and which gesture that starts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QCursor,
    QMouseEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView, QRubberBand

from playground.core import PlaygroundError, Points
from playground.draw.chart import ChartFigure
from playground.draw.geometry import Plot
from playground.draw.pane import PaneFigure
from playground.draw.theme import tint
from playground.gui import icons
from playground.gui.inking import InkGestures
from playground.gui.state import State
from playground.gui.tools import BRUSH, REACH, Gesture, PlotGestures, nearest, set_view

if TYPE_CHECKING:
    from playground.gui.canvas import Canvas

POINTER = 9
INK_TOOLS = ("pen", "arrow", "note")


class Mouse(QObject):
    hovered = Signal(object)
    point_opened = Signal(int)

    def __init__(self, canvas: "Canvas", state: State) -> None:
        super().__init__(canvas)
        self._canvas, self._figure, self._state = canvas, canvas.figure, state
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, canvas.viewport())
        self._gesture: Gesture | None = None
        self._gesture_era, self._previewed, self._pressed_on_point = 0, False, False
        self.guessing: Callable[[Plot, QPointF], Gesture | None] = lambda plot, position: None
        self._pointer = canvas.scene().addEllipse(-POINTER, -POINTER, 2 * POINTER, 2 * POINTER)
        self._pointer.setZValue(1)
        state.changed.connect(self._on_change)
        state.mode_changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self._pointer.hide()
        self._pointer.setPen(QPen(tint(self._state.theme.pen, 0.3), POINTER))
        self._pointer.setBrush(tint(self._state.theme.pen, 0.85))

    def _on_change(self) -> None:
        if self._gesture and (self._state.era != self._gesture_era or (self._previewed and not self._state.in_gesture)):
            # Something else (an undo, a file, a key) has taken over in the middle of a drag.
            self._gesture = None

    def leave(self) -> None:
        self._pointer.hide()
        self.hovered.emit(None)

    def _pane_at(self, position: QPointF) -> PaneFigure | None:
        panes = self._figure.panes
        return next((pane for pane in panes if len(panes) == 1 or pane.layout.cell.contains(position)), None)

    def _chart_at(self, pane: PaneFigure, position: QPointF) -> ChartFigure | None:
        return next((chart for chart in pane.charts if chart.cell.contains(position)), None)

    def _handle_at(self, pane: PaneFigure, position: QPointF) -> tuple[Plot, Points, int] | None:
        if self._state.tool == "pointer":
            return None
        chart = self._chart_at(pane, position)
        marks, plot = (chart.chart.marks, chart.plot) if chart else (pane.frame.marks, pane.plot)
        for mark in marks if plot.rect.contains(position) else ():
            if isinstance(mark, Points) and mark.handle:
                index = nearest(plot, mark.xy, position, REACH + 2)
                if index is not None:
                    return plot, mark, index
        return None

    def _start(self, pane: PaneFigure, position: QPointF, event: QMouseEvent, view: QGraphicsView) -> Gesture | None:
        state, button = self._state, event.button()
        is_on_first_plot = pane is self._figure.panes[0] and pane.plot.rect.contains(position)
        if button == Qt.MouseButton.LeftButton and is_on_first_plot and (guess := self.guessing(pane.plot, position)):
            return guess
        if button == Qt.MouseButton.LeftButton and (handle := self._handle_at(pane, position)):
            plot, mark, index = handle
            return PlotGestures(state, plot, self._canvas.grid if plot is pane.plot else None).drag_handle(
                mark, index, position
            )
        if not pane.plot.rect.contains(position):
            return None
        gestures = PlotGestures(state, pane.plot, self._canvas.grid)
        if button != Qt.MouseButton.LeftButton:
            return gestures.pan(position, or_remove=button == Qt.MouseButton.RightButton and state.tool != "pointer")
        if state.tool == "pointer":
            return None
        if state.tool in INK_TOOLS:
            return getattr(InkGestures(state, pane.plot, view), state.tool)(position)
        if state.tool == "select":
            return gestures.select(
                position, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier), self._show_band
            )
        if state.tool != "pan" and len(state.selected):
            state.look(selected=state.selected[:0])
        return getattr(gestures, state.tool)(position)

    def _show_band(self, rect: QRectF | None) -> None:
        self._band.setGeometry(self._canvas.transform().mapRect(rect).toRect() if rect else QRect())
        self._band.setVisible(rect is not None)

    def _advance(self, position: QPointF | None) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is None:
            return
        try:
            with suppress(StopIteration):
                gesture.send(position)
                self._gesture, self._gesture_era, self._previewed = gesture, self._state.era, self._state.in_gesture
        except PlaygroundError as error:
            self._state.noticed.emit(str(error), {})
        finally:
            if self._gesture is None:
                self._state.commit()

    def cancel_gesture(self) -> bool:
        if self._gesture is None:
            return False
        self._gesture = None
        self._state.cancel()
        return True

    def press(self, position: QPointF, event: QMouseEvent, view: QGraphicsView) -> None:
        """Positions are the figure's own, since another view of it may be the one under the mouse."""
        self._advance(None)
        view.setFocus()
        if (pane := self._pane_at(position)) is None:
            return
        if (index := self._figure.panes.index(pane)) != self._state.pane_index:
            self._state.look(pane_index=index)
        self._pressed_on_point = nearest(pane.plot, self._state.data.points, position) is not None
        self._gesture = self._start(pane, position, event, view)
        self._advance(None)

    def double_click(self, position: QPointF, event: QMouseEvent, view: QGraphicsView) -> None:
        state, pane = self._state, self._pane_at(position)
        if pane and len(self._figure.panes) == 1 and (chart := self._chart_at(pane, position)):
            key = chart.chart.key
            state.edit(replace(state.scene, enlarged="" if state.scene.enlarged == key else key))
        # Two quick clicks on an empty spot are someone adding points, not asking for a dialog.
        elif (
            pane
            and state.tool in ("add", "select")
            and self._pressed_on_point
            and event.button() == Qt.MouseButton.LeftButton
        ):
            if (row := nearest(pane.plot, state.data.points, position)) is not None:
                self.point_opened.emit(row)
        else:
            self.press(position, event, view)

    def hover(self, position: QPointF, view: QGraphicsView) -> None:
        pane = self._pane_at(position)
        inside = pane is not None and pane.plot.rect.contains(position)
        self._pointer.setPos(position)
        self._pointer.setVisible(self._state.tool == "pointer")
        if self._gesture:
            self._advance(position)
        else:
            self.hovered.emit(pane.plot.to_data(position) if pane and inside else None)
            view.viewport().setCursor(self._cursor(pane, position, inside))

    def release(self) -> None:
        self._advance(None)

    def turn_wheel(self, position: QPointF, event: QWheelEvent) -> None:
        self.zoom_at(position, 0.85 ** (event.angleDelta().y() / 120))

    def zoom_at(self, position: QPointF, factor: float) -> None:
        pane = self._pane_at(position)
        if pane and pane.plot.rect.contains(position) and self._gesture is None:
            factor = min(max(factor, 0.2), 5)
            set_view(self._state, self._state.viewport.bounds.scaled(factor, factor, pane.plot.to_data(position)))

    def _cursor(self, pane: PaneFigure | None, position: QPointF, inside: bool) -> QCursor | Qt.CursorShape:
        tool, points = self._state.tool, self._state.data.points
        if tool == "pointer":
            return Qt.CursorShape.BlankCursor
        if pane and self._handle_at(pane, position):
            return Qt.CursorShape.OpenHandCursor
        if not (pane and inside):
            return Qt.CursorShape.ArrowCursor
        if tool in ("spray", "erase"):
            return icons.ring_cursor(round(BRUSH * self._canvas.zoom))
        grabs = tool == "pan" or (
            tool in ("add", "select") and len(points) < 20_000 and nearest(pane.plot, points, position) is not None
        )
        return Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.CrossCursor
