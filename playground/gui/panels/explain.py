"""The Explain tab: the idea, its formulas, and things to try."""

from functools import partial

from PySide6.QtWidgets import QFrame

from playground.core.parameters import applies
from playground.core.settings import with_defaults
from playground.engine.markup import plain
from playground.gui.widgets.basic import button, clear, column, label, row, scrolled
from playground.gui.widgets.formulas import Formulas
from playground.gui.widgets.listening import listen
from playground.interaction.session import Session
from playground.library.lessons import deriving, lesson


class Explain(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        state, self._documents = session.state, session.documents
        self._state, self._links = state, column(spacing=0)
        self._shown: tuple[object, ...] = ()
        self.title, self.idea = label(kind="heading", wrap=True), label(wrap=True)
        self.formulas, self.tries = Formulas(), label(kind="muted", wrap=True)
        parts = (self.title, self.formulas, self._links, self.idea, label("Try this", "strong"), self.tries, None)
        self.setLayout(column(scrolled(column(*parts, spacing=9, margins=(14, 6)), "paper")))
        listen(self._refresh, state.changed, state.display.changed)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state, algorithm = self._state, self._state.algorithm
        if not self.isVisible() or self._shown == (
            shown := (state.pane, state.display.house, state.display.theme, state.display.scale)
        ):
            return
        self._shown, lettering = shown, state.lettering
        self.title.setText(state.pane.name)
        self.idea.setText(lettering.text(algorithm.idea) if algorithm else "")
        self.tries.setText(lettering.text("\n\n".join(algorithm.things_to_try)) if algorithm else "")
        clear(self._links)
        for found in map(lesson, deriving(algorithm.copied_from or algorithm.id) if algorithm else ()):
            stage = next((place for place, each in enumerate(found.stages) if each.derivation), 0)
            go = partial(state.messages.attempt, partial(self._documents.open_lesson, found, stage))
            self._links.addLayout(row(button(f"Derived in: {plain(found.title)}", go, "flat"), None))
        values = with_defaults(algorithm, state.pane.params) if algorithm else {}
        formulas = [each.latex for each in algorithm.formulas if applies(each.when, values)] if algorithm else []
        self.formulas.show_formulas(
            [lettering.text(each, latex=True) for each in formulas], state.display.theme.ink, state.display.scale
        )
