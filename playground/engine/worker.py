"""The compute thread, with a one-slot inbox and a one-slot outbox. No Qt runs on it."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from playground.engine.frame import Frame
from playground.engine.policy import Request, serve
from playground.engine.run_cache import RunCache

PATIENCE = 0.05
"""Seconds that the thread waits for the window, which may be hidden or busy."""


class Result(NamedTuple):
    request: Request
    outcome: Frame | BaseException


class Worker:
    def __init__(self, notify: Callable[[], None]) -> None:
        """`notify` is called on the compute thread when the outbox has something new."""
        self._notify = notify
        self._changed = threading.Condition()
        self._inbox: Request | None = None
        self._outbox: Result | None = None
        self._working = self._stopping = False
        self.may_run = threading.Event()
        """The window clears this while it paints, so that the thread does not fight it for the interpreter."""
        self.may_run.set()
        self._thread = threading.Thread(target=self._loop, name="compute", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        with self._changed:
            self._inbox = request
            self._changed.notify()

    def take(self) -> Result | None:
        with self._changed:
            result, self._outbox = self._outbox, None
        return result

    @property
    def idle(self) -> bool:
        with self._changed:
            return not self._working and self._inbox is None and self._outbox is None

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self.may_run.set()
        self._thread.join(timeout=2)

    def _loop(self) -> None:
        cache = RunCache()
        while request := self._next_request():
            try:
                for frame in serve(cache, request, lambda: self._inbox is not None, time.perf_counter):
                    if self._stopping:
                        return
                    if frame is not None:
                        self._publish(Result(request, frame))
                    if not self.may_run.is_set():
                        self.may_run.wait(timeout=PATIENCE)
            except (Exception, SystemExit) as error:
                cache = RunCache()
                self._publish(Result(request, error))

    def _next_request(self) -> Request | None:
        # Starting at once would fit points that are a whole paint out of date.
        self.may_run.wait(timeout=PATIENCE)
        with self._changed:
            self._working = False
            self._changed.wait_for(lambda: self._inbox is not None or self._stopping)
            request, self._inbox = self._inbox, None
            self._working = not self._stopping
            return request if self._working else None

    def _publish(self, result: Result) -> None:
        with self._changed:
            self._outbox = result
            if result.request.draft:
                self.may_run.clear()
            if not self._stopping:
                self._notify()
