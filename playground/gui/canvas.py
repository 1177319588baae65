"""The figure on screen."""

import threading
import time
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView

from playground.core import registry
from playground.draw.axes import round_step
from playground.draw.figure import Banner, Figure
from playground.draw.layout import Room, Style
from playground.engine.frame import Frame, PaneFrame, between, glides
from playground.gui.mouse import Mouse
from playground.gui.player import Player
from playground.gui.state import State

SHARP_CELL = 1.6
WAIT_FOR_FRAME, QUICK_FRAME = 26, 0.032
"""A dragged point waits this many milliseconds for its frame, as long as frames come within that many seconds."""
LONGEST_GLIDE = 350


class Canvas(pg.GraphicsView):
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
        self.mouse = Mouse(self, state)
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
        if (size, style) != (self.figure.size, self.figure.style) or zoom != self.transform().m11():
            self.figure.size, self.figure.style = size, style
            self.setBackground(state.theme.paper)
            self.setSceneRect(QRectF(0, 0, *size))
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self.resized.emit()
        self._draw()

    def _on_change(self) -> None:
        scene = self._state.scene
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

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.mouse.zoom_at(event.position() / self.zoom, float(np.exp(-event.value())))
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouse.press(event.position() / self.zoom, event, self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mouse.double_click(event.position() / self.zoom, event, self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse.hover(event.position() / self.zoom, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouse.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.mouse.turn_wheel(event.position() / self.zoom, event)

    def leaveEvent(self, event: QEvent) -> None:
        self.mouse.leave()
