"""Passes the mouse on from a view of the figure, and shows what only a screen shows of it."""

import math

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPen,
    QSinglePointEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView, QRubberBand

from playground.draw.rect import Rect
from playground.gui.canvas.note_editor import NoteEditor
from playground.gui.widgets.icons import ring_cursor
from playground.gui.widgets.listening import listen
from playground.interaction.gestures.ink import NoteDraft
from playground.interaction.gestures.mouse import Button
from playground.interaction.gestures.reach import BRUSH
from playground.interaction.session import Session
from playground.qt.shapes import tint

DOT = 9
_BUTTONS: dict[Qt.MouseButton, Button] = {Qt.MouseButton.LeftButton: "left", Qt.MouseButton.RightButton: "right"}
_CURSORS = {
    "none": Qt.CursorShape.BlankCursor,
    "arrow": Qt.CursorShape.ArrowCursor,
    "hand": Qt.CursorShape.OpenHandCursor,
    "cross": Qt.CursorShape.CrossCursor,
}


class Pointer(QObject):
    def __init__(self, canvas: QGraphicsView, session: Session) -> None:
        super().__init__(canvas)
        self._canvas, self._state, self._mouse, self._pressed_in = canvas, session.state, session.mouse, canvas
        self._fingers: list[tuple[float, float]] = []
        self._is_pinching = False
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, canvas.viewport())
        self.dot = canvas.scene().addEllipse(-DOT, -DOT, 2 * DOT, 2 * DOT)
        self.dot.setZValue(1)
        listen(self._restyle, self._state.hand.changed, self._state.display.changed)
        listen(self._show_band, self._mouse.band_changed)
        listen(self._open_note, self._mouse.note_opened)
        self._restyle()

    def _restyle(self) -> None:
        self.dot.hide()
        self.dot.setPen(QPen(tint(self._state.display.theme.pen, 0.3), DOT))
        self.dot.setBrush(tint(self._state.display.theme.pen, 0.85))

    def _show_band(self, rect: Rect | None) -> None:
        self._band.setGeometry(self._canvas.transform().mapRect(QRectF(*rect)).toRect() if rect else QRect())
        self._band.setVisible(rect is not None)

    def _open_note(self, draft: NoteDraft) -> None:
        NoteEditor(self._state, draft, self._pressed_in, self._pressed_in.mapFromScene(QPointF(*draft.pixel.tolist())))

    def takes(self, view: QGraphicsView, event: QEvent) -> bool:
        """Whether this event of a view's viewport was the figure's."""
        mouse, kind = self._mouse, event.type()
        if kind == QEvent.Type.Leave:
            self.dot.hide()
            mouse.leave()
        if isinstance(event, QTouchEvent):
            return self._touch(view, event)
        if not isinstance(event, QSinglePointEvent):
            return False
        at = view.viewportTransform().inverted()[0].map(event.position())
        position = at.x(), at.y()
        if isinstance(event, QWheelEvent):
            mouse.zoom_at(position, 0.85 ** (event.angleDelta().y() / 120))
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            mouse.zoom_at(position, math.exp(-event.value()))
        elif not isinstance(event, QMouseEvent):
            return False
        elif kind == QEvent.Type.MouseButtonRelease:
            mouse.release()
        elif kind == QEvent.Type.MouseMove:
            self._move(view, position)
        else:
            self._pressed_in = view
            view.setFocus()
            press = mouse.press if kind == QEvent.Type.MouseButtonPress else mouse.double_click
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            press(position, _BUTTONS.get(event.button(), "middle"), shift)
        event.accept()
        return True

    def _touch(self, view: QGraphicsView, event: QTouchEvent) -> bool:
        """One finger is the mouse, and two zoom. A touchpad's fingers are not on the picture."""
        if event.pointingDevice().type() != QInputDevice.DeviceType.TouchScreen:
            event.ignore()
            return True
        mouse, before, to_figure = self._mouse, self._fingers, view.viewportTransform().inverted()[0]
        down = (to_figure.map(each.position()) for each in event.points() if each.state() != each.State.Released)
        self._fingers = now = [(at.x(), at.y()) for at in down if event.type() != QEvent.Type.TouchCancel]
        if len(now) > 1 or event.type() == QEvent.Type.TouchCancel:
            mouse.cancel_gesture()
            self._is_pinching = bool(now)
            if len(now) == len(before) == 2 and math.dist(*now):
                middle = (now[0][0] + now[1][0]) / 2, (now[0][1] + now[1][1]) / 2
                mouse.zoom_at(middle, math.dist(*before) / math.dist(*now))
        elif self._is_pinching:
            self._is_pinching = bool(now)
        elif not now:
            mouse.release()
        elif before:
            self._move(view, now[0])
        else:
            self._pressed_in = view
            mouse.press(now[0], "left", False)
        event.accept()
        return True

    def _move(self, view: QGraphicsView, position: tuple[float, float]) -> None:
        self.dot.setPos(*position)
        self.dot.setVisible(self._state.hand.tool == "pointer")
        self._mouse.move(position)
        if not self._mouse.is_dragging:
            brush = ring_cursor(round(BRUSH * view.transform().m11()))
            view.viewport().setCursor(_CURSORS.get(self._mouse.cursor_at(position), brush))
