"""What the window lends to the interaction."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from playground.engine.compute.worker import Worker
from playground.engine.run import Run
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background
from playground.interaction.front import Result
from playground.qt import places
from playground.qt.surface import RULER


class QtFront:
    ruler = RULER

    def __init__(self, window: QWidget, worker: Worker) -> None:
        self._window, self._worker = window, worker

    @property
    def home(self) -> Path:
        return places.home()

    @property
    def finished_runs(self) -> list[Run]:
        return self._worker.finished_runs

    def later(self, milliseconds: float, action: Callable[[], object]) -> None:
        timer = QTimer(self._window, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(action)
        timer.timeout.connect(timer.deleteLater)
        timer.start(round(milliseconds))

    def wait_for(self, words: str, work: Callable[[], Result]) -> Result:
        return in_background(self._window, words, lambda _: work())

    def choice(self, question: str, answers: Sequence[str]) -> str | None:
        return prompts.choice(self._window, question, answers)

    def file_to_save(self, title: str, stem: str, suffix: str) -> Path | None:
        return prompts.file_to_save(self._window, title, stem, suffix)
