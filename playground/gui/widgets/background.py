"""Work that would freeze the window, done on a thread of its own while a dialog shows its progress."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from playground.engine.compute.threads import in_a_thread
from playground.gui.widgets.basic import label, with_properties
from playground.interaction.front import Cancelled, Result

PATIENCE = 0.15
"""Seconds that pass unnoticed, before the dialog is shown."""
TITLE = "Working"


def in_background(parent: QWidget, words: str, work: Callable[[Callable[[float], None]], Result]) -> Result:
    """`work` must not use Qt. It tells its progress, from 0 to 1, to a function that raises once it is cancelled."""
    cancelled, share = threading.Event(), 0.0

    def progress(done: float) -> None:
        nonlocal share
        if cancelled.is_set():
            raise Cancelled
        share = done

    outcome = in_a_thread(lambda: work(progress))
    if wait([outcome], PATIENCE).done:
        return outcome.result()
    dialog = with_properties(
        QProgressDialog("", "Cancel", 0, 100, parent, autoClose=False, autoReset=False), windowTitle=TITLE
    )
    dialog.setLabel(label(f"{words}…"))
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    loop, watch = QEventLoop(), QTimer(interval=30)
    watch.timeout.connect(lambda: loop.quit() if outcome.done() else dialog.setValue(round(100 * share)))
    dialog.canceled.connect(cancelled.set)
    dialog.canceled.connect(loop.quit)
    dialog.show()
    watch.start()
    loop.exec()
    watch.stop()
    dialog.reset()  # or its own timer would show it again, over the next question
    dialog.hide()
    dialog.deleteLater()
    if cancelled.is_set() or not outcome.done():
        cancelled.set()
        raise Cancelled
    return outcome.result()


@contextmanager
def with_progress(
    parent: QWidget, title: str, noun: str
) -> Iterator[tuple[Callable[[], None], Callable[[int, int], None]]]:
    """For work that needs Qt. It calls `pulse()` and `progress(done, total)`, which raise once it is cancelled."""
    dialog = QProgressDialog("Fitting…", "Cancel", 0, 0, parent, autoClose=False, autoReset=False)
    with_properties(dialog, windowTitle=title, windowModality=Qt.WindowModality.ApplicationModal)
    dialog.reset()  # or it would show itself by its own timer
    due = time.monotonic() + 3 * PATIENCE

    def pulse() -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.05
            if not dialog.wasCanceled():
                dialog.show()
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        if dialog.wasCanceled():
            raise Cancelled

    def progress(done: int, total: int) -> None:
        dialog.setLabelText(f"{noun} {min(done + 1, total)} of {total}")
        if dialog.isVisible():
            dialog.setMaximum(total)
            dialog.setValue(done)
        pulse()

    try:
        yield pulse, progress
    finally:
        dialog.reset()
        dialog.hide()
        dialog.deleteLater()
