import errno
import os
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import playground
from playground.export import contents
from playground.gui.document.recent import recent_files
from playground.library.sources import Source
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import LEFT, PLAIN, choose, click, fill, giving_path, pause, pressing, wait_until

TABLE = "id,length,depth,mass,kind\n1,3,9,70,b\n2,4,7,85,a\n3,NA,8,60,a\n4,6,5,90,b\n"


def test_a_file_opens_at_once_and_its_columns_can_be_changed(start, tmp_path):
    (file := tmp_path / "птицы.csv").write_text(TABLE)
    user = start("knn")
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(file))
    assert (user.state.data.axes, user.state.data.classes) == (("length", "depth"), ("a", "b"))
    assert "Left out 1 row" in user.notice and user.state.pane.algorithm == "knn"
    assert recent_files() == [file] and user.window.windowTitle() == "птицы.csv – Model Playground"
    choose(user.window.columns.x_column, "mass")
    assert user.state.data.x.tolist() == [70, 85, 60, 90]
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.state.data == BLACKBOARD and not user.window.columns.isVisible()


def test_a_file_is_dropped_and_cells_are_pasted(start, tmp_path):
    (file := tmp_path / "birds.csv").write_text(TABLE)
    user, content, copy = start(), QMimeData(), Qt.DropAction.CopyAction
    content.setUrls([QUrl.fromLocalFile(str(file))])
    at = user.canvas.mapTo(user.window, QPoint(200, 200))
    for event in (
        QDragEnterEvent(at, copy, content, LEFT, PLAIN),
        QDropEvent(QPointF(at), copy, content, LEFT, PLAIN),
    ):
        QApplication.sendEvent(user.window.windowHandle(), event)
    pause(0.01)
    assert len(user.state.data) == 3
    QApplication.clipboard().setText("x\ty\n1,250\t2\n3,500\t4\n")
    user.keys("Ctrl+V")
    assert "decimals or thousands" in user.notice
    user.press("Decimals")
    assert user.state.data.x.tolist() == [1.25, 3.5] and user.state.algorithm.task == "cluster"


def test_too_many_rows_get_the_offer_of_a_sample(start, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.files.tables.columns.MAX_POINTS", 5000)
    (file := tmp_path / "long.csv").write_text("".join(f"{row % 97}.5,{row % 89}\n" for row in range(6000)))
    user = start("linear")
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(file))
    assert user.state.data == BLACKBOARD
    user.press("Open a sample of 5,000")
    assert len(user.state.data) == 5000


def test_a_saved_scene_comes_back_as_it_was_on_screen(start, tmp_path):
    user = start("kmeans", k=2)
    user.keys("Home", "Right", "+", "P")
    user.click((1, -2))
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(tmp_path / "mine"))
    saved = user.state.on_screen()
    user.keys("Ctrl+N", "Ctrl+Shift+Z")
    assert not len(user.state.data)
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(tmp_path / "mine.playground"))
    assert user.state.snapshot() == saved and saved.step == 1 and saved.probe


def test_an_empty_canvas_can_be_probed_saved_and_reopened(start, tmp_path):
    user = start()
    user.keys("Ctrl+N", "P")
    user.click((1, 1))
    assert "no points" in user.settle().problem and not user.state.pane_frame.marks
    user.answering(lambda: user.keys("Ctrl+S"), giving_path(file := tmp_path / "空.playground"))
    later = start(opened=Source(file).open())
    assert later.state.data == user.state.data and "no points" in later.settle().problem


def test_a_damaged_file_leaves_the_open_scene_alone(start, tmp_path):
    (file := tmp_path / "cut.playground").write_text('{"format": "model-playground-scene", "vers')
    user = start()
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(file))
    assert "damaged" in user.notice and user.state.data == BLACKBOARD


def test_unsaved_work_is_not_dropped_without_asking_nor_when_the_disk_is_full(start, tmp_path, monkeypatch):
    user = start()
    user.click((0, 4))
    user.answering(lambda: user.keys("Ctrl+N"), pressing("Cancel"))
    user.answering(user.window.close, pressing("Cancel"))

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.answering(user.window.close, pressing("Save"), giving_path(tmp_path / "a.playground"))
    assert user.window.isVisible() and len(user.state.data) == 7 and "No space left" in user.notice
    user.answering(user.window.close, pressing("Save"), giving_path(tmp_path / "a.playground"))
    assert not user.window.isVisible() and len(playground.load(tmp_path / "a.playground")) == 7
    assert not list((tmp_path / "home" / "autosave").iterdir())


KILLED = """
import os
from playground.qt.application import application
application(window=True)
from playground.gui.launch import open_window
from playground.library.sources import Source
windows = [open_window(Source(dataset="line").open()) for _ in range(2)]
for place, window in enumerate(windows):
    window.state.edit_data(window.state.data.added([[place, 77]]))
    window.autosave.flush()
os._exit(9)
"""


