"""Where an author writes a stage's question."""

import secrets
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from playground.core import Fact, PlaygroundError, Table
from playground.engine.arithmetic import as_typed, typed_number
from playground.gui.widgets.basic import Dropdown, button, check_box, clear, column, framed, label, with_properties
from playground.gui.widgets.flow import Flow
from playground.lessons.cells import Cells
from playground.lessons.judging import is_share
from playground.lessons.questions import (
    FREEDOMS,
    KINDS,
    MAX_CONDITIONS,
    MOMENTS,
    RELATIONS,
    TARGETS,
    Condition,
    Option,
    Question,
    require_whole,
)  # fmt: skip

USUAL_OPTIONS = 5


def _line(name: str, text: str = "", hint: str = "") -> QLineEdit:
    return with_properties(QLineEdit(text, placeholderText=hint), accessibleName=name, cursorPosition=0)


def _form(*rows: tuple[str, QWidget]) -> QFormLayout:
    (form := QFormLayout()).setContentsMargins(0, 0, 0, 0)
    for name, field in rows:
        form.addRow(label(name), field)
    return form


def _grid(rows: list[tuple[QWidget, ...]]) -> QGridLayout:
    (grid := QGridLayout()).setContentsMargins(0, 0, 0, 0)
    for down, parts in enumerate(rows):
        for across, part in enumerate(parts):
            grid.addWidget(part, down, across)
    return grid


class QuestionDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        given: Question | None,
        facts: list[Fact],
        tables: dict[str, list[Table]],
        parameters: dict[str, str],
        can_vary: bool,
    ) -> None:
        """`parameters` are the labels of those that a learner could be allowed to change. `tables` are by moment."""
        super().__init__(parent)
        self.setWindowTitle("Question")
        self._old = old = given or Question(secrets.token_hex(4), "choose", "")
        self.question: Question | None = None
        """Once it is accepted. None takes the question away."""
        self._facts = {fact.id: fact for fact in facts if fact.number is not None}
        named = [old.fact, *(each.fact for each in old.conditions)]
        figures = {key: key for key in named if key} | {
            key: f"{fact.label} (now {fact.value})" for key, fact in self._facts.items()
        }
        self.kind = self._dropdown("Kind", KINDS, old.kind)
        self.kind.chosen.connect(self._refresh)
        self.texts = {
            key: _line(name, getattr(old, key), hint)
            for key, name, hint in (
                ("prompt", "Question", "It may hold $x^2$, **bold** and *italics*"),
                ("hint", "Hint", "Shown on request"),
                ("solution", "Solution", "Left out of the students' copy"),
            )
        }
        options = [*old.options, *[Option("")] * max(USUAL_OPTIONS - len(old.options), 0)]
        self.options = [
            (
                with_properties(
                    check_box("Right", bool), checked=option.right, accessibleName=f"Choice {place} is right"
                ),
                _line(f"Choice {place}", option.text, f"Choice {place}"),
                _line(f"Feedback {place}", option.feedback, "Why it is wrong, or right"),
            )
            for place, option in enumerate(options, start=1)
        ]
        self.fact = self._dropdown("Checked against", {"": "The number below", **figures}, old.fact)
        self.fact.chosen.connect(self._refresh)
        self.value = _line("Right number", self._typed(old.value, old.is_share))
        self.weight = _line("Marks", as_typed(old.weight))
        self.may_step = with_properties(
            check_box("The timeline may go on before it is answered", bool), checked=old.may_step
        )
        self.varies = check_box("Give each student other points, drawn from their ID, and again for a second try", bool)
        with_properties(self.varies, checked=old.varies and can_vary, enabled=can_vary)
        self.varies.setToolTip(
            "It needs a generated dataset, whose points have not been edited, or up to 20 whole-numbered points"
        )
        self.tolerance = _line(
            "Tolerance",
            self._typed(old.tolerance, old.is_share or self._is_share(old.fact)),
            "Such as 0.05, or 2% for a share",
        )
        self.target = self._dropdown("The learner is to", TARGETS, old.target)
        self.moment = self._dropdown("As the model has it", MOMENTS, old.moment)
        self.pass_mark = _line("Pass mark", f"{100 * old.pass_mark:g}%")
        self._tables = {f"{moment} {table.id}": table for moment, found in tables.items() for table in found}
        titles = {key: f"{table.title}, {MOMENTS[key.split()[0]]}" for key, table in self._tables.items()}
        self.table = self._dropdown(
            "Table", titles, f"{old.moment} {old.table}" if old.table else next(iter(titles), "")
        )
        self.table.chosen.connect(self._offer_columns)
        self._column_boxes, self.columns = Flow(), dict[str, QCheckBox]()
        self._offer_columns()
        conditions = [*old.conditions, *[None] * (MAX_CONDITIONS - len(old.conditions))][: len(old.conditions) + 2]
        self.conditions = [
            (
                self._dropdown(f"Figure {place}", {"": "", **figures}, each.fact if each else ""),
                self._dropdown(f"Relation {place}", RELATIONS, each.relation if each else "<"),
                _line(f"Aim {place}", self._typed(each.value, self._is_share(each.fact)) if each else ""),
            )
            for place, each in enumerate(conditions, start=1)
        ]
        freedoms = parameters | {name: words.capitalize() for name, words in FREEDOMS.items()}
        self.allowed = {
            name: with_properties(check_box(words, bool), checked=name in old.allowed)
            for name, words in freedoms.items()
        }
        self._lay_out(given is not None)

    def _offer_columns(self) -> None:
        clear(self._column_boxes)
        table = self._tables.get(str(self.table.value))
        headings = table.columns[table.given :] if table else ()
        chosen = set(self._old.columns) & set(headings) or headings
        self.columns = {each: with_properties(check_box(each, bool), checked=each in chosen) for each in headings}
        for box in self.columns.values():
            self._column_boxes.addWidget(box)

    def _lay_out(self, can_remove: bool) -> None:
        boxes = list(self.allowed.values())
        self._allowing = framed(
            column(
                label("The learner may change:"), _grid([tuple(boxes[at : at + 3]) for at in range(0, len(boxes), 3)])
            )
        )
        self.record = with_properties(check_box("Show the solution next, by reaching the goal", bool))
        self.record.setChecked(self._old.solved is None)
        (conditions := _grid(list(self.conditions))).setColumnStretch(0, 3)
        conditions.setColumnMinimumWidth(1, 100)
        conditions.setColumnStretch(2, 1)
        number, predict = (
            _form(*((each.accessibleName(), each) for each in parts))
            for parts in ((self.fact, self.value, self.tolerance), (self.target, self.moment, self.pass_mark))
        )
        self._pages = {
            "choose": framed(_grid(list(self.options))),
            "number": framed(number),
            "cells": framed(_form(("Table", self.table), ("To fill in", framed(self._column_boxes)))),
            "predict": framed(predict),
            "goal": framed(column(conditions, self.record)),
        }
        self.reason = label(kind="muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        if can_remove:
            remove = button("Remove", partial(self.done, QDialog.DialogCode.Accepted))
            buttons.addButton(remove, QDialogButtonBox.ButtonRole.ResetRole)
        first, last = (
            _form(*((each.accessibleName(), each) for each in parts))
            for parts in ((self.kind, self.texts["prompt"]), (self.texts["hint"], self.texts["solution"], self.weight))
        )
        parts = (
            first,
            *self._pages.values(),
            self._allowing,
            last,
            self.may_step,
            self.varies,
            None,
            self.reason,
            buttons,
        )
        self.setLayout(column(*parts, margins=(16, 14), spacing=10))
        self.resize(660, 560)
        self.texts["prompt"].setFocus()
        self._refresh()

    @staticmethod
    def _dropdown(name: str, options: dict[str, str], value: str) -> Dropdown:
        (made := Dropdown(name, options)).show_value(value)
        return made

    def _is_share(self, fact: object) -> bool:
        return fact in self._facts and is_share(self._facts[str(fact)])

    @staticmethod
    def _typed(value: float | None, is_a_share: bool) -> str:
        return "" if value is None else f"{100 * value:.12g}%" if is_a_share else as_typed(value)

    def _number(self, field: QLineEdit, is_a_share: bool = False) -> float:
        try:
            value = typed_number(field.text())
        except PlaygroundError as problem:
            raise PlaygroundError(f"{field.accessibleName()}: {problem}") from None
        return value / 100 if is_a_share and value > 1 and "%" not in field.text() else value

    def _refresh(self) -> None:
        self.reason.clear()
        for kind, page in self._pages.items():
            page.setVisible(kind == self.kind.value)
        self.may_step.setVisible(self.kind.value in ("choose", "number"))
        self.value.setEnabled(not self.fact.value)
        self.varies.setVisible(replace(self._old, kind=str(self.kind.value), fact=str(self.fact.value)).may_vary)
        self._allowing.setVisible(self.kind.value == "goal" or (self.kind.value == "number" and bool(self.fact.value)))

    def _choices(self) -> tuple[Option, ...]:
        """A choice keeps its identity when it is retyped in another row, or reworded in its own."""
        written, options = [text.text() for _, text, _ in self.options], []
        moved = {option.text: option.id for option in self._old.options if option.text in written}
        for (right, text, why), old in zip_longest(self.options, self._old.options):
            own = old.id if old and old.text not in written else secrets.token_hex(5)
            options.append(Option(text.text(), why.text(), right.isChecked(), moved.pop(text.text(), own)))
        return tuple(option for option in options if option.text.strip())

    def _written(self) -> Question:
        kind, texts = str(self.kind.value), {key: field.text() for key, field in self.texts.items()}
        allowed = tuple(name for name, box in self.allowed.items() if box.isChecked())
        question = replace(self._old, kind=kind, allowed=allowed, **texts)  # type: ignore[arg-type]
        varies = self.varies.isChecked() and not self.varies.isHidden()
        question = replace(
            question, weight=self._number(self.weight), varies=varies, may_step=self.may_step.isChecked()
        )
        if kind == "choose":
            return replace(question, options=self._choices())
        if kind == "number":
            fact = str(self.fact.value)
            value, in_per_cent = (None, False) if fact else (self._number(self.value), "%" in self.value.text())
            is_a_share = in_per_cent or self._is_share(fact)
            tolerance = self._number(self.tolerance, is_a_share) if self.tolerance.text().strip() else 0.0
            return replace(question, fact=fact, value=value, tolerance=tolerance, is_share=in_per_cent)
        if kind == "cells":
            moment, _, table = str(self.table.value or "now ").partition(" ")
            columns = tuple(heading for heading, box in self.columns.items() if box.isChecked())
            if not columns:
                raise PlaygroundError("Choose a table, and tick the columns to fill in.")
            question = replace(question, table=table, moment=moment, columns=columns, tolerance=0.0)
            return Cells.among([self._tables[str(self.table.value)]], question).question
        if kind == "predict":
            target, moment = str(self.target.value), str(self.moment.value)
            return replace(question, target=target, moment=moment, pass_mark=self._number(self.pass_mark, True))
        conditions = (
            Condition(str(fact.value), str(relation.value), self._number(aim, self._is_share(fact.value)))
            for fact, relation, aim in self.conditions
            if fact.value
        )
        return replace(question, conditions=tuple(conditions)) if kind == "goal" else question

    def accept(self) -> None:
        try:
            require_whole(question := self._written())
        except PlaygroundError as problem:
            self.reason.setText(str(problem))
        else:
            self.question = question
            super().accept()
