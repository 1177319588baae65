"""The lesson's column: its title, words, derivation and question, and the buttons that move through it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from playground.engine.markup import plain, with_figures
from playground.gui.lesson.derivation_view import DerivationView
from playground.gui.lesson.question_card import QuestionCard
from playground.gui.widgets.basic import Throttle, button, column, label, row, scrolled
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import RichLabel
from playground.interaction.commands.stages import is_changed, reset_stage, reveal, turn
from playground.interaction.session import Session
from playground.lessons.lesson import ASSIGNMENT
from playground.qt.lettering import elided

MOST_DOTS = 12


class LessonControls(QWidget):
    def __init__(self, session: Session, spread: bool = False) -> None:
        super().__init__()
        state, self._session = session.state, session
        self._state, self._dots = state, label(kind="muted")
        self.reveal = button("Reveal", lambda: reveal(state), "primary", "Show the model (M)")
        self.back = button("Back", lambda: turn(state, -1), tip="The stage before (Ctrl+PgUp)")
        self.next = button("Next", session.go_on, tip="Go on (Enter)")
        self.reset = button("Reset", lambda: reset_stage(state), "flat", "Undo all that you changed here (Ctrl+R)")
        self.reset.setAccessibleName("Reset stage")
        parts = (self.back, None, self._dots, self.reset, None) if spread else (self.reset, self.back)
        self.setLayout(row(*parts, self.reveal, self.next, spacing=4))
        self._is_spread = spread
        listen(self._refresh, state.changed, state.display.changed, session.answering.changed, session.reading.changed)
        self._refresh()

    def _refresh(self) -> None:
        state, lesson, index = self._state, self._state.lesson, self._state.stage_index
        is_asked = state.stage and state.stage.question
        stays_hidden = is_asked and lesson and (is_asked.kind != "write" or lesson.handout == ASSIGNMENT)
        self.reveal.setVisible(state.scene.hide_model and not stays_hidden)
        self.reset.setVisible(has_reset := is_changed(state) and not state.scene.hide_model)
        for each in (self.back, self.next):
            each.setVisible(lesson is not None)
        if lesson:
            self.back.setEnabled(index > 0)
            self.next.setText(self._session.next_says)
            self.next.setAccessibleName(self.next.text())
            is_shown = self._is_spread and len(lesson.stages) <= MOST_DOTS and not has_reset
            self._dots.setText(("●" * (index + 1) + "○" * (len(lesson.stages) - index - 1)) * is_shown)


class StageWork(QWidget):
    """The derivation, and the question once that has been read. The presenter mode borrows it from the column."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._state, self._reading, self._answering = session.state, session.reading, session.answering
        self.derivation, self.question = DerivationView(session.state, session.reading.go), QuestionCard(session)
        self.setLayout(column(self.derivation, self.question, spacing=8))
        self._in_view: tuple[object, ...] = ()
        self._is_new_stage = True
        self._scrolling = QTimer(self, singleShot=True, interval=30)
        self._scrolling.timeout.connect(self._bring_into_view)
        listen(self._refresh, session.reading.changed, session.answering.changed, session.state.framed)
        self._refresh()

    def _refresh(self) -> None:
        state, reading = self._state, self._reading
        if state.draft:
            return
        values = state.frame.panes[0].values if state.frame else {}
        self.derivation.show_lines(reading.lines[: reading.shown], reading.current, values)
        self.question.setVisible(bool(self._answering.question) and reading.is_through)
        attempt = self._answering.attempt
        verdict = None if self._answering.question and self._answering.question.kind == "goal" else attempt.verdict
        if (
            wanted := (state.place, reading.shown, reading.is_through, verdict, attempt.shows_hint, attempt.solution)
        ) != self._in_view:
            self._is_new_stage = wanted[:1] != self._in_view[:1]
            self._in_view = wanted
            self._scrolling.start()

    def _bring_into_view(self) -> None:
        """A stage is read from its top. After that, what has just appeared is at the bottom."""
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            bar = area.verticalScrollBar()
            bar.setValue(0 if self._is_new_stage else bar.maximum())


class LessonCard(QFrame):
    def __init__(self, session: Session, work: StageWork) -> None:
        super().__init__()
        self.setObjectName("panel")
        state, documents = session.state, session.documents
        self._state, self._work = state, work
        self.place, self.controls = label(kind="caption"), LessonControls(session, spread=True)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title, self.words = RichLabel(state, "Stage title", 18, bold=True), RichLabel(state, "Stage words", 14)
        edit, leave = (
            partial(state.messages.attempt, each) for each in (documents.start_building, documents.leave_lesson)
        )
        self._edit = button("Edit", edit, "flat", "Change this lesson, or a copy of a built-in one (Ctrl+B)")
        top = row(
            self.place, self._edit, button("Leave", leave, "flat", "Leave the lesson and keep the scene"), spacing=0
        )
        top.setStretchFactor(self.place, 1)
        top.setContentsMargins(16, 6, 10, 0)
        self._body = column(self.title, self.words, work, None, spacing=8, margins=(16, 2))
        self.setLayout(column(top, scrolled(self._body), row(self.controls, margins=(16, 6)), spacing=0))
        self.hide()
        self._later = Throttle(state, self.refresh)
        listen(self.refresh, state.display.changed, state.document_changed)
        listen(self._later.ask, state.framed)

    def resizeEvent(self, event: object) -> None:
        self.refresh()

    def focus_first(self) -> None:
        """The question's first control, or else Next."""
        ((self._work.question.isVisible() and self._work.question.first_control) or self.controls.next).setFocus()

    def refresh(self) -> None:
        state, lesson, stage = self._state, self._state.lesson, self._state.stage
        self.setVisible(stage is not None)
        if not (lesson and stage):
            return
        if not state.display.presenting and self._body.indexOf(self._work) < 0:
            self._body.insertWidget(2, self._work)
        self.controls.setVisible(not state.content.building)
        self._edit.setVisible(not (state.content.building or lesson.handout))
        count, above = (
            f"  ·  {state.stage_index + 1} of {len(lesson.stages)}",
            lesson.title if stage.title else lesson.chapter,
        )
        self.place.setText((elided(plain(above), self.width() / state.display.scale - 170, 11) + count).strip(" ·"))
        values = state.frame.panes[0].values if state.frame else {}
        self.title.show_text(with_figures(stage.title or lesson.title, values))
        self.words.show_text(with_figures(stage.words, values))
