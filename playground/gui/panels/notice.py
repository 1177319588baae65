"""Messages that float over the canvas. They never block it, or change its size."""

import traceback
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QWidget

from playground.core import PlaygroundError
from playground.gui import log
from playground.gui.widgets.basic import button, clear, label, row
from playground.gui.widgets.icons import icon
from playground.gui.widgets.listening import listen
from playground.interaction.commands.model import accept
from playground.interaction.state import State

MILLISECONDS_A_LETTER = 70


class Floating(QFrame):
    """Stays near the bottom of its parent, and off the side column."""

    def __init__(self, parent: QWidget, lift: int, widest: int | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("floating")
        self._lift, self._widest = lift, widest
        parent.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.place()
        return False

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        width = min(self._widest or self.sizeHint().width(), parent.width() - 24)
        height = self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height()
        self.setGeometry(
            max(round(0.42 * parent.width()) - width // 2, 12), parent.height() - height - self._lift, width, height
        )
        self.raise_()


class Notice(Floating):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, lift=70, widest=620)
        self._state = state
        self.is_muted = False
        """The presenter has a screen of their own, so the hall need not read it."""
        self.text, self._buttons = label(wrap=True), row()
        self.text.setAccessibleName("Notice")
        self._close = button("", self.hide, "tool", "Dismiss")
        layout = row(self.text, self._buttons, self._close, margins=(12, 6))
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        listen(self.say, state.messages.said)
        listen(self.report, state.messages.failed)
        self._stage, self._document = state.stage_index, state.document
        listen(self._on_stage, state.document_changed)

    def _on_stage(self) -> None:
        """What is said in a lesson, or in passing, belongs to its stage."""
        state = self._state
        has_moved = self._stage != state.stage_index or (state.lesson and self._document is not state.document)
        if has_moved and (self._timer.isActive() or state.lesson):
            self.hide()
        self._stage, self._document = state.stage_index, state.document

    def say(self, sentence: str, actions: Mapping[str, Callable[[], object]]) -> None:
        """One that offers something stays until it is answered."""
        if self.is_muted:
            return
        self.text.setText(sentence)
        self._close.setIcon(icon("close", self._state.display.theme.muted))
        clear(self._buttons)
        direction = QBoxLayout.Direction
        self._buttons.setDirection(direction.TopToBottom if len(actions) > 2 else direction.LeftToRight)
        for name, action in actions.items():
            self._buttons.addWidget(made := button(name, partial(self._answer, action)))
            made.show()
        self.show()
        self.place()
        self._timer.stop()
        self._stage, self._document = self._state.stage_index, self._state.document
        if not actions:
            self._timer.start(2500 + MILLISECONDS_A_LETTER * len(sentence))

    def _answer(self, action: Callable[[], object]) -> None:
        self.hide()
        self._state.messages.attempt(action)

    def report(self, error: BaseException) -> None:
        if isinstance(error, PlaygroundError):
            self.say(str(error), {})
            return
        details = "".join(traceback.format_exception(error))
        # A fault in painting would come back with every repaint that showing the notice causes.
        if not (self.isVisible() and self.text.accessibleDescription() == details):
            log.write(details)
            copied = f"{log.versions()}\n{details}Earlier faults are in {log.path()}"
            self.say(
                "Something went wrong, but your points are safe.",
                {"Copy details": lambda: QApplication.clipboard().setText(copied)},
            )
            self.text.setAccessibleDescription(details)


class Mend(Floating):
    """The button for a fit that one click would mend."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, lift=150)
        self._state = state
        self.button = button("", self._accept, "primary")
        self.setLayout(row(self.button, margins=(4, 4)))
        listen(self._refresh, state.framed, state.changed)

    def _refresh(self) -> None:
        frame = self._state.pane_frame
        wanted = bool(frame and frame.problem and frame.offers)
        self.setVisible(wanted)
        if frame and wanted:
            self.button.setText(frame.offers[0].label.replace("&", "&&"))
            self.button.setAccessibleName(frame.offers[0].label)
            self.place()

    def _accept(self) -> None:
        if (frame := self._state.pane_frame) and frame.offers:
            self._state.messages.attempt(partial(accept, self._state, frame.offers[0]))


class Busy(Floating):
    def __init__(self, parent: QWidget, stop: Callable[[], None]) -> None:
        super().__init__(parent, lift=200)
        self.setLayout(row(label("Fitting…"), button("Stop", stop, tip="Stop this fit (Esc)"), margins=(12, 6)))

    def show_if(self, busy: bool) -> None:
        self.setVisible(busy)
        self.place()
