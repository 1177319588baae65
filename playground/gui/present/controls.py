"""What the presenter has in full screen: the stage's large controls, and the bar at the foot."""

from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from playground.gui.lesson.card import LessonControls
from playground.gui.panels.form import Form
from playground.gui.panels.mechanism import Scores
from playground.gui.panels.timeline import Timeline
from playground.gui.panels.toolbar import ClassChips, ToolButtons
from playground.gui.widgets.basic import button, column, label, row
from playground.gui.widgets.listening import listen
from playground.interaction.commands.model import toggle_compare
from playground.interaction.commands.stages import present
from playground.interaction.display import MECHANISM
from playground.interaction.session import Session
from playground.interaction.shown.settings import pinned_settings
from playground.interaction.state import State

CALLED_UP = {"controls": "Controls", "working": "Working", "explain": "Explain", "evaluate": "Evaluate", "code": "Code"}


class Pinned(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("pinned")
        self._state = state
        self.name, self.form = label(kind="muted", wrap=True), Form(state, pinned_settings)
        self.scores = Scores(state, in_rows=True)
        self.setLayout(column(self.name, self.form, self.scores, spacing=6, margins=(14, 4)))
        listen(self._refresh, state.changed)
        self._refresh()

    def _refresh(self) -> None:
        self.name.setText(self._state.pane.name)


class PresenterBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("presenter-bar")
        state = self._state = session.state
        self.tools = ToolButtons(
            state, ("add", "select", "probe", "erase", "pen", "arrow", "note", "pointer"), labelled=()
        )
        self.classes, self.controls = ClassChips(state), LessonControls(session)
        self.timeline, self.counter = Timeline(session, compact=True), label(kind="muted")
        self.pages = {page: button(text, partial(self._call_up, page), "tool") for page, text in CALLED_UP.items()}
        self.pages["compare"] = button(
            "Compare", partial(toggle_compare, state), "tool", "Set another algorithm beside it"
        )
        leave = button("Exit", partial(present, state, False), "flat", "Leave the presenter mode (Esc)")
        parts = (self.tools, self.classes, *self.pages.values(), self.timeline, self.counter, self.controls, leave)
        layout = row(*parts, margins=(8, 1), spacing=4)
        self.classes.setMinimumWidth(120)
        layout.setStretchFactor(self.classes, 2)
        layout.setStretchFactor(self.timeline, 3)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        listen(self._refresh, state.display.changed, state.document_changed, state.changed)
        self._refresh()

    def _call_up(self, page: str) -> None:
        self._state.display.open_page(MECHANISM if self._state.display.page == page else page)

    def _refresh(self) -> None:
        state = self._state
        for page, each in self.pages.items():
            each.setCheckable(True)
            each.setChecked(len(state.scene.panes) > 1 if page == "compare" else page == state.display.page)
        self.counter.setText(f"Stage {state.stage_index + 1} of {len(state.lesson.stages)}" if state.lesson else "")
