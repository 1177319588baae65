"""A real window whose every paint is logged."""

import os
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from playground.engine.scene import Pane, Scene
from playground.library.sources import Opened
from playground.qt.application import application
from tests.gui.driver import Driver, mouse, pause


class Stage(Driver):
    def __init__(self, window):
        super().__init__(window)
        self.painted = set()
        """The frames that have reached the screen."""
        paint = self.canvas.paintEvent

        def logged(event):
            paint(event)
            self.painted.add(self.state.frame)

        self.canvas.paintEvent = logged

    def show(self, algorithm, data, **params):
        self.state.replace_document(Opened(Scene(data, (Pane(algorithm, params),))))
        self.settle()
        pause(0.2)

    def sweep(self, widget, positions, rate=60):
        """Move the mouse by the clock. Like a window system, it skips the moves that a busy window missed."""
        start, sent, loop = time.perf_counter(), [0], QEventLoop()

        def tick():
            due = min(int((time.perf_counter() - start) * rate) + 1, len(positions))
            if due > sent[-1]:
                mouse(QTest.mouseMove, widget, positions[due - 1])
                sent.append(due)
            if due == len(positions):
                loop.quit()
            else:
                timer.start(max(int((start + due / rate - time.perf_counter()) * 1000) + 1, 0))

        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start(0)
        loop.exec()

    def near_the_middle(self):
        """Where on the canvas a point is."""
        points, span = self.state.data.points, self.state.viewport.bounds.width
        for mark in self.state.pane_frame.marks:
            # A press near a handle would drag that instead.
            for handle in mark.xy if getattr(mark, "handle", None) else ():
                points = points[abs(points - handle).sum(axis=1) > span / 8]
        return self.at(points[abs(points - points.mean(axis=0)).sum(axis=1).argmin()])


@contextmanager
def stage():
    application(window=True)
    from playground.gui.launch import open_window, shared_with_a_thread
    from playground.library.sources import Source

    with tempfile.TemporaryDirectory() as home, shared_with_a_thread():
        os.environ["PLAYGROUND_HOME"] = home
        window = open_window(Source().open())
        window.showNormal()
        window.resize(1280, 800)
        try:
            yield Stage(window)
        finally:
            window.shut_down()
            window.hide()
