import linecache

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QListWidget, QSlider

import playground
from playground import Dataset
from playground.core import registry
from playground.draw.charts.chart import chart_plot
from playground.draw.theme import DARK
from playground.library.sources import Source
from playground.qt.surface import RULER
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import click, drag, fill, named, pause, press_button, wait_until


def test_it_opens_on_a_fitted_example_with_a_hint_and_fits_1280_by_720(start):
    user = start(opened=Source().open())
    assert user.settle().caption.startswith("Converged") and "Click to add a point" in user.window.hint.text()
    assert user.window.windowTitle().endswith("Model Playground")
    assert user.window.size().toTuple() == (1280, 720) and user.canvas.figure.panes[0].plot.rect.width > 600


def test_a_slider_is_one_undo_entry_and_each_algorithm_remembers_its_settings(start):
    user = start()
    slider = named(user.window, "Cost C", QSlider)
    drag(slider, QPointF(30, 10), QPointF(slider.width(), 10))
    assert user.state.pane.params["C"] == 10_000
    user.keys("Ctrl+Z")
    assert not user.state.can_undo
    user.type("Cost C", "2,5")
    user.press("Kernel: Linear")
    user.pick("classify", "k-nearest neighbours")
    user.type("Neighbours k", "2.5")
    assert "whole number" in user.notice and "k" not in user.state.pane.params
    user.pick("classify", "Support vector machine")
    assert (user.state.pane.params["C"], user.state.pane.params["kernel"]) == (2.5, "linear")
    user.press("Reset")
    assert "sigma" in user.state.pane.params and not user.state.pane.own_params


def test_moving_a_point_leaves_the_settled_width_alone(start):
    user = start()
    before = user.state.pane.params
    user.drag((3, 0), (4.5, -4))
    assert user.state.pane.params == before and before["sigma"] > 0


def test_a_row_of_probabilities_stays_valid(start):
    user = start("hmm", states=3)
    user.type("Transitions, row to column: S1 S2", "0.5")
    row = user.state.pane.params["transitions"][0]
    assert (row[1], sum(row)) == (0.5, pytest.approx(1))
    user.type("Transitions, row to column: S1 S2", "7")
    assert "between 0 and 1" in user.notice and user.state.pane.params["transitions"][0] == row


def test_a_layer_is_switched_off(start):
    user = start()
    user.press("Margins")
    assert {"regions", "margins"} & {mark.layer.lower() for mark in user.settle().marks} == {"regions"}


def test_every_algorithm_has_a_picture_named_controls_and_its_own_source_lit(start):
    user = start(opened=Source().open())
    user.keys("Ctrl+5")
    pause(0)
    room = user.canvas.size()
    for algorithm in registry.algorithms():
        while user.state.algorithm is not algorithm:
            user.keys("Ctrl+]")
        frame = user.settle()
        assert frame.title == algorithm.name and frame.marks and not frame.problem
        for kind in (QAbstractButton, QSlider, QLineEdit, QComboBox, QListWidget):
            assert all(each.accessibleName() for each in user.window.findChildren(kind) if each.isVisible())
        lit = [each.cursor.block().text() for each in user.page("code").source.extraSelections()]
        assert lit and set(lit) <= {linecache.getline(*line).rstrip() for line in frame.code_lines}, algorithm.id
        assert user.window.size().toTuple() == (1280, 720) and user.canvas.size() == room


def test_the_code_tab_shows_whole_lines_opens_a_helper_and_says_when_the_fast_path_ran(start):
    user = start("kmeans", k=2)
    user.keys("Ctrl+5")
    user.settle()
    code, view = user.page("code"), user.page("code").source
    assert view.horizontalScrollBar().maximum() == 0 and not code.note.isVisible()
    view.moveCursor(view.textCursor().MoveOperation.Start)
    assert "def squared_distances" not in view.toPlainText() and view.find("-squared_dist")
    view.centerCursor()
    cursor = view.textCursor()
    cursor.clearSelection()
    view.setTextCursor(cursor)
    click(view.viewport(), view.cursorRect().center())
    assert "def squared_distances" in view.toPlainText().partition("numerics/distances.py")[2]
    assert view.cursorForPosition(view.viewport().rect().bottomLeft()).position() > view.toPlainText().index(
        "def squared_d"
    )
    user.press("Back")
    crowd = start("kmeans", playground.dataset("blobs", size=3000))
    crowd.keys("Ctrl+5")
    assert crowd.settle().code_lines and crowd.page("code").note.isVisible()


