"""Reading a stage: its derivation appears a line at a time, and each line lights what it stands for."""

from psygnal import Signal

from playground.interaction.display import MECHANISM, WORKING
from playground.interaction.state import State
from playground.lessons.derivation import Line


class Reading:
    changed = Signal()

    def __init__(self, state: State) -> None:
        self._state, self._place = state, tuple[object, ...]()
        self._reached: dict[tuple[object, ...], int] = {}
        self.current = 0
        state.document_changed.connect(self._follow)
        state.display.changed.connect(self._follow)
        self._follow()

    @property
    def lines(self) -> tuple[Line, ...]:
        return self._state.stage.derivation if self._state.stage else ()

    @property
    def shown(self) -> int:
        """An author sees them all."""
        return (
            len(self.lines) if self._state.content.building else min(self._reached.get(self._place, 1), len(self.lines))
        )

    @property
    def is_through(self) -> bool:
        return self.shown == len(self.lines)

    def _follow(self) -> None:
        state, stage = self._state, self._state.stage
        if (place := (*state.place, state.display.presenting)) != self._place:
            self._reached = self._reached if place[0] is next(iter(self._place), None) else {}
            self._place, self.current = place, 0
            self.current = max(self.shown - 1, 0)
            if stage and state.display.page in (MECHANISM, WORKING):
                state.display.open_page(WORKING if stage.shows_working and not stage.scene.enlarged else MECHANISM)
        self.current = min(self.current, max(self.shown - 1, 0))
        self._light()

    def _light(self) -> None:
        self._state.spotlight.light(self.lines[self.current].lights if self.lines else ())
        self.changed.emit()

    def go(self, place: int) -> None:
        """The timeline goes to where that line, or the last one before it, puts it."""
        self.current, stage = place, self._state.stage
        self._reached[self._place] = max(self.shown, place + 1)
        if stage and any(line.step is not None for line in self.lines) and not self._state.content.building:
            steps = [stage.scene.step, *(line.step for line in self.lines[: place + 1] if line.step is not None)]
            self._state.set_step(steps[-1])
        self._light()

    def advance(self) -> bool:
        """Returns whether there was another line to show."""
        if has_more := not self.is_through:
            self.go(self.shown)
        return has_more

    def retreat(self) -> bool:
        """Takes the last line away again, for a presenter who has clicked once too often."""
        if has_more := self.shown > 1 and not self._state.content.building:
            self._reached[self._place] = self.shown - 1
            self.go(self.shown - 1)
        return has_more
