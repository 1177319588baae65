"""Takes the window into and out of the presenter mode, on one screen or two."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from playground.gui.present import console
from playground.gui.styling import Appearance
from playground.gui.widgets.listening import listen
from playground.gui.workspace import Workspace
from playground.interaction.commands.stages import present
from playground.interaction.state import State

LARGE_TYPE = 1.3
"""On a screen of 1280×720. It grows with the screen, so that every projector shows the same picture."""


def _fill(widget: QWidget, screen: QScreen) -> None:
    if widget.screen() is not screen:
        widget.setWindowState(Qt.WindowState.WindowNoState)
        widget.setScreen(screen)
        widget.setGeometry(screen.geometry())
    widget.showFullScreen()


class FullScreen(QObject):
    def __init__(
        self, state: State, workspace: Workspace, appearance: Appearance, new_console: Callable[[], console.Console]
    ) -> None:
        super().__init__(workspace)
        self._window, self._state, self._workspace = workspace.window(), state, workspace
        self._appearance, self._new_console = appearance, new_console
        self.console: console.Console | None = None
        self._before: tuple[QScreen, QRect, Qt.WindowState] | None = None
        self._swapped = False
        listen(self._on_mode, self._state.display.changed)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._place, Qt.ConnectionType.QueuedConnection)

    def _on_mode(self) -> None:
        window = self._window
        if self._state.display.presenting and self._before is None:
            self._before = (window.screen(), window.normalGeometry(), window.windowState())
            self._place()
        elif self._before and not self._state.display.presenting:
            (screen, geometry, shape), self._before = self._before, None
            self.close_console()
            if screen is not window.screen() and screen in console.screens():
                window.showNormal()
                window.setScreen(screen)
                window.setGeometry(geometry)
            window.setWindowState(shape)
            self._appearance.restyle(enlargement=1.0)
            window.activateWindow()
            self._workspace.canvas.setFocus()

    def swap(self) -> None:
        self._swapped = not self._swapped
        self._place()

    def _place(self) -> None:
        if not self._state.display.presenting:
            return
        window, screens = self._window, console.screens()[:2][:: -1 if self._swapped else 1]
        projector = screens[-1]
        _fill(window, projector)
        self._workspace.canvas.setFocus()
        if len(screens) == 1:
            self.close_console()
        else:
            if self.console is None:
                self.console, self._workspace.has_console = self._new_console(), True
                self.console.swap_asked.connect(self.swap)
                self.console.closed.connect(self._on_console_closed)
            _fill(self.console, screens[0])
            self.console.activateWindow()
            self.console.mirror.setFocus()
        size = projector.size()
        self._appearance.restyle(
            enlargement=max(round(LARGE_TYPE * min(size.width() / 1280, size.height() / 720), 2), 1.0)
        )

    def _on_console_closed(self) -> None:
        if self.console:
            present(self._state, False)

    def close_console(self) -> None:
        closing, self.console, self._workspace.has_console = self.console, None, False
        if closing:
            closing.close()
            closing.deleteLater()
