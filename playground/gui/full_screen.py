"""Takes the window into and out of the presenter mode, on one screen or two."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from playground.gui import console

if TYPE_CHECKING:
    from playground.gui.window import Window

LARGE_TYPE = 1.3
"""On a screen of 1280×720. It grows with the screen, so that every projector shows the same picture."""


def _fill(widget: QWidget, screen: QScreen) -> None:
    if widget.screen() is not screen:
        widget.setWindowState(Qt.WindowState.WindowNoState)
        widget.setScreen(screen)
        widget.setGeometry(screen.geometry())
    widget.showFullScreen()


class FullScreen(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self.console: console.Console | None = None
        self._before: tuple[QScreen, QRect, Qt.WindowState] | None = None
        self._swapped = False
        self._state.mode_changed.connect(self._on_mode)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._place, Qt.ConnectionType.QueuedConnection)

    def _on_mode(self) -> None:
        window = self._window
        if self._state.presenting and self._before is None:
            self._before = (window.screen(), window.normalGeometry(), window.windowState())
            self._place()
        elif self._before and not self._state.presenting:
            (screen, geometry, shape), self._before = self._before, None
            self.close_console()
            if screen is not window.screen() and screen in console.screens():
                window.showNormal()
                window.setScreen(screen)
                window.setGeometry(geometry)
            window.setWindowState(shape)
            window.restyle(enlargement=1.0)
            window.activateWindow()
            window.canvas.setFocus()

    def swap(self) -> None:
        self._swapped = not self._swapped
        self._place()

    def _place(self) -> None:
        if not self._state.presenting:
            return
        window, screens = self._window, console.screens()[:2][:: -1 if self._swapped else 1]
        projector = screens[-1]
        _fill(window, projector)
        window.canvas.setFocus()
        if len(screens) == 1:
            self.close_console()
        else:
            self.console = self.console or console.Console(window)
            window.workspace.has_console = True
            _fill(self.console, screens[0])
            self.console.activateWindow()
            self.console.mirror.setFocus()
        size = projector.size()
        window.restyle(enlargement=max(round(LARGE_TYPE * min(size.width() / 1280, size.height() / 720), 2), 1.0))

    def close_console(self) -> None:
        closing, self.console, self._window.workspace.has_console = self.console, None, False
        if closing:
            closing.close()
            closing.deleteLater()
