"""A lesson's words, and the buttons that move through it."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from playground.engine.markup import plain, with_figures
from playground.gui.widgets.basic import Throttle, button, column, label, row, scrolled
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import RichLabel
from playground.interaction.commands.stages import go_on, is_changed, reset_stage, reveal, turn
from playground.interaction.state import State
from playground.lessons.lesson import ASSIGNMENT
from playground.qt.lettering import elided


class LessonControls(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.reveal = button("Reveal", lambda: reveal(state), "primary", "Show the model (M)")
        self.back = button("Back", lambda: turn(state, -1), tip="The stage before (Ctrl+PgUp)")
        self.next = button("Next", lambda: go_on(state), tip="The next stage (Ctrl+PgDown)")
        self.reset = button(
            "Reset stage", lambda: reset_stage(state), "flat", "Undo all that you changed here (Ctrl+R)"
        )
        self.setLayout(row(self.reset, self.reveal, self.back, self.next, spacing=4))
        listen(self._refresh, state.changed, state.display.changed, state.document_changed)
        self._refresh()

    def _refresh(self) -> None:
        lesson, index = self._state.lesson, self._state.stage_index
        is_asked = self._state.stage and self._state.stage.question
        stays_hidden = is_asked and lesson and (is_asked.kind != "write" or lesson.handout == ASSIGNMENT)
        self.reveal.setVisible(self._state.scene.hide_model and not stays_hidden)
        self.reset.setVisible(is_changed(self._state) and not self._state.scene.hide_model)
        self.reset.setText("Reset" if self._state.display.presenting else "Reset stage")
        for each in (self.back, self.next):
            each.setVisible(lesson is not None)
        if lesson:
            self.back.setEnabled(index > 0)
            self.next.setText("Next" if index < len(lesson.stages) - 1 else "Finish")
            self.next.setAccessibleName(self.next.text())


class LessonCard(QFrame):
    def __init__(self, state: State, edit: Callable[[], object], leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._state = state
        self.place, self.controls = label(kind="caption"), LessonControls(state)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title, self.words = RichLabel(state, "Stage title", 15, bold=True), RichLabel(state, "Stage words", 13)
        self._text = scrolled(column(self.title, self.words, None, spacing=2), "paper")
        self._edit = button("Edit", edit, "flat", "Change this lesson, or a copy of a built-in one (Ctrl+B)")
        self.top = row(
            self.place, self._edit, button("Leave", leave, "flat", "Leave the lesson and keep the scene"), spacing=0
        )
        self.top.setStretchFactor(self.place, 1)
        self.foot = row(None, self.controls)
        self.setLayout(column(self.top, self._text, self.foot, margins=(10, 6), spacing=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        self._later = Throttle(state, self.refresh)
        listen(self.refresh, state.display.changed, state.document_changed)
        listen(self._later.ask, state.framed)

    def resizeEvent(self, event: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        state, lesson, stage = self._state, self._state.lesson, self._state.stage
        self.setVisible(stage is not None)
        if not (lesson and stage):
            return
        self.controls.setVisible(not state.content.building)
        self._edit.setVisible(not (state.content.building or lesson.handout))
        count = f"  ·  {state.stage_index + 1} of {len(lesson.stages)}"
        self.place.setText(elided(plain(lesson.title), self.width() / state.display.scale - 160, 11) + count)
        values = state.frame.panes[0].values if state.frame else {}
        texts = {self.title: stage.title, self.words: stage.words}
        for part, text in texts.items():
            part.show_text(with_figures(text, values))
        needed = sum(part.heightForWidth(self.width() - 22) + 2 for part, text in texts.items() if text)
        self._text.setFixedHeight(min(needed + 2, round(0.36 * self.window().height())))
