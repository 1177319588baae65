"""The figure on screen, and the mouse on it."""

import threading
from contextlib import suppress

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QRubberBand

from playground.core import PlaygroundError, Points, registry
from playground.draw.axes import round_step
from playground.draw.figure import Figure
from playground.draw.geometry import Plot
from playground.draw.layout import Style
from playground.draw.pane import PaneFigure
from playground.engine.frame import Frame, PaneFrame, between, glides
from playground.gui import icons
from playground.gui.player import Player
from playground.gui.state import State
from playground.gui.tools import BRUSH, REACH, Gesture, PlotGestures, nearest, set_view

SHARP_CELL = 1.6
PRESENTER_ZOOM, PRESENTER_FOOT = 1.45, 64
LONGEST_GLIDE = 350


class Canvas(pg.GraphicsView):
    hovered = Signal(object)
    point_opened = Signal(int)
    first_fit_painted = Signal()

    def __init__(self, state: State, player: Player, may_compute: threading.Event) -> None:
        self._ready = self._painted_a_fit = False
        super().__init__(useOpenGL=False)
        self._state, self._player, self._may_compute = state, player, may_compute
        self.autoPixelRange = False
        self.setAccessibleName("Canvas")
        self.setAcceptDrops(False)
        self.setMinimumSize(320, 240)
        self.figure = Figure(self.scene())
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self._gesture: Gesture | None = None
        self._gesture_era, self._previewed, self._pressed_on_point = 0, False, False
        self._zoom, self._gesture_on_plot = 1.0, False
        self._shown: Frame | None = None
        self._glide_from: Frame | None = None
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        # A timer fires after the mouse events that came during a paint, so the next fit gets the newest points.
        self._resume = QTimer(self, singleShot=True, interval=0)
        self._resume.timeout.connect(may_compute.set)
        self._glide.valueChanged.connect(self._draw)
        state.changed.connect(self._on_change)
        state.framed.connect(self._on_frame)
        state.mode_changed.connect(self._restyle)
        self._ready = True
        self._restyle()

    def _restyle(self) -> None:
        state = self._state
        self._pane_count = len(state.scene.panes)
        # Several panes in a small window need the room more than they need large type.
        shrink = float(np.clip(self.width() / 900, 0.8, 1)) if self._pane_count > 1 else 1
        self._zoom = (
            shrink * state.text_size * (PRESENTER_ZOOM * max(self.height() / 900, 0.9) if state.presenting else 1)
        )
        width, height = self.width() / self._zoom, self.height() / self._zoom
        self.figure.style = Style(state.theme)
        self.figure.size = (width, height - (PRESENTER_FOOT / self._zoom if state.presenting else 0))
        self.figure.banner = (
            state.course.lesson.stages[state.course.stage].words if state.presenting and state.course else ""
        )
        self.setBackground(state.theme.paper)
        self.setSceneRect(QRectF(0, 0, width, height))
        self.setTransform(QTransform.fromScale(self._zoom, self._zoom))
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
        (self._draw if len(scene.panes) == self._pane_count else self._restyle)()

    def _on_frame(self) -> None:
        before, after = self._shown, self._state.frame
        self._shown = after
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
        if frame and self._glide_from and self._glide.state() == QVariantAnimation.State.Running:
            frame = between(self._glide_from, frame, self._glide.currentValue())
        scene = state.snapshot()
        panes = frame.panes if frame else [self._waiting(pane.algorithm) for pane in scene.panes]
        selected, grid = state.selected_rows, self.grid
        for index, pane in enumerate(self.figure.all_panes):
            pane.selected, pane.grid, pane.active = selected, grid, index == state.pane_index and not state.presenting
            pane.hurried = state.draft and self._gesture_on_plot
        self.figure.show(scene, panes)
        state.set_grids(self.figure.grids(SHARP_CELL / min(self._zoom, 1.3)))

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
        return QPointF(*self.figure.panes[pane].plot.to_pixels(xy).tolist()) * self._zoom

    def paintEvent(self, event: QPaintEvent) -> None:
        self._may_compute.clear()
        try:
            super().paintEvent(event)
        finally:
            self._resume.start()
        if self._state.frame and not self._painted_a_fit:
            self._painted_a_fit = True
            self.first_fit_painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QGraphicsView.resizeEvent(self, event)
        if self._ready:
            self._restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _pane_at(self, position: QPointF) -> PaneFigure | None:
        return next((pane for pane in self.figure.panes if pane.layout.cell.contains(position)), None)

    def _handle_at(self, pane: PaneFigure, position: QPointF) -> tuple[Plot, Points, int] | None:
        plots = [(pane.frame.marks, pane.plot)]
        if not pane.plot.rect.contains(position):
            plots = [(chart.marks, plot) for chart, plot in pane.chart_plots() if plot.rect.contains(position)]
        elif self._state.tool not in ("add", "select"):
            return None
        for marks, plot in plots:
            for mark in marks:
                if (
                    isinstance(mark, Points)
                    and mark.handle
                    and (index := nearest(plot, mark.xy, position, REACH + 2)) is not None
                ):
                    return plot, mark, index
        return None

    def _start(self, pane: PaneFigure, position: QPointF, event: QMouseEvent) -> Gesture | None:
        state, button = self._state, event.button()
        if button == Qt.MouseButton.LeftButton and (handle := self._handle_at(pane, position)):
            plot, mark, index = handle
            return PlotGestures(state, plot, self.grid if plot is pane.plot else None).drag_handle(
                mark, index, position
            )
        if not pane.plot.rect.contains(position):
            return None
        gestures = PlotGestures(state, pane.plot, self.grid)
        if button != Qt.MouseButton.LeftButton:
            return gestures.pan(position, or_remove=button == Qt.MouseButton.RightButton)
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
                self._gesture_on_plot = False
                self._state.commit()

    def cancel_gesture(self) -> bool:
        if self._gesture is None:
            return False
        self._gesture = None
        self._state.cancel()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self._zoom
        self._advance(None)
        self.setFocus()
        if (pane := self._pane_at(position)) is None:
            return
        if (index := self.figure.panes.index(pane)) != self._state.pane_index:
            self._state.look(pane_index=index)
        self._pressed_on_point = nearest(pane.plot, self._state.data.points, position) is not None
        self._gesture, self._gesture_on_plot = self._start(pane, position, event), pane.plot.rect.contains(position)
        self._advance(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self._zoom
        pane, editing = self._pane_at(position), self._state.tool in ("add", "select")
        # Two quick clicks on an empty spot are someone adding points, not asking for a dialog.
        if pane and editing and self._pressed_on_point and event.button() == Qt.MouseButton.LeftButton:
            if (row := nearest(pane.plot, self._state.data.points, position)) is not None:
                self.point_opened.emit(row)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self._zoom
        pane = self._pane_at(position)
        inside = pane is not None and pane.plot.rect.contains(position)
        self.hovered.emit(pane.plot.to_data(position) if pane and inside else None)
        if self._gesture:
            self._advance(position)
        else:
            self.viewport().setCursor(self._cursor(pane, position, inside))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._advance(None)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _cursor(self, pane: PaneFigure | None, position: QPointF, inside: bool) -> object:
        tool, points = self._state.tool, self._state.data.points
        if pane and self._handle_at(pane, position):
            return Qt.CursorShape.OpenHandCursor
        if not (pane and inside):
            return Qt.CursorShape.ArrowCursor
        if tool in ("spray", "erase"):
            return icons.ring_cursor(round(BRUSH * self._zoom))
        grabs = tool == "pan" or (
            tool != "probe" and len(points) < 20_000 and nearest(pane.plot, points, position) is not None
        )
        return Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.CrossCursor

    def wheelEvent(self, event: QWheelEvent) -> None:
        position = event.position() / self._zoom
        pane = self._pane_at(position)
        if pane and pane.plot.rect.contains(position) and self._gesture is None:
            factor = float(np.clip(0.85 ** (event.angleDelta().y() / 120), 0.2, 5))
            set_view(self._state, self._state.viewport.bounds.scaled(factor, factor, pane.plot.to_data(position)))
