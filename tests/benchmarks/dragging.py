"""Refitted frames a second, while the mouse moves 60 times a second, for every algorithm at its defaults."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from playground.plugins.copies import source_of_copy
from playground.plugins.process import stand_in
from tests.benchmarks.common import chosen, data_for, heading, line
from tests.benchmarks.stage import stage
from tests.gui.driver import mouse, pause

MOVES = 60


def rate(window, act):
    window.painted.clear()
    start = time.perf_counter()
    act()
    return len(window.painted) / (time.perf_counter() - start)


def dragged(window, widget, path):
    mouse(QTest.mousePress, widget, path[0])
    frames = rate(window, lambda: window.sweep(widget, path))
    mouse(QTest.mouseRelease, widget, path[-1])
    window.settle()
    return frames


def point(window):
    start = window.near_the_middle()
    return dragged(window, window.canvas, [start + QPointF(step, step % 30) for step in range(MOVES)])


def slider(window):
    """Back and forth over the lower half, in strides long enough to change a whole number."""
    sliders = [each for each in window.window.settings.findChildren(QSlider) if each.isVisible()]
    if not sliders:
        return np.nan
    path = [QPointF(20 + 25 * abs(move % 8 - 4), 10) for move in range(MOVES)]
    return dragged(window, sliders[0], path)


def playback(window):
    """At the fastest tick, which allows 40."""
    if window.state.frame.steps < 45:
        return np.nan
    player = window.window.session.player
    player.speed = player.step_time * player.speed / 25
    player.go(0)
    window.settle()
    player.toggle()
    frames = rate(window, lambda: pause(1))
    player.pause()
    return frames


def presenting(window):
    window.keys("F5")
    pause(0.4)
    window.settle()
    frames = point(window)
    window.keys("F5")
    pause(0.2)
    return frames


def main(ids):
    trials = {
        "A point of 200": (point, 200),
        "A point of 2,000": (point, 2000),
        "A slider": (slider, 200),
        "Playback": (playback, 200),
        "Presenting": (presenting, 200),
    }
    heading("Algorithm", *trials)
    rows = []
    with stage() as window:
        for algorithm in chosen(ids):
            rows.append([])
            for trial, size in trials.values():
                window.show(algorithm.id, data_for(algorithm.task, min(size, algorithm.max_points)))
                rows[-1].append(trial(window))
            line(f"`{algorithm.id}`", *("" if np.isnan(each) else f"{each:.0f}" for each in rows[-1]))
    for name, summary in (("Median", np.nanmedian), ("Slowest", np.nanmin)):
        line(name, *(f"{each:.0f}" for each in summary(rows, axis=0)))
    edited_copy()
    turning()


def edited_copy():
    """k-means as a learner's copy, which runs in the child process."""
    with stage() as window, tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "mine.py")).write_text(source_of_copy("kmeans", path, False), "utf-8")
        window.show(stand_in.load_file(path).id, data_for("cluster", 200))
        line("An edited k-means, a point of 200", f"{np.median([point(window) for _ in range(3)]):.0f}")


def turning():
    """The SVM's surface, in the plot's place."""
    with stage() as window:
        window.show("svm", data_for("classify", 200))
        window.state.edit(replace(window.state.scene, enlarged="surface"))
        window.settle()
        pause(1.2)
        cameras, paint = set(), window.canvas.paintEvent
        window.canvas.paintEvent = lambda event: (paint(event), cameras.add(window.state.scene.camera))
        mouse(QTest.mousePress, window.canvas, QPointF(250, 300))
        window.sweep(window.canvas, [QPointF(250 + 3 * move, 300) for move in range(MOVES)])
        line("Turning a surface", len(cameras))
