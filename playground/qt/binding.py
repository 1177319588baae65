"""The Qt application, and pyqtgraph bound to the same Qt."""

import os

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

# Left to itself, pyqtgraph prefers PyQt6 if that has been imported.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
import pyqtgraph

if pyqtgraph.Qt.QT_LIB != "PySide6":
    raise ImportError(f"pyqtgraph is already bound to {pyqtgraph.Qt.QT_LIB}")


class Application(QApplication):
    file_opened = Signal(str)
    """By the Finder, which sends an event where other systems start a process."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(event.file())
            return True
        return super().event(event)
