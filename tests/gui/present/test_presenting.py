"""Full screen: live controls, what can be called up, ink, and a second screen."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QSlider

from playground import Note, Stroke
from playground.core import Bounds
from playground.engine.scene import Pane, Scene, Viewport
from playground.gui.panels.mechanism import Scores
from playground.lessons.lesson import Lesson, Stage
from playground.library.sources import Source, of_lesson
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import RIGHT, click, drag, giving_path, mouse, named, pause, wait_until

LINEAR = Scene(BLACKBOARD, (Pane("svm", {"kernel": "linear"}),), viewport=Viewport(Bounds(-5, 5, -5, 5)))
TALK = Lesson(
    "Talk",
    (
        Stage("Slide $C$.", LINEAR, "Margins", "Ask *first*.", controls=("C",), scores=("support-vectors",)),
        Stage("A tree.", Scene(BLACKBOARD, (Pane("tree"),))),
    ),
)


def near(point):
    return pytest.approx(point, abs=0.05)


def test_the_stage_pins_its_controls_and_scores_and_all_else_can_be_called_up(start):
    user = start(opened=of_lesson(TALK))
    user.keys("F5")
    user.settle()
    workspace = user.window.workspace
    assert [name for name, control in workspace.pinned.form.controls.items() if control.isVisible()] == ["C"]
    assert workspace.bar.counter.text() == "Stage 1 of 2"
    drag(named(user.window, "Cost C", QSlider), QPointF(100, 12), QPointF(0, 12))
    user.settle()
    wait_until(lambda: [(fact.id, fact.number) for fact in workspace.pinned.scores.facts] == [("support-vectors", 6)])
    user.press("Controls")
    scores = user.page("controls").findChild(Scores)
    assert scores.isVisible() and [fact.id for fact in scores.facts] == ["support-vectors"]
    user.press("Kernel: RBF")
    assert user.state.pane.params["kernel"] == "rbf"
    for text in ("Explain", "Evaluate", "Code"):
        user.press(text)
        assert user.page(text.lower()).isVisible() and user.settle().marks
    user.pick("classify", "k-nearest neighbours")
    user.keys("Esc")
    assert user.window.isFullScreen() and named(user.window, "Neighbours k", QSlider)
    user.keys("B")
    assert user.window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    user.keys("PgDown")
    assert not user.window.blank.isVisible() and user.state.stage_index == 0


def test_a_stages_score_is_not_listed_again_and_those_that_it_displaces_are(start):
    user = start(opened=of_lesson(Lesson("Slack", (Stage("", LINEAR, scores=("total-slack",)),))))
    displaced, details = user.settle().main_facts, user.window.workspace.details
    if not details.fold.isChecked():
        click(details.fold)
    wait_until(lambda: details.rest.facts)
    assert set(displaced) <= set(details.rest.facts) and "total-slack" not in [fact.id for fact in details.rest.facts]


def test_escape_ends_a_note_and_keeps_it_until_it_is_undone(start):
    user = start()
    user.keys("F5", "N")
    user.click((0, 4))
    QTest.keyClicks(QApplication.focusWidget(), "a stray")
    user.keys("Esc")
    assert user.state.display.presenting and [note.text for note in user.state.content.scene.ink] == ["a stray"]
    user.keys("Ctrl+Z")
    assert not user.state.scene.ink


def test_ink_is_drawn_in_axis_units_undone_saved_exported_and_erased(start, tmp_path):
    user = start()
    user.keys("D")
    user.drag((-4, 4), (-2, 3))
    user.keys("W")
    user.drag((4, -4), (1, -1))
    user.keys("N")
    user.drag((0, 4), (2, 3))
    QTest.keyClicks(QApplication.focusWidget(), "a stray, $x_1$")
    user.keys("Return")
    stroke, arrow, note = ink = user.state.scene.ink
    assert (stroke.path[0], stroke.path[-1], stroke.arrow) == (near((-4, 4)), near((-2, 3)), False)
    assert isinstance(arrow, Stroke) and arrow.arrow and arrow.path[1] == near((1, -1))
    assert isinstance(note, Note) and (note.text, note.at, note.points_to) == (
        "a stray, $x_1$",
        near((0, 4)),
        near((2, 3)),
    )
    assert user.state.data == BLACKBOARD and user.state.hand.tool == "note"

    user.keys("+", "Ctrl+Z")
    assert user.state.scene.ink == ink[:2]
    user.keys("Ctrl+Y", "-")
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(tmp_path / "a"))
    assert Source(tmp_path / "a.playground").open().scene.ink == user.exported_scene(tmp_path / "a.png").ink == ink
    user.settle()
    assert user.canvas.grab().toImage().pixelColor(user.at((3, -3)).toPoint()).name() == user.state.display.theme.pen

    user.drag((0, 4), (-1, 2))
    assert user.state.scene.ink[2].at == near((-1, 2))
    user.click((3, -3), RIGHT)
    user.keys("E")
    user.drag((-3, 3.5), (-2, 1))
    assert not any(isinstance(each, Stroke) for each in user.state.scene.ink) and user.state.data == BLACKBOARD


def test_ink_follows_the_points_into_other_units(start):
    user = start()
    user.keys("W")
    user.drag((0, 0), (2, 3))
    user.menu("Standardise the axes")
    assert user.state.scene.ink[0].path[1] == near(tuple(user.state.data.points[3]))


def test_an_empty_note_leaves_nothing_and_one_being_typed_is_kept_by_a_save(start, tmp_path):
    user = start()
    user.keys("N")
    user.click((0, 4))
    user.keys("Esc")
    assert not user.state.scene.ink and not user.state.can_undo
    user.click((0, 4))
    user.keys("M", "E")
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(tmp_path / "a"))
    assert [note.text for note in Source(tmp_path / "a.playground").open().scene.ink] == ["me"]


def test_the_pointer_edits_nothing(start):
    user = start("kmeans", k=2, init="manual", centres=((-4, 4), (4, -4)))
    before = user.state.snapshot()
    user.keys("L")
    user.drag((3, 0), (4, 4))
    user.drag((-4, 4), (0, 0))
    user.click((2, 3), RIGHT)
    mouse(QTest.mouseMove, user.canvas, user.at((1, -2)))
    assert user.state.snapshot() == before and user.canvas.pointer.dot.isVisible()


def test_with_two_screens_the_presenter_keeps_the_controls_the_notes_and_the_next_stage(start, monkeypatch):
    monkeypatch.setattr("playground.gui.present.console.screens", lambda: [QGuiApplication.primaryScreen()] * 2)
    user = start(opened=of_lesson(TALK))
    user.keys("F5")
    console = user.window.full_screen.console
    wait_until(console.isActiveWindow)
    assert not user.window.workspace.bar.isVisible() and user.window.isFullScreen()
    assert (console.notes.text(), console.next_words.text()) == ("Ask first.", "A tree.")
    wait_until(lambda: not console.next_picture.pixmap().isNull())

    user.settle()
    click(console.mirror.viewport(), console.mirror.mapFromScene(user.at((4, -4)) / user.canvas.zoom))
    assert user.state.data.points[-1] == pytest.approx((4, -4), abs=0.4)
    click(named(console, "Kernel: RBF", QAbstractButton))
    assert user.state.pane.params["kernel"] == "rbf"
    QTest.keyClick(console.windowHandle(), Qt.Key.Key_B)
    assert user.window.blank.isVisible() and console.mirror.isVisible()
    click(named(console, "Next", QAbstractButton))
    assert console.next_heading.text() == "THIS IS THE LAST STAGE"
    click(named(console, "Exit", QAbstractButton))
    pause(0)
    assert not user.window.isFullScreen() and user.window.full_screen.console is None
    user.pick("classify", "k-nearest neighbours")
    user.keys("F5")
    assert user.settle().marks
