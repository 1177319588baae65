"""The Explain tab: the idea, its formulas, the facts, the calculation and things to try."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from playground.core import STANDARDISE, Offer, number
from playground.core.parameters import applies
from playground.core.settings import with_defaults
from playground.engine import edits
from playground.gui.formulas import Formulas
from playground.gui.readout import Readout
from playground.gui.state import State
from playground.gui.widgets import Throttle, button, clear, column, label, scrolled

UNEQUAL_AXES = 8


class Explain(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.title, self.idea, self.tries = (
            label(kind="heading", wrap=True),
            label(wrap=True),
            label(kind="muted", wrap=True),
        )
        self.formulas, self.facts, self.working = Formulas(), Readout("Facts"), Readout("Calculation")
        self.formulas.hide()
        self.advice = label(wrap=True)
        self._offers, self._buttons = list[Offer](), column()
        self._formulas_for: tuple[object, ...] = ()
        body = column(
            self.title,
            self.idea,
            self.facts,
            self.advice,
            self._buttons,
            self.working,
            self.formulas,
            label("Try this", "strong"),
            self.tries,
            None,
            spacing=9,
            margins=(14, 10),
        )
        self.setLayout(column(scrolled(body)))
        self._later = Throttle(state, self._refresh)
        # ziamath takes a while to load, so the first picture goes ahead of it.
        self._typeset = QTimer(self, singleShot=True, interval=150)
        self._typeset.timeout.connect(self._show_formulas)
        for signal in (state.framed, state.mode_changed):
            signal.connect(self._later.ask)
        self._refresh()

    def _refresh(self) -> None:
        state, algorithm, frame = self._state, self._state.algorithm, self._state.pane_frame
        self.title.setText(state.pane.name)
        self.idea.setText(algorithm.idea if algorithm else "")
        self.tries.setText("\n\n".join(algorithm.things_to_try) if algorithm else "")
        self.facts.show_notes(frame.facts if frame else (), (), state.theme, state.text_size)
        self.working.show_notes((), frame.workings if frame else (), state.theme, state.text_size)

        offers = [offer for offer in frame.offers if not frame.problem] if frame else []
        ratio = edits.scale_ratio(state.data) if algorithm and algorithm.uses_distance else 1
        self.advice.setVisible(ratio >= UNEQUAL_AXES)
        if ratio >= UNEQUAL_AXES:
            self.advice.setText(
                f"One axis spreads {number(ratio, 2)} times wider, so distances all but ignore the other."
            )
            offers = [STANDARDISE, *(offer for offer in offers if offer.id != STANDARDISE.id)]
        if [offer.label for offer in offers] != [offer.label for offer in self._offers]:
            clear(self._buttons)
            for place, offer in enumerate(offers):
                self._buttons.addWidget(button(offer.label, partial(self._accept, place)))
        self._offers = offers

        values = with_defaults(algorithm, state.pane.params) if algorithm else {}
        formulas = (
            [formula.latex for formula in algorithm.formulas if applies(formula.when, values)] if algorithm else []
        )
        if frame and self._formulas_for != (wanted := (formulas, state.theme.ink, state.text_size)):
            self._formulas_for = wanted
            self.formulas.hide()
            self._typeset.start()

    def _accept(self, place: int) -> None:
        self._state.attempt(partial(self._state.accept, self._offers[place]))

    def _show_formulas(self) -> None:
        self.formulas.show_formulas(*self._formulas_for)  # type: ignore[arg-type]
