"""Small builders that the panels share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from playground.gui.widgets.icons import icon
from playground.gui.widgets.listening import listen
from playground.interaction.state import State

Box = TypeVar("Box", bound=QBoxLayout)
Made = TypeVar("Made", bound=QObject)
Part = QWidget | QLayout | None
"""None is stretch."""
# A click must leave the focus on the canvas, so that Space and the arrows go on working the timeline.
BY_TAB = Qt.FocusPolicy.TabFocus


def with_properties(made: Made, **properties: object) -> Made:
    """Qt's type stubs know a constructor's own properties, but not those that it inherits."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """Always plain text: Qt would otherwise take a class named <b> for markup."""
    result = with_properties(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), objectName=kind)
    if wrap:
        result.setMinimumWidth(10)
    return result


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, action: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    result = with_properties(
        QPushButton(literal(text), autoDefault=False),
        objectName=kind,
        toolTip=tip,
        accessibleName=text or tip,
        focusPolicy=BY_TAB,
    )
    result.clicked.connect(lambda: action())
    return result


def check_box(text: str, action: Callable[[bool], object], tip: str = "") -> QCheckBox:
    result = with_properties(QCheckBox(literal(text)), toolTip=tip, accessibleName=text, focusPolicy=BY_TAB)
    result.clicked.connect(lambda: action(result.isChecked()))
    return result


def switch(text: str, action: Callable[[bool], object], tip: str = "") -> QPushButton:
    """A check box in the shape of a chip."""
    result: QPushButton = button(text, lambda: action(result.isChecked()), "switch", tip)
    result.setCheckable(True)
    return result


class Fold(QPushButton):
    """Shows and hides its content, which is laid out by whoever owns both."""

    def __init__(self, state: State, text: str, content: QWidget) -> None:
        super().__init__(text, autoDefault=False)
        with_properties(self, objectName="fold", accessibleName=text, focusPolicy=BY_TAB, checkable=True)
        self._state, self.content = state, content
        self.toggled.connect(self._refresh)
        listen(self._refresh, state.display.changed)
        self._refresh()

    def _refresh(self) -> None:
        self.setIcon(icon("unfolded" if self.isChecked() else "folded", self._state.display.theme.muted))
        if self.content.parent() or not self.isChecked():
            self.content.setVisible(self.isChecked())


class Dropdown(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None) -> None:
        super().__init__(minimumContentsLength=4)
        self.setAccessibleName(name)
        self.setFocusPolicy(BY_TAB)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._values: list[object] = []
        self.offer(options or {})
        self.activated.connect(lambda index: self.chosen.emit(self._values[index]))

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options) != self._values:
            self.clear()
            self._values = list(options)
            self.addItems(list(options.values()))

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Segments(QWidget):
    """A choice whose options are all in sight."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str], per_row: int = 3) -> None:
        super().__init__(accessibleName=name)
        grid, group = with_properties(QGridLayout(self), spacing=2), QButtonGroup(self)
        grid.setContentsMargins(0, 0, 0, 0)
        self.buttons = {
            value: button(text, partial(self.chosen.emit, value), "segment") for value, text in options.items()
        }
        for place, each in enumerate(self.buttons.values()):
            each.setCheckable(True)
            each.setAccessibleName(f"{name}: {each.text()}")
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            group.addButton(each)
            grid.addWidget(each, *divmod(place, per_row))

    def show_value(self, value: object) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int]) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def framed(layout: QLayout, kind: str = "") -> QFrame:
    result = with_properties(QFrame(), objectName=kind)
    result.setLayout(layout)
    return result


def scrolled(layout: QLayout, kind: str = "panel") -> QScrollArea:
    area = with_properties(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setWidget(framed(layout, kind))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Throttle(QObject):
    """Runs an update no more often than the interval, and during a drag never ahead of the picture."""

    def __init__(self, state: State, update: Any, interval: int = 150) -> None:
        """`update` is a method of the object that owns it."""
        super().__init__(update.__self__)
        self._state, self._update, self._wanted = state, update, False
        self._timer = QTimer(self, singleShot=True, interval=interval)
        self._timer.timeout.connect(self._catch_up)

    def ask(self) -> None:
        self._wanted = True
        if self._timer.isActive():
            return
        if self._state.draft:
            self._timer.start()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        if self._wanted:
            self._wanted = False
            self._timer.start()
            self._update()
