"""The figure on screen."""

import threading
import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsView

from playground.core import SURFACE
from playground.draw.description import description
from playground.draw.figure import Banner
from playground.draw.layers import Painting
from playground.draw.layout import Room, Style
from playground.engine.frame import Frame, between, glides
from playground.gui.canvas.pointer import Pointer
from playground.gui.widgets.listening import listen
from playground.interaction.session import Session
from playground.qt.screen_layer import ScreenLayer

SHARP_CELL = 1.6
WAIT_FOR_FRAME, QUICK_FRAME = 36, 0.12
"""A dragged point waits this many milliseconds for its frame, as long as frames come within that many seconds.

Painting the point alone at every move would take over half of the interpreter's time from the fit.
"""
LONGEST_GLIDE, RISE = 350, 900


class Canvas(pg.GraphicsView):
    resized = Signal()

    def __init__(self, may_compute: threading.Event) -> None:
        self._ready = False
        super().__init__(useOpenGL=False)
        self._may_compute = may_compute
        self.autoPixelRange = False
        self.setAccessibleName("Canvas")
        self.setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        # The view paints its own background.
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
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
        self._rising = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=RISE)
        self._rising.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._rising.valueChanged.connect(self._rise)

    def new_layer(self, paint: Painting) -> ScreenLayer:
        return ScreenLayer(self.scene(), paint)

    def attach(self, session: Session) -> None:
        """One whose figure is made of this canvas's layers."""
        self._session, self._state, self._player, self.figure = session, session.state, session.player, session.figure
        self.pointer, state = Pointer(self, session), session.state
        listen(self._on_change, state.changed, state.moved)
        listen(self._on_frame, state.framed)
        listen(self._draw, state.hand.changed, state.spotlight.changed, session.answering.overlay_changed)
        listen(self._restyle, state.display.changed)
        self._ready = True
        self._restyle()

    @property
    def zoom(self) -> float:
        """Several panes in a small window need the room more than they need large type."""
        crowded = len(self._state.scene.panes) > 1 and not self._state.display.presenting
        return self._state.display.scale * (float(np.clip(self.width() / 1000, 0.8, 1)) if crowded else 1)

    def use(self, room: Room, banner: Banner) -> None:
        if (room, banner) != (self.figure.room, self.figure.banner):
            self.figure.room, self.figure.banner = room, banner
            self._restyle()

    def _restyle(self) -> None:
        state, zoom = self._state, self.zoom
        size, style = (self.width() / zoom, self.height() / zoom), Style(state.display.theme)
        if (size, style) != (self.figure.size, self.figure.style) or zoom != self.transform().m11():
            self.figure.size, self.figure.style = size, style
            self.setBackground(state.display.theme.paper)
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
        if after and not self._state.draft:
            self.setAccessibleDescription(description(after))
        if self._changed_at and self._state.draft:
            self._frames_are_quick = time.perf_counter() - self._changed_at < QUICK_FRAME
        self._changed_at = 0.0
        if before and after and before.scene.enlarged != after.scene.enlarged == SURFACE.id:
            self._rising.start()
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

    def _rise(self, share: float) -> None:
        self.figure.rise = share
        self._draw()

    def _draw(self) -> None:
        frame = self._state.frame
        self._wait.stop()
        if frame and self._glide_from and self._glide.state() == QVariantAnimation.State.Running:
            frame = between(self._glide_from, frame, self._glide.currentValue())
        self._session.show(frame, SHARP_CELL / min(self.zoom, 1.3))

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

    def focusNextPrevChild(self, onward: bool) -> bool:
        return self.window().focusNextPrevChild(onward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        return (self._ready and self.pointer.takes(self, event)) or super().viewportEvent(event)
