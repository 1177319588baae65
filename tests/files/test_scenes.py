import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground import Dataset, FileProblem
from playground.core import Bounds, registry
from playground.core.true_curves import TrueCurve
from playground.engine import pane_edits
from playground.engine.ink import Note, Stroke
from playground.engine.markup import spans, with_figures
from playground.engine.scene import Pane, Scene, Viewport
from playground.files.disk import staging
from playground.files.scenes import VERSION, from_json, to_json
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source
from tests.homework import homework

SAVED = Path(__file__).parent / "saved"
FULL = Scene(
    Dataset.indexed([[0, 1], [2.5, -3], [4, 4]], [1, -1, 0], ("<b>&", "猫"), ("length", "depth"), [7, 2, 9]),
    (Pane("svm", {"C": 3.0, "sigma": 0.5}, {"margins": False}, "sigma"), Pane("tree", {"max_depth": 2})),
    seed=4,
    test_share=0.25,
    remembered={"kmeans": Pane("kmeans", {"k": 2, "init": "manual", "centres": ((0.0, 1.0), (2.0, 3.0))})},
    viewport=Viewport(Bounds(-1, 5, -4, 6), equal=False),
    step=1,
    probe=(1.0, 2.0),
    hide_model=True,
    disagreement=True,
    resample=True,
)


INKED = replace(
    FULL,
    ink=(Stroke(((0, 0), (1, 2), (3, 1))), Stroke(((0, 0), (1, 1)), arrow=True), Note("*a* $b$", (1, 1), (2, 2))),
    enlarged="lift",
    axis_markup=("*length*", ""),
    ghost=FULL,
    validation_share=0.25,
    stratify=True,
    fold=2,
    sealed=True,
    positive="猫",
    threshold=0.3,
    true_curve=TrueCurve("sine", 0.5),
)
CHOSEN = INKED.replacing(0, replace(INKED.panes[0], automatic=frozenset({"sigma"})))
SCENES = {1: FULL, 2: INKED, 3: CHOSEN}
STAGES = {1: {}, 2: {"title": "**Title**", "notes": "Say $x$.", "controls": ("C",), "scores": ("support-vectors",)}}
STAGES[2] |= {"tool": "probe", "keep_axes": True, "ghost": True, "carry_on": True}
STAGES[3] = STAGES[2]


def saved_lesson(version):
    scene = SCENES[version]
    stages = Stage("Guess.", scene), Stage("Now see.", scene.with_pane(1, params={"max_depth": 1}), **STAGES[version])
    if version == 1:
        return Lesson("Two looks", stages)
    return Lesson("Two looks", (*stages, *homework().stages), recap="So.", aim="See.", chapter="One")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_files_of_every_version_open_whole(version):
    assert Source(SAVED / f"version-{version}.playground").open().scene == SCENES[version]
    assert Source(SAVED / f"version-{version}.lesson").open().lesson == saved_lesson(version)


@given(st.text("$*\\{}a 5\n", max_size=14))
def test_the_text_of_a_version_1_lesson_is_never_markup(text):
    record = json.loads((SAVED / "version-1.lesson").read_text("utf-8")) | {"title": text}
    record["stages"][0]["words"] = text
    lesson = from_json("old", json.dumps(record), playground.dataset)
    for shown in (lesson.title, lesson.stages[0].words):
        parts = spans(with_figures(shown, {}))
        assert "".join(part.text for part in parts) == text and not any(any(part[1:]) for part in parts)


@st.composite
def scenes(draw):
    coordinate = st.floats(-1e9, 1e9)
    rows = draw(st.lists(st.tuples(coordinate, coordinate, st.sampled_from(["a", "=b", "猫", None])), max_size=6))
    data = Dataset([row[:2] for row in rows], [row[2] for row in rows])
    names = draw(st.lists(st.sampled_from([each.id for each in registry.algorithms()]), min_size=1, max_size=4))
    scene = Scene(data, tuple(map(Pane, names)), draw(st.integers(0, 2**32 - 1)), draw(st.floats(0, 0.9)))
    return pane_edits.with_new_data(scene, data)


@given(scenes())
def test_save_then_open_is_the_identity(scene):
    assert from_json("scene", to_json(scene), playground.dataset) == scene


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": VERSION + 1}, "newer Model Playground"),
        ({"format": "other"}, "not a scene or a lesson"),
        ({"panes": []}, "1 to 4 panes"),
        ({"panes": [{"algorithm": "forest", "params": {"trees": 10**9}}]}, "trees"),
        ({"panes": [{"algorithm": "svm", "params": {"C": "__import__('os')"}}]}, "C"),
        ({"data": {"points": [[1, float("nan")]]}}, "NaN in place of a number"),
        ({"data": {"points": [[1, 2]], "labels": [3]}}, "label"),
        ({"data": {"dataset": "moons", "settings": {"size": 10**9}}}, "200,000"),
        ({"view": {"bounds": [1, 1, 0, 2]}}, "A view cannot"),
        ({"seed": "one"}, "“seed” is of the wrong kind"),
    ],
)
def test_a_newer_or_damaged_scene_is_refused_with_its_cause(change, cause):
    with pytest.raises(FileProblem, match=cause):
        from_json("scene", json.dumps(json.loads(to_json(FULL)) | change), playground.dataset)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (file := tmp_path / "mine.playground").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileProblem, match="No space left"):
        playground.save(FULL, file)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"
    with pytest.raises(FileProblem, match=r"Cannot write .*absent"):
        playground.save(FULL, tmp_path / "absent" / "mine.playground")


def refusing(*_, **__):
    raise PermissionError(errno.EACCES, "Access is denied")


@pytest.mark.parametrize(
    ("step", "words"), [("mkdir", "Access is denied.*another folder"), ("replace", "open in another program")]
)
def test_a_closed_folder_and_a_file_in_use_are_told_apart(tmp_path, monkeypatch, step, words):
    (file := tmp_path / "mine.playground").write_text("old")
    monkeypatch.setattr(os, step, refusing)
    with pytest.raises(FileProblem, match=words):
        playground.save(FULL, file)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")
def test_a_file_that_is_really_open_is_named_as_such(tmp_path):
    with (file := tmp_path / "mine.playground").open("w"), pytest.raises(FileProblem, match="open in another program"):
        playground.save(FULL, file)


def test_the_scratch_folder_is_no_more_private_than_any_other(tmp_path):
    (tmp_path / "plain").mkdir()
    with staging(tmp_path / "a.txt") as scratch:
        assert scratch.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode


def old_scene(data, pane):
    record = json.loads(to_json(Scene(data, (Pane("knn"),)))) | {"version": 2, "panes": [pane]}
    return from_json("old", json.dumps(record), playground.dataset)


def test_an_old_scene_keeps_a_default_that_would_now_be_chosen_otherwise():
    data, linear = playground.dataset("tilted"), {"algorithm": "svm", "params": {"kernel": "linear"}}
    assert old_scene(data, linear).panes[0].params == {"kernel": "linear"}
    assert old_scene(data.changed(points=data.points * 1e-6), linear).panes[0].params == {"kernel": "linear", "C": 1}


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [("adaboost", "Says"), ("svm", "Street width"), ("kernel-lms", "Bumps"), ("lda", "90% contour")],
)
def test_an_old_scene_keeps_a_layer_that_has_been_renamed(algorithm, name):
    (layer,) = old_scene(FULL.data, {"algorithm": algorithm, "layers": {name: True}}).panes[0].layers
    assert layer in registry.find(algorithm).layer_ids.values()
