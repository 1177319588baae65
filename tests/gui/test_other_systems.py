"""What Windows and macOS do differently, through events and streams like theirs."""

import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QKeySequence, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import playground
from playground.cli import main
from playground.files import disk
from playground.gui import log
from playground.gui.dialogs.shortcuts import listed_keys
from playground.gui.window import Window
from tests.gui.driver import giving_path, pause, pressing, wait_until
from tests.homework import LESSON


@pytest.fixture
def no_console(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)

    def run(line):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            return main(line.split())

    return run


def closing_the_first(kind, read):
    """Watches for a window of that kind that has something to `read`."""
    seen, timer = [], QTimer(interval=10)

    def look():
        for window in QApplication.topLevelWidgets():
            if isinstance(window, kind) and window.isVisible() and (text := read(window)):
                seen.append(text)
                timer.stop()
                window.close()

    timer.timeout.connect(look)
    timer.start()
    return seen


def test_with_no_console_a_bad_file_opens_the_window_and_says_why(no_console, tmp_path):
    (tmp_path / "bad.lesson").write_text('{"format": "model-playground-lesson", "version": 99}')
    seen = closing_the_first(Window, lambda window: window.notice.text.text())
    assert no_console("bad.lesson") == 0 and "newer" in seen[0]


def test_with_no_console_any_other_problem_is_a_box_or_for_a_script_a_line_in_the_log(no_console):
    seen = closing_the_first(QMessageBox, QMessageBox.text)
    assert no_console("--dataset moon") == 2 and "moons" in seen[0]
    assert no_console("fit absent.csv") == 2 and "absent.csv" in log.path().read_text("utf-8")


def test_with_no_console_several_frames_are_rendered(no_console, tmp_path):
    assert no_console("render --dataset blobs -o a.gif --size 160x120 --max-frames 3") == 0
    assert (tmp_path / "a.gif").exists()


def test_a_fault_is_logged_and_the_details_and_the_about_box_say_where(start):
    user = start()
    user.window.notice.report(ZeroDivisionError("by nought"))
    user.press("Copy details")
    assert "by nought" in log.path().read_text("utf-8") and str(log.path()) in QApplication.clipboard().text()
    shown = []
    user.answering(lambda: user.menu("About"), lambda box: (shown.append(box.details.text()), pressing("Close")(box)))
    assert str(log.path()) in shown[0] and "Qt 6" in shown[0]


def test_a_pinch_zooms_about_the_fingers(start):
    user = start()
    before, at = user.state.viewport.bounds, user.at((2, 3))
    pinch = Qt.NativeGestureType.ZoomNativeGesture
    event = QNativeGestureEvent(pinch, QPointingDevice.primaryPointingDevice(), 2, at, at, at, 0.2, QPointF())
    QApplication.sendEvent(user.canvas.viewport(), event)
    assert user.state.viewport.bounds.width == pytest.approx(0.82 * before.width, rel=0.01)
    assert (user.at((2, 3)) - at).manhattanLength() < 0.5


def test_a_file_from_the_finder_opens(start, qapp, tmp_path):
    playground.save(playground.fit("knn", data := playground.dataset("iris")), file := tmp_path / "a.playground")
    user = start()
    QApplication.sendEvent(qapp, QFileOpenEvent(str(file)))
    wait_until(lambda: user.state.data == data)
    assert user.state.document.path == file


def test_a_macs_menus_take_no_keys_from_controls_and_show_keys_that_it_has(start, monkeypatch):
    monkeypatch.setattr("playground.gui.menus.ON_MAC", True)
    user = start()
    actions = user.window.menus.actions
    assert not [each for each in actions if "\t" in each.text()] and listed_keys(actions)["Play or pause"] == "Space"
    assert {"Cut", "Copy", "Paste", "Select All"} <= {each.text() for each in actions}
    shown = {each.shortcut().toString() for each in actions}
    assert not shown & {"Ctrl+Shift+Q", "Del", "Ctrl+Del", *(f"F{number}" for number in range(1, 13))}
    keys = [key.toString(QKeySequence.SequenceFormat.PortableText) for each in actions for key in each.shortcuts()]
    assert len(keys) == len(set(keys))
    user.answering(lambda: user.keys("Ctrl+Shift+R"), pressing("Cancel"))
    user.keys("Ctrl+Shift+F")
    assert user.state.display.presenting


