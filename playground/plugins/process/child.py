"""The child's side: it loads plug-ins, and does what it is asked, one call at a time."""

import faulthandler
import io
import itertools
import os
import subprocess
import sys
import threading
import time
from collections.abc import Hashable
from functools import cache
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

from playground.core import Algorithm, PlaygroundError
from playground.engine.printing import KEPT, LONGEST, new_log
from playground.plugins import loading
from playground.plugins.process import tasks, wire

LOOK_IN = 0.1
"""Seconds between notes of where a slow call has got to."""
_ON_BOTH_SIDES = ("playground", "numpy", "builtins", "collections", "pathlib", "functools", "copyreg", "_operator")


def _is_on_both_sides(kind: Any) -> bool:
    """A class or a function that the window can import by its name."""
    module = str(getattr(kind, "__module__", ""))
    if module.startswith("playground."):
        return getattr(sys.modules.get(module), kind.__qualname__, None) is kind
    return module.partition(".")[0] in _ON_BOTH_SIDES and kind.__name__ not in ("generator", "module", "method")


@cache
def _members(kind: type) -> tuple[frozenset[str], frozenset[str]]:
    names = frozenset(name for name in dir(kind) if not name.startswith("_") or name == "__next__")
    methods = frozenset(name for name in names if callable(getattr(kind, name, None)))
    return methods, names - methods


class Child(io.TextIOBase):
    """It also stands in for the standard output, so that what is printed reaches the Code tab."""

    def __init__(self) -> None:
        # The pipes are moved out of the reach of the user's code.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._held: dict[Hashable, Any] = {}
        self._plugins: dict[int, tuple[Path, Algorithm]] = {}
        self._count = itertools.count()
        self._keys: Any = self._count
        self._busy_since: float | None = None
        self._unsent, self._prints, self._sent_at, self._sending = new_log(), 0, 0.0, threading.Lock()

    def _refer(self, thing: Any) -> wire.Handle | None:
        if isinstance(thing, tasks.Held):
            thing = thing.thing
        elif not isinstance(thing, MethodType) and _is_on_both_sides(
            thing if isinstance(thing, type | FunctionType) else type(thing)
        ):
            return None
        self._held[key := next(self._keys)] = thing
        methods, values = _members(thing.__class__)
        return wire.Handle(key, methods, values.union(getattr(thing, "__dict__", ())))

    def _resolve(self, reference: wire.Handle | wire.Settings) -> Any:
        if isinstance(reference, wire.Settings):
            return self._plugins[reference.plugin][1].params(**reference.values)
        return self._held[reference.key]

    def _send(self, kind: str, content: Any) -> None:
        with self._sending:
            wire.send(self._replies, (kind, content), self._refer)

    def write(self, text: str) -> int:
        """The first prints of a call go at once, in case it hangs. A flood of them goes in batches."""
        self._unsent.append(text[:LONGEST])
        self._prints += 1
        if self._prints < KEPT or time.monotonic() - self._sent_at > LOOK_IN:
            self.flush()
        return len(text)

    def flush(self) -> None:
        if self._unsent:
            texts, self._unsent, self._sent_at = list(self._unsent), new_log(), time.monotonic()
            self._send(wire.PRINTED, texts)

    def _note_lines(self) -> None:
        """Writes where a slow call is to the log, for the window to read once this process has been ended."""
        while True:
            # If this thread is kept from running, by 10**10**10 or the like, Python's own timer writes it.
            faulthandler.dump_traceback_later(3 * LOOK_IN, file=2)
            time.sleep(LOOK_IN)
            if self._busy_since and time.monotonic() - self._busy_since > LOOK_IN:
                faulthandler.dump_traceback(file=2)

    def _load(self, plugin: int, path: Path, text: str) -> Any:
        self._plugins[plugin] = path, (algorithm := loading.load_text(path, text))
        # The handles of a declaration have the same keys in every child, so they outlast a restart.
        self._keys = ((plugin, place) for place in itertools.count())
        return tasks.declaration(algorithm)

    def _answer(self, packed: bytes) -> None:
        path, self._keys = Path(), self._count
        try:
            plugin, path, dropped, function, arguments = wire.unpack(packed, self._resolve)
            for key in dropped:
                self._held.pop(key, None)
            result = function(*arguments) if function else self._load(plugin, path, *arguments)
            self.flush()
            self._send(wire.RESULT, result)
        except BaseException as error:
            self.flush()
            is_meant = isinstance(error, PlaygroundError) and _is_on_both_sides(type(error))
            self._send(wire.ERROR, error if is_meant else loading.in_words(error, path))

    def serve(self, guard: list[str]) -> None:
        subprocess.Popen([*guard[:3], str(os.getpid()), *guard[3:]], stdin=subprocess.DEVNULL)
        threading.Thread(target=self._note_lines, daemon=True).start()
        faulthandler.enable(file=2)
        sys.stdout = sys.stderr = self
        while True:
            packed = wire.receive(self._requests)
            self._busy_since, self._prints = time.monotonic(), 0
            self._answer(packed)
            self._busy_since = None


if __name__ == "__main__":
    try:
        Child().serve(sys.argv[1:])
    finally:
        os._exit(0)
