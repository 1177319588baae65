"""Ways in which work could go missing, each tried as a user would."""

import subprocess
import sys

import pytest

import playground
from playground import PlaygroundWarning
from playground.cli import main
from playground.engine.scene import Pane, Scene
from playground.files.scenes import write_document
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source, of_lesson
from playground.qt.places import home
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import choose, click, fill, giving_path, pressing, wait_until

THREE = Lesson("Seven", tuple(Stage(name, Scene(BLACKBOARD, (Pane(name),))) for name in ("svm", "tree", "knn")))


def sizes(path):
    return [len(stage.scene.data) for stage in Source(path).open().lesson.stages]


def autosaved(user):
    user.window.autosave.flush()
    (file,) = user.window.autosave._own.files
    return Source(file).open()


@pytest.fixture
def l7(tmp_path):
    write_document(tmp_path / "l7.lesson", THREE)
    return tmp_path / "l7.lesson"


def test_a_generators_slider_keeps_the_points_that_were_added(start):
    user = start(opened=Source(dataset="moons").open())
    for place in range(12):
        user.click((-3.9 + 0.25 * place, -2.9))
    mine = user.state.data.points[100:].tolist()
    user.type("Noise", "0.4")
    assert len(mine) == 12 and user.state.data.points[100:].tolist() == mine
    assert (user.state.data.points[:100] == playground.dataset("moons", noise=0.4).points).all()
    wait_until(lambda: user.window.windowTitle().startswith("•"))
    assert autosaved(user).scene.data == user.state.data


def test_a_generators_slider_asks_before_it_replaces_points_that_were_moved(start):
    user = start(opened=Source(dataset="moons").open())
    user.drag(user.state.data.points[0], (3, 2))
    edited = user.state.data
    user.type("Noise", "0.4")
    assert user.state.data == edited and "edited these points" in user.notice
    user.press("Replace them")
    assert user.state.data == playground.dataset("moons", noise=0.4)


@pytest.mark.parametrize("building", [False, True], ids=["following", "building"])
def test_points_added_to_a_stage_outlast_next_are_asked_about_and_are_saved_to_the_lessons_own_file(
    start, l7, building
):
    user = start(opened=Source(l7).open())
    user.keys(*["Ctrl+B"] * building)
    user.click((0, 2))
    user.keys("Ctrl+PgDown")
    assert len(user.state.data) == 6 and [len(stage.scene.data) for stage in autosaved(user).lesson.stages] == [7, 6, 6]
    user.answering(user.window.close, pressing("Cancel"))
    user.keys("Ctrl+PgUp")
    assert len(user.state.data) == 7
    user.answering(lambda: user.keys("Ctrl+S"), *[pressing("Put them in")] * (not building))
    assert sizes(l7) == [7, 6, 6] and len(user.state.data) == 7
    assert [file.name for file in l7.parent.glob("*.lesson")] == ["l7.lesson"]
    user.answering(user.window.close)
    assert not user.window.isVisible()


def test_going_through_a_lesson_is_no_change_to_it(start, l7):
    user = start(opened=Source(l7).open())
    user.type("Cost C", "5")
    user.keys("Ctrl+PgDown", "Home", "+", "Ctrl+PgDown", "Ctrl+PgUp", "Ctrl+PgUp")
    assert user.state.pane.params["C"] == 5
    user.press("Reset stage")
    assert "C" not in user.state.pane.params
    user.answering(user.window.close)


def test_a_removed_stage_comes_back_with_its_own_picture(start, l7):
    user = start(opened=Source(l7).open())
    user.keys("Ctrl+B", "Ctrl+PgDown")
    user.press("Remove")
    assert (user.settle().title, user.window.lesson_card.words.text()) == ("k-nearest neighbours", "knn")
    user.keys("Ctrl+Z")
    assert (user.settle().title, user.window.lesson_card.words.text()) == ("Decision tree", "tree")
    assert user.window.builder.stages.count() == 3 and not user.state.document.unsaved


def test_opening_data_into_a_stage_asks_if_its_points_are_nowhere_else(start):
    user = start(opened=of_lesson(THREE))
    user.keys("Ctrl+B")
    user.click((0, 2))
    user.answering(lambda: user.press("Example"), pressing("Cancel"))
    assert len(user.state.data) == 7
    user.keys("Ctrl+PgDown")
    user.press("Example")
    assert len(user.state.data) > 7 and len(user.state.lesson.stages) == 3


