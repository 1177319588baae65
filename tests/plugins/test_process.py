"""A plug-in in the child process gives what it gives here, and none of its code runs in this one."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import psutil
import pytest

import playground
from playground.cli import main
from playground.core import registry
from playground.engine.automatic import settle
from playground.engine.compose import SampleGrid
from playground.engine.compute.run_cache import RunCache
from playground.engine.scene import Pane, Scene
from playground.engine.training import sample
from playground.library.sources import of_example
from playground.plugins import loading
from playground.plugins.copies import source_of_copy
from playground.plugins.process import connection, stand_in
from tests.test_docs import blocks

OLD_COPY = """\
from playground.algorithms.cluster.kmeans import MAX_ROUNDS, Params
from playground import copy_of

ALGORITHM = copy_of("kmeans", globals(), id="my-kmeans")
"""
PLUGIN = (
    blocks("architecture.md", "python")[0]
    .replace("import Algorithm,", "import Chart, Offer, width, Algorithm,")
    .replace(
        "class Params:\n", "class Params:\n    reach: float = width(lambda data, _: data.x.std(), label='R', help='')\n"
    )
    .replace("yield view.regions()", "yield view.regions(); yield Offer('Halve', lambda data, _: data.select([0, 1]))")
    .replace(
        '[Layer("Regions")]', '[Layer("Regions"), Layer("Study", study=lambda *_: iter([None, Chart("Done", [])]))]'
    )
)


def picture(scene, **options):
    (cache := RunCache()).open(scene, **options)
    cache.finish()
    return cache.frame([SampleGrid(scene.shown_viewport.bounds, cell=40)], diagnose=True).panes[0]


def assert_same(there, here):
    assert not there.problem and (there.caption, there.facts, there.probe_answer) == (
        here.caption,
        here.facts,
        here.probe_answer,
    )
    assert [chart.title for chart in there.charts] == [chart.title for chart in here.charts]
    np.testing.assert_equal(*([getattr(mark, "xy", None) for mark in each.marks] for each in (there, here)))


@pytest.mark.parametrize("name", [each.id for each in registry.algorithms() if registry.is_built_in(each.id)])
def test_a_copy_draws_the_same_from_the_child(name, tmp_path):
    (file := tmp_path / "mine.py").write_text(source_of_copy(name, file), "utf-8")
    scene = of_example(registry.find(name)).scene.with_pane(0, algorithm="my-mine")
    scene = replace(scene, data=sample(scene.data, 30, np.random.default_rng(0)))
    loading.load_file(file)
    here = picture(scene)
    stand_in.load_file(file)
    assert_same(picture(scene), here)


def test_a_plug_ins_settings_studies_offers_and_diagnostics_work_and_outlast_a_restart(tmp_path):
    (file := tmp_path / "héron.py").write_text(PLUGIN, "utf-8")
    stand_in.load_file(file)
    file.write_text("raise SystemExit", "utf-8")
    connection.halt()
    data = playground.dataset("iris")
    scene = settle(Scene(data, (Pane("nearest-mean", {"pull": 0.5}),), probe=(2, 1), resample=True, test_share=0.2))
    there = picture(scene, diagnosed=0, traced=0)
    assert "plugin_héron" not in sys.modules and there.code_lines and there.sweep_chart and there.roc_chart
    assert len(there.offers[0].edit(data, np.random.default_rng())) == 2
    file.write_text(PLUGIN, "utf-8")
    loading.load_file(file)
    assert_same(there, picture(scene))


def test_the_child_lets_go_of_models_that_the_window_has_dropped(tmp_path):
    counter = (
        "import gc\ndef alive(_): return sum(type(each) is Model for each in gc.get_objects())\nModel.alive = alive"
    )
    (file := tmp_path / "mine.py").write_text(f"{PLUGIN}\n{counter}", "utf-8")
    algorithm = stand_in.load_file(file)
    counts = [playground.fit(algorithm, playground.dataset("iris")).model.alive() for _ in range(20)]
    assert max(counts) <= 4


STUCK = """
import os, pathlib, sys, threading
from playground.plugins.process import connection, stand_in
threading.Thread(target=stand_in.load_file, args=[pathlib.Path(sys.argv[1])]).start()
while not connection.running_child()._line():
    pass
print(connection.running_child()._process.pid, flush=True)
os._exit(9)
"""


def test_a_child_that_is_stuck_dies_with_the_window(tmp_path):
    (file := tmp_path / "mine.py").write_text("10**10**10", "utf-8")
    child = int(subprocess.run([sys.executable, "-c", STUCK, file], capture_output=True, check=False).stdout)
    with suppress(psutil.NoSuchProcess):
        process, end = psutil.Process(child), time.monotonic() + 60
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < end:
            time.sleep(0.02)
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "text", [OLD_COPY, OLD_COPY.replace("MAX_ROUNDS, ", "").replace("\nALG", "fit = lambda: 0\nALG")]
)
def test_the_command_line_names_the_way_on_from_an_old_copy(text, tmp_path, capsys):
    (file := tmp_path / "my_kmeans.py").write_text(text, "utf-8")
    assert main(["fit", "--plugin", str(file), "--dataset", "blobs", "-a", "my-kmeans"]) == 2
    assert "`playground copy kmeans" in capsys.readouterr().err and file.read_text("utf-8") == text
