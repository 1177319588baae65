"""Starts Qt, or says in a sentence why it cannot."""

import ctypes
import os
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from playground.core import PlaygroundError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

OFFSCREEN_PACKAGES = "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0"
WINDOW_PACKAGES = (
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-render-util0 "
    "libxcb-shape0 libxcb-randr0 libxcb-xkb1"
)
_NO_DISPLAY = (
    "There is no display to open a window on{}. Start the playground from a desktop (or over `ssh -X`), "
    "or use `playground render`, which needs no display."
)


def application(window: bool) -> "QApplication":
    """The process's one Qt application. Qt aborts where it cannot start, so its needs are checked first."""
    try:
        from PySide6.QtWidgets import QApplication

        from playground.qt.binding import Application
    except ImportError as error:
        raise (_other_qt() or _missing_library(error)) from error
    if isinstance(running := QApplication.instance(), QApplication):
        if window and running.property("drawsFilesOnly"):
            raise PlaygroundError(_NO_DISPLAY.format(""))
        return running
    try:
        platform = _platform()
    except PlaygroundError:
        if window:
            raise
        running = Application(["playground", "-platform", "offscreen"])
        running.setProperty("drawsFilesOnly", True)
        return running
    return Application(["playground", *(["-platform", platform] if platform else [])])


def _other_qt() -> PlaygroundError | None:
    for binding in ("PyQt6", "PyQt5", "PySide2"):
        if f"{binding}.QtCore" in sys.modules:
            return PlaygroundError(
                f"{binding} has loaded its own Qt, which PySide6 cannot share. Before Python starts, set QT_API and "
                "PYQTGRAPH_QT_LIB to PySide6, or use the command `playground render`."
            )
    return None


def _missing_library(error: Exception) -> PlaygroundError:
    remedy = (
        f"On Debian or Ubuntu, run: sudo apt-get install {OFFSCREEN_PACKAGES} {WINDOW_PACKAGES}"
        if sys.platform == "linux"
        else "Install PySide6-Essentials again."
    )
    return PlaygroundError(f"Qt needs a library that is missing ({error}). {remedy}")


def _platform() -> str:
    """The one to ask Qt for, or nothing if its own choice will do."""
    asked = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or not (asked == "" or asked.startswith(("xcb", "wayland"))):
        return ""
    if not asked.startswith("xcb") and _wayland_answers():
        return ""
    _require_x()
    return "xcb"


def _wayland_answers() -> bool:
    """The variable outlives its desktop, as in a terminal multiplexer."""
    name = os.environ.get("WAYLAND_DISPLAY", "")
    with socket.socket(socket.AddressFamily["AF_UNIX"]) as probe:
        return bool(name) and probe.connect_ex(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name))) == 0


def _require_x() -> None:
    if not os.environ.get("DISPLAY"):
        raise PlaygroundError(_NO_DISPLAY.format(""))
    from PySide6.QtCore import QLibraryInfo

    try:
        ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        raise _missing_library(error) from error
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        xcb.xcb_disconnect(connection)
        raise PlaygroundError(_NO_DISPLAY.format(f" (nothing answers at DISPLAY={os.environ['DISPLAY']})"))
    # The connection stays open: an X server with no other client would restart just as Qt connects.
