"""From typed points to the tables of working, through real keys and clicks."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from playground import Dataset
from playground.core.table import cell_text
from tests.gui.driver import click, fill, giving_path, mouse, named, type_cells, wait_until


def typing(start, algorithm, rows, **params):
    user = start(algorithm, Dataset(classes=("A", "B")), **params)
    user.keys("T")
    type_cells(*rows.split())
    return user


def tables_in_sight(user):
    user.keys("Ctrl+2")
    user.settle()
    page = user.page("working").shown
    wait_until(lambda: page.workings == user.state.pane_frame.workings)
    return {view.table.id: view for view in page.views}


def cells_of(view, heading):
    return [cell_text(row[list(view.table.columns).index(heading)]) for row in view.table.rows]


def test_kmeans_is_typed_set_by_hand_and_read_cell_for_cell(start):
    user = typing(start, "kmeans", "1 1 2 1 4 3 5 4 1 2 8 7", k=2)
    user.press("Start: By hand")
    for cell, text in {"1 x": "1", "1 y": "1", "2 x": "2", "2 y": "1"}.items():
        fill(named(user.window, f"Starting centroids: {cell}", QLineEdit), text, Qt.Key.Key_Return)
    assert not user.window.settings.more.isChecked() and not user.settle().workings
    user.canvas.setFocus()
    user.keys("Home", "Right")
    view = tables_in_sight(user)["distances"]
    assert cells_of(view, "d²(μ₁)") == ["0", "1", "13", "25", "1", "85"]
    assert cells_of(view, "Cluster") == ["1", "2", "2", "2", "1", "2"]
    third = QPoint(60, round(3.5 * view.height() / 7))
    mouse(QTest.mouseMove, view.viewport(), third)
    assert user.canvas.figure.panes[0].pointed_at.tolist() == [2]
    click(view.viewport(), third)
    assert {index.row() for index in user.window.point_table.view.selectedIndexes()} == {2}


def test_typed_classes_replace_the_unused_letters_and_stay_in_order(start):
    user = typing(start, "perceptron", "2 7 +1 13 3 -1 1/2 0 +1")
    data = user.state.data
    assert (data.classes, data.labels.tolist()) == (("-1", "+1"), [1, 0, 1])
    assert (
        data.points.tolist() == [[2, 7], [13, 3], [0.5, 0]] and user.state.viewport.bounds.contains(data.points).all()
    )


def test_words_make_categories_and_a_bad_number_changes_nothing(start):
    user = typing(start, "naive-bayes", "sunny 3 no rain 4 yes sunny 5 yes")
    assert user.state.data.scales == (("sunny", "rain"), None) and user.state.data.x.tolist() == [0, 1, 0]
    type_cells("rain", "four")
    assert len(user.state.data) == 3 and user.notice.startswith("Row 4, y:")


def test_rows_are_pasted_named_moved_deleted_and_undone(start):
    user = start("kmeans", Dataset([[0, 0]]), k=1)
    user.keys("T")
    QApplication.clipboard().setText("1\t2\t\t=Ann\n3\t4\t\tBo\n")
    user.keys("Ctrl+V")
    assert user.state.data.names == ("", "=Ann", "Bo") and user.state.scene.show_names
    view = user.window.point_table.view
    click(view.viewport(), view.visualRect(view.model().index(0, 0)).center())
    user.keys("Alt+Down")
    assert [user.state.data.name(row) for row in range(3)] == ["=Ann", "2", "Bo"]
    user.keys("Del")
    assert user.state.data.names == ("=Ann", "Bo")
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(user.state.data) == 1 == view.model().rowCount() - 1


def test_a_large_scattered_selection_reaches_the_table(start):
    user = start("kmeans", Dataset(np.random.default_rng(0).normal(size=(20_000, 2))), k=1)
    user.keys("T")
    user.state.select(user.state.data.ids[::2])
    assert user.window.point_table.view.points.tinted.sum() == 10_000 == len(user.state.selected)


@pytest.mark.parametrize(
    ("way", "wanted"),
    [
        ("For a spreadsheet", "'=1+1\t0.0\t0.0\t"),
        ("As LaTeX", r"a\_b \& c & 1 & 0"),
        ("As Markdown", r"| a\_b \& c | 1 |"),
    ],
)
def test_a_table_is_copied_with_its_names_as_text(start, way, wanted):
    user = start("kmeans", Dataset([[0, 0], [1, 0], [1, 1]], names=["=1+1", "a_b & c", ""]), k=1)
    tables_in_sight(user)
    menu = named(user.page("working"), "Copy", QPushButton).menu()
    menu.popup(QPoint(20, 20))
    action = next(each for each in menu.actions() if each.text() == way)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    assert wanted in QApplication.clipboard().text()


def test_the_blank_sheet_has_the_points_and_no_answers(start, tmp_path):
    user = start("kmeans", Dataset([[1, 1], [8, 7]]), k=1, init="manual", centres=[[1, 1]])
    tables_in_sight(user)
    for name, file in (("Worked solution…", "a.md"), ("Blank sheet…", "b.md")):
        user.answering(lambda name=name: user.press(name), giving_path(tmp_path / file))
    solved, blank = ((tmp_path / file).read_text("utf-8") for file in ("a.md", "b.md"))
    assert "| 2 | 8 | 7 | 85 | 1 |" in solved and "| 2 | 8 | 7 |  |  |" in blank and "85" not in blank


def test_the_probe_snaps_to_a_point(start):
    user = start("knn")
    user.keys("P")
    user.click((2.04, 3.03))
    assert user.state.probe == (2, 3)
