"""Starts Qt, or says in a sentence why it cannot."""

import ctypes
import os
import sys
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
    except ImportError as error:
        raise _missing_library(error) from error
    if isinstance(running := QApplication.instance(), QApplication):
        if window and running.property("drawsFilesOnly"):
            raise PlaygroundError(_NO_DISPLAY.format(""))
        return running
    try:
        _require_display()
    except PlaygroundError:
        if window:
            raise
        running = QApplication(["playground", "-platform", "offscreen"])
        running.setProperty("drawsFilesOnly", True)
        return running
    return QApplication(["playground"])


def _missing_library(error: Exception) -> PlaygroundError:
    remedy = (
        f"On Debian or Ubuntu, run: sudo apt-get install {OFFSCREEN_PACKAGES} {WINDOW_PACKAGES}"
        if sys.platform == "linux"
        else "Install PySide6-Essentials again."
    )
    return PlaygroundError(f"Qt needs a library that is missing ({error}). {remedy}")


def _require_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
        return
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