def test_cut_moves_the_selection_to_the_clipboard(start):
    user = start()
    user.keys(".", "Ctrl+X")
    assert len(user.state.data) == 5 and len(QApplication.clipboard().text().splitlines()) == 2


def test_a_plug_in_is_run_from_the_menu(start, tmp_path):
    main(["copy", "kmeans", "-o", str(file := tmp_path / "mine.py")])
    (broken := tmp_path / "broken.py").write_text("1 / 0")
    user = start()
    user.answering(lambda: user.menu("Run a plug-in"), giving_path(broken))
    pause(0)
    assert "ZeroDivisionError on line 1" in user.notice
    user.answering(lambda: user.menu("Run a plug-in"), giving_path(file))
    assert user.settle().marks and user.state.algorithm.copied_from == "kmeans"


def test_on_a_touch_screen_one_finger_adds_a_point_and_two_zoom(start):
    user, screen = start(), QTest.createTouchDevice()
    view, size, width = user.window.canvas.viewport(), len(user.state.data), user.state.viewport.bounds.width
    middle, step = user.window.canvas.to_widget((0, -4)).toPoint(), QPoint(20, 0)
    QTest.touchEvent(view, screen).press(0, middle - step, view).commit()
    QTest.touchEvent(view, screen).move(0, middle - step, view).press(1, middle + step, view).commit()
    QTest.touchEvent(view, screen).move(0, middle - 2 * step, view).move(1, middle + 2 * step, view).commit()
    QTest.touchEvent(view, screen).release(0, middle, view).release(1, middle, view).commit()
    assert len(user.state.data) == size and user.state.viewport.bounds.width == pytest.approx(width / 2)
    QTest.touchEvent(view, screen).press(0, middle, view).commit()
    QTest.touchEvent(view, screen).release(0, middle, view).commit()
    assert len(user.state.data) == size + 1


def test_a_screen_reader_hears_what_the_plot_shows(start):
    caption = (user := start()).settle().caption
    assert caption in user.window.canvas.accessibleDescription()


def test_old_cycles_are_collected_and_a_library_that_loads_later_has_one_thread():
    script = """
import gc, itertools, weakref, threadpoolctl
from playground.qt.application import application
application(window=False)
from playground.gui import launch
class Cycle: pass
with launch.shared_with_a_thread():
    cycle = Cycle(); cycle.itself, alive, ticks = cycle, weakref.ref(cycle), itertools.count(1)
    gc.collect(); del cycle
    for _ in range(launch.FULL_COLLECTION): launch._collect_garbage(ticks)
    import scipy.linalg
    print(alive(), {each["num_threads"] for each in threadpoolctl.threadpool_info()})
"""
    free = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.check_output([sys.executable, "-c", script], env=free, text=True).strip() == "None {1}"


def test_a_save_outlasts_a_scanner_and_a_share_that_keeps_no_modes(tmp_path, monkeypatch):
    refusals, rename = [PermissionError(13, "held")] * 3, Path.replace

    def refuse():
        raise refusals.pop()

    (file := tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(disk, "RETRIES", 20)
    monkeypatch.setattr(shutil, "copymode", Mock(side_effect=OSError(95, "not supported")))
    monkeypatch.setattr(Path, "replace", lambda *given: refuse() if refusals else rename(*given))
    disk.write_text(file, "new")
    assert file.read_text() == "new" and not refusals


def test_a_film_starts_with_its_index_and_a_deck_declares_its_notes(qapp, tmp_path):
    playground.render(playground.fit("lda", playground.dataset("iris")), film := tmp_path / "a.mp4", (160, 90))
    assert film.read_bytes().index(b"moov") < film.read_bytes().index(b"mdat")
    playground.render(replace(LESSON, stages=LESSON.stages[:1]), tmp_path / "a.pptx", (320, 180))
    listed = zipfile.ZipFile(tmp_path / "a.pptx").read("ppt/presentation.xml")
    assert listed.index(b"</p:sldMasterIdLst>") < listed.index(b"<p:notesMasterId ") < listed.index(b"<p:sldIdLst>")
