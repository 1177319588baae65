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
        """A hall gets to read the last line before the question takes its room."""
        state = self._state
        waits = self.lines and state.display.presenting and state.stage and state.stage.question
        return self._reached.get(self._place, 1) > len(self.lines) if waits else self.shown == len(self.lines)

    @property
    def step(self) -> int | None:
        """Where the current line, or the last one before it, puts the timeline."""
        steps = [line.step for line in self.lines[: self.current + 1] if line.step is not None]
        return steps[-1] if steps else self._state.stage.scene.step if self._state.stage else 0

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
        self.current = min(place, len(self.lines) - 1)
        self._reached[self._place] = max(self._reached.get(self._place, 1), place + 1)
        if any(line.step is not None for line in self.lines) and not self._state.content.building:
            self._state.set_step(self.step)
        self._light()

    def advance(self) -> bool:
        """Returns whether there was another line to show."""
        if has_more := not self.is_through:
            self.go(self.shown)
        return has_more

    def retreat(self) -> bool:
        """Takes the last line away again, for a presenter who has clicked once too often."""
        reached = self._reached.get(self._place, 1)
        if has_more := reached > 1 and bool(self.lines) and not self._state.content.building:
            self._reached[self._place] = reached - 1
            self.go(reached - 2)
        return has_more
