"""Long work that must draw, and so cannot go to the compute thread."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

SLICE = 0.02


class Slices(QObject):
    """Advances a generator a little at a time, between events."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._work: Iterator[object] = iter(())
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Iterator[object]) -> None:
        self._work = work
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._work = iter(())  # which closes it

    def _advance(self) -> None:
        end = time.perf_counter() + SLICE
        for _ in self._work:
            if time.perf_counter() > end:
                return
        self.stop()
