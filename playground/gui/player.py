"""Moves the playhead."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from playground.export.contents import thinned
from playground.gui.state import State

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
SLOWEST_STEP, FASTEST_TICK, WHOLE_RUN = 700, 25, 16_000
"""Milliseconds at normal speed. A long run takes shorter steps, so that the whole of it can be watched."""
CLICKS = 30


class Player(QObject):
    toggled = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state, self.speed = state, 1.0
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._era = state.era

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def steps(self) -> int:
        return self._state.frame.steps if self._state.frame else 1

    @property
    def position(self) -> int:
        return self.steps - 1 if self._state.step is None else min(self._state.step, self.steps - 1)

    @property
    def step_time(self) -> float:
        return min(SLOWEST_STEP, WHOLE_RUN / self.steps) / self.speed

    def toggle(self) -> None:
        if self.playing or self.steps < 2:
            self.pause()
            return
        if self.position == self.steps - 1:
            self._state.seek(0)
        self._era = self._state.era
        self._timer.start(round(max(self.step_time, FASTEST_TICK)))
        self.toggled.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.toggled.emit()

    def go(self, step: int, draft: bool = False) -> None:
        self.pause()
        self._state.seek(step, draft)

    def nudge(self, steps: int) -> None:
        self.go(self.position + steps)

    def stride(self, direction: int) -> bool:
        """A clicker's step: a long run is crossed in a few dozen. Returns whether there was anywhere to go."""
        ahead = [stop for stop in thinned(self.steps, CLICKS)[::direction] if (stop - self.position) * direction > 0]
        if ahead:
            self.go(ahead[0])
        return bool(ahead)

    def _tick(self) -> None:
        if self._state.era != self._era:
            self.pause()
            return
        self._timer.setInterval(round(max(self.step_time, FASTEST_TICK)))
        target = self.position + max(1, round(FASTEST_TICK / self.step_time))
        self._state.seek(target, draft=self.step_time < 120 and target < self.steps - 1)
        if self._state.step is None:
            self.pause()
