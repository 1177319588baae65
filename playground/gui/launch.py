"""Runs the window, with the process set up so that the compute thread cannot crash or starve it."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from playground.core import Dataset
from playground.gui import log
from playground.gui.document.recent import note_recent
from playground.gui.window import Window
from playground.library.sources import Opened, Source
from playground.qt.binding import Application

SWITCH_INTERVAL = 0.001
"""Every call into Qt may wait this long for the compute thread."""
FULL_COLLECTION = 20
"""Seconds between collections of all the generations."""
BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_LIBC: Any = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def _collect_garbage(ticks: Iterator[int]) -> None:
    """On this thread. It keeps its own count, since each version of Python means another thing by its counters."""
    is_resting = QApplication.mouseButtons() == Qt.MouseButton.NoButton
    gc.collect(2 if next(ticks) % FULL_COLLECTION == 0 and is_resting else 0)


@contextmanager
def _one_thread_for_matrices() -> Iterator[None]:
    """SciPy brings a BLAS of its own, which is loaded later and so can be told only through the environment."""
    loaded, before = {each["filepath"]: each["num_threads"] for each in threadpool_info()}, os.environ.get(BLAS_THREADS)
    os.environ[BLAS_THREADS] = "1"
    try:
        with threadpool_limits(1):
            yield
    finally:
        os.environ.update({BLAS_THREADS: before}) if before else os.environ.pop(BLAS_THREADS)
        later = [each["filepath"] for each in threadpool_info() if each["filepath"] not in loaded]
        ThreadpoolController().select(filepath=later).limit(limits=max(loaded.values(), default=None))


def _return_memory() -> None:
    """It takes a moment, so never during a drag. glibc would keep all that large arrays have freed."""
    if hasattr(_LIBC, "malloc_trim") and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
        _LIBC.malloc_trim(0)


@contextmanager
def shared_with_a_thread() -> Iterator[None]:
    """A collection that starts on the compute thread may free Qt objects there, which crashes Qt."""
    was_collecting, interval = gc.isenabled(), sys.getswitchinterval()
    gc.disable()
    gc.freeze()
    sys.setswitchinterval(SWITCH_INTERVAL)
    if hasattr(_LIBC, "mallopt"):
        # A thread's own arena would keep up to 64 MB that `malloc_trim` does not return.
        _LIBC.mallopt(_M_ARENA_MAX, 1)
    chores = {QTimer(interval=1000): partial(_collect_garbage, count(1)), QTimer(interval=2000): _return_memory}
    for timer, chore in chores.items():
        timer.timeout.connect(chore)
        timer.start()
    try:
        with _one_thread_for_matrices():
            yield
    finally:
        for timer in chores:
            timer.stop()
        sys.setswitchinterval(interval)
        gc.unfreeze()
        if was_collecting:
            gc.enable()


def open_window(opened: Opened, returns_points: bool = False) -> Window:
    if sys.platform == "win32":
        # Otherwise the taskbar takes it for Python, and shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("ModelPlayground.Window")
    QApplication.setStyle("Fusion")
    QApplication.setApplicationName("Model Playground")
    QApplication.setDesktopFileName("model-playground")
    QPixmapCache.setCacheLimit(3000)  # kB: the figure keeps its own pictures, so this holds only icons
    window = Window(opened, returns_points)
    if isinstance(running := QApplication.instance(), Application):
        running.file_opened.connect(window.open_named, Qt.ConnectionType.QueuedConnection)
    window.show()
    return window


def launch(
    opened: Opened, recent: Path | None = None, returns_points: bool = False, refused: Source | None = None
) -> Dataset:
    """Returns the points as they are when the window is closed.

    A `refused` file is tried again in the window, which can say why and offer its remedies.
    """
    hook, loop = sys.excepthook, QEventLoop()
    with shared_with_a_thread(), log.recording_crashes():
        window = open_window(opened, returns_points)
        state = window.state
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(loop.quit)
        if recent:
            note_recent(recent, opened.lesson is not None)
        window.autosave.offer()
        if refused:
            QTimer.singleShot(0, window, lambda: window.open(refused))
        sys.excepthook = lambda _, error, __: (
            window.close() if isinstance(error, KeyboardInterrupt) else state.messages.report(error)
        )
        try:
            loop.exec()
        finally:
            sys.excepthook = hook
        # The last window's closing ends the loop before Qt has deleted it.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return state.data
