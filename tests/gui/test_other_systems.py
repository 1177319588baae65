"""What Windows and macOS do differently, through events and streams like theirs."""

import sys

import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QKeySequence, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication, QMessageBox

import playground
from playground.cli import main
from playground.gui import log
from playground.gui.dialogs.shortcuts import listed_keys
from playground.gui.window import Window
from tests.gui.driver import giving_path, pause, pressing, wait_until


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
