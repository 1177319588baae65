"""The house style's dialog."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPushButton, QWidget

from playground.core import PlaygroundError
from playground.core.parameters import Number
from playground.engine.arithmetic import as_typed, typed_number
from playground.engine.house_style import LETTERS, HouseStyle
from playground.gui.preferences import remember_house
from playground.gui.widgets import prompts
from playground.gui.widgets.basic import Dropdown, button, column, framed, label, row, with_properties
from playground.gui.widgets.fields import NumberField
from playground.interaction.commands.builder import change_lesson
from playground.interaction.commands.view import set_limits
from playground.interaction.state import State

MARKER_SIZE = Number(name="marker size", label="Marker size", help="A multiple of the usual size.", low=0.5, high=2.5)
CLASSES = 8


class HouseStyleDialog(QDialog):
    """Each change shows at once in the window behind it."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setWindowTitle("House style")
        self._state, self.house = state, state.display.house
        self.swatches: dict[tuple[str, int], QPushButton] = {
            (part, place): button("", partial(self._pick, part, place), "small", f"{name} {place + 1}")
            for part, name, size in (("colours", "Class", CLASSES), ("pens", "Pen", 3))
            for place in range(size)
        }
        self.letter, self.marker_size = Dropdown("Coefficients", LETTERS), NumberField(MARKER_SIZE)
        self.letter.chosen.connect(lambda letter: self._change(letter=letter))
        self.marker_size.changed.connect(lambda size, _: self._change(marker_size=size))
        names = ("x from", "x to", "y from", "y to")
        self.limits = [with_properties(QLineEdit(placeholderText=name), accessibleName=name) for name in names]
        form, buttons = QFormLayout(), QDialogButtonBox.StandardButton
        for name, part in (("Classes", "colours"), ("Pens", "pens")):
            form.addRow(name, framed(row(*(each for key, each in self.swatches.items() if key[0] == part), None)))
        form.addRow("Coefficients", self.letter)
        form.addRow("Limits of a new plot", framed(row(*self.limits)))
        box = QDialogButtonBox(buttons.Ok | buttons.Cancel)
        box.addButton(button("Defaults", partial(self._show, HouseStyle())), QDialogButtonBox.ButtonRole.ResetRole)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        self.reason = label(
            "This lesson will carry the style to whoever opens it." * state.content.building, "muted", True
        )
        self.setLayout(column(form, self.marker_size, self.reason, box, margins=(16, 14), spacing=10))
        self._show(self.house)

    def _now(self, part: str) -> tuple[str, ...]:
        theme = self._state.display.theme
        return theme.groups if part == "colours" else theme.pens

    def _pick(self, part: str, place: int) -> None:
        picker = QColorDialog(QColor(self._now(part)[place]), self)
        if prompts.answer(picker):
            colours = list(self._now(part)[: max(len(getattr(self.house, part)), place + 1)])
            colours[place] = picker.selectedColor().name()
            self._change(**{part: tuple(colours)})

    def _change(self, **changes: object) -> None:
        self._show(replace(self.house, **changes), with_limits=False)  # type: ignore[arg-type]

    def _show(self, house: HouseStyle, with_limits: bool = True) -> None:
        self.house = house
        self._state.display.lend_house(house)
        self.letter.show_value(house.letter)
        self.marker_size.show_value(house.marker_size)
        for (part, place), swatch in self.swatches.items():
            (patch := QPixmap(18, 18)).fill(QColor(self._now(part)[place]))
            swatch.setIcon(QIcon(patch))
        for place, entry in enumerate(self.limits if with_limits else ()):
            entry.setText(as_typed(house.limits[place]) if house.limits else "")

    def accept(self) -> None:
        state = self._state
        try:
            house = replace(self.house, limits=tuple(typed_number(each.text()) for each in self.limits if each.text()))
        except PlaygroundError as problem:
            self.reason.setText(str(problem))
            return
        remember_house(house)
        state.display.set_house(house)
        state.display.lend_house(None)
        if state.content.building:
            change_lesson(state, house=None if house == HouseStyle() else house)
        if house.limits and not len(state.data):
            set_limits(state, house.limits)
        super().accept()

    def reject(self) -> None:
        self._state.display.lend_house(self._state.lesson.house if self._state.lesson else None)
        super().reject()
