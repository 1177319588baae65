"""A stage's question, at the head of the side column."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton

from playground.core import PlaygroundError, number
from playground.engine.markup import escaped, plain
from playground.gui.widgets.basic import BY_TAB, button, clear, column, label, row, scrolled, with_properties
from playground.gui.widgets.fields import typed_share
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import RichLabel, TextArea
from playground.interaction.answering import Answering
from playground.interaction.state import State
from playground.lessons import rules
from playground.lessons.lesson import MAX_TEXT
from playground.lessons.questions import Question

HOW = {
    "centres": "Click on the plot where you expect each. Click again to take one away.",
    "points": "Click the points that you expect. Click again to take one away.",
    "line": "Drag on the plot to draw it.",
}


class Choice(QFrame):
    """A button whose words wrap, and may hold mathematics."""

    def __init__(self, state: State, text: str, choose: Callable[[], object]) -> None:
        super().__init__()
        with_properties(self, objectName="choice", accessibleName=plain(text), focusPolicy=BY_TAB)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._text, self._choose, self._words = (
            text,
            choose,
            RichLabel(state, "", 15 if state.display.presenting else 13),
        )
        self.setLayout(column(self._words, margins=(8, 4)))
        self.mark("")

    def mark(self, outcome: str) -> None:
        self._words.show_text({"right": "✓  ", "wrong": "×  ", "": ""}[outcome] + self._text)
        if self.property("outcome") != outcome:
            self.setProperty("outcome", outcome)
            self.style().polish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self._choose()
        else:
            event.ignore()


class QuestionCard(QFrame):
    resized = Signal()

    def __init__(self, state: State, answering: Answering) -> None:
        super().__init__()
        self.setObjectName("question")
        self._state, self._answering = state, answering
        self._built_for: object = None
        self._height_for: tuple[int, int] = (0, 0)
        self.prompt, self.feedback = RichLabel(state, "Question", 14, bold=True), RichLabel(state, "Feedback", 13)
        self.how, self._choices, self.choices = label(kind="caption", wrap=True), column(spacing=4), list[Choice]()
        self.entry = with_properties(QLineEdit(placeholderText="Your number"), accessibleName="Your number")
        self.entry.returnPressed.connect(partial(state.messages.attempt, self._check))
        self.entry.textEdited.connect(self._on_typing)
        self.writing = with_properties(TextArea(tabChangesFocus=True), accessibleName="Your answer", fixedHeight=110)
        self.writing.textChanged.connect(self._on_writing)

        def command(text: str, action: Callable[[], object], kind: str = "flat") -> QPushButton:
            return button(text, partial(state.messages.attempt, action), kind)

        self._buttons = {
            "hint": command("Hint", answering.show_hint),
            "solution": command("Solution", answering.show_solution),
            "mine": command("My answer", answering.show_my_answer),
            "again": command("Try again", answering.try_again),
            "keep": command("Keep as the solution", answering.keep_solution, "primary"),
            "check": command("Check", self._check, "primary"),
        }
        parts = (self.prompt, self.how, self._choices, self.entry, self.writing, self.feedback, None)
        self._body = column(*parts, spacing=5)
        self._area = scrolled(self._body, "paper")
        self._foot = row(*list(self._buttons.values())[:4], None, *list(self._buttons.values())[4:], spacing=2)
        self.setLayout(column(self._area, self._foot, margins=(10, 6), spacing=4))
        listen(self._refresh, answering.changed)
        self._refresh()

    def wanted_height(self, width: int) -> int:
        self.ensurePolished()
        return self._body.totalHeightForWidth(width - 38) + self._foot.sizeHint().height() + 22

    def _check(self) -> None:
        if self._answering.question and self._answering.question.kind == "number":
            self._answering.give(number=typed_share(self.entry.text()))
        else:
            self._answering.check_guess()

    def _on_typing(self, text: str) -> None:
        with suppress(PlaygroundError):
            self._answering.jot(number=typed_share(text))

    def _on_writing(self) -> None:
        if self._built_for and self._answering.question:
            self._answering.write(self.writing.toPlainText()[:MAX_TEXT])

    def _build(self, question: Question) -> None:
        state, answering, answer = self._state, self._answering, self._answering.answer
        clear(self._choices)
        self.choices = [
            Choice(state, option.text, partial(state.messages.attempt, partial(answering.give, choice=place)))
            for place, option in enumerate(question.options if question.kind == "choose" else ())
        ]
        for choice in self.choices:
            self._choices.addWidget(choice)
            choice.show()
        self.entry.setText(f"{answer.number:g}" if answer and answer.number is not None else "")
        self.writing.setPlainText(answer.text if answer else "")
        self.prompt.show_text(question.prompt)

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
        for place, choice in enumerate(self.choices):
            is_right, is_chosen = question.options[place].right, attempt.choice == place
            choice.mark("right" if is_right and (is_chosen or solution) else "wrong" if is_chosen else "")
        is_guessing = kind == "predict" and not (verdict or solution)
        freedoms = f"You may change {rules.in_words(question.freedoms, stage.scene)}." if question.freedoms else ""
        recording = "Reach the goal, then keep that as its solution." * answering.is_recording
        self.how.setText(HOW[question.target] if is_guessing else recording or freedoms)
        self.how.setVisible(bool(self.how.text()))
        self.entry.setVisible(kind == "number")
        self.writing.setVisible(kind == "write")
        self.feedback.show_text("\n".join(filter(None, self._feedback(question))))
        is_met = bool(verdict and verdict.right)
        for name, is_shown in {
            "hint": question.hint and not (attempt.shows_hint or is_met or solution),
            "solution": not solution and (question.solution or question.solved or self._state.display.presenting),
            "mine": kind == "goal" and answer and answer.seemed_right and not is_met,
            "again": kind == "predict" and (attempt.guess or verdict or solution),
            "keep": answering.is_recording and is_met,
            "check": kind == "number" or (is_guessing and attempt.guess),
        }.items():
            self._buttons[name].setVisible(bool(is_shown))
        if (height := (self.width(), self.wanted_height(self.width()))) != self._height_for:
            self._height_for = height
            self.resized.emit()

    def _feedback(self, question: Question) -> list[str]:
        attempt, lines = self._answering.attempt, []
        if (verdict := attempt.verdict) and question.kind == "goal":
            lines += ["**✓ Goal reached.**" * verdict.right, verdict.feedback]
        elif verdict:
            lines.append(f"**{'✓ Right.' if verdict.right else '× Not yet.'}** {verdict.feedback}")
        if attempt.shows_hint and not (verdict and verdict.right):
            lines.append(f"*Hint:* {question.hint}")
        if solution := attempt.solution:
            value = "" if solution.number is None else f"**{escaped(number(solution.number, 4))}.** "
            why = "" if solution.choice is None else question.options[solution.choice].feedback
            lines.append(value + (question.solution or why))
        return lines
