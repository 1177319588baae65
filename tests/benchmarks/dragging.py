"""From a mouse event to the paint that answers it, for every algorithm at its defaults."""

import time

from tests.benchmarks.common import chosen, data_for, heading, line, milliseconds
from tests.benchmarks.stage import stage
from tests.gui.driver import pause, wait_until


def refitted(scene, frame):
    return None if frame is None or frame.provisional else frame.scene.data


def measure(window, algorithm, size):
    window.show(algorithm.id, data_for(algorithm.task, size))
    path, single = window.grab(), []
    for position in path[:9]:
        ((_, scene),) = moves = window.sweep(window.canvas, [position])
        wait_until(lambda scene=scene: any(refitted(*paint[1:]) is scene.data for paint in window.paints[-2:]))
        single += window.delays(moves, refitted)
    moves = window.sweep(window.canvas, path[9:])
    released = time.perf_counter()
    window.let_go(path[-1])
    window.settle()
    pause(0.03)
    sharp = next(when for when, _, frame in window.paints if frame is window.state.frame) - released
    return single, window.delays(moves, refitted), window.delays(moves, lambda scene, _: scene.data), [sharp]


def main(ids):
    heading(
        "Algorithm", "200: one move", "in motion", "sharp", "point (99%)", "2,000: one move", "in motion", "point (99%)"
    )
    with stage() as window:
        for algorithm in chosen(ids):
            cells = []
            for size in (200, 2000):
                single, moving, point, sharp = measure(window, algorithm, size)
                cells += [milliseconds(single), milliseconds(moving), *[milliseconds(sharp)] * (size == 200)]
                cells.append(f"{milliseconds(point)} ({milliseconds(point, 99)})")
            line(f"`{algorithm.id}`", *cells)
