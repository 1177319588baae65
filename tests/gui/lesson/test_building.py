"""Writing a lesson in the window, and what its stages can do."""

import numpy as np
import pytest
from pptx import Presentation
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import playground
from playground.library.lessons import lesson
from playground.library.sources import Source, of_lesson
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import LEFT, choose, click, drag, fill, giving_path, pause, press_button, pressing, wait_until


def words(user):
    return [stage.words for stage in user.state.lesson.stages]


def thumbnail(user, place):
    strip = user.window.builder.stages
    pause(0)
    return strip.visualItemRect(strip.item(place)).center()


def option(user, *path):
    menu = user.window.builder.options
    menu.popup(QPoint(20, 20))
    for text in path:
        (action,) = [each for each in menu.actions() if each.text().startswith(text)]
        # In PySide6 6.8, action.menu() deletes the action.
        for inner in [each for each in menu.findChildren(QMenu) if each.title() == action.text()][-1:]:
            (menu := inner).popup(QPoint(20, 20))
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    user.window.builder.options.hide()
    user.settle()


def test_a_teacher_builds_reorders_saves_and_exports_a_lesson_and_finds_it_in_the_gallery(start, tmp_path):
    user = start()
    user.keys("Ctrl+B")
    builder = user.window.builder
    fill(builder.title, "Mine")
    fill(builder.fields["words"], "The street.")
    assert builder.y() >= user.window.workspace.geometry().bottom() and user.window.height() == 720
    user.press("Add stage")
    fill(builder.fields["words"], "Guess the cut.")
    user.pick("classify", "Decision tree")
    user.keys("Esc", "M")
    drag(builder.stages.viewport(), thumbnail(user, 1), thumbnail(user, 0))
    wait_until(lambda: len(builder.stages._pictures) == 2)
    user.answering(user.window.close, pressing("Cancel"))
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(tmp_path / "mine"))
    saved = Source(tmp_path / "mine.lesson").open().lesson
    assert [(stage.words, stage.scene.panes[0].algorithm, stage.scene.hide_model) for stage in saved.stages] == [
        ("Guess the cut.", "tree", True),
        ("The street.", "svm", False),
    ]

    def export(dialog):
        choose(dialog.sizes, "small")
        click(dialog.save)

    user.answering(lambda: user.press("Export…"), export, giving_path(tmp_path / "mine"))
    slides = Presentation(tmp_path / "mine.pptx").slides
    assert [slide.shapes[1].text for slide in slides] == ["Guess the cut.", "Guess the cut.", "The street."]

    def on_paper(dialog):
        choose(dialog.format, "worksheet")
        click(dialog.save)

    user.answering(lambda: user.press("Export…"), on_paper, giving_path(tmp_path / "sheet"))
    assert len(list(tmp_path.glob("sheet*.pdf"))) == 2

    later = start()
    later.answering(lambda: later.keys("Ctrl+L"), lambda gallery: fill(gallery.search, "Mine", Qt.Key.Key_Return))
    assert later.state.lesson == saved and later.state.document.path == tmp_path / "mine.lesson"


def test_typing_adding_duplicating_and_moving_are_each_undone(start):
    user = start()
    user.keys("Ctrl+B")
    builder, seen = user.window.builder, []
    for act in (
        lambda: fill(builder.fields["words"], "one, more and more"),
        lambda: user.press("Duplicate"),
        lambda: user.press("Add stage"),
        lambda: QTest.keyClicks(QApplication.focusWidget(), "same"),
        lambda: user.keys("Ctrl+Shift+PgUp"),
    ):
        seen.append(words(user))
        act()
    assert words(user) == ["one, more and more", "same", "one, more and more"] and user.state.hand.tool == "add"
    for before in reversed(seen):
        user.keys("Ctrl+Z")
        assert words(user) == before and builder.fields["words"].toPlainText() == user.state.stage.words
    user.keys("Ctrl+Z")
    assert user.state.lesson is None and not builder.isVisible()