def test_after_a_kill_each_window_is_offered_back_but_never_a_living_one(start):
    living = start()
    living.click((0, 4))
    wait_until(lambda: living.window.autosave._own.files)
    assert subprocess.run([sys.executable, "-c", KILLED], check=False).returncode == 9
    users, found = [start(), start()], []
    assert all(user.window.autosave.offer() for user in users)
    for user in users:
        user.press("Restore")
        found.append(user.state.data.points[-1].tolist())
        assert user.state.document.unsaved
    assert sorted(found) == [[0, 77], [1, 77]]
    living.menu("Recover unsaved work")
    assert "No window was closed" in living.notice


def test_points_are_saved_with_predictions(start, tmp_path):
    user = start()
    user.answering(lambda: user.menu("Save points with predictions"), giving_path(tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == '-3.0,-2.0,"A","A"'


def test_the_export_dialog_previews_saves_and_remembers(start, tmp_path):
    user = start()

    def configure(dialog):
        fill(dialog.sides[0], "99999", Qt.Key.Key_Return)
        assert "out of range" in dialog.reason.text()
        fill(dialog.sides[0], "640", Qt.Key.Key_Return)
        fill(dialog.sides[1], "480", Qt.Key.Key_Return)
        click(dialog.background.buttons["dark"])
        wait_until(lambda: not dialog.slices.busy)
        assert (
            dialog.preview.image.size().toTuple() == (640, 480) and dialog.preview.image.pixelColor(1, 1).value() < 60
        )
        click(dialog.boxes["embed_scene"])
        click(dialog.save)

    user.answering(lambda: user.press("Export…"), configure, giving_path(tmp_path / "slide"))
    assert Image.open(tmp_path / "slide.png").size == (640, 480)
    user.keys("Ctrl+C", "Ctrl+Shift+E", "Ctrl+Shift+E")
    assert QApplication.clipboard().image().size().toTuple() == (640, 480)
    assert playground.load(tmp_path / "slide.png") == BLACKBOARD
    assert not Image.open(tmp_path / "playground-002.png").text


def test_the_export_dialog_makes_a_figure_for_print_and_a_page(start, tmp_path):
    user = start("kmeans")

    def for_print(dialog):
        choose(dialog.sizes, "12 × 8 cm")
        click(dialog.background.buttons["print"])
        fill(dialog.on_paper["dpi"], "254", Qt.Key.Key_Return)
        fill(dialog.words["title_text"], "Mine")
        click(dialog.save)

    def for_the_web(dialog):
        choose(dialog.content, "The whole run")
        choose(dialog.format, "Web page of pictures")
        wait_until(lambda: "MB, in one file" in dialog.reason.text())
        click(dialog.save)

    user.answering(lambda: user.press("Export…"), for_print, giving_path(tmp_path / "notes"))
    figure = Image.open(tmp_path / "notes.png").convert("RGB")
    assert figure.size == (1200, 800) and figure.convert("HSV").getextrema()[1] == (0, 0)
    user.answering(lambda: user.press("Export…"), for_the_web, giving_path(tmp_path / "run"))
    assert (tmp_path / "run.html").read_text("utf-8").count('"svg":') == user.state.frame.steps


def test_an_export_of_another_shape_keeps_every_point_that_was_in_sight(start, tmp_path):
    user = start()
    edge = user.canvas.figure.panes[0].plot.bounds.right - 0.2
    assert edge > 5.2
    user.click((edge, 0))
    scene = user.exported_scene(tmp_path / "a.png")
    assert scene.viewport.on(300, 900).contains(scene.data.points).all()


def test_a_cancelled_export_harms_no_file(start, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.gui.widgets.background.PATIENCE", 0)
    user = start("kmeans", playground.dataset("blobs", size=30))
    (file := tmp_path / "run.gif").write_text("mine")

    def pages(renderer):
        run = contents.whole_run(user.state.on_screen().with_pane(0, params={"restarts": 50}), renderer)
        wait_until(QApplication.activeModalWidget)
        pressing("Cancel")(QApplication.activeModalWidget())
        return run

    assert user.window.exporter.write(file, pages) == []
    assert file.read_text() == "mine" and "cancelled" in user.notice


@pytest.mark.parametrize("key", ["Ctrl+N", "Ctrl+Z", "Ctrl+Del", "Ctrl+K", "Ctrl+Q"])
def test_a_command_in_the_middle_of_a_fit_and_of_playback(start, key):
    user = start("mlp", playground.dataset("spirals", size=60))
    user.keys("Space", "R", "P")
    user.click((0, 0))
    replies = [pressing("Discard")] * (key == "Ctrl+Q")
    user.answering(lambda: user.keys(key), *replies)
    if replies:
        assert not user.window.isVisible()
    else:
        user.window.session.player.pause()
        user.settle()
        assert user.state.frame.scene == user.state.snapshot()
