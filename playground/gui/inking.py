"""Drawing and writing over the plot."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from playground.draw.geometry import Plot
from playground.draw.ink import touches
from playground.draw.rich_text import bad_formulas
from playground.engine.ink import MAX_NOTE, Ink, Note, Position, Stroke
from playground.gui.state import State
from playground.gui.texts import TextArea
from playground.gui.tools import CLICK, Gesture

PEN_STEP = 2.5
"""Logical pixels between the points of a stroke."""


def _show(state: State, index: int, ink: Ink | None) -> None:
    """Put it at that place among the scene's ink, as a part of the gesture in hand."""
    before = state.scene.ink
    state.preview(replace(state.scene, ink=(*before[:index], *filter(None, [ink]), *before[index + 1 :])), draft=False)


@dataclass(frozen=True)
class InkGestures:
    state: State
    plot: Plot
    view: QWidget
    """Where a note is typed."""

    def _at(self, position: QPointF) -> Position:
        x, y = np.clip(self.plot.to_data(position), -1e15, 1e15).tolist()
        return x, y

    def pen(self, start: QPointF) -> Gesture:
        path, last, index = [self._at(start)], start, len(self.state.scene.ink)
        while (position := (yield)) is not None:
            if (position - last).manhattanLength() >= PEN_STEP:
                path.append(self._at(last := position))
                _show(self.state, index, Stroke(tuple(path)))

    def arrow(self, start: QPointF) -> Gesture:
        index = len(self.state.scene.ink)
        while (position := (yield)) is not None:
            if (position - start).manhattanLength() > 2 * CLICK:
                _show(self.state, index, Stroke((self._at(start), self._at(position)), arrow=True))

    def note(self, start: QPointF) -> Gesture:
        """A click starts a note or opens one. A drag from a note moves it, and one from elsewhere aims its arrow."""
        ink = self.state.scene.ink
        held = [
            (at, each) for at, each in enumerate(ink) if isinstance(each, Note) and touches(each, self.plot, start, 0)
        ]
        index, note = held[-1] if held else (len(ink), Note("", self._at(start)))
        place, dragged = QPointF(*self.plot.to_pixels(note.at).tolist()), False
        while (position := (yield)) is not None:
            if dragged := dragged or (position - start).manhattanLength() > CLICK:
                note = (
                    replace(note, at=self._at(place + position - start))
                    if held
                    else replace(note, points_to=self._at(position))
                )
                _show(self.state, index, note)
        if not (held and dragged):
            self.state.cancel()
            NoteEditor(self.state, self.view, index, note, self.view.mapFromScene(place))  # type: ignore[attr-defined]


class NoteEditor(TextArea):
    """The note appears on the plot as it is typed."""

    def __init__(self, state: State, view: QWidget, index: int, note: Note, at: QPoint) -> None:
        super().__init__(note.text, view)
        self._state, self._index, self._note, self._ink = state, index, note, state.scene.ink
        self._open, self._writing = True, False
        self.setAccessibleName("Note")
        self.setPlaceholderText("Type, then press Enter")
        self.resize(round(230 * state.scale), 2 * self.fontMetrics().lineSpacing() + 20)
        below = at.y() + round(28 * state.scale)
        top = below if below + self.height() < view.height() else at.y() - self.height() - round(28 * state.scale)
        self.move(max(min(at.x() - self.width() // 2, view.width() - self.width()), 0), top)
        self.selectAll()
        self.textChanged.connect(self._write)
        state.changed.connect(self._on_change)
        self.show()
        self.setFocus()

    def _write(self) -> None:
        text, self._writing = self.toPlainText()[:MAX_NOTE], True
        try:
            self._state.cancel()
            _show(self._state, self._index, replace(self._note, text=text) if text.strip() else None)
        finally:
            self._writing, self._ink = False, self._state.scene.ink

    def _on_change(self) -> None:
        # Something else has taken over, such as a save, an undo or another stage.
        if not self._writing and (
            self._state.scene.ink != self._ink or (self.document().isModified() and not self._state.in_gesture)
        ):
            self._close()

    def _close(self) -> None:
        if self._open:
            self._open = False
            if self.hasFocus() and (view := self.parentWidget()):
                view.setFocus()
            self.hide()
            self.deleteLater()

    def _finish(self) -> None:
        if self._open:
            self._close()
            self._state.commit()
            if flaw := next(bad_formulas(self.toPlainText()), ""):
                self._state.noticed.emit(flaw, {})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Escape or (is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()
