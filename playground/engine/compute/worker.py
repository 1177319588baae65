"""The compute thread, with a one-slot inbox and a one-slot outbox. No Qt runs on it.

A user's code that is stuck has its process ended. An estimator has none, so its thread is left to finish by itself.
Either way a new thread takes over the finished runs.
"""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.core import PlaygroundError, registry
from playground.engine.compute.faults import Fault
from playground.engine.compute.policy import Request, serve
from playground.engine.compute.run_cache import RunCache, fit_wanted
from playground.engine.frame import Frame
from playground.engine.run import Run

PATIENCE = 0.05
"""Seconds that the thread waits for the window, which may be hidden or busy."""
STUCK = 0.6
"""Seconds without a pause, after which code whose answer nobody wants is given up."""
STOPPED = "You stopped this fit. Change a setting, a point or your code to fit again."


class Result(NamedTuple):
    request: Request
    outcome: Frame | BaseException


class Worker:
    def __init__(self, notify: Callable[[], None]) -> None:
        """`notify` is called on the compute thread when the outbox has something new."""
        self._notify = notify
        self._changed = threading.Condition()
        self._inbox: Request | None = None
        self._serving: Request | None = None
        self._outbox: Result | None = None
        self._stopping, self._paused_at = False, 0.0
        self.may_run = threading.Event()
        """The window clears this while it paints, so that the thread does not fight it for the interpreter."""
        self.may_run.set()
        self._start(())

    def _start(self, runs: Sequence[Run]) -> None:
        self._cache = RunCache(runs, keeps_prints=True)
        self._thread = threading.Thread(target=self._loop, name="compute", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        with self._changed:
            self._inbox = request
            self._changed.notify_all()

    def take(self) -> Result | None:
        with self._changed:
            result, self._outbox = self._outbox, None
        return result

    @property
    def idle(self) -> bool:
        with self._changed:
            return self._serving is None and self._inbox is None and self._outbox is None

    @property
    def finished_runs(self) -> list[Run]:
        return self._cache.finished

    @property
    def silence(self) -> float:
        """Seconds since the work in hand last paused."""
        return time.monotonic() - self._paused_at if self._serving else 0.0

    def give_up_if_stuck(self) -> None:
        """If its answer is no longer wanted."""
        with self._changed:
            run, wanted = self._cache.busy_with, self._inbox
            if run and wanted and self.silence > STUCK and not registry.is_built_in(run.algorithm.id):
                is_wanted = run.identity in (fit_wanted(wanted.scene, pane) for pane in wanted.scene.panes)
                if not is_wanted:
                    self._give_up(run)

    def free_the_child(self) -> None:
        """Stops a user's code that is stuck, since other code is about to be run there."""
        if (run := self._cache.busy_with) and run.algorithm.host and self.silence > STUCK:
            self.stop_fit()

    def stop_fit(self) -> None:
        """The other panes go on."""
        with self._changed:
            running = [run for run in self._cache.fitted if not run.done]
            run = self._cache.busy_with or next(iter(running), None)
            if self._serving and run:
                self._give_up(run, stopped=True)

    def _give_up(self, run: Run, stopped: bool = False) -> None:
        host, printed = run.algorithm.host, self._cache.notes(run).printed
        # Every model that lives in a halted process is gone.
        kept = [each for each in self.finished_runs if each is not run and not (host and each.algorithm.host)]
        cause, twin = host and host.halt(), Run.of(run.identity)
        twin.fail(Fault(run.algorithm.name, cause) if cause else PlaygroundError(STOPPED))
        self._inbox, self._serving = self._inbox or self._serving, None
        self._start([twin, *kept] if stopped else kept)
        self._cache.notes(twin).printed = printed

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self.may_run.set()
        self._thread.join(timeout=0.5)
        self._cache.halt()

    @property
    def _is_dismissed(self) -> bool:
        return self._stopping or threading.current_thread() is not self._thread

    def _loop(self) -> None:
        while request := self._next_request():
            self._serve(request)

    def _serve(self, request: Request) -> None:
        try:
            for frame in serve(self._cache, request, lambda: self._inbox is not None, time.perf_counter):
                if self._is_dismissed:
                    return
                self._paused_at = time.monotonic()
                if frame is not None:
                    self._publish(Result(request, frame))
                if not self.may_run.is_set():
                    self.may_run.wait(timeout=PATIENCE)
        except BaseException as error:
            if not self._is_dismissed:
                self._cache = RunCache(keeps_prints=True)
                self._publish(Result(request, error))

    def _next_request(self) -> Request | None:
        # Starting at once would fit points that are a whole paint out of date.
        self.may_run.wait(timeout=PATIENCE)
        with self._changed:
            if self._is_dismissed:
                return None
            self._serving = None
            self._changed.wait_for(lambda: self._inbox is not None or self._stopping)
            if not self._stopping:
                self._serving, self._inbox, self._paused_at = self._inbox, None, time.monotonic()
            return self._serving

    def _publish(self, result: Result) -> None:
        with self._changed:
            if not self._is_dismissed:
                self._outbox = result
                if result.request.draft:
                    self.may_run.clear()
                self._notify()
