"""One algorithm's fault is its own, and any kind of integer will do."""

import pickle
import threading
import tracemalloc
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import pytest
from pptx import Presentation

import playground
from playground import Dataset
from playground.cli import main
from playground.conformance import CHECKS
from playground.core import Algorithm, Bounds, Formula, Layer, Points, PointStyle, Step, registry
from playground.draw.dots import dots_of
from playground.draw.legend import mark_entries
from playground.draw.theme import LIGHT
from playground.engine.compose import SampleGrid
from playground.engine.compute.policy import Request
from playground.engine.compute.run_cache import RunCache
from playground.engine.compute.worker import Worker
from playground.engine.frame import PaneFrame
from playground.engine.scene import Pane, Scene
from playground.library.sources import Source, of_example

MOONS = playground.dataset("moons", size=30)


@dataclass(frozen=True)
class Params:
    pass


class Leftmost:
    def scores(self, points):
        return np.c_[-points[:, :1], points[:, :1], np.full((len(points), self.classes - 2), -np.inf)]

    def draw(self, view):
        yield view.regions()
        yield Points(np.zeros((1, 2)), "grip", legend="Start", hint="drag it")

    def summary(self):
        return {}


def plug_in(fit=None):
    def once(data, params, rng):
        model = Leftmost()
        model.classes = len(data.classes)
        yield Step(model, "Cut at zero.")

    words = {"idea": "A cut.", "formulas": [Formula("x")], "things_to_try": ["Look."], "layers": [Layer("Regions")]}
    registry.register(
        found := Algorithm(id="mine", name="Mine", task="classify", params=Params, fit=fit or once, **words)
    )
    return found


def frame_beside_lda(disagreement=False):
    cache = RunCache()
    cache.open(Scene(MOONS, (Pane("mine"), Pane("lda")), disagreement=disagreement))
    cache.finish()
    return cache.frame([SampleGrid(Bounds(-5, 5, -5, 5), cell=25)])


@pytest.mark.parametrize("broken", ["fit", "draw", "scores"])
@pytest.mark.parametrize("disagreement", [False, True])
def test_a_fault_in_one_pane_leaves_the_others_drawn(broken, disagreement, monkeypatch):
    plug_in((lambda *_: 1 / 0) if broken == "fit" else None)
    monkeypatch.setattr(Leftmost, broken, lambda *_: 1 / 0, raising=False)
    faulty, sound = frame_beside_lda(disagreement).panes
    assert "ZeroDivisionError" in faulty.problem and isinstance(faulty.fault, ZeroDivisionError) and not faulty.marks
    assert sound.marks and not sound.problem


def test_a_fit_that_yields_no_step_says_so():
    plug_in(lambda *_: iter([None]))
    frame = frame_beside_lda()
    assert "without yielding a step" in frame.panes[0].problem and not frame.panes[0].caption and not frame.provisional
    with pytest.raises(playground.CannotFit, match="without yielding"):
        playground.fit("mine", MOONS)


def test_a_plug_in_needs_no_probe_and_its_hint_stays_out_of_exports():
    (check,) = [each for each in CHECKS if each.__name__ == "check_typical_fit"]
    check(plug_in())
    marks = frame_beside_lda().panes[0].marks
    assert [name for name, _ in mark_entries(marks, True)][-1] == "Start"
    assert [name for name, _ in mark_entries(marks, False)][-1] == "Start (drag it)"


@pytest.mark.parametrize("whole", [np.int64, np.uint8, np.int16])
def test_any_integer_type_will_do(qapp, tmp_path, whole):
    data = playground.dataset("blobs", size=whole(30), seed=whole(1), classes=whole(3))
    run = playground.fit("kmeans", data, k=whole(3), seed=whole(4), test_share=np.float32(0))
    size = (whole(200), whole(120))
    (file,) = playground.render(run, tmp_path / "a.png", size, step=whole(2), text_size=whole(1), embed_scene=True)
    scene = Source(file).open().scene
    assert (scene.step, scene.seed, scene.panes[0].params) == (2, 4, {"k": 3})
    assert len(playground.render(run, tmp_path / "b.svg", all_steps=True, max_frames=whole(2))) == 2
    playground.save(replace(run.scene, step=whole(1)), tmp_path / "a.playground")
    playground.save(data, tmp_path / "a.csv")
    assert len(playground.load(tmp_path / "a.csv", sample=whole(7))) == 7


