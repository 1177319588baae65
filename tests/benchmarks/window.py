"""Dragging during the slowest fits, playback, scrubbing and panning."""

import time

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from playground.core.parameters import Number
from tests.benchmarks.common import chosen, data_for, heading, line, milliseconds
from tests.benchmarks.stage import stage
from tests.gui.driver import mouse, pause


def heaviest(algorithm):
    """Every count at the top of its slider."""
    return {
        name: int((parameter.slider or (0, parameter.high))[1])
        for name, parameter in algorithm.parameters.items()
        if isinstance(parameter, Number) and parameter.whole and not parameter.auto and name != "min_leaf"
    }


def drag_during_a_slow_fit(window, algorithm):
    window.show(algorithm.id, data_for(algorithm.task, 2000))
    path = window.grab()
    window.let_go(path[0] - QPointF(4, 4))
    window.state.set_values(heaviest(algorithm) | ({"C": 10_000} if "C" in algorithm.parameters else {}))
    mouse(QTest.mousePress, window.canvas, path[0] - QPointF(4, 4))
    moves = window.sweep(window.canvas, path)
    window.let_go(path[-1])
    pause(0.1)
    return window.delays(moves, lambda scene, _: scene.data)


def rate(window, act, what):
    """Paints a second in which `what(scene, frame)` had changed."""
    window.paints.clear()
    start = time.perf_counter()
    act()
    return f"{len({what(scene, frame) for _, scene, frame in window.paints}) / (time.perf_counter() - start):.0f}"


def timeline_rates(window, algorithm):
    window.show(algorithm.id, data_for(algorithm.task, 200))
    slider, steps = window.window.workspace.timeline.slider, window.state.frame.steps
    if steps < 3:
        return "", ""
    # Back and forth, a step a move or more, so that every move asks for a new frame.
    places = min(steps, 40)
    path = [
        QPointF(9 + (slider.width() - 18) * abs(move % (2 * places - 2) - places + 1) / (places - 1), 10)
        for move in range(90)
    ]
    mouse(QTest.mousePress, slider, path[0])
    scrubbing = rate(window, lambda: window.sweep(slider, path), lambda _, frame: frame)
    window.let_go(path[-1], slider)
    window.settle()
    if steps < 60:
        return scrubbing, ""
    player = window.window.player
    player.speed = player.step_time * player.speed / 20
    player.go(0)
    window.settle()
    player.toggle()
    playing = rate(window, lambda: pause(1), lambda _, frame: frame)
    player.pause()
    return scrubbing, playing


def main(ids):
    with stage() as window:
        heading("Algorithm", "Point in the slowest fit: ms (99%)", "Scrubbing: frames/s", "Playback: frames/s")
        for algorithm in chosen(ids):
            delays = drag_during_a_slow_fit(window, algorithm)
            line(
                f"`{algorithm.id}`",
                f"{milliseconds(delays)} ({milliseconds(delays, 99)})",
                *timeline_rates(window, algorithm),
            )
        heading("100,000 points", "Panning: frames/s")
        for name in ("kmeans", "logistic"):
            window.show(name, data_for("classify", 100_000))
            window.state.set_mode(tool="pan")
            path = [window.at((0, 0)) + QPointF(step, step / 2) for step in range(120)]
            mouse(QTest.mousePress, window.canvas, path[0])
            line(
                f"`{name}`",
                rate(window, lambda path=path: window.sweep(window.canvas, path), lambda scene, _: scene.viewport),
            )
            window.let_go(path[-1])
