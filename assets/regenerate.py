"""Draws the README's pictures, and the window's icon from icon.svg. It needs no display."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QIcon

import playground
from playground.library.lessons import lesson
from playground.library.sources import Source
from playground.qt.application import application

HERE = Path(__file__).parent
GALLERY = {
    "tree": ("trees", 6),
    "descent": ("learning-rate", 6),
    "hmm": ("filtering", 3),
    "network": ("neural-network", 5),
}


def photograph_window() -> None:
    from playground.gui.launch import open_window, shared_with_a_thread

    with shared_with_a_thread():
        window, loop = open_window(Source().open()), QEventLoop()
        window.showNormal()
        window.resize(1400, 800)
        QTimer.singleShot(3000, loop.quit)
        loop.exec()
        window.grab().save(str(HERE / "window.png"))
        window.shut_down()


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application(window=True)
    QIcon(str(HERE / "icon.svg")).pixmap(256, 256).save(str(HERE.parent / "playground/gui/icon.png"))
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLAYGROUND_HOME"] = home
        photograph_window()
    playground.render(
        replace(lesson("lloyd").stages[2].scene, step=None, hide_model=False), HERE / "kmeans.gif", (880, 495)
    )
    for name, (source, stage) in GALLERY.items():
        scene = replace(lesson(source).stages[stage - 1].scene, hide_model=False, step=None)
        playground.render(scene, HERE / f"{name}.png", (880, 495))


if __name__ == "__main__":
    main()
