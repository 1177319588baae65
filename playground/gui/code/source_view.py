"""A text area for Python: coloured, with names to click, and with indenting while it can be edited."""

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)  # fmt: skip
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from playground.gui.widgets.basic import with_properties
from playground.gui.widgets.texts import TextArea

INDENT = "    "
_QUOTES = '"""'


class Colours(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        from pygments.lexers.python import PythonLexer

        super().__init__(document)
        self._lexer = PythonLexer()
        self.use(dark=False)

    def use(self, dark: bool) -> None:
        from pygments.styles import get_style_by_name

        style = get_style_by_name("github-dark" if dark else "xcode")
        self._formats = {token: QTextCharFormat() for token, _ in style}
        for token, look in style:
            if look["color"]:
                self._formats[token].setForeground(QColor(f"#{look['color']}"))
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        # A line inside a docstring is read with the quotes that opened it.
        opening = _QUOTES if self.previousBlockState() == 1 else ""
        is_open = (opening + text).count(_QUOTES) % 2
        self.setCurrentBlockState(is_open)
        for start, token, part in self._lexer.get_tokens_unprocessed(opening + text + _QUOTES * is_open):
            if look := self._formats.get(token):
                self.setFormat(max(start - len(opening), 0), len(part) + min(start - len(opening), 0), look)


class SourceView(TextArea):
    name_clicked = Signal(int, str)
    """The row, and the name with what is dotted before it."""
    run_asked = Signal()

    def __init__(self, is_link: Callable[[int, str], bool]) -> None:
        super().__init__(readOnly=True)
        with_properties(self, objectName="code", accessibleName="Source code", mouseTracking=True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._is_link, self.colours = is_link, Colours(self.document())

    def light(self, rows: Iterable[tuple[int, QColor]]) -> None:
        selections = []
        for place, colour in rows:
            selections.append(lit := QTextEdit.ExtraSelection())
            lit.cursor = QTextCursor(self.document().findBlockByNumber(place))
            lit.format.setBackground(colour)
            lit.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections(selections)

    def in_sight(self, place: int) -> bool:
        bar = self.verticalScrollBar()
        return bar.value() <= place < bar.value() + bar.pageStep() - 3

    def scroll_to(self, place: int) -> None:
        self.verticalScrollBar().setValue(max(place - 3, 0))

    def select_line(self, place: int) -> None:
        cursor = QTextCursor(block := self.document().findBlockByNumber(place))
        cursor.setPosition(block.position() + len(block.text()) - len(block.text().lstrip()))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def rewrite(self, text: str) -> None:
        """As one edit, which can be undone."""
        cursor, top = QTextCursor(self.document()), self.verticalScrollBar().value()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        self.verticalScrollBar().setValue(top)

    def _name_at(self, position: QPoint) -> tuple[int, str]:
        cursor = self.cursorForPosition(position)
        place, found = cursor.positionInBlock(), ""
        is_near = abs(self.cursorRect(cursor).center().x() - position.x()) <= self.fontMetrics().averageCharWidth()
        if is_near and self.isReadOnly():
            text = cursor.block().text()
            before, after = re.search(r"[\w.]*$", text[:place]), re.match(r"\w*", text[place:])
            found = before[0] + after[0] if before and after else ""
        return cursor.blockNumber(), found

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        over_link = self._is_link(*self._name_at(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over_link else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.name_clicked.emit(*self._name_at(event.position().toPoint()))

    def event(self, event: QEvent) -> bool:
        is_undo = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y)
        if event.type() == QEvent.Type.ShortcutOverride and is_undo and not self.isReadOnly():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        is_enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.run_asked.emit()
        elif is_enter:
            margin = " " * (len(before) - len(before.lstrip(" "))) + INDENT * before.rstrip().endswith((":", "(", "["))
            self.insertPlainText(f"\n{margin}")
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(INDENT[len(before) % len(INDENT) :])
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._shift(outwards=key == Qt.Key.Key_Backtab)
        elif key == Qt.Key.Key_Backspace and before.isspace() and not cursor.hasSelection():
            self._shift(outwards=True)
        else:
            super().keyPressEvent(event)

    def _shift(self, outwards: bool) -> None:
        cursor, document = self.textCursor(), self.document()
        ends = cursor.selectionStart(), max(cursor.selectionEnd() - 1, cursor.selectionStart())
        first, last = (document.findBlock(end).blockNumber() for end in ends)
        cursor.beginEditBlock()
        for number in range(first, last + 1):
            line = QTextCursor(block := document.findBlockByNumber(number))
            if not outwards:
                line.insertText(INDENT)
            for _ in range(min(len(block.text()) - len(block.text().lstrip(" ")), len(INDENT)) * outwards):
                line.deleteChar()
        cursor.endEditBlock()
