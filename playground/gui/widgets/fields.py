"""Controls for numbers: a slider with a typed value, and grids of probabilities or positions."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QSlider, QStyle, QWidget

from playground.core import Array, PlaygroundError
from playground.core.number_kinds import is_real
from playground.core.parameters import Number, with_probability
from playground.draw.theme import Theme
from playground.engine.arithmetic import typed_number
from playground.engine.sweeps import slider_stops
from playground.gui.widgets.basic import BY_TAB, column, label, row, with_properties
from playground.gui.widgets.icons import group_icon
from playground.qt.shapes import tint


def _compact(value: float, digits: int) -> str:
    """As one would type it: 54000, 0.25, 3.1e-7."""
    if isinstance(value, int):
        return str(value)
    bare, _, power = f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}".partition("e")
    return f"{bare}e{int(power)}" if power else bare


class Entry(QLineEdit):
    """Reports a text only if it was edited. A bad one is explained, and the old value comes back."""

    refused = Signal(str)

    def __init__(self, name: str, accept: Callable[[str], None]) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(name)
        self._accept, self._shown, self._width = accept, "", 0
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        self._shown = text
        if text != self.text() and not (self.isModified() and self.hasFocus()):
            self.setText(text)
            self.setCursorPosition(0)

    def make_room(self) -> None:
        """A number that is cut short reads as another number."""
        self.ensurePolished()
        self._width = self._width or self.minimumWidth()
        self.setFixedWidth(
            max(self._width, self.fontMetrics().horizontalAdvance(self.text() or self.placeholderText()) + 18)
        )

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._width = 0

    def _finish(self) -> None:
        if not self.isModified():
            return
        typed = self.text()
        self.setText(self._shown)
        try:
            self._accept(typed)
        except PlaygroundError as error:
            self.refused.emit(str(error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.clearFocus()
            event.accept()


class Slider(QSlider):
    """Goes straight to where it is pressed. `moved` says whether the gesture is over."""

    moved = Signal(int, bool)

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(BY_TAB)
        self.actionTriggered.connect(self._on_key)

    def _on_key(self) -> None:
        if not self.isSliderDown():
            self.moved.emit(self.sliderPosition(), True)

    def show_position(self, position: int) -> None:
        if not self.isSliderDown():
            self.setValue(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(
                QStyle.sliderValueFromPosition(
                    self.minimum(), self.maximum(), round(event.position().x()) - 9, self.width() - 18
                )
            )
            self.moved.emit(self.value(), False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            position = self.value()
            self.setSliderDown(False)
            self.moved.emit(position, True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberField(QWidget):
    changed = Signal(object, bool)
    """The value, and whether the gesture is over."""

    def __init__(self, parameter: Number) -> None:
        super().__init__(toolTip=parameter.help + (f" Clear the box for “{parameter.none}”." if parameter.none else ""))
        self._parameter, self._stops = parameter, list[float]()
        self.entry, self.slider = Entry(parameter.label, self._typed), Slider(parameter.label)
        self.entry.setObjectName("wide-value" if parameter.none or parameter.auto else "value")
        self.slider.moved.connect(lambda position, final: self.changed.emit(self._stops[position], final))
        self.setLayout(column(row(label(parameter.label, wrap=True), self.entry), self.slider, spacing=1))
        self._ends = (math.nan, math.nan)
        if not parameter.auto or not parameter.slider:
            self.set_ends(*(parameter.slider or (parameter.low, parameter.high)))

    def set_ends(self, low: float, high: float) -> None:
        if (low, high) == self._ends or self.slider.isSliderDown():
            return
        self._ends, self._stops = (low, high), slider_stops(self._parameter, low, high)
        self.slider.setRange(0, len(self._stops) - 1)

    def show_value(self, value: float | None, in_use: float | None = None) -> None:
        if not (value is None or is_real(value)):  # an estimator may take a word where it usually has a number
            self.entry.show_text(str(value))
            return
        shown = in_use if value is None else value
        digits = "" if shown is None else _compact(shown, 2 if value is None else 10)
        self.entry.show_text("" if value is None else digits)
        self.entry.setPlaceholderText(f"{self._parameter.none or 'Auto'} {digits}".strip())
        self.entry.make_room()
        if self._stops:
            self.slider.show_position(
                len(self._stops) - 1 if shown is None else int(np.abs(np.subtract(self._stops, shown)).argmin())
            )

    def _typed(self, text: str) -> None:
        parameter = self._parameter
        cleared = text.strip().lower() in ("", "auto", parameter.none.lower()) and (parameter.none or parameter.auto)
        self.changed.emit(parameter.checked(None if cleared else typed_number(text)), True)


class _Cell(Entry):
    """Tinted by its probability."""

    wash = QColor(0, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.fillRect(self.rect().adjusted(1, 1, -1, -1), self.wash)


class GridField(QWidget):
    """Probabilities, where setting one rescales the rest of its row; or any numbers."""

    changed = Signal(object, bool)
    refused = Signal(str)

    def __init__(
        self,
        name: str,
        rows: Sequence[str],
        columns: Sequence[str],
        probabilities: bool,
        theme: Theme,
        groups: Sequence[int],
    ) -> None:
        super().__init__(accessibleName=name)
        self._probabilities, self._theme, self._values = probabilities, theme, np.zeros((len(rows), len(columns)))
        grid = with_properties(QGridLayout(self), spacing=2)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, text in enumerate(columns):
            heading = label(text if len(text) < 9 else f"{text[:7]}…", "caption")
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(heading, 0, place + 1)
        for place, group in enumerate(groups):
            grid.addWidget(QLabel(pixmap=group_icon(theme, group).pixmap(18, 18)), place + 1, 0)
        for place, text in enumerate(rows if any(rows) and not groups else ()):
            grid.addWidget(label(text[:12], "caption"), place + 1, 0)
        self.cells: dict[tuple[int, ...], _Cell] = {}
        for at in np.ndindex(self._values.shape):
            cell = self.cells[at] = _Cell(f"{name}: {rows[at[0]]} {columns[at[1]]}", partial(self._typed, at))
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            cell.setMinimumWidth(44)
            cell.refused.connect(self.refused)
            grid.addWidget(cell, at[0] + 1, at[1] + 1)

    def show_value(self, values: Array) -> None:
        if np.size(values) != self._values.size:
            return
        self._values = np.reshape(values, self._values.shape)
        for at, cell in self.cells.items():
            value = float(self._values[at])
            places = next((places for places in (2, 3) if abs(round(value, places) - value) < 1e-9), 4)
            cell.show_text(f"{value:.{places}f}" if self._probabilities else f"{value:.8g}")
            cell.wash = tint(self._theme.accent, 0.22 * value * self._probabilities)

    def _typed(self, at: tuple[int, ...], text: str) -> None:
        value, values = typed_number(text), self._values.copy()
        if not self._probabilities:
            values[at] = value
        elif 0 <= value <= 1:
            values[at[0]] = with_probability(values[at[0]].tolist(), at[1], value)
        else:
            raise PlaygroundError(f"A probability is between 0 and 1, not {text}.")
        self.changed.emit(values, True)
