"""Runs code that may never return, on a thread that can be given up."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Interrupted(BaseException):
    """It passes through `except Exception`."""


def interrupt(thread: threading.Thread) -> None:
    """It ends at its next line of Python. One that sleeps, or is deep in NumPy, does so when it gets back."""
    if not (thread.is_alive() and thread.ident):
        return
    raise_in, error = ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.py_object(Interrupted)
    raise_in(ctypes.c_ulong(thread.ident), error)
    # Until some thread takes such an exception, Python 3.11 holds up every traced thread. So this one takes one.
    try:
        raise_in(ctypes.c_ulong(threading.get_ident()), error)
        while True:
            pass
    except Interrupted:
        pass


class Errand(Generic[Result]):
    def __init__(self, work: Callable[[], Result]) -> None:
        """`work` must not use Qt."""
        self.outcome, self._guard = Future[Result](), threading.Lock()
        self._may_interrupt = self._stopped = False
        self._thread = threading.Thread(target=self._run, args=(work,), name="errand", daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            try:
                with self._guard:
                    self._may_interrupt = not self._stopped
                if self._may_interrupt:
                    self.outcome.set_result(work())
            finally:
                with self._guard:
                    self._may_interrupt = False
        except BaseException as error:
            if not self.outcome.done():
                self.outcome.set_exception(error)

    def stop(self) -> None:
        with self._guard:
            if self._may_interrupt and not self._stopped:
                interrupt(self._thread)
            self._stopped = True
