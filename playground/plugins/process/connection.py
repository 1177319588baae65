"""The window's side: it starts the child, calls it, ends it, and says why it ended."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from playground.engine.compute.faults import Halted
from playground.engine.printing import pass_on
from playground.plugins.process import guard, tasks, wire

MEMORY = min(2_000_000_000, psutil.virtual_memory().total // 2)
STOPPED = "You stopped your code. Change it, a setting or a point to fit again."
WAIT_FOR_TURN, WAIT_FOR_ANSWER = 0.5, 3.0
"""Seconds for which the window's own thread waits, before it ends the child."""


@dataclass(frozen=True, eq=False)
class Plugin:
    number: int
    path: Path
    text: str
    """As it was run. A new child runs this again, and not whatever the file holds by then."""


class Remote:
    """An object in the child."""

    def __init__(self, child: "Child", plugin: Plugin, handle: wire.Handle) -> None:
        self._child, self._plugin, self._handle = child, plugin, handle
        self._is_lasting = isinstance(handle.key, tuple)

    def __getattr__(self, name: str) -> Any:
        if name in self._handle.methods:
            return partial(ask, self._plugin, tasks.call, self, name)
        if name in self._handle.values:
            return ask(self._plugin, getattr, self, name)
        raise AttributeError(name)

    def __call__(self, *arguments: Any) -> Any:
        return ask(self._plugin, tasks.call, self, "__call__", *arguments)

    def __del__(self) -> None:
        if not self._is_lasting:
            self._child.dropped.append(self._handle.key)


class Child:
    """One life of the process."""

    def __init__(self) -> None:
        self.turn, self.dropped = threading.Lock(), deque[Hashable]()
        self.end: Halted | None = None
        self._loaded: set[int] = set()
        self._path, self._logged = Path(), 0
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        python = [sys.executable, "-P"]
        self._process = subprocess.Popen(
            [*python, "-m", f"{__package__}.child", *python, guard.__file__, str(os.getpid()), str(MEMORY)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def _refer(self, thing: Any) -> wire.Handle | wire.Settings | None:
        if not isinstance(thing, Remote):
            plugin = getattr(type(thing), "_of_plugin", None)
            return None if plugin is None else wire.Settings(plugin, vars(thing))
        if thing._child is not self and not thing._is_lasting:
            raise thing._child.halt()
        return wire.Handle(thing._handle.key)

    def _reply(self, plugin: Plugin) -> Any:
        assert self._process.stdout
        while True:
            kind, content = wire.unpack(wire.receive(self._process.stdout), partial(Remote, self, plugin))
            if kind == wire.RESULT:
                return content
            if kind == wire.ERROR:
                raise content
            for text in content:
                pass_on(text)

    def exchange(self, plugin: Plugin, function: Callable[..., Any] | None, arguments: tuple[Any, ...]) -> Any:
        """With no function, it loads the plug-in. Whoever calls this must hold the turn."""
        if function and plugin.number not in self._loaded:
            self.exchange(plugin, None, (plugin.text,))
        assert self._process.stdin
        try:
            self._path, self._logged = plugin.path, os.fstat(self._log.fileno()).st_size
            dropped = [self.dropped.popleft() for _ in range(len(self.dropped))]
            wire.send(self._process.stdin, (plugin.number, plugin.path, dropped, function, arguments), self._refer)
            result = self._reply(plugin)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self.end or self._ended_itself() from None
        self._loaded.add(plugin.number)
        return result

    def _notes(self) -> str:
        """What it has written to its log since this call began."""
        self._log.seek(max(self._logged, os.fstat(self._log.fileno()).st_size - 100_000))
        return self._log.read().decode("ascii", "replace")

    def _line(self) -> int | None:
        """The innermost of the plug-in's, in the last note of where the child was."""
        name = re.escape(str(self._path).encode("ascii", "backslashreplace").decode())
        stacks = self._notes().split("most recent call first")
        return next(
            (int(found[1]) for each in stacks[::-1] if (found := re.search(rf'"{name}", line (\d+)', each))), None
        )

    def _ended_itself(self) -> Halted:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=1)
        if guard.OUT_OF_MEMORY in self._notes():
            return self.halt(f"Your code took more than {MEMORY / 1e9:.2g} GB of memory, so it was ended.")
        return self.halt(f"Your code ended its own process, with the exit code {self._process.returncode}.")

    def halt(self, why: str = STOPPED) -> Halted:
        if self.end is None:
            self.end = Halted(why, self._line())
            with suppress(psutil.Error):
                started = psutil.Process(self._process.pid)
                for process in (*started.children(recursive=True), started):
                    with suppress(psutil.Error):
                        process.kill()
            self._process.poll()
        return self.end


_child: Child | None = None
_starting = threading.Lock()


def running_child() -> Child:
    """It takes half a second to start, so this may be called before there is anything to ask."""
    global _child
    with _starting:
        if _child is None or _child.end:
            _child = Child()
        return _child


def halt() -> Halted:
    return _child.halt() if _child else Halted(STOPPED)


def ask(plugin: Plugin, function: Callable[..., Any] | None, *arguments: Any) -> Any:
    """Calls the function in the child. The window's own thread never waits long, so that it goes on answering."""
    is_window, too_slow = threading.current_thread() is threading.main_thread(), "Your code took too long to answer."
    while not (child := running_child()).turn.acquire(timeout=WAIT_FOR_TURN) or child.end:
        if is_window:
            child.halt(too_slow)
        elif child.end and function:
            # Otherwise the code that has just been stopped would start again in the next child.
            raise child.end
    deadline = threading.Timer(WAIT_FOR_ANSWER, child.halt, [too_slow])
    try:
        if is_window:
            deadline.start()
        return child.exchange(plugin, function, arguments)
    finally:
        deadline.cancel()
        child.turn.release()