def test_a_new_lesson_is_ready_for_its_first_words(start):
    user = start()
    user.keys("Ctrl+B", "T", "A")
    assert user.state.stage.words.lower() == "ta"


def test_what_is_on_screen_is_the_stage_but_presenting_it_changes_nothing(start):
    user = start("kmeans", k=2)
    user.keys("Ctrl+B", "Esc", "Home", "Right", "+", "P")
    user.click((4, -3))
    user.keys("M")
    stage = user.state.stage
    assert stage.scene == user.state.snapshot() and stage.scene.step == 1 and stage.scene.probe
    user.keys("F5", "PgDown")
    user.settle()
    user.keys("PgDown", "F5")
    assert user.state.stage == stage and user.state.snapshot() == stage.scene and user.window.builder.isVisible()


def test_a_stage_chooses_its_controls_and_tool_keeps_the_axes_shows_a_ghost_and_carries_on(start):
    user = start("linear")
    user.keys("Ctrl+B", "Esc", "Ctrl+M")
    user.keys("Esc")
    user.type("Degree", "2")
    user.keys("+")
    for path in (("Keep",), ("Show",), ("Carry",), ("Tool", "Probe"), ("Controls", "Solver"), ("Put", "Training RMSE")):
        option(user, *path)
    assert "solver" not in user.state.stage.controls and "degree" in user.state.stage.controls
    user.press("Done")
    user.press("Back")
    user.click((4, -4))
    user.keys("-")
    view = user.state.viewport
    user.press("Next")
    data = user.state.data
    assert (len(data), user.state.pane.params["degree"], user.state.viewport, user.state.hand.tool) == (
        7,
        2,
        view,
        "probe",
    )
    (ghost,) = [mark for mark in user.settle().marks if mark.legend == "The earlier model"]
    np.testing.assert_allclose(ghost.xy[:, 1], np.polyval(np.polyfit(data.x, data.y, 1), ghost.xy[:, 0]), atol=1e-9)
    rmse = np.std(np.polyval(np.polyfit(data.x, data.y, 2), data.x) - data.y)
    wait_until(lambda: user.window.lesson_card.words.text() == f"{rmse:.4g}")
    user.keys("Home", "Ctrl+PgUp", "A")
    user.click((-4, 4))
    user.press("Next")
    assert len(user.state.data) == 8 and user.state.step == 0


def test_a_built_in_lesson_is_edited_as_a_copy(start, tmp_path):
    user = start(opened=of_lesson(lesson("kernels")))
    user.press("Edit")
    fill(user.window.builder.fields["words"], "My words")
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(tmp_path / "copy"))
    copy = Source(tmp_path / "copy.lesson").open().lesson
    assert copy.stages[0].words == "My words" != lesson("kernels").stages[0].words
    assert copy.stages[1].words == lesson("kernels").stages[1].words


def test_a_bad_formula_is_shown_as_typed_with_a_notice(start):
    user = start()
    user.keys("Ctrl+B")
    fill(user.window.builder.fields["words"], r"So $\alhpa$.")
    wait_until(lambda: r"\alhpa is not a known command" in user.notice)


@pytest.mark.parametrize(("given", "typed", "names", "titles"), [
    ("x", r"$\theta_1$", "θ₁", r"$\theta_1$"),
    ("$a$ *b*", None, "$a$ *b*", ""),
])  # fmt: skip
def test_an_axis_takes_mathematics_only_from_its_author(start, given, typed, names, titles):
    user = start(data=playground.Dataset(BLACKBOARD.points, BLACKBOARD.labels, axes=(given, "y")))

    def rename(dialog):
        if typed:
            fill(dialog.fields["x axis"], typed)
        press_button(dialog, "OK")

    user.answering(lambda: user.keys("F2"), rename)
    assert (user.state.data.axes[0], user.state.scene.axis_titles) == (names, (titles, ""))
