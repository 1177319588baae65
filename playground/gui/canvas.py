"""The figure on screen, and the mouse on it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import (
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView, QRubberBand

from playground.core import PlaygroundError, Points, registry
from playground.draw.axes import round_step
from playground.draw.chart import ChartFigure
from playground.draw.figure import Banner, Figure
from playground.draw.geometry import Plot
from playground.draw.layout import Room, Style
from playground.draw.pane import PaneFigure
from playground.draw.theme import tint
from playground.engine.frame import Frame, PaneFrame, between, glides
from playground.gui import icons
from playground.gui.inking import InkGestures
from playground.gui.player import Player
from playground.gui.state import State
from playground.gui.tools import BRUSH, REACH, Gesture, PlotGestures, nearest, set_view

SHARP_CELL = 1.6
WAIT_FOR_FRAME, QUICK_FRAME = 26, 0.032
"""A dragged point waits this many milliseconds for its frame, as long as frames come within that many seconds."""
POINTER = 9
INK_TOOLS = ("pen", "arrow", "note")
LONGEST_GLIDE = 350


class Canvas(pg.GraphicsView):
    hovered = Signal(object)
    point_opened = Signal(int)
    resized = Signal()

    def __init__(self, state: State, player: Player, may_compute: threading.Event) -> None:
        self._ready = False
        super().__init__(useOpenGL=False)
        self._state, self._player, self._may_compute = state, player, may_compute
        self.autoPixelRange = False
        self.setAccessibleName("Canvas")
        self.setAcceptDrops(False)
        # The view paints its own background.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.figure = Figure(self.scene())
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self._gesture: Gesture | None = None
        self._gesture_era, self._previewed, self._pressed_on_point = 0, False, False
        self.guessing: Callable[[Plot, QPointF], Gesture | None] = lambda plot, position: None
        self._pointer = self.scene().addEllipse(-POINTER, -POINTER, 2 * POINTER, 2 * POINTER)
        self._pointer.setZValue(1)
        self._changed_at, self._frames_are_quick = 0.0, True
        self._wait = QTimer(self, singleShot=True, interval=WAIT_FOR_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._wait.timeout.connect(self._draw)
        self._shown: Frame | None = None
        self._glide_from: Frame | None = None
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        # A timer fires after the mouse events that came during a paint, so the next fit gets the newest points.
        self._resume = QTimer(self, singleShot=True, interval=0)
        self._resume.timeout.connect(may_compute.set)
        self._glide.valueChanged.connect(self._draw)
        state.changed.connect(self._on_change)
        state.moved.connect(self._on_change)
        state.framed.connect(self._on_frame)
        state.mode_changed.connect(self._restyle)
        self._ready = True
        self._restyle()

    @property
    def zoom(self) -> float:
        """Several panes in a small window need the room more than they need large type."""
        crowded = len(self._state.scene.panes) > 1 and not self._state.presenting
        return self._state.scale * (float(np.clip(self.width() / 1000, 0.8, 1)) if crowded else 1)

    def use(self, room: Room, banner: Banner) -> None:
        if (room, banner) != (self.figure.room, self.figure.banner):
            self.figure.room, self.figure.banner = room, banner
            self._restyle()

    def _restyle(self) -> None:
        state, zoom = self._state, self.zoom
        size, style = (self.width() / zoom, self.height() / zoom), Style(state.theme)
        self._pointer.hide()
        if (size, style) != (self.figure.size, self.figure.style) or zoom != self.transform().m11():
            self.figure.size, self.figure.style = size, style
            self.setBackground(state.theme.paper)
            self.setSceneRect(QRectF(0, 0, *size))
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self._pointer.setPen(QPen(tint(state.theme.pen, 0.3), POINTER))
            self._pointer.setBrush(tint(state.theme.pen, 0.85))
            self.resized.emit()
        self._draw()

    def _on_change(self) -> None:
        scene = self._state.scene
        if self._gesture and (self._state.era != self._gesture_era or (self._previewed and not self._state.in_gesture)):
            # Something else (an undo, a file, a key) has taken over in the middle of a drag.
            self._gesture = None
        if self._glide_from is not None and (
            self._state.frame is None or scene.data is not self._glide_from.scene.data
        ):
            self._glide.stop()
            self._glide_from = None
        if not (self._state.draft and self._state.in_gesture and self._state.frame and self._frames_are_quick):
            self._draw()
        elif not self._wait.isActive():
            # The points and their model are then painted once, together.
            self._wait.start()
        self._changed_at = self._changed_at or time.perf_counter()

    def _on_frame(self) -> None:
        before, after = self._shown, self._state.frame
        self._shown = after
        if self._changed_at and self._state.draft:
            self._frames_are_quick = time.perf_counter() - self._changed_at < QUICK_FRAME
        self._changed_at = 0.0
        if before and after and before.step != after.step:
            self._glide.stop()
            same_fit = (before.scene.data, before.scene.panes, before.scene.seed) == (
                after.scene.data,
                after.scene.panes,
                after.scene.seed,
            )
            adjacent = same_fit and abs(before.step - after.step) == 1 and not self._state.draft
            self._glide_from = before if adjacent and glides(before, after) else None
            if self._glide_from:
                self._glide.setDuration(
                    round(min(LONGEST_GLIDE, 0.7 * self._player.step_time if self._player.playing else LONGEST_GLIDE))
                )
                self._glide.start()
        self._draw()

    def _draw(self) -> None:
        state, frame = self._state, self._state.frame
        self._wait.stop()
        if frame and self._glide_from and self._glide.state() == QVariantAnimation.State.Running:
            frame = between(self._glide_from, frame, self._glide.currentValue())
        scene = state.snapshot()
        panes = frame.panes if frame else [self._waiting(pane.algorithm) for pane in scene.panes]
        if state.overlay:
            panes = [replace(panes[0], marks=(*panes[0].marks, *state.overlay)), *panes[1:]]
        selected, grid = state.selected_rows, self.grid
        for index, pane in enumerate(self.figure.all_panes):
            pane.selected, pane.grid, pane.active = selected, grid, index == state.pane_index and not state.presenting
            pane.hurried = state.draft
        self.figure.show(scene, panes)
        state.set_grids(self.figure.grids(SHARP_CELL / min(self.zoom, 1.3)))

    @staticmethod
    def _waiting(name: str) -> PaneFrame:
        algorithm = registry.lookup(name)
        return PaneFrame(algorithm.name, algorithm.task) if algorithm else PaneFrame(name)

    @property
    def grid(self) -> tuple[float, float] | None:
        if not self._state.snap:
            return None
        view = self._state.viewport
        across, up = (round_step(span, 24) for span in (view.bounds.width, view.bounds.height))
        return (max(across, up),) * 2 if view.equal else (across, up)

    def to_widget(self, xy: tuple[float, float], pane: int = 0) -> QPointF:
        return QPointF(*self.figure.panes[pane].plot.to_pixels(xy).tolist()) * self.zoom

    def paintEvent(self, event: QPaintEvent) -> None:
        self._may_compute.clear()
        try:
            super().paintEvent(event)
        finally:
            self._resume.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QGraphicsView.resizeEvent(self, event)
        if self._ready:
            self._restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _pane_at(self, position: QPointF) -> PaneFigure | None:
        panes = self.figure.panes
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
        is_on_first_plot = pane is self.figure.panes[0] and pane.plot.rect.contains(position)
        if button == Qt.MouseButton.LeftButton and is_on_first_plot and (guess := self.guessing(pane.plot, position)):
            return guess
        if button == Qt.MouseButton.LeftButton and (handle := self._handle_at(pane, position)):
            plot, mark, index = handle
            return PlotGestures(state, plot, self.grid if plot is pane.plot else None).drag_handle(
                mark, index, position
            )
        if not pane.plot.rect.contains(position):
            return None
        gestures = PlotGestures(state, pane.plot, self.grid)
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
        self._band.setGeometry(self.transform().mapRect(rect).toRect() if rect else QRect())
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
        if (index := self.figure.panes.index(pane)) != self._state.pane_index:
            self._state.look(pane_index=index)
        self._pressed_on_point = nearest(pane.plot, self._state.data.points, position) is not None
        self._gesture = self._start(pane, position, event, view)
        self._advance(None)

    def double_click(self, position: QPointF, event: QMouseEvent, view: QGraphicsView) -> None:
        state, pane = self._state, self._pane_at(position)
        if pane and len(self.figure.panes) == 1 and (chart := self._chart_at(pane, position)):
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
        self._zoom_at(position, 0.85 ** (event.angleDelta().y() / 120))

    def _zoom_at(self, position: QPointF, factor: float) -> None:
        pane = self._pane_at(position)
        if pane and pane.plot.rect.contains(position) and self._gesture is None:
            factor = min(max(factor, 0.2), 5)
            set_view(self._state, self._state.viewport.bounds.scaled(factor, factor, pane.plot.to_data(position)))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom_at(event.position() / self.zoom, float(np.exp(-event.value())))
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.press(event.position() / self.zoom, event, self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_click(event.position() / self.zoom, event, self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hover(event.position() / self.zoom, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.turn_wheel(event.position() / self.zoom, event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer.hide()
        self.hovered.emit(None)

    def _cursor(self, pane: PaneFigure | None, position: QPointF, inside: bool) -> QCursor | Qt.CursorShape:
        tool, points = self._state.tool, self._state.data.points
        if tool == "pointer":
            return Qt.CursorShape.BlankCursor
        if pane and self._handle_at(pane, position):
            return Qt.CursorShape.OpenHandCursor
        if not (pane and inside):
            return Qt.CursorShape.ArrowCursor
        if tool in ("spray", "erase"):
            return icons.ring_cursor(round(BRUSH * self.zoom))
        grabs = tool == "pan" or (
            tool in ("add", "select") and len(points) < 20_000 and nearest(pane.plot, points, position) is not None
        )
        return Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.CrossCursor
