"""One large plot, with the charts and the settings round it."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

import playground
from playground import Dataset
from playground.core import Points, registry
from playground.draw.charts import chart
from playground.draw.theme import DARK, LIGHT, contrast
from playground.library.lessons import lesson
from playground.library.sources import Source, of_example, of_lesson
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import click, drag, mouse, named, pause, pressing, wait_until

PENGUINS = playground.dataset("penguins")


def plot_of(user):
    user.settle()
    return user.canvas.figure.panes[0].plot


def test_the_plot_keeps_its_place_and_its_view_and_nothing_covers_it_whatever_the_algorithm(start):
    user = start("knn", PENGUINS.select(np.arange(0, 342, 6)))
    first, scroller = plot_of(user), user.window.side_panel.findChild(QScrollArea)
    for _ in registry.algorithms():
        user.press("The next algorithm")
        assert plot_of(user) == first and len(user.state.data) == 57
        figure = user.canvas.figure
        others = [figure._legend.rect, *figure.panes[0].layout.charts]
        assert not any(rect.meets(first.rect) for rect in others)
        assert user.window.workspace.timeline.play.isVisible() == (user.state.frame.steps > 1)
        assert scroller.verticalScrollBar().maximum() == 0, user.state.pane.algorithm
        assert user.state.pane_frame.problem or 1 <= len(user.state.pane_frame.main_facts) <= 2
    assert user.state.pane.algorithm == "knn"


def test_the_column_is_widened_by_its_edge_and_a_chart_changes_places_with_the_plot(start, tmp_path):
    user = start("tree")
    before, divider = plot_of(user).rect, user.window.workspace.divider
    drag(divider, QPointF(3, 200), QPointF(-97, 200), moves=1, release=False)
    mouse(QTest.mouseRelease, divider, QPointF(3, 200))
    assert plot_of(user).rect.width == pytest.approx(before.width - 100, abs=3)
    wide, cell = plot_of(user).rect, user.canvas.figure.panes[0].layout.charts[0]
    mouse(QTest.mouseDClick, user.canvas, QPointF(*cell.centre))
    assert cell.overlap(plot_of(user).rect) == plot_of(user).rect
    assert user.canvas.figure.panes[0].layout.charts[0].overlap(wide) == wide
    assert user.exported_scene(tmp_path / "a.png").enlarged == user.state.scene.enlarged != ""
    mouse(QTest.mouseDClick, user.canvas, QPointF(*wide.centre))
    assert plot_of(user).rect == wide and user.state.data == BLACKBOARD


def test_code_folds_the_side_panel_keeps_the_diagram_in_sight_and_keeps_its_keys(start):
    user = start("tree")
    user.keys("Ctrl+5")
    plot, code = plot_of(user).rect, user.page("code")
    (diagram,) = [cell for cell in user.canvas.figure.panes[0].layout.charts if not cell.is_empty]
    assert not user.window.side_panel.isVisible() and max(plot.right, diagram.right) < code.x()
    click(code.source.viewport())
    before = (user.state.snapshot(), user.state.hand.tool)
    user.keys("M", "E", "R", "2", "Space", "Home", "Left", "Backspace", "PgUp", "Ctrl+A")
    assert (user.state.snapshot(), user.state.hand.tool) == before and not len(user.state.selected)
    assert code.source.textCursor().hasSelection() and not user.window.session.player.playing


def test_clear_is_a_button_and_a_hidden_model_says_so(start):
    user = start()
    user.keys("M")
    assert user.settle().caption == "The model is hidden."
    user.press("Clear")
    assert not len(user.state.data)


def test_the_probe_answers_at_the_crosshair(start):
    user = start("lda")
    user.keys("P")
    user.click((0.5, 0))
    share = playground.fit("lda", BLACKBOARD).scores([user.state.probe])[0, 1]
    assert 0.5 < share < 0.99 and user.settle().probe_answer.endswith(f"(B) = {share:.1%}")


@pytest.mark.parametrize("tool", ["S", "E", "P", "D", "H"])
def test_a_grip_is_dragged_with_any_tool(start, tool):
    user = start("kmeans", k=2, init="manual", centres=((-4, 4), (4, -4)))
    user.keys(tool)
    handle = next(mark for mark in user.settle().marks if isinstance(mark, Points) and mark.handle)
    user.drag(handle.xy[0], (0, 4))
    assert user.state.pane.params["centres"][0] == pytest.approx((0, 4), abs=0.05)
    assert user.state.data == BLACKBOARD and not user.state.scene.ink


def test_compared_panes_take_the_column_and_print_their_scores(start):
    user = start("lda", PENGUINS)
    user.press("Compare")
    user.settle()
    first, second = user.canvas.figure.panes
    assert second.plot.rect.right > user.canvas.width() - 30
    accuracy = np.mean(playground.fit("lda", PENGUINS).predict(PENGUINS.points) == PENGUINS.labels)
    assert first.score == f"Training accuracy {accuracy:.1%}" and second.score


def test_a_chart_is_painted_again_only_when_it_has_changed(start, monkeypatch):
    user, painted = start("adaboost", playground.dataset("moons", size=40), rounds=5), []
    user.keys("P")
    user.click((0, 0))
    user.settle()
    wait_until(user.window.workspace.details.probe.isVisible)
    pause(0.2)
    user.canvas.grab()
    for name in ("_paint_surround", "_paint_marks"):
        monkeypatch.setattr(chart, name, lambda *_, name=name: painted.append(name))
    user.keys("+")
    user.settle()
    assert user.state.pane_frame.charts and not painted
    user.keys("Home")
    user.settle()
    wait_until(lambda: "_paint_marks" in painted)


def test_examples_swap_only_while_an_untouched_one_is_showing(start):
    user = start(opened=Source().open())
    user.type("Cost C", "3")
    user.pick("regress", "Linear regression")
    assert user.state.data == of_example(registry.find("linear")).scene.data
    user.pick("classify", "Support vector machine")
    data = user.state.data
    assert data == Source().open().scene.data and user.state.pane.params["C"] == 3
    for enter, leave in (("F5", "F5"), ("Ctrl+K", "Ctrl+K")):
        user.keys(enter)
        user.pick("cluster", "DBSCAN")
        assert user.state.data == data
        user.keys(leave, "Ctrl+Z")
    user.click(user.state.viewport.bounds.centre, Qt.MouseButton.LeftButton)
    user.keys("Ctrl+A", "Shift+Left", "Esc")
    edited = user.state.data
    user.pick("regress", "Linear regression")
    assert user.state.data == edited
    user.answering(lambda: user.press("Example"), pressing("Discard"))
    assert user.state.data == of_example(registry.find("linear")).scene.data


@pytest.mark.parametrize(
    "opened", [Source(dataset="moons").open(), of_lesson(lesson("kernels"))], ids=["data", "lesson"]
)
def test_a_chosen_dataset_and_a_lesson_keep_their_points(start, opened):
    user = start(opened=opened)
    user.pick("regress", "Linear regression")
    assert user.state.data == opened.scene.data


def test_a_point_added_to_a_regression_has_no_class(start):
    user = start()
    user.keys("2")
    user.pick("regress", "Linear regression")
    user.click((0, 4))
    assert user.state.data.labels[-1] == -1
    with pytest.raises(AssertionError, match="nothing is called"):
        named(user.window, "Class B")


def test_a_click_among_readings_adds_an_unlabelled_one_at_that_time(start):
    user = start("hmm", Dataset(np.c_[np.arange(10.0), np.arange(10) % 2 * 4]))
    user.click((3.5, 2))
    assert user.state.data.x[3:6] == pytest.approx([3, 3.5, 4], abs=0.05) and (user.state.data.labels == -1).all()


def test_a_table_of_clusters_shows_no_shape_that_belongs_to_a_class(start):
    for data, marker in ((BLACKBOARD, "swatch"), (Dataset(BLACKBOARD.points), "data")):
        user = start("kmeans", data, k=2)
        user.keys("P")
        user.click((0, 0))
        wait_until(lambda user=user: user.window.workspace.details.probe.workings)
        assert user.window.workspace.details.probe.views[0]._look.marker == marker


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_words_in_any_group_colour_can_be_read(theme):
    assert contrast("#000000", "#ffffff") == pytest.approx(21) and contrast("#777777", "#ffffff") == pytest.approx(
        4.48, abs=0.01
    )
    assert min(contrast(theme.lettering(group), theme.paper) for group in range(20)) >= 4.5
