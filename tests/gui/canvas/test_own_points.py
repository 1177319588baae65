"""Starting from an empty plot, and keeping a lesson apart from what is done to it."""

import json

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import playground
from playground.cli import main
from playground.engine.scene import Pane, Scene
from playground.files.scenes import write_document
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source, of_lesson
from tests.engine.test_automatic import FAR, TIGHT
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import giving_path, pressing, type_cells

TALK = Lesson("Talk", (Stage("Look.", Scene(BLACKBOARD, (Pane("svm", {"C": 1000.0, "kernel": "linear"}),))),))


@pytest.fixture
def scribbled(start, tmp_path):
    write_document(path := tmp_path / "talk.lesson", TALK)
    user = start(opened=Source(path).open())
    user.keys("F5", "D")
    user.drag((-2, 2), (0, 0))
    user.keys("Esc")
    user.type("Cost C", "5")
    user.canvas.setFocus()
    return user, path, path.read_bytes()


def test_ten_clicks_that_begin_with_a_tight_group_give_a_boundary_between_the_groups(start):
    user = start(opened=Source(algorithm="svm").open())
    user.keys("Ctrl+N")
    for key, points in (("1", [[-3, -2], [-2.7, -2.2], [-3.2, -1.7]]), ("2", FAR)):
        user.keys(key)
        for point in points:
            user.click(point)
    run = playground.fit("svm", user.state.data, **user.state.pane.params)
    assert run.predict([[-1.5, -1], [1, 1]]).tolist() == [0, 1] and "Chosen again" in user.window.hint.text()
    assert user.state.probe is None and any(
        len(mark.xy) for mark in user.settle().marks if getattr(mark, "role", "") == "main"
    )


def test_the_empty_hidden_markov_model_has_axes_and_its_states_stay(start):
    user = start(opened=Source(algorithm="hmm").open())
    user.keys("Ctrl+N")
    user.settle()
    means = user.state.pane.params["means"]
    assert user.canvas.figure.panes[0].has_axes
    for point in TIGHT[:1] + FAR[:2]:
        user.click(point)
    assert user.state.pane.params["means"] == means


def test_a_typed_point_comes_into_view_with_the_others(start):
    user = start()
    user.keys("T")
    type_cells("100", "50")
    assert len(user.state.data) == 7 and user.canvas.figure.panes[0].plot.bounds.contains(user.state.data.points).all()


def test_a_lessons_settings_do_not_follow_into_a_new_scene(start):
    user = start(opened=of_lesson(TALK))
    user.keys("Ctrl+N")
    assert user.state.pane.algorithm == "svm" and not user.state.pane.own_params


def test_enter_saves_a_presentations_scribbles_as_a_copy(scribbled, tmp_path):
    user, path, before = scribbled

    def enter(dialog):
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    user.answering(lambda: user.window.session.documents.open_lesson(TALK), enter, giving_path(tmp_path / "hall"))
    (stage,) = Source(tmp_path / "hall.lesson").open().lesson.stages
    assert path.read_bytes() == before and (len(stage.scene.ink), stage.scene.panes[0].params["C"]) == (1, 5)


def test_save_asks_before_it_puts_them_in_the_lesson(scribbled):
    user, path, before = scribbled
    user.answering(lambda: user.keys("Ctrl+S"), pressing("Leave them out"))
    assert path.read_bytes() == before
    user.answering(lambda: user.keys("Ctrl+S"), pressing("Put them in"))
    assert len(Source(path).open().lesson.stages[0].scene.ink) == 1


def test_a_built_in_lesson_never_asks_to_be_saved(start):
    user = start(opened=Source(lesson="kernels").open())
    user.keys("D")
    user.drag((0, 0), (1, 1))
    user.answering(user.window.close)
    assert not user.window.isVisible()


def test_a_picture_holds_no_data_unless_that_is_asked_for(start, tmp_path):
    start().keys("Ctrl+Shift+E")
    assert not Image.open(tmp_path / "playground-001.png").text
    for flags, held in (((), False), (("--embed-scene",), True)):
        assert main(["render", "--dataset", "iris", "-o", str(path := tmp_path / "a.png"), *flags]) == 0
        assert bool(Image.open(path).text) == held


def test_a_sealed_score_is_not_printed(tmp_path, capsys):
    scene = Scene(playground.dataset("moons"), (Pane("knn"),), test_share=0.3, sealed=True)
    write_document(path := tmp_path / "a.playground", scene)
    main(["fit", str(path), "--json"])
    assert list(json.loads(capsys.readouterr().out)["evaluation"]) == ["train"]
    main(["fit", str(path)])
    assert not [line for line in capsys.readouterr().out.splitlines() if line.startswith("Test") and "%" in line]
