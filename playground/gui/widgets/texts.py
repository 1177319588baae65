"""Widgets for longer text: an area that keeps its keys, and a label for an author's markup."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from playground.engine.markup import plain
from playground.gui.widgets.listening import listen
from playground.interaction.state import State
from playground.qt.rich_text import rich_text

_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_EDITING = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.Paste, QKeySequence.StandardKey.SelectAll)


def is_typing(event: QKeyEvent) -> bool:
    """Whether a key belongs to the text that has the focus. Commands and function keys belong to the window."""
    is_command = bool(event.modifiers() & _COMMAND) or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
    return not is_command or any(map(event.matches, _EDITING))


class TextArea(QPlainTextEdit):
    """Qt keeps keys from the shortcuts only while the text can be edited, and then only some of them."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if is_typing(event):
                event.accept()
                return True
            if not self.isUndoRedoEnabled() and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y):
                return False  # its text is part of the document, whose history undoes it
        return super().event(event)


class RichLabel(QWidget):
    def __init__(self, state: State, name: str, size: int = 14, bold: bool = False) -> None:
        super().__init__(accessibleName=name)
        self._state, self._size, self._bold, self._markup = state, size, bold, ""
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        listen(self.updateGeometry, state.display.changed)

    def text(self) -> str:
        return plain(self._markup)

    def show_text(self, markup: str) -> None:
        if markup != self._markup:
            self._markup = markup
            self.setAccessibleDescription(self.text())
            self.updateGeometry()
            self.update()
        if self.parent() or not markup:  # with no parent yet, it would open as a window
            self.setVisible(bool(markup))

    def heightForWidth(self, width: int) -> int:
        return (
            round(rich_text(self._markup, width, round(self._size * self._state.display.scale), self._bold).height) + 2
        )

    def sizeHint(self) -> QSize:
        return QSize(40, self.heightForWidth(2000) if self._markup else 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            block = rich_text(self._markup, self.width(), round(self._size * self._state.display.scale), self._bold)
            block.paint(painter, 0, 0, self._state.display.theme.ink)
