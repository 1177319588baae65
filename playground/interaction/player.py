"""Moves the playhead."""

from functools import partial

from psygnal import Signal

from playground.engine.sweeps import thinned
from playground.interaction.front import Front
from playground.interaction.state import State

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
SLOWEST_STEP, FASTEST_TICK, WHOLE_RUN = 700, 25, 16_000
"""Milliseconds at normal speed. A long run takes shorter steps, so that the whole of it can be watched."""
CLICKS = 30


class Player:
    toggled = Signal()

    def __init__(self, state: State, front: Front) -> None:
        self._state, self._front, self._era, self.speed = state, front, state.era, 1.0
        self._playing: object = None
        """A token of this spell of playing, so that a tick left over from the last one does nothing."""

    def set_speed(self, speed: float) -> None:
        self.speed = speed

    @property
    def playing(self) -> bool:
        return self._playing is not None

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
            self._seek(0)
        self._era, self._playing = self._state.era, object()
        self._wait()
        self.toggled.emit()

    def pause(self) -> None:
        self._playing = None
        self.toggled.emit()

    def go(self, step: int, draft: bool = False) -> None:
        self.pause()
        self._seek(step, draft)

    def nudge(self, steps: int) -> None:
        self.go(self.position + steps)

    def stride(self, direction: int) -> bool:
        """A clicker's step: a long run is crossed in a few dozen. Returns whether there was anywhere to go."""
        ahead = [stop for stop in thinned(self.steps, CLICKS)[::direction] if (stop - self.position) * direction > 0]
        if ahead:
            self.go(ahead[0])
        return bool(ahead)

    def _seek(self, step: int, draft: bool = False) -> None:
        """At the end of the timeline the playhead follows the fit, however long that turns out."""
        self._state.set_step(None if self._state.frame is None or step >= self.steps - 1 else max(step, 0), draft)

    def _wait(self) -> None:
        self._front.later(max(self.step_time, FASTEST_TICK), partial(self._tick, self._playing))

    def _tick(self, spell: object) -> None:
        if spell is not self._playing:
            return
        before = self._state.step
        if self._state.era == self._era:
            self._wait()
            target = self.position + max(1, round(FASTEST_TICK / self.step_time))
            self._seek(target, draft=self.step_time < 120 and target < self.steps - 1)
        if self._state.era != self._era or self._state.step in (None, before):
            self.pause()
