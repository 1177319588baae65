"""A stage's question."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from playground.gui.lesson.answer_controls import Choice, GuessKeys
from playground.gui.lesson.cell_grid import CellGrid
from playground.gui.widgets.basic import button, clear, column, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import RichLabel, TextArea
from playground.interaction.commands.stages import count_hands
from playground.interaction.session import Session
from playground.interaction.shown.question import AIDS, HOW_TO_GUESS, NUMBER_HINT, VERDICTS, ShownQuestion
from playground.lessons.questions import Question


class QuestionCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("question")
        state, answering, self._documents = session.state, session.answering, session.documents
        self._state, self._answering = state, answering
        self._built_for: object = None
        self._is_counting = False
        self.keys = GuessKeys(session)
        self.prompt, self.feedback = RichLabel(state, "Question", 14, bold=True), RichLabel(state, "Feedback", 13)
        self.how, self._choices, self.choices = label(kind="caption", wrap=True), column(spacing=4), list[Choice]()
        self.entry = with_properties(QLineEdit(placeholderText=NUMBER_HINT), accessibleName="Your number")
        self.entry.returnPressed.connect(partial(self._press, "check"))
        self.entry.textEdited.connect(answering.jot_number)
        self.student_id = QLineEdit(placeholderText="Your student ID", maxLength=200)
        self.student_id.setAccessibleName("Your student ID")
        self.student_id.returnPressed.connect(partial(self._press, "identify"))
        self.writing = with_properties(TextArea(tabChangesFocus=True), accessibleName="Your answer", fixedHeight=110)
        self.writing.textChanged.connect(self._on_writing)
        self.grid = CellGrid()
        self.grid.edited.connect(lambda text: answering.jot(text=text))
        self.grid.finished.connect(partial(self._press, "check"))

        self._buttons = {
            name: button(text, partial(self._press, name), "flat" if name in AIDS else "primary")
            for name, text in (AIDS | VERDICTS).items()
        }
        self._hands = button("Show of hands", self._count_hands, "flat")
        parts = (self.prompt, self.how, self.keys, self._choices, self.student_id, self.entry, self.writing, self.grid)
        aids, main = [*map(self._buttons.get, AIDS), self._hands], map(self._buttons.get, VERDICTS)
        self.setLayout(column(*parts, self.feedback, row(*aids, None, *main, spacing=2), margins=(10, 8), spacing=5))
        listen(self._refresh, answering.changed)
        listen(self._show_hands, state.changed)
        self._refresh()

    @property
    def first_control(self) -> QWidget | None:
        choices = [self.choices[at] for at in self._answering.attempt.order[: len(self.choices)]]
        parts = (self.keys, *choices, self.student_id, self.entry, self.writing, *self.grid.entries.values())
        return next((part for part in parts if part.isVisible()), None) if self._answering.is_open else None

    def _order_tabs(self) -> None:
        choices = [self.choices[at] for at in self._answering.attempt.order[: len(self.choices)]]
        fields = (self.student_id, self.entry, self.writing, *self.grid.entries.values())
        parts = (self.keys, *choices, *(each.hands for each in choices), *fields, *self._buttons.values())
        for before, after in pairwise(parts):
            QWidget.setTabOrder(before, after)

    def _count_hands(self) -> None:
        self._is_counting = True
        self._refresh()
        self.choices[0].hands.setFocus()
        self.choices[0].hands.selectAll()

    def _show_hands(self) -> None:
        hands = self._state.scene.hands if self._state.display.presenting else ()
        for choice, raised in zip(self.choices, [*hands, *[0] * len(self.choices)], strict=False):
            choice.show_hands(raised, sum(hands), self._is_counting)

    def _press(self, name: str) -> None:
        state = self._state
        if name == "identify":
            state.messages.attempt(partial(self._documents.identify, self.student_id.text()))
        else:
            typed = self.grid.text if self.grid.cells else self.entry.text()
            state.messages.attempt(partial(ShownQuestion(state, self._answering).press, name, typed))

    def _on_writing(self) -> None:
        if self._built_for and self._answering.question:
            self._answering.write(self.writing.toPlainText())

    def _build(self, question: Question) -> None:
        state, answering = self._state, self._answering
        clear(self._choices)
        self.choices = [
            Choice(state, option.text, partial(state.messages.attempt, partial(answering.give, choice=place)))
            for place, option in enumerate(question.options if question.kind == "choose" else ())
        ]
        for place in answering.attempt.order[: len(self.choices)]:
            self._choices.addWidget(choice := self.choices[place])
            choice.hands.valueChanged.connect(partial(count_hands, state, place))
            choice.show()
        self._is_counting = False
        self._order_tabs()
        self.entry.setText(typed := ShownQuestion(state, answering).typed)
        self.writing.setPlainText(typed)
        self.prompt.show_text(question.prompt)
        self.grid.show_cells(None, "")
        if question.kind == "cells":
            # It takes a fit, which must not hold up the change of stage that is being announced.
            QTimer.singleShot(0, self, partial(state.messages.attempt, self._fetch_cells))

    def _fetch_cells(self) -> None:
        if not self._answering.question:
            return
        self.grid.show_cells(self._answering.cells(), ShownQuestion(self._state, self._answering).typed)
        self._order_tabs()
        self._refresh()

    def _refresh(self) -> None:
        answering, question, stage = self._answering, self._answering.question, self._state.stage
        if not (question and stage):
            return
        attempt = answering.attempt
        if (key := (question, id(attempt), self._state.display.presenting)) != self._built_for:
            self._built_for = None
            self._build(question)
            self._built_for, self._attempt = key, attempt  # which keeps its id from being used again
        shown, needs_id = ShownQuestion(self._state, answering), answering.needs_id
        for place, choice in enumerate(self.choices):
            choice.mark(shown.outcome(place))
        self.keys.say(HOW_TO_GUESS[question.target])
        self.keys.setVisible(shown.is_guessing)
        self._show_hands()
        self.how.setText(shown.how)
        self.how.setVisible(bool(shown.how))
        self.student_id.setVisible(needs_id)
        for field, its_kind in ((self.entry, "number"), (self.writing, "write"), (self.grid, "cells")):
            field.setVisible(question.kind == its_kind and not needs_id)
        if self.grid.cells and attempt.solution and self.grid.text != attempt.solution.text:
            self.grid.show_cells(self.grid.cells, attempt.solution.text)
        self.grid.mark_wrong(shown.wrong_cells)
        self.feedback.show_text(shown.feedback)
        offered = shown.buttons
        for name, each in self._buttons.items():
            each.setVisible(name in offered)
        may_count = self.choices and self._state.display.presenting and not (self._is_counting or attempt.solution)
        self._hands.setVisible(bool(may_count))
