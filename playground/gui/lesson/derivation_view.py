"""A stage's derivation, as far as it has been read."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from playground.engine.markup import with_figures
from playground.gui.widgets.basic import column
from playground.gui.widgets.texts import RichLabel
from playground.interaction.state import State
from playground.lessons.derivation import Line


class LineView(QFrame):
    def __init__(self, state: State, place: int, choose: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("line")
        self._choose = choose
        self.math, self.why = RichLabel(state, f"Line {place + 1}", 15), RichLabel(state, f"Reason {place + 1}", 12)
        self.setLayout(column(self.math, self.why, margins=(10, 4), spacing=1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose()


class DerivationView(QWidget):
    def __init__(self, state: State, choose: Callable[[int], object]) -> None:
        super().__init__(accessibleName="Derivation")
        self._state, self._choose, self._layout = state, choose, column(spacing=4)
        self.setLayout(self._layout)
        self.lines: list[LineView] = []

    def show_lines(self, lines: Sequence[Line], current: int, values: Mapping[str, str]) -> None:
        for place in range(len(self.lines), len(lines)):
            self.lines.append(LineView(self._state, place, partial(self._choose, place)))
            self._layout.addWidget(self.lines[-1])
        for place, view in enumerate(self.lines):
            view.setVisible(place < len(lines))
            if place < len(lines):
                view.math.show_text(lines[place].formula(values, self._state.display.theme.accent * (place == current)))
                view.why.show_text(with_figures(lines[place].why, values))
            if view.property("current") != (place == current):
                view.setProperty("current", place == current)
                view.style().polish(view)
        self.setVisible(bool(lines))
