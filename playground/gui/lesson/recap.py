"""The end of a lesson: what to remember, how each question went, handing in, and the next lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from playground.core import PlaygroundError
from playground.engine.markup import plain
from playground.gui.preferences import recall, remember
from playground.gui.widgets import prompts
from playground.gui.widgets.basic import button, column, framed, label, row, scrolled, with_properties
from playground.gui.widgets.texts import RichLabel
from playground.interaction.commands.course import following_entry
from playground.interaction.commands.stages import open_stage
from playground.interaction.session import Session
from playground.lessons.revising import outcome, tally
from playground.library.variants import normal_id

HAND_IN = "Save your answers to a file, and hand that file in."


class Recap(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recap")
        state, answering, self._documents = session.state, session.answering, session.documents
        self._answering, lesson = answering, state.lesson
        assert lesson
        self.then: Callable[[], object] = lambda: None
        """What was asked for, to do once it has closed."""
        title, recap = RichLabel(state, "Title", 17, bold=True), RichLabel(state, "Recap")
        body = column(title, recap, spacing=8)
        title.show_text(lesson.title)
        recap.show_text(HAND_IN if answering.is_for_marks else lesson.recap)
        if (done := tally([(lesson, answering.sheet)])).is_begun and not answering.is_for_marks:
            body.addWidget(label(f"{done.at_once} of {done.asked} right the first time", "strong"))
        for index, stage in enumerate(lesson.stages):
            if question := stage.question:
                how = outcome(stage, answering.sheet.answers.get(question.id), answering.is_for_marks)
                go = button(how, partial(self._leave, partial(open_stage, state, index)), tip="Go there")
                go.setFixedWidth(round(140 * state.display.scale))
                body.addLayout(line := row(go, prompt := RichLabel(state, f"Question of stage {index + 1}", 13)))
                line.setStretchFactor(prompt, 1)
                line.setAlignment(prompt, Qt.AlignmentFlag.AlignVCenter)
                prompt.show_text(question.prompt)
        body.addStretch(1)
        self.name = QLineEdit(answering.sheet.name or recall("student"), placeholderText="Your name", maxLength=200)
        self.note = with_properties(label(kind="muted", wrap=True), accessibleName="Note")
        self.name.setAccessibleName("Your name")
        self.student_id = QLineEdit(answering.sheet.student_id, placeholderText="Your student ID", maxLength=200)
        self.student_id.setAccessibleName("Your student ID")
        self._varies = bool(lesson.varies and lesson.handout)
        save = button("Save answers…", self._save, "primary" * answering.is_for_marks, "One file to hand in")
        handing_in = framed(row(self.name, self.student_id, save))
        go_on = button("Open answers…", self._open, "flat", "Go on from a file of answers that you saved")
        foot = row(button("Start over", self._start_over, "flat"), go_on, None, button("Close", self.reject))
        if missed := self._documents.missed([lesson]):
            review = partial(self._leave, partial(self._documents.review, [lesson]))
            foot.addWidget(button(f"Review {len(missed)} missed", review))
        if following := following_entry(state):
            words = f"Next: {plain(following.lesson.title)[:40]}"
            foot.addWidget(
                next_lesson := button(words, partial(self._leave, self._documents.open_next_lesson), "primary")
            )
            next_lesson.setDefault(True)
            next_lesson.setFocus()
        self._hand_in, self._handing_in = button("Hand in…", self._offer_to_hand_in, "flat"), (handing_in, go_on)
        foot.insertWidget(1, self._hand_in)
        self.setLayout(column(scrolled(body, "paper"), handing_in, self.note, foot, margins=(18, 14), spacing=8))
        # Someone who takes the course alone has nobody to hand in to.
        is_set = bool(lesson.handout or (state.document.path and not state.content.course) or answering.sheet.name)
        for part in (handing_in, go_on):
            part.setVisible(bool(lesson.questions) and is_set)
        self._hand_in.setVisible(bool(lesson.questions) and not is_set)
        self.resize(
            round(680 * state.display.scale), round(min(270 + 44 * len(lesson.questions), 600) * state.display.scale)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter, focus = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), self.focusWidget()
        if is_enter and isinstance(focus, QLineEdit):
            self._save()
        elif is_enter and isinstance(focus, QPushButton):
            focus.click()
        else:
            super().keyPressEvent(event)

    def _offer_to_hand_in(self) -> None:
        for part in self._handing_in:
            part.show()
        self._hand_in.hide()
        self.name.setFocus()

    def _leave(self, then: Callable[[], object]) -> None:
        self.then = then
        self.accept()

    def _start_over(self) -> None:
        if not self._answering.sheet.answers or prompts.choice(self, "Clear your answers to this lesson?", ["Clear"]):
            self._leave(self._answering.start_over)

    def _save(self) -> None:
        if not (name := self.name.text().strip()):
            self.note.setText("Type your name first, so that your teacher knows whose answers these are.")
            self.name.setFocus()
            return
        remember("student", name)
        student_id = self.student_id.text().strip()
        if self._varies and normal_id(student_id) != normal_id(self._answering.sheet.student_id):
            question = "Your ID decides your points, so some questions will have to be answered again. Change it?"
            if prompts.choice(self, question, ["Change my ID"]):
                self._leave(partial(self._documents.identify, student_id))
            return
        self._answering.keep(name=name, student_id=student_id)
        try:
            if path := self._documents.save_answers():
                self.note.setText(f"Saved {path}. Hand that file in.")
        except PlaygroundError as problem:
            self.note.setText(str(problem))

    def _open(self) -> None:
        if path := prompts.file_to_open(self, "Open your answers", "Answers (*.answers);;All files (*)"):
            self._leave(partial(self._documents.open_answers, path))
