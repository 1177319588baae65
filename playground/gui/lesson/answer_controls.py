"""The controls with which a choice is made, and a guess is drawn by keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSpinBox

from playground.engine.markup import plain
from playground.gui.widgets.basic import BY_TAB, column, label, row, with_properties
from playground.gui.widgets.texts import RichLabel
from playground.interaction.gestures.guess import mark_at_cursor, move_cursor, take_back
from playground.interaction.session import Session
from playground.interaction.shown.question import BY_KEYS
from playground.interaction.state import State
from playground.qt.shapes import tint

Key = Qt.Key
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}


class Choice(QFrame):
    """A button whose words wrap, and may hold mathematics. A bar behind them shows the hall's hands."""

    def __init__(self, state: State, text: str, choose: Callable[[], object]) -> None:
        super().__init__()
        with_properties(self, objectName="choice", accessibleName=plain(text), focusPolicy=BY_TAB)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._state, self._text, self._choose, self.share = state, text, choose, 0.0
        self._words = RichLabel(state, "", 15 if state.display.presenting else 13)
        self.hands = QSpinBox(maximum=99_999)
        with_properties(self.hands, buttonSymbols=QSpinBox.ButtonSymbols.NoButtons)
        with_properties(self.hands, accessibleName=f"Hands for {plain(text)}", fixedWidth=56, visible=False)
        self.setLayout(layout := row(self._words, self.hands, margins=(8, 4)))
        layout.setStretchFactor(self._words, 1)
        self.mark("")

    def mark(self, outcome: str) -> None:
        self._words.show_text({"right": "✓  ", "wrong": "×  ", "chosen": "●  ", "": ""}[outcome] + self._text)
        if self.property("outcome") != outcome:
            self.setProperty("outcome", outcome)
            self.style().polish(self)

    def show_hands(self, hands: int, total: int, is_counting: bool) -> None:
        self.share = hands / max(total, 1)
        self.hands.blockSignals(True)
        if self.hands.value() != hands:
            self.hands.setValue(hands)
        self.hands.setVisible(is_counting or bool(total))
        self.hands.blockSignals(False)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.share:
            with QPainter(self) as painter:
                length = round(self.share * (self.width() - 2))
                painter.fillRect(1, 1, length, self.height() - 2, tint(self._state.display.theme.accent, 0.25))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Once it has been chosen, Enter is for going on.
        is_picked = event.key() == Key.Key_Space or (event.key() == Key.Key_Return and not self.property("outcome"))
        if is_picked and self.hasFocus():
            self._choose()
        elif event.key() in (Key.Key_Up, Key.Key_Down):
            self.focusNextPrevChild(event.key() == Key.Key_Down)
        else:
            event.ignore()


class GuessKeys(QFrame):
    """It says how to guess with the mouse. While it has the focus, the keys move a cursor on the plot."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        with_properties(self, objectName="keys", accessibleName="Guess with the keys", focusPolicy=BY_TAB)
        self.setAccessibleDescription(BY_KEYS)
        self._state, self._answering, self._words = session.state, session.answering, label(kind="caption", wrap=True)
        self.setLayout(column(self._words, margins=(2, 2)))

    def say(self, by_mouse: str) -> None:
        self._words.setText(BY_KEYS if self.hasFocus() else f"{by_mouse} Or press Tab, and use the keys.")

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._answering.is_guessing:
            move_cursor(self._answering, self._state, 0, 0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._answering.put_cursor(None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() in (*ARROWS, Key.Key_Backspace))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        answering, key = self._answering, event.key()
        if key in ARROWS:
            move_cursor(
                answering, self._state, *ARROWS[key], bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        elif key == Key.Key_Space:
            mark_at_cursor(answering)
        elif key == Key.Key_Backspace:
            take_back(answering)
        elif key in (Key.Key_Return, Key.Key_Enter):
            if answering.attempt.guess:
                self._state.messages.attempt(answering.check_guess)
                if not answering.is_guessing and (focus := self.window().focusWidget()):
                    focus.clearFocus()  # so that Enter goes on, and presses no button that happened to be next
        else:
            event.ignore()
