"""The Working tab: the step's tables, as on paper."""

from collections.abc import Callable

from PySide6.QtWidgets import QScrollArea

from playground.gui.widgets.basic import Throttle, button, column, framed, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.workings import Workings
from playground.interaction.session import Session
from playground.interaction.shown.figures import workings


class WorkingPage(QScrollArea):
    def __init__(self, session: Session, save: Callable[[bool], object]) -> None:
        """`save` is told whether the sheet is to be blank."""
        super().__init__(widgetResizable=True)
        with_properties(self, focusPolicy=self.focusPolicy().NoFocus)
        state = self._state = session.state
        self._answering, self.shown, self.note = session.answering, Workings(state, "Working"), label("", "muted", True)
        solution = button("Worked solution…", lambda: save(False), "flat", "Save every step, as PDF, CSV or LaTeX")
        sheet = button("Blank sheet…", lambda: save(True), "flat", "The same, with the cells to be filled in")
        self._saving = framed(row(solution, sheet, None, spacing=2))
        self.setWidget(framed(column(self.note, self.shown, self._saving, None, margins=(14, 6)), "paper"))
        self._later = Throttle(state, self._refresh)
        listen(self._later.ask, state.framed, state.display.changed, session.answering.changed)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or (frame := self._state.pane_frame) is None:
            return
        is_asked = self._answering.is_open
        self.shown.show_workings(workings(self._state, self._answering))
        why = "The model is hidden." if self._state.scene.hide_model else "There is nothing to work out yet."
        self.note.setText("" if frame.workings else why)
        self.note.setVisible(not frame.workings)
        self._saving.setVisible(bool(frame.workings) and not (is_asked or self._state.display.presenting))
