"""A real window whose every paint is logged."""

import os
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from playground.draw.application import application
from playground.engine.scene import Pane, Scene
from playground.library.sources import Opened
from tests.gui.driver import Driver, mouse, pause


class Stage(Driver):
    def __init__(self, window):
        super().__init__(window)
        self.paints = []
        """(time, the scene whose points were drawn, the frame)"""
        paint = self.canvas.paintEvent

        def logged(event):
            paint(event)
            self.paints.append((time.perf_counter(), self.state.snapshot(), self.state.frame))

        self.canvas.paintEvent = logged

    def show(self, algorithm, data, **params):
        self.state.replace_document(Opened(Scene(data, (Pane(algorithm, params),))))
        self.settle()
        pause(0.4)
        self.paints.clear()

    def sweep(self, widget, positions, rate=60):
        """Move the mouse by the clock. Like a window system, it skips the moves that a busy window missed.

        Returns each move's due time, and the scene after it or after the move that replaced it.
        """
        start, moves, loop = time.perf_counter(), [], QEventLoop()

        def tick():
            due = min(int((time.perf_counter() - start) * rate) + 1, len(positions))
            if due > len(moves):
                mouse(QTest.mouseMove, widget, positions[due - 1])
                moves.extend((start + place / rate, self.state.snapshot()) for place in range(len(moves), due))
            if due == len(positions):
                loop.quit()
            else:
                timer.start(max(int((start + due / rate - time.perf_counter()) * 1000) + 1, 0))

        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start(0)
        loop.exec()
        return moves

    def grab(self):
        """Press on a point near the middle. Returns a path for it, on which no position comes twice."""
        points, span = self.state.data.points, self.state.viewport.bounds.width
        for mark in self.state.pane_frame.marks:
            # A press near a handle would drag that instead.
            for handle in mark.xy if getattr(mark, "handle", None) else ():
                points = points[abs(points - handle).sum(axis=1) > span / 8]
        start = self.at(points[abs(points - points.mean(axis=0)).sum(axis=1).argmin()])
        self.state.set_mode(tool="select")
        mouse(QTest.mousePress, self.canvas, start)
        self.settle()
        return [start + QPointF(4 + step, 4 + step % 30) for step in range(100)]

    def let_go(self, position, widget=None):
        mouse(QTest.mouseRelease, widget or self.canvas, position)

    def delays(self, moves, shown):
        """From each move to the first paint for which `shown(scene, frame)` gives that move's points or later ones."""
        order = {id(scene.data): place for place, (_, scene) in enumerate(moves)}
        reached = [(when, order.get(id(shown(scene, frame)), -1)) for when, scene, frame in self.paints]
        return [next(when for when, last in reached if last >= place) - due for place, (due, _) in enumerate(moves)]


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