def test_thousands_of_clusters_take_little_memory_to_colour():
    data = Dataset(np.random.default_rng(0).normal(size=(20_000, 2)))
    task = registry.find("dbscan").task
    pane = PaneFrame("", task, style=PointStyle(groups=np.arange(20_000)), styled_ids=data.ids)
    tracemalloc.start()
    dots = dots_of(Scene(data, (Pane("dbscan"),)), pane, LIGHT, 1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6 and [dots.looks[kind].fill for kind in dots.kinds[:40]] == [*LIGHT.groups, *LIGHT.groups]


def test_a_deck_counts_steps_as_the_timeline_does(qapp, tmp_path):
    runs = [playground.fit(name, MOONS) for name in ("lda", "qda")]
    playground.render(runs, tmp_path / "a.pptx", (320, 180))
    words = [slide.shapes[1].text for slide in Presentation(tmp_path / "a.pptx").slides]
    assert words == ["Step 0 of 2", "Step 1 of 2", "Step 2 of 2"]


@pytest.mark.parametrize("key", ["Spread over restarts", "restarts"])
def test_a_layer_answers_to_its_name_and_to_its_id(qapp, tmp_path, key):
    file = str(tmp_path / "a.png")
    assert (
        main(
            ["render", "--dataset", "blobs", "--layer", f"{key}=true", "-o", file, "--size", "200x120", "--embed-scene"]
        )
        == 0
    )
    assert Source(tmp_path / "a.png").open().scene.panes[0].layers == {"restarts": True}


class Unusual(BaseException):
    pass


def test_a_diagnostic_that_fails_on_a_subsample_leaves_the_fit_and_says_why():
    def fit(data, params, rng):
        assert len(data) == len(MOONS), "too few points"
        yield from once(data, params, rng)

    once = plug_in().fit
    plug_in(fit)
    cache = RunCache()
    cache.open(Scene(MOONS, (Pane("mine", layers={"folds": True}),), resample=True), diagnosed=0)
    cache.finish()
    (pane,) = cache.frame([SampleGrid(Bounds(-5, 5, -5, 5), cell=25)], diagnose=True).panes
    assert pane.marks and not pane.problem and cache.runs[0].steps and "too few points" in pane.charts[0].marks[0].text


def test_drawing_changes_nothing_in_a_finished_run_even_if_it_fails(monkeypatch):
    def draw(model, view):
        view.remember("key", list)
        if view.bounds.left < -9:
            raise Unusual
        yield view.regions()

    plug_in()
    monkeypatch.setattr(Leftmost, "draw", draw)
    run = playground.fit("mine", MOONS)
    before, cache = (
        {name: copy(part) for name, part in vars(run).items() if type(part) in (list, dict, bool)},
        RunCache([run]),
    )
    cache.open(run.scene)
    wide, near = (cache.frame([SampleGrid(Bounds(left, 5, -5, 5), cell=25)]).panes[0] for left in (-10, -5))
    assert isinstance(wide.fault, Unusual) and near.marks and not run.problem
    assert before == {name: vars(run)[name] for name in before}


@pytest.mark.parametrize("error", [Unusual, KeyboardInterrupt, GeneratorExit])
def test_the_compute_thread_outlives_whatever_is_raised_while_composing(error, monkeypatch):
    def draw(model, view):
        raise error

    plug_in()
    monkeypatch.setattr(Leftmost, "draw", draw)
    worker, outcomes = Worker((ready := threading.Semaphore(0)).release), []
    for serial, name in enumerate(("mine", "lda")):
        worker.submit(Request(serial, Scene(MOONS, (Pane(name),)), (SampleGrid(Bounds(-5, 5, -5, 5), cell=25),)))
        while not ((result := worker.take()) and not getattr(result.outcome, "provisional", False)):
            assert ready.acquire(timeout=60)
        outcomes.append(result.outcome)
    worker.stop()
    assert isinstance(outcomes[0], error) or isinstance(outcomes[0].panes[0].fault, error)
    assert outcomes[1].panes[0].marks


@pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)
def test_a_frame_is_plain_data_that_pickles(algorithm):
    scene = of_example(algorithm).scene
    every_layer = dict.fromkeys((layer.id for layer in algorithm.layers if not layer.study), True)
    for data in (scene.data, scene.data.select(np.arange(0))):
        (cache := RunCache()).open(replace(scene, data=data).with_pane(0, layers=every_layer))
        cache.finish()
        frame = cache.frame([SampleGrid(scene.viewport.bounds, cell=40)])
        again = pickle.loads(pickle.dumps(frame))
        assert (again.scene, again.panes[0].facts, again.panes[0].task) == (
            frame.scene,
            frame.panes[0].facts,
            algorithm.task,
        )
        assert [offer.id for offer in again.panes[0].offers] == [offer.id for offer in frame.panes[0].offers]
