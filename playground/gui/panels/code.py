"""The Code tab: the algorithm's own source, with the line that yielded the current step lit."""

import inspect
import linecache
from collections.abc import Callable

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from playground.draw.theme import DARK
from playground.gui.state import State
from playground.gui.widgets import BY_TAB, button, column, label, row, with_properties


class Code(QFrame):
    def __init__(self, state: State, copy_script: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._state = state
        self._shown: tuple[object, ...] = ()
        self.line = 0
        self.file = label(kind="muted")
        self.source = with_properties(
            QPlainTextEdit(readOnly=True, undoRedoEnabled=False),
            objectName="code",
            accessibleName="Source code",
            focusPolicy=BY_TAB,
        )
        self.source.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
        copy = button("Copy as Python", copy_script, tip="A script that reproduces this scene")
        self.setLayout(column(row(self.file, None, copy), self.source, margins=(10, 8)))
        state.framed.connect(self._refresh)
        state.mode_changed.connect(self._refresh)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state, algorithm = self._state, self._state.algorithm
        if not self.isVisible():
            return
        if self._shown != (algorithm, state.theme):
            self._shown, self.line = (algorithm, state.theme), -1
            self._load(algorithm.source or inspect.getsourcefile(algorithm.fit) or "" if algorithm else "")
        line = state.pane_frame.line if state.pane_frame else 0
        if line != self.line:
            self.line = line
            self._light(line)

    def _load(self, path: str) -> None:
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers.python import PythonLexer

        style = "github-dark" if self._state.theme is DARK else "xcode"
        markup = highlight(
            "".join(linecache.getlines(path)),
            PythonLexer(stripnl=False),
            HtmlFormatter(noclasses=True, nowrap=True, style=style),
        )
        self.source.clear()
        self.source.appendHtml(
            "".join(f'<div style="white-space: pre-wrap">{line or " "}</div>' for line in markup.split("\n"))
        )
        self.file.setText(path.replace("\\", "/").rpartition("/")[2])

    def _light(self, line: int) -> None:
        block = self.source.document().findBlockByNumber(line - 1)
        if not block.isValid():
            self.source.setExtraSelections([])
            return
        lit = QTextEdit.ExtraSelection()
        lit.cursor = QTextCursor(block)
        lit.format.setBackground(QColor(self._state.theme.wash))
        lit.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.source.setExtraSelections([lit])
        top = self.source.cursorRect(lit.cursor).top()
        self.source.setTextCursor(lit.cursor)
        if not 0 <= top < self.source.viewport().height() - 40:
            self.source.centerCursor()
