"""What stands above and below the charts: the main scores, and the calculations."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from playground.core import Fact, Offer
from playground.draw.rect import Rect
from playground.draw.text import write, write_fitted
from playground.gui.widgets.basic import Fold, Throttle, button, clear, column, framed, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.gui.widgets.readout import Readout
from playground.gui.widgets.workings import Workings
from playground.interaction.commands.model import accept
from playground.interaction.session import Session
from playground.interaction.shown.figures import advice_and_offers, main_scores, other_facts, workings
from playground.interaction.state import State
from playground.qt.surface import painting

SIDE_BY_SIDE, ROW = 50, 25
"""Heights."""


class Scores(QWidget):
    """Large figures: side by side, or for the presenter a row each."""

    def __init__(self, state: State, in_rows: bool = False) -> None:
        super().__init__(accessibleName="Main scores")
        self._state, self._in_rows = state, in_rows
        self.facts: Sequence[Fact] = ()
        self._later = Throttle(state, self._refresh, 100)
        listen(self._later.ask, state.framed)
        listen(self._refresh, state.display.changed, state.document_changed)
        self._refresh()

    def _refresh(self) -> None:
        stage, facts = self._state.stage, self.facts
        if self._state.frame:
            self.facts = main_scores(self._state)
        rows = len(stage.scores) if stage and stage.scores is not None else 2
        self.setFixedHeight(
            round(self._state.display.scale * (ROW * rows if self._in_rows else SIDE_BY_SIDE * bool(rows)))
        )
        if self.facts != facts:
            self.setAccessibleDescription(" ".join(f"{fact.label}: {fact.value}." for fact in self.facts))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, width = self._state.display.theme, self.width() / self._state.display.scale
        with painting(self, self._state.display.scale) as surface:
            for place, fact in enumerate(self.facts):
                if self._in_rows:
                    value = surface.elided(fact.value, 0.6 * width, 17, True)
                    write(surface, width, (place + 0.5) * ROW, value, theme.ink, 17, True, align=1)
                    room = Rect(0, place * ROW, width - surface.width(value, 17, True) - 8, ROW + 1)
                    write_fitted(surface, room, fact.label, theme.ink, 16)
                else:
                    left, room = place * width / len(self.facts), Rect(0, 0, width / len(self.facts) - 8, 18)
                    write_fitted(surface, room.moved(left, 0), fact.label, theme.muted, 12)
                    write_fitted(surface, Rect(left, 17, room.width, 32), fact.value, theme.ink, 24, True)


class Details(QScrollArea):
    """The probe's calculation and any offers. The rarer figures are folded."""

    resized = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        with_properties(self, focusPolicy=self.focusPolicy().NoFocus)
        state = self._state = session.state
        self._answering = session.answering
        self.probe, self.rest = Workings(state, "Calculation at the probe"), Readout("More figures")
        self.advice = label(wrap=True)
        self.advice.hide()
        self._offers, self._buttons = list[Offer](), column()
        self.fold = Fold(state, "More figures", self.rest)
        self._chosen = False
        """Until the user folds or unfolds it, it is open where no chart needs the room, but not in a lesson."""
        self.fold.clicked.connect(lambda: setattr(self, "_chosen", True))
        self._body = column(
            self.advice, self._buttons, self.probe, row(self.fold, None), self.rest, None, margins=(14, 4)
        )
        self.setWidget(framed(self._body, "paper"))
        self._later = Throttle(state, self._refresh)
        listen(self._later.ask, state.framed, state.display.changed, state.document_changed, self._answering.changed)
        self.fold.toggled.connect(self._later.ask)

    @property
    def wanted_height(self) -> int:
        self._body.activate()
        return (
            self._body.totalHeightForWidth(self.width())
            if self._body.hasHeightForWidth()
            else self._body.sizeHint().height()
        )

    def _refresh(self) -> None:
        state, frame = self._state, self._state.pane_frame
        if frame is None:
            return
        probed, facts = workings(state, self._answering)[: frame.probe_workings], other_facts(state)
        self.probe.show_workings(probed)
        self.probe.setVisible(bool(probed))
        if not self._chosen:
            self.fold.setChecked(not (frame.charts or state.lesson))
        self.fold.setVisible(bool(facts) and not state.display.presenting)
        unfolded = self.fold.isChecked() and not state.display.presenting
        self.rest.show_facts(facts if unfolded else (), state)

        unlike, offers = advice_and_offers(state)
        self.advice.setText(unlike)
        self.advice.setVisible(bool(unlike))
        if [offer.label for offer in offers] != [offer.label for offer in self._offers]:
            clear(self._buttons)
            for place, offer in enumerate(offers):
                self._buttons.addWidget(made := button(offer.label, partial(self._accept, place)))
                made.show()
        self._offers = offers
        self.resized.emit()

    def _accept(self, place: int) -> None:
        self._state.messages.attempt(partial(accept, self._state, self._offers[place]))
