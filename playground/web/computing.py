"""The compute thread's work, in a browser that has no threads: it is done in slices, between events."""

import time
from collections.abc import Iterator
from dataclasses import replace

from playground.core import PlaygroundError
from playground.engine.compute.policy import Request, serve
from playground.engine.compute.run_cache import RunCache
from playground.engine.frame import Frame
from playground.engine.scene import CAMERA
from playground.interaction.display import WORKING
from playground.interaction.state import State

SLICE = 0.012
"""Seconds."""
STOPPED = "You stopped this fit. Change a setting or a point to fit again."


class Computing:
    def __init__(self, state: State) -> None:
        self._state, self.cache = state, RunCache()
        self._wanted: Request | None = None
        self._serving: Request | None = None
        self._steps: Iterator[Frame | None] | None = None
        self._era = self._serving_era = state.era
        self.stops_next = False

    @property
    def is_busy(self) -> bool:
        return self._steps is not None or self._wanted is not self._serving

    def ask(self) -> None:
        state, scene = self._state, replace(self._state.snapshot(), ink=(), camera=CAMERA)
        worked, letter = state.display.page == WORKING, state.display.house.letter
        wanted = Request(0, scene, state.grids, state.draft, worked=worked, letter=letter)
        if state.grids and (wanted != self._wanted or state.era != self._era):
            self._wanted, self._era = wanted, state.era

    def stop(self) -> None:
        for run in self.cache.fitted:
            if not run.done:
                run.fail(PlaygroundError(STOPPED))
        self._steps = self._serving = None

    def work(self) -> bool:
        """For one slice, or until there is a frame. Returns whether there is."""
        until = time.perf_counter() + SLICE
        while self.is_busy and time.perf_counter() < until:
            if self._steps is None:
                self._start()
            assert self._steps
            if (frame := next(self._steps, self)) is self:
                self._steps = None
            elif isinstance(frame, Frame) and self._serving_era == self._state.era:
                self._state.show_frame(frame)
                return True
        return False

    def _start(self) -> None:
        request = self._serving = self._wanted
        assert request
        if self.stops_next:
            self.cache.open(request.scene)
            self.stop()
            self._serving, self.stops_next = request, False
        self._serving_era = self._era
        self._steps = serve(self.cache, request, lambda: self._wanted is not request, time.perf_counter)
