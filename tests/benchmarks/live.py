"""A live page in Chromium: its size, its start, and its refits in a drag of one of 200 points."""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import playground
from playground.files.scenes import to_json
from playground.library.lessons import lesson
from tests.benchmarks.common import chosen, data_for, heading, line
from tests.web.visitor import Visitor

MOVES, STARTS = 90, 5
SHOW = """
from playground.files.scenes import from_json
from playground.library.sources import Opened
page.state.replace_document(Opened(from_json("scene", scene, None)))
0
"""
# From outside, the moves would wait for each other's replies, and come far fewer than 60 times a second.
DRAG = """async ([x, y, moves]) => {
    const before = Number(plot.dataset.frames), start = performance.now();
    for (let move = 1; move <= moves; move++) {
        const place = { clientX: x + move / 2, clientY: y + (move % 30), pointerId: 1 };
        plot.dispatchEvent(new PointerEvent("pointermove", place));
        await new Promise((go) => setTimeout(go, start + (move * 1000) / 60 - performance.now()));
    }
    return (1000 * (Number(plot.dataset.frames) - before)) / (performance.now() - start);
}"""


def refits(visitor, algorithm):
    data = data_for(algorithm.task, 200)
    visitor.python(SHOW, scene=to_json(playground.fit(algorithm.id, data).scene))
    visitor.press("Select")
    (at,) = visitor.pixels([data.points[np.abs(data.points - data.points.mean(axis=0)).sum(axis=1).argmin()]])
    visitor.tab.mouse.move(*at)
    visitor.tab.mouse.down()
    rate = visitor.page.evaluate(DRAG, [*at, MOVES])
    visitor.tab.mouse.up()
    visitor.settle()
    return rate


def main(ids):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file,) = playground.render(lesson("lloyd"), Path(folder, "lesson.html"), live=True)
        starts = []
        for _ in range(STARTS):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            browser.new_page().close()
            start = time.perf_counter()
            with Visitor(browser, file):
                starts.append(time.perf_counter() - start)
            browser.close()
        heading("A lesson's page: MB", "Ready: s")
        line(f"{file.stat().st_size / 1e6:.1f}", f"{np.median(starts):.1f}")
        run = playground.fit("svm", data_for("classify", 200))
        (file,) = playground.render(run, Path(folder, "scene.html"), live=True)
        heading("Algorithm", "Refits a second")
        rates = []
        with Visitor(playwright.chromium.launch(executable_path=shutil.which("chromium")), file) as visitor:
            for algorithm in chosen(ids):
                rates.append(refits(visitor, algorithm))
                line(f"`{algorithm.id}`", f"{rates[-1]:.0f}")
        line("Median", f"{np.median(rates):.0f}")
