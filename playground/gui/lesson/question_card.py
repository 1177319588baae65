"""A stage's question."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QWidget

from playground.core import number
from playground.engine.arithmetic import as_typed
from playground.engine.markup import escaped
from playground.gui.lesson.answer_controls import Choice, GuessKeys
from playground.gui.lesson.cell_grid import CellGrid
from playground.gui.widgets.basic import button, clear, column, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import RichLabel, TextArea
from playground.interaction.commands.stages import count_hands
from playground.interaction.session import Session
from playground.lessons import rules
from playground.lessons.questions import Answer, Question

HOW = {
    "centres": "Click on the plot where you expect each. Click again to take one away.",
    "points": "Click the points that you expect. Click again to take one away.",
    "line": "Drag on the plot to draw it.",
}
WHY_ID = "This question gives each student their own points. Type your ID as your teacher has it."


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
        self.entry = with_properties(
            QLineEdit(placeholderText="A number, or a sum such as 2 * 0.3 + 1"), accessibleName="Your number"
        )
        self.entry.returnPressed.connect(partial(state.messages.attempt, self._check))
        self.entry.textEdited.connect(answering.jot_number)
        self.student_id = QLineEdit(placeholderText="Your student ID", maxLength=200)
        self.student_id.setAccessibleName("Your student ID")
        self.student_id.returnPressed.connect(partial(state.messages.attempt, self._identify))
        self.writing = with_properties(TextArea(tabChangesFocus=True), accessibleName="Your answer", fixedHeight=110)
        self.writing.textChanged.connect(self._on_writing)
        self.grid = CellGrid()
        self.grid.edited.connect(lambda text: answering.jot(text=text))
        self.grid.finished.connect(partial(state.messages.attempt, self._check))

        def command(text: str, action: Callable[[], object], kind: str = "flat") -> QPushButton:
            return button(text, partial(state.messages.attempt, action), kind)

        self._buttons = {
            "hint": command("Hint", answering.show_hint),
            "solution": command("Solution", answering.show_solution),
            "mine": command("My answer", answering.show_my_answer),
            "hands": command("Show of hands", self._count_hands),
            "again": command("Try again", answering.try_again),
            "clear": command("Clear", answering.try_again),
            "keep": command("Keep as the solution", answering.keep_solution, "primary"),
            "check": command("Check", self._check, "primary"),
            "save": command("Save answer", self._check, "primary"),
            "identify": command("Get my points", self._identify, "primary"),
        }
        parts = (self.prompt, self.how, self.keys, self._choices, self.student_id, self.entry, self.writing, self.grid)
        aids, main = list(self._buttons.values())[:6], list(self._buttons.values())[6:]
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

    def _check(self) -> None:
        kind = self._answering.question and self._answering.question.kind
        if kind == "number":
            self._answering.give_number(self.entry.text())
        elif kind == "cells":
            self._answering.give(text=self.grid.text)
        elif kind == "goal":
            self._answering.give()
        else:
            self._answering.check_guess()

    def _identify(self) -> None:
        self._documents.identify(self.student_id.text())

    def _on_writing(self) -> None:
        if self._built_for and self._answering.question:
            self._answering.write(self.writing.toPlainText())

    def _build(self, question: Question) -> None:
        state, answering, answer = self._state, self._answering, self._answering.answer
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
        answer = answer if answering.is_on_own_points else None
        self.entry.setText(answer.text or ("" if answer.number is None else as_typed(answer.number)) if answer else "")
        self.writing.setPlainText(answer.text if answer else "")
        self.prompt.show_text(question.prompt)
        self.grid.show_cells(None, "")
        if question.kind == "cells":
            # It takes a fit, which must not hold up the change of stage that is being announced.
            QTimer.singleShot(0, self, partial(state.messages.attempt, self._fetch_cells))

    def _fetch_cells(self) -> None:
        answer = self._answering.answer if self._answering.is_on_own_points else None
        self.grid.show_cells(self._answering.cells(), answer.text if answer else "")
        self._order_tabs()
        self._refresh()

    def _refresh(self) -> None:
        answering, question, stage = self._answering, self._answering.question, self._state.stage
        if not (question and stage):
            return
        attempt, answer, kind = answering.attempt, answering.answer, question.kind
        if (key := (question, id(attempt), self._state.display.presenting)) != self._built_for:
            self._built_for = None
            self._build(question)
            self._built_for, self._attempt = key, attempt  # which keeps its id from being used again
        verdict, solution = attempt.verdict, attempt.solution
        for_marks, needs_id = answering.is_for_marks, answering.needs_id
        for place, choice in enumerate(self.choices):
            is_right, is_chosen = question.options[place].right, attempt.choice == place
            outcome = "right" if is_right and (is_chosen or solution) else "wrong" * is_chosen
            choice.mark("chosen" * is_chosen if for_marks else outcome)
        is_guessing = kind == "predict" and not (verdict or solution)
        freedoms = f"You may change {rules.in_words(question.freedoms, stage.scene)}." if question.freedoms else ""
        recording = "Reach the goal, then keep that as its solution." * answering.is_recording
        how = WHY_ID if needs_id else recording or freedoms
        self.keys.say(HOW[question.target])
        self.keys.setVisible(is_guessing and not needs_id)
        self._show_hands()
        worth = f"{number(question.weight)} mark{'s' * (question.weight != 1)}. " * for_marks
        self.how.setText(f"{worth}{how}".strip())
        self.how.setVisible(bool(self.how.text()))
        self.student_id.setVisible(needs_id)
        self.entry.setVisible(kind == "number" and not needs_id)
        self.writing.setVisible(kind == "write" and not needs_id)
        self.grid.setVisible(kind == "cells" and not needs_id)
        if cells := self.grid.cells:
            if solution and self.grid.text != solution.text:
                self.grid.show_cells(cells, solution.text)
            is_checked = verdict and answer and not (answer.is_unchecked or solution)
            self.grid.mark_wrong(list(cells.faults(self.grid.text))[:1] if is_checked else ())
        self.feedback.show_text("" if needs_id else "\n".join(filter(None, self._feedback(question))))
        is_met, is_elsewhere = bool(verdict and verdict.right), kind == "goal" and not answering.shows_my_answer
        for name, is_shown in {
            "hint": question.hint and not (attempt.shows_hint or is_met or solution),
            "solution": not solution and answering.may_show_solution,
            "mine": is_elsewhere and answer and (answer.scene if for_marks else answer.seemed_right and not is_met),
            "hands": self.choices and self._state.display.presenting and not (self._is_counting or solution),
            "again": ((attempt.guess or verdict or solution) if kind == "predict" else solution and question.varies)
            and not for_marks,
            "clear": attempt.guess and for_marks,
            "keep": answering.is_recording and is_met,
            "check": (kind in ("number", "cells") or (is_guessing and attempt.guess)) and not for_marks,
            "save": kind in ("number", "goal", "cells") and for_marks,
        }.items():
            self._buttons[name].setVisible(bool(is_shown) and not needs_id)
        self._buttons["identify"].setVisible(needs_id)

    def _feedback(self, question: Question) -> list[str]:
        attempt, lines = self._answering.attempt, []
        if (verdict := attempt.verdict) and question.kind == "goal":
            lines += ["**✓ Goal reached.**" * verdict.right, verdict.feedback]
        elif verdict:
            lines.append(f"**{'✓ Right.' if verdict.right else '× Not yet.'}** {verdict.feedback}")
        if self._answering.is_outdated:
            lines.append("**This question has changed since you answered it.** Answer it again.")
        elif self._answering.is_for_marks and (answer := self._answering.answer) and answer.is_given:
            lines.append(self._saved(question, answer))
        if attempt.shows_hint and not (verdict and verdict.right):
            lines.append(f"*Hint:* {question.hint}")
        if solution := attempt.solution:
            value = "" if solution.number is None else f"**{escaped(number(solution.number, 4))}.** "
            why = "" if solution.choice is None else question.options[solution.choice].feedback
            lines.append(value + (question.solution or why))
        return lines

    def _saved(self, question: Question, answer: Answer) -> str:
        if question.kind == "number" and answer.number is None:
            return "That cannot be read as a number yet."
        if question.kind == "goal" and not self._answering.shows_my_answer:
            return "Your saved answer has other settings than these."
        return "Your answer is saved."