def test_the_charts_tab_holds_out_points_and_a_click_on_the_curve_sets_the_value(start):
    user = start("knn", playground.dataset("moons", size=50))
    user.keys("Ctrl+4")
    user.type("Test share", "0.3")
    assert "Test accuracy" in [fact.label for fact in user.settle().facts]
    assert user.state.pane_frame.confusion.sum() == np.count_nonzero(
        user.state.scene.holdout.parts(user.state.data, 0, True)
    )
    view = user.page("evaluate").sweep
    wait_until(lambda: view.chart is user.state.pane_frame.sweep_chart)
    plot = chart_plot(RULER, view.chart, view.cell)
    click(view, QPointF(plot.to_pixels([9, 0])[0], plot.rect.centre[1]))
    assert user.state.pane.params["k"] == 9
    user.press("Resample")
    assert sum(getattr(mark, "role", "") == "ghost" for mark in user.settle().marks) == 12


def test_compared_panes_share_their_points_and_view(start):
    user = start()
    user.press("Compare")
    user.pick("classify", "Decision tree")
    user.press("Disagreement")
    user.click((4, 4), pane=1)
    user.settle()
    assert [pane.title for pane in user.state.frame.panes] == ["Support vector machine", "Decision tree"]
    assert all(len(pane.styled_ids) == 7 for pane in user.state.frame.panes)
    assert len({pane.plot.bounds for pane in user.canvas.figure.panes}) == 1
    assert any(mark.legend == "They disagree" for mark in user.state.pane_frame.marks)
    user.press("Compare")
    assert [pane.algorithm for pane in user.state.scene.panes] == ["svm"]


def test_a_failed_fit_offers_its_mend(start):
    user = start("glm", family="poisson")
    assert user.settle().problem
    click(user.window.mend.button)
    assert not user.settle().problem and (user.state.data.y >= 0).all()
    user.click((0, 3.4))
    assert user.state.data.y[-1] == 3


def test_unequal_axes_get_the_advice_to_standardise(start):
    data = playground.dataset("moons", size=40)
    user = start("knn", data.changed(points=data.points * [1000, 1]))
    wait_until(user.window.workspace.details.advice.isVisible)
    click(named(user.window.workspace.details, "Standardise"))
    assert user.settle().in_use["standardise"] and user.state.data.points.std(axis=0)[0] > 1000
    user.menu("Standardise the axes")
    np.testing.assert_allclose(user.state.data.points.std(axis=0), 1)
    assert user.state.viewport.bounds.width < 10


def test_the_gallery_opens_a_dataset_whose_settings_are_live(start):
    user = start()

    def pick(gallery):
        wait_until(lambda: not gallery.slices.busy)
        item = gallery.list.findItems("Rings", Qt.MatchFlag.MatchExactly)[0]
        click(gallery.list.viewport(), gallery.list.visualItemRect(item).center())

    user.answering(lambda: user.press("Datasets…"), pick)
    user.type("Points", "33")
    user.type("Classes", "3")
    assert user.state.data == playground.dataset("rings", size=33, classes=3)
    assert user.state.pane.algorithm == "svm" and not user.state.document.unsaved


