"""Where an author writes a stage's derivation. Each change goes into the lesson at once."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from playground.engine.frame import PaneFrame
from playground.gui.lesson.derivation_view import DerivationView
from playground.gui.widgets.basic import (
    Dropdown,
    button,
    clear,
    column,
    framed,
    label,
    row,
    scrolled,
    switch,
    with_properties,
)
from playground.gui.widgets.flow import Flow
from playground.interaction.commands.builder import change_stage
from playground.interaction.state import State
from playground.lessons.derivation import MAX_LINES, Line, lights_to_offer
from playground.qt.rich_text import LONGEST_FORMULA, bad_formulas

HOW = r"LaTeX, such as \frac{1}{n} \sum_i \lit{(h_i - y_i)} x_i. What stands in \lit{…} is lit with the picture."


class DerivationDialog(QDialog):
    def __init__(self, parent: QWidget, state: State, frame: PaneFrame) -> None:
        super().__init__(parent)
        self.setWindowTitle("Derivation")
        assert state.stage
        self._state, self._frame, self._at, self._lines = state, frame, 0, list(state.stage.derivation or [Line("")])
        self.preview = DerivationView(state, self._open)
        self.math = with_properties(QLineEdit(maxLength=LONGEST_FORMULA - 60), accessibleName="Mathematics")
        self.why = with_properties(QLineEdit(placeholderText="Why it follows", maxLength=1000), accessibleName="Reason")
        self.step = with_properties(QSpinBox(minimum=-1, maximum=1000), specialValueText="Stays", accessibleName="Step")
        self.math.textEdited.connect(lambda text: self._change(math=text))
        self.why.textEdited.connect(lambda text: self._change(why=text))
        self.step.valueChanged.connect(lambda step: self._change(step=None if step < 0 else step))
        self.figure = Dropdown(
            "Live number", {"": "Put in a live number…"} | {each.id: each.label for each in frame.facts}
        )
        self.figure.chosen.connect(self._put_figure)
        self.reason, form = label(HOW, "muted", wrap=True), QFormLayout()
        for name, field in {
            "Mathematics": self.math,
            "Reason": self.why,
            "": self.figure,
            "Timeline": self.step,
        }.items():
            form.addRow(name, field)
        self._lights = {heading: Flow() for heading in lights_to_offer(frame)}
        for heading, chips in self._lights.items():
            form.addRow(heading, framed(chips))
        self._later = QTimer(self, singleShot=True, interval=250)
        self._later.timeout.connect(self._show)
        moves = (button(text, partial(self._move, way), "flat") for text, way in (("Earlier", -1), ("Later", 1)))
        done = button("Done", self.accept, "primary")
        foot = row(button("Add a line", self._add), *moves, button("Remove", self._remove, "flat"), None, done)
        editor = framed(column(form, self.reason, None, foot, margins=(16, 14), spacing=10))
        self.setLayout(row(scrolled(column(self.preview, None, margins=(14, 14))), editor, spacing=0))
        self.resize(min(940, parent.width() - 40), min(480, parent.height() - 40))
        self._open(0)

    def _open(self, place: int) -> None:
        self._at, line = place, self._lines[place]
        self.math.setText(line.math)
        self.why.setText(line.why)
        self.step.setValue(-1 if line.step is None else line.step)
        marks, columns = lights_to_offer(self._frame).values()
        marks += [name for name in line.lights if name not in (*marks, *columns)]
        for chips, names in zip(self._lights.values(), (marks, columns), strict=True):
            clear(chips)
            for name in names:
                chips.addWidget(chip := switch(name, partial(self._light, name)))
                chip.setChecked(name in line.lights)
        self.math.setFocus()
        self._store()

    def _light(self, name: str, on: bool) -> None:
        others = tuple(each for each in self._lines[self._at].lights if each != name)
        self._change(lights=(*others, name) if on else others)

    def _put_figure(self, key: str) -> None:
        if key:
            self.math.insert(f"{{{{{key}}}}}")
            self._change(math=self.math.text())
        self.figure.show_value("")

    def _change(self, **changes: object) -> None:
        self._lines[self._at] = replace(self._lines[self._at], **changes)  # type: ignore[arg-type]
        self._store()

    def _add(self) -> None:
        if len(self._lines) < MAX_LINES:
            self._lines.insert(self._at + 1, Line(""))
            self._open(self._at + 1)

    def _remove(self) -> None:
        del self._lines[self._at]
        self._lines = self._lines or [Line("")]
        self._open(min(self._at, len(self._lines) - 1))

    def _move(self, way: int) -> None:
        if 0 <= (place := self._at + way) < len(self._lines):
            self._lines.insert(place, self._lines.pop(self._at))
            self._open(place)

    def _store(self) -> None:
        lines, stage = tuple(line for line in self._lines if line.math.strip() or line.why.strip()), self._state.stage
        if stage and lines != stage.derivation:
            headings = {heading for table in self._frame.tables for heading in table.columns}
            lights_a_column = any(name in headings for line in lines for name in line.lights)
            change_stage(
                self._state, typed=True, derivation=lines, shows_working=stage.shows_working or lights_a_column
            )
        self._later.start()

    def _show(self) -> None:
        values, line = self._frame.values, self._lines[self._at]
        self.preview.show_lines(
            [each if each.math or each.why else Line("", "…") for each in self._lines], self._at, values
        )
        flaw = next(bad_formulas(f"{line.formula(values)}\n{line.why}"), "")
        self.reason.setText(flaw.replace("\\displaystyle ", "").replace("{}$", "$") or HOW)
