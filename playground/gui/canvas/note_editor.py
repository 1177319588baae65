"""The box in which a note on the plot is typed."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import TextArea
from playground.interaction.gestures.ink import NoteDraft
from playground.interaction.state import State
from playground.qt.rich_text import bad_formulas


class NoteEditor(TextArea):
    def __init__(self, state: State, draft: NoteDraft, view: QWidget, at: QPoint) -> None:
        super().__init__(draft.note.text, view)
        self._state, self._draft, self._open = state, draft, True
        self.setAccessibleName("Note")
        self.setPlaceholderText("Type, then press Enter")
        self.resize(round(230 * state.display.scale), 2 * self.fontMetrics().lineSpacing() + 20)
        below = at.y() + round(28 * state.display.scale)
        top = (
            below if below + self.height() < view.height() else at.y() - self.height() - round(28 * state.display.scale)
        )
        self.move(max(min(at.x() - self.width() // 2, view.width() - self.width()), 0), top)
        self.selectAll()
        self.textChanged.connect(self._write)
        listen(self._on_change, state.changed)
        self.show()
        self.setFocus()

    def _write(self) -> None:
        self._draft.write(self.toPlainText())

    def _on_change(self) -> None:
        if self._draft.is_overtaken:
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
                self._state.messages.say(flaw)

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
