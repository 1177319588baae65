from dataclasses import replace

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import playground
from playground.engine.scene import Pane, Scene
from playground.lessons.lesson import Lesson, Stage
from playground.library.lessons import lesson
from playground.library.sources import of_lesson
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import fill, pause

GUESS = Lesson(
    "Guess",
    (
        Stage("Where will the centroids go?", Scene(BLACKBOARD, (Pane("kmeans", {"k": 2}),), step=0, hide_model=True)),
        Stage("Now a tree.", Scene(BLACKBOARD, (Pane("tree"),))),
    ),
)


def test_a_lesson_opens_from_the_gallery_and_its_words_follow_its_scenes(start):
    user = start()
    user.answering(
        lambda: user.press("Lessons…"), lambda gallery: fill(gallery.search, "soft margin", Qt.Key.Key_Return)
    )
    stages = lesson("soft-margin").stages
    user.keys("Ctrl+PgDown")
    assert user.window.lesson_card.title.text() == stages[1].title and user.state.data == stages[1].scene.data
    user.keys("Ctrl+Z")
    assert user.window.lesson_card.title.text() == stages[0].title
    user.keys("Ctrl+N")
    assert not user.window.lesson_card.isVisible()


def test_a_clicker_reveals_then_steps_then_turns_the_stage_while_points_stay_editable(start):
    user = start(opened=of_lesson(GUESS))
    user.keys("F5")
    assert (
        user.window.isFullScreen() and not user.window.side_panel.isVisible() and user.window.workspace.bar.isVisible()
    )
    assert not user.settle().marks and not user.state.pane_frame.facts
    plot = user.canvas.figure.panes[0].plot
    user.keys("PgDown")
    assert user.settle().marks and user.canvas.figure.panes[0].plot == plot
    for step in range(1, user.state.frame.steps):
        user.keys("PgDown")
        assert user.settle() and user.state.frame.step == step
    user.keys("PgDown")
    assert user.settle().title == "Decision tree" and user.canvas.figure.banner.words == "Now a tree."
    user.keys("2")
    user.click((0, 0))
    assert user.state.data.labels.tolist() == [0, 0, 0, 1, 1, 1, 1]
    user.keys("PgUp", "Esc")
    assert user.state.stage_index == 0 and not user.window.isFullScreen() and user.window.side_panel.isVisible()


def test_a_clicker_turns_to_a_stage_as_the_fit_reaches_its_step(start):
    scene = Scene(playground.dataset("sticky", size=20), (Pane("hmm"),))
    stages = tuple(Stage("Look.", replace(scene, step=step)) for step in (9, 10, 11))
    user, seen = start(opened=of_lesson(Lesson("Filtering", stages))), []
    for _ in range(3):
        user.keys("PgDown")
        user.settle()
        seen.append((user.state.stage_index, user.state.frame.step))
    assert seen == [(1, 10), (2, 11), (2, 12)]


def test_the_copied_script_draws_the_same_picture(start, tmp_path, monkeypatch):
    user = start("forest", playground.dataset("moons", size=30), trees=5)
    user.click(user.state.data.points[3], Qt.MouseButton.RightButton)
    user.keys("Ctrl+K", "R", "Home", "Right")
    user.press("Mistakes")
    user.keys("W")
    user.drag((0, 0), (2, 2))
    user.keys("Ctrl+5")
    user.press("Copy as Python")
    pause(0)
    monkeypatch.chdir(tmp_path)
    exec(QApplication.clipboard().text(), {})
    user.keys("Ctrl+Shift+E")
    assert Image.open("figure.png").tobytes() == Image.open("playground-001.png").tobytes()
