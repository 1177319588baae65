"""The Code tab: the algorithm's own file, with the lines that computed the current step lit."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from playground.draw.theme import DARK
from playground.engine.code_listing import Listing
from playground.gui.state import State
from playground.gui.texts import TextArea
from playground.gui.widgets import button, column, label, row, with_properties

COLUMNS = 79
MARGIN = 10
FAST = "Here this code would be slow, so a faster version ran in its place. Tests hold the two to the same answers."


class SourceView(TextArea):
    name_clicked = Signal(int, str)
    """The row, and the name with what is dotted before it."""

    def __init__(self, is_link: Callable[[int, str], bool]) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        with_properties(self, objectName="code", accessibleName="Source code", mouseTracking=True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._is_link = is_link

    def _name_at(self, position: QPoint) -> tuple[int, str]:
        cursor = self.cursorForPosition(position)
        place, found = cursor.positionInBlock(), ""
        if abs(self.cursorRect(cursor).center().x() - position.x()) <= self.fontMetrics().averageCharWidth():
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


class Code(QFrame):
    def __init__(self, state: State, copy_script: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._state = state
        self._shown: tuple[object, ...] = ()
        self.listing = Listing(None)
        self.lit: list[int] = []
        """Rows of the listing."""
        self.file, self.note = label(kind="muted"), label(FAST, "caption", wrap=True)
        self.source = SourceView(lambda row, name: self.listing.helper(row, name) is not None)
        self.source.name_clicked.connect(self._open)
        self.back = button("Back", self._go_back, "flat", "Back to where you clicked")
        self.back.hide()
        self._trail: list[int] = []
        copy = button("Copy as Python", copy_script, "flat", "A script that reproduces this scene")
        self.setLayout(column(row(self.file, None, self.back, copy), self.note, self.source, margins=(MARGIN, 4)))
        state.framed.connect(self._refresh)
        state.mode_changed.connect(self._refresh)

    @property
    def wanted_width(self) -> int:
        """Enough for a whole line of a built-in algorithm."""
        self.source.ensurePolished()
        return self.source.fontMetrics().horizontalAdvance("m" * COLUMNS) + 2 * MARGIN + 30

    def showEvent(self, event: object) -> None:
        self._state.look(showing_code=True)
        self._refresh()

    def hideEvent(self, event: object) -> None:
        self._state.look(showing_code=False)

    def _refresh(self) -> None:
        state, algorithm, frame = self._state, self._state.algorithm, self._state.pane_frame
        if not self.isVisible():
            return
        if self._shown != (algorithm, state.theme):
            self._shown, self.listing, self.lit, self._trail = (algorithm, state.theme), Listing(algorithm), [], []
            self.file.setText("/".join(Path(self.listing.path).parts[-1 - self.listing.path.endswith("fit.py") :]))
            self.back.hide()
            self._write()
        self.note.setVisible(bool(frame and frame.took_fast_path))
        if (lit := self.listing.rows_of(frame.code_lines or () if frame else ())) != self.lit:
            self.lit = lit
            self._light()
            if lit and not self._trail and not self._in_sight(lit[0]):
                self._scroll_to(lit[0])

    def _write(self) -> None:
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers.python import PythonLexer

        style = "github-dark" if self._state.theme is DARK else "xcode"
        formatter = HtmlFormatter(noclasses=True, nowrap=True, style=style)
        lines = highlight(self.listing.text, PythonLexer(stripnl=False), formatter).split("\n")
        self.source.clear()
        self.source.appendHtml("".join(f'<div style="white-space: pre">{line or " "}</div>' for line in lines))
        self._light()
        self._scroll_to(0)

    def _light(self) -> None:
        selections = []
        for place in self.lit:
            selections.append(lit := QTextEdit.ExtraSelection())
            lit.cursor = QTextCursor(self.source.document().findBlockByNumber(place))
            lit.format.setBackground(QColor(self._state.theme.wash))
            lit.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.source.setExtraSelections(selections)

    def _in_sight(self, place: int) -> bool:
        bar = self.source.verticalScrollBar()
        return bar.value() <= place < bar.value() + bar.pageStep() - 3

    def _scroll_to(self, place: int) -> None:
        self.source.verticalScrollBar().setValue(max(place - 3, 0))

    def _open(self, place: int, name: str) -> None:
        if (helper := self.listing.helper(place, name)) is None:
            return
        self._trail.append(self.source.verticalScrollBar().value())
        self.back.show()
        if self.listing.include(helper):
            self._write()
        self._scroll_to(self.listing.rows_of([(helper.path, helper.first)])[0])

    def _go_back(self) -> None:
        self.source.verticalScrollBar().setValue(self._trail.pop())
        self.back.setVisible(bool(self._trail))