def test_the_data_menu_edits_and_renames(start):
    user = start()
    user.menu("Flip a tenth of the labels")
    assert (user.state.data.labels != BLACKBOARD.labels).sum() == 1
    user.menu("Jitter")
    assert 0 < np.abs(user.state.data.points - BLACKBOARD.points).max() < 0.7

    def rename(dialog):
        fill(dialog.fields["Class 1"], "B")
        press_button(dialog, "OK")
        assert "a name of its own" in dialog.reason.text()
        fill(dialog.fields["Class 1"], "<b>&")
        fill(dialog.fields["x axis"], "длина", Qt.Key.Key_Return)

    user.answering(lambda: user.keys("F2"), rename)
    assert (user.state.data.classes, user.state.data.axes) == (("<b>&", "B"), ("длина", "y"))
    assert named(user.window, "Class <b>&").text() == "<b>&&"
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in user.window.findChildren(QLabel) if each.text())
    user.menu("Hide the labels")
    assert "needs labels" in user.settle().problem


def test_a_typed_sequence_goes_to_a_model_of_symbols(start):
    user = start()
    user.answering(
        lambda: user.menu("Type a sequence"), lambda dialog: fill(dialog.fields["Symbols"], "HHTHT", Qt.Key.Key_Return)
    )
    assert user.state.data.labels.tolist() == [0, 0, 1, 0, 1]
    assert user.state.pane.params["emission"] == "categorical" and not user.settle().problem


def test_twenty_classes_are_the_limit(start):
    user = start("knn", Dataset(np.random.default_rng(0).normal(size=(19, 2)), range(19)))
    user.press("Add a class")
    assert (len(user.state.data.classes), user.state.hand.label) == (20, 19)
    assert not named(user.window, "Add a class").isEnabled() and user.window.width() == 1280


def test_the_theme_and_the_text_size_are_remembered(start):
    user = start()
    user.menu("Dark")
    user.keys("Ctrl+=", "Ctrl+=")
    later = start()
    assert (later.state.display.theme, later.state.display.text_size) == (DARK, 1.2)
    assert later.canvas.grab().toImage().pixelColor(2, 2).name() == DARK.paper


def test_no_two_commands_share_a_key_and_the_question_mark_lists_them(start):
    user = start()
    keys = [key.toString() for action in user.window.menus.actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and all(keys)

    def read(dialog):
        assert {"F5", "Present", "Space"} <= {each.text() for each in dialog.findChildren(QLabel)}
        press_button(dialog, "Close")

    user.answering(lambda: user.keys("?"), read)


def test_a_fault_in_a_fit_is_a_notice_with_details_and_no_stale_picture(start, monkeypatch):
    user = start("knn")
    with monkeypatch.context() as patch:
        patch.setattr(registry.find("knn").picture, "draw", lambda *_: 1 / 0)
        user.click((0, 4))
        assert not user.settle().marks and "points are safe" in user.notice
    user.press("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text() and user.faults
    user.faults.clear()
    user.click((0, -4))
    pause(0)
    assert user.settle().marks and len(user.state.data) == 8


@pytest.mark.parametrize("chart", ["ROC curve", "Precision–recall", "Histogram of scores"])
def test_dragging_the_threshold_on_a_chart_moves_the_boundary_and_the_rates_in_one_undo(start, chart):
    user = start("logistic", playground.dataset("moons"))
    user.keys("Ctrl+4")
    user.press(chart)
    user.press("Confusion matrix")
    user.keys("Ctrl+1")
    before, figure = (
        user.settle(),
        next(each for each in user.canvas.figure.panes[0].charts if each.chart.marks[-1].__dict__.get("handle")),
    )
    grip = figure.chart.marks[-1]
    start_at, end_at = (
        QPointF(*figure.plot.to_pixels(xy).tolist()) * user.canvas.zoom
        for xy in (grip.xy[0], grip.handle.stops[20, :2])
    )
    drag(user.canvas, start_at, end_at)
    assert user.settle().values["recall"] != before.values["recall"] and user.state.scene.stratify
    assert any(mark.legend.startswith("Threshold") for mark in user.settle().marks)
    user.keys("Ctrl+Z")
    assert user.state.scene.threshold is None
