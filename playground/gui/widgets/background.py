"""Work that would freeze the window, done on a thread of its own while a dialog shows its progress."""

import threading
from collections.abc import Callable
from concurrent.futures import wait

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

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
