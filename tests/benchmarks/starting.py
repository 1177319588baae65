"""Start-up, idle CPU and memory, each in a new process. It reads /proc, so it needs Linux."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import playground
from tests.benchmarks.common import data_for, heading, line, milliseconds

PLAYGROUND = """
import sys
from playground.cli import commands
from playground.gui.canvas.view import Canvas

paint = Canvas.paintEvent
def announced(self, event):
    paint(self, event)
    if self._state.frame and not self._state.frame.provisional:
        print(flush=True)
Canvas.paintEvent = announced
commands.main(sys.argv[1:])
"""
EMPTY_PLOT = """
import pyqtgraph

class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(flush=True)

application = pyqtgraph.mkQApp()
plot = Plot()
plot.resize(1280, 800)
plot.show()
application.exec()
"""


def run(program, *arguments, then=lambda pid: None):
    """Seconds until it has painted, and what `then` makes of the living process."""
    with tempfile.TemporaryDirectory() as home:
        start, environment = time.perf_counter(), os.environ | {"PLAYGROUND_HOME": home}
        with subprocess.Popen(
            [sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE, env=environment
        ) as process:
            try:
                assert process.stdout.readline()
                return time.perf_counter() - start, then(process.pid)
            finally:
                process.kill()


def at_rest(pid):
    def ticks():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

    time.sleep(3)
    before = ticks()
    time.sleep(5)
    peak = next(row for row in Path(f"/proc/{pid}/status").read_text().splitlines() if row.startswith("VmHWM"))
    return (ticks() - before) / os.sysconf("SC_CLK_TCK") / 5, int(peak.split()[1]) * 1024 / 1e6


def main(ids):
    heading("Launch to", "ms")
    times = [(run(PLAYGROUND)[0], run(EMPTY_PLOT)[0]) for _ in range(7)]
    line("The first fitted picture", milliseconds([ours for ours, _ in times]))
    line("An empty pyqtgraph plot, for scale", milliseconds([empty for _, empty in times]))
    heading("2,000 points", "Idle CPU", "Peak memory: MB")
    with tempfile.TemporaryDirectory() as folder:
        playground.save(data_for("classify", 2000), file := Path(folder) / "points.csv")
        for name in ids or ("svm", "forest", "em"):
            share, memory = run(PLAYGROUND, str(file), "-a", name, then=at_rest)[1]
            line(f"`{name}`", f"{share:.1%}", f"{memory:.0f}")