def test_a_file_that_another_window_has_saved_is_not_overwritten_unasked(start, l7, tmp_path):
    first, second = start(opened=Source(l7).open()), start(opened=Source(l7).open())
    first.keys("Ctrl+B")
    first.click((0, 2))
    first.keys("Ctrl+S")
    second.keys("Ctrl+B", "Ctrl+PgDown")
    second.click((0, -2))
    second.answering(lambda: second.keys("Ctrl+S"), pressing("Cancel"))
    second.answering(lambda: second.keys("Ctrl+S"), pressing("Save as"), giving_path(tmp_path / "other"))
    assert (sizes(l7), sizes(tmp_path / "other.lesson")) == ([7, 6, 6], [6, 7, 6])
    write_document(l7, THREE)
    first.answering(lambda: first.keys("Ctrl+S"), pressing("Overwrite"))
    assert sizes(l7) == [7, 6, 6]


def test_the_window_asks_before_it_replaces_numbered_frames_and_leaves_no_old_ones(start, tmp_path):
    user, old = start("lda"), [tmp_path / f"run-{place:03}.svg" for place in range(1, 19)]
    for file in (*old, bystander := tmp_path / "run-final.svg"):
        file.write_text("old")

    def export(dialog):
        choose(dialog.content, "whole run")
        choose(dialog.format, "SVG")
        click(dialog.save)
        dialog.reject()

    user.answering(lambda: user.keys("Ctrl+E"), export, giving_path(tmp_path / "run"), pressing("Cancel"))
    assert {file.read_text() for file in old} == {"old"}
    user.answering(lambda: user.keys("Ctrl+E"), export, giving_path(tmp_path / "run"), pressing("Replace"))
    assert sorted(tmp_path.glob("*.svg")) == [*old[:3], bystander] and "<svg" in old[0].read_text("utf-8")


def test_a_script_and_the_command_line_warn_of_earlier_frames(qapp, tmp_path, capsys):
    run, path = playground.fit("knn", BLACKBOARD), tmp_path / "k.svg"
    playground.render(run, path, sweep="k", values=[1, 2, 3, 4, 5])
    with pytest.warns(PlaygroundWarning, match="replaced 2 frames.* 3 older frames are still there, from “k-003.svg”"):
        playground.render(run, path, sweep="k", values=[1, 2])
    assert main(["render", "--dataset", "iris", "-a", "lda", "--all-steps", "-o", str(path)]) == 0
    assert "playground: This replaced 3 frames" in capsys.readouterr().err


KILLED = """
import os, pathlib, sys
from playground.qt.application import application
application(window=True)
from playground.interaction.commands.builder import add_stage
from playground.interaction.commands.builder import build
from playground.interaction.commands.builder import change_stage
from playground.gui.launch import open_window
from playground.library.sources import Source
window = open_window(Source(pathlib.Path(sys.argv[1])).open())
build(window.state)
add_stage(window.state)
change_stage(window.state, words="Half written")
window.autosave.flush()
os._exit(9)
"""


def test_a_recovered_lesson_opens_at_its_stage_and_saves_to_its_own_file(start, l7):
    user = start()
    assert subprocess.run([sys.executable, "-c", KILLED, l7], check=False).returncode == 9
    user.menu("Recover unsaved work")
    user.press("Restore")
    assert user.window.builder.fields["words"].toPlainText() == "Half written"
    user.keys("Ctrl+Z")
    fill(user.window.builder.fields["notes"], "Go on")
    user.keys("Ctrl+S")
    assert [(stage.words, stage.notes) for stage in Source(l7).open().lesson.stages][1] == ("Half written", "Go on")


def test_both_copies_that_the_first_release_kept_are_offered(start):
    user = start()
    write_document(home() / "autosave" / "old.lesson", THREE)
    write_document(home() / "autosave" / "old.playground", Scene(BLACKBOARD.added([[7, 7]]), (Pane("knn"),)))
    user.menu("Recover unsaved work")
    user.press("Restore")
    assert len(user.state.lesson.stages) == 3 and "unsaved scene" in user.notice
    user.answering(lambda: user.press("Restore"), pressing("Discard"))
    assert len(user.state.data) == 7


def test_clearing_a_stage_while_presenting_an_unsaved_lesson_leaves_its_points_in_the_autosave_copy(start):
    user = start("knn", BLACKBOARD)
    user.keys("Ctrl+B", "F5", "Ctrl+Del")
    user.click((1, 1))
    user.window.autosave.flush()
    (copy,) = (home() / "autosave").glob("*.lesson")
    assert [len(stage.scene.data) for stage in Source(copy).open().lesson.stages] == [len(BLACKBOARD), 1]
