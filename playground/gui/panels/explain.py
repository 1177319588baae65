"""The Explain tab: the idea, its formulas, and things to try."""

from PySide6.QtWidgets import QFrame

from playground.core.parameters import applies
from playground.core.settings import with_defaults
from playground.gui.widgets.basic import column, label, scrolled
from playground.gui.widgets.formulas import Formulas
from playground.gui.widgets.listening import listen
from playground.interaction.state import State


class Explain(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._shown: tuple[object, ...] = ()
        self.title, self.idea = label(kind="heading", wrap=True), label(wrap=True)
        self.formulas, self.tries = Formulas(), label(kind="muted", wrap=True)
        parts = (self.title, self.formulas, self.idea, label("Try this", "strong"), self.tries, None)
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
        values = with_defaults(algorithm, state.pane.params) if algorithm else {}
        formulas = [each.latex for each in algorithm.formulas if applies(each.when, values)] if algorithm else []
        self.formulas.show_formulas(
            [lettering.text(each, latex=True) for each in formulas], state.display.theme.ink, state.display.scale
        )
