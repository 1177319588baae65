"""The log file: the faults that a window without a terminal could otherwise never tell of."""

import faulthandler
import platform
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TextIO

from PySide6.QtCore import qVersion

from playground.qt.places import home

LONGEST = 1_000_000
"""Bytes, after which the file becomes the old one."""


def path() -> Path:
    return home() / "playground.log"


def versions() -> str:
    return (
        f"Model Playground {version('model-playground')}, Python {platform.python_version()}, Qt {qVersion()}, "
        f"NumPy {version('numpy')}, {platform.platform()}"
    )


def _opened() -> TextIO:
    home().mkdir(parents=True, exist_ok=True)
    # Another window may hold it open, or there may be none yet.
    with suppress(OSError):
        if path().stat().st_size > LONGEST:
            path().replace(path().with_suffix(".old.log"))
    return path().open("a", encoding="utf-8", errors="replace")


def write(text: str) -> None:
    """A disk that is full must not turn one fault into two."""
    with suppress(OSError), _opened() as stream:
        stream.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {versions()}\n{text.rstrip()}\n\n")


@contextmanager
def recording_crashes() -> Iterator[None]:
    with ExitStack() as stack:
        if not faulthandler.is_enabled():
            with suppress(OSError):
                faulthandler.enable(stack.enter_context(_opened()))
                stack.callback(faulthandler.disable)
        yield
