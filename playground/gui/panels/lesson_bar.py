"""A lesson's words and controls, and the floating bar of the presenter mode."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from playground.gui import teaching
from playground.gui.panels.notice import Floating
from playground.gui.panels.timeline import Timeline
from playground.gui.panels.toolbar import ClassChips, ToolButtons
from playground.gui.player import Player
from playground.gui.state import State
from playground.gui.widgets import button, column, label, row


class LessonControls(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.reveal = button("Reveal", lambda: teaching.reveal(state), "primary", "Show the model (M)")
        self.back = button("Back", lambda: teaching.turn(state, -1), tip="The stage before (Ctrl+PgUp)")
        self.next = button("Next", lambda: teaching.turn(state, 1), tip="The next stage (Ctrl+PgDown)")
        self.setLayout(row(self.reveal, self.back, self.next, spacing=4))
        state.changed.connect(self._refresh)
        state.mode_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        course = self._state.course
        self.reveal.setVisible(self._state.scene.hide_model)
        for each in (self.back, self.next):
            each.setVisible(course is not None)
        if course:
            self.back.setEnabled(course.stage > 0)
            self.next.setEnabled(course.stage < len(course.lesson.stages) - 1)


class LessonBar(QFrame):
    def __init__(self, state: State, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state = state
        self.title, self.words, self.controls = label(kind="strong", wrap=True), label(wrap=True), LessonControls(state)
        top = row(self.title, self.controls, button("Leave", leave, "flat", "Leave the lesson and keep the scene"))
        top.setStretchFactor(self.title, 1)
        self.setLayout(column(top, self.words, margins=(14, 6), spacing=2))
        self.hide()
        state.mode_changed.connect(self._refresh)

    def _refresh(self) -> None:
        course = self._state.course
        self.setVisible(course is not None and not self._state.presenting)
        if course:
            self.title.setText(f"{course.lesson.title}  ·  {course.stage + 1} of {len(course.lesson.stages)}")
            self.words.setText(course.lesson.stages[course.stage].words)
            self.words.setMinimumHeight(2 * self.words.fontMetrics().lineSpacing())


class PresenterBar(Floating):
    def __init__(self, state: State, player: Player, parent: QWidget) -> None:
        super().__init__(parent, lift=7, widest=1100)
        self._state = state
        self.classes, self.controls = ClassChips(state), LessonControls(state)
        timeline = Timeline(state, player, compact=True)
        leave = button("Exit", lambda: state.set_mode(presenting=False), "flat", "Leave the presenter mode (Esc)")
        layout = row(
            ToolButtons(state, labelled=False),
            self.classes,
            timeline,
            self.controls,
            leave,
            margins=(10, 3),
            spacing=10,
        )
        for part in (self.classes, timeline):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        state.mode_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self._state.presenting)
        self.place()
