"""Tables in the window: questions, the preview, and long waits."""

import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from playground.library.sources import Source
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import click, fill, giving_path, press_button, wait_until


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.keys("Ctrl+V")


def test_a_doubtful_date_is_asked_about_and_the_other_reading_of_a_short_header_is_offered(start):
    user = start()
    paste(user, "d\tv\n01/02/2020\t1.5\n01/03/2020\t2.5\n")
    user.press("Month first")
    assert user.state.data.x[0] == pytest.approx(2020 + 1 / 366) and user.state.algorithm.task == "regress"
    paste(user, "a\tb\n7\t1.5\t2.5\n9\t3.5\t4.5\n")
    assert user.state.data.x.tolist() == [1.5, 3.5] and "2 headings over 3 columns" in user.notice
    user.press("Start the headings at the first column")
    assert user.state.data.x.tolist() == [7, 9]


def test_a_click_on_an_axis_of_categories_lands_on_one(start):
    user = start()
    paste(user, "sky,wind,go\nsun,calm,y\nrain,calm,n\nsun,gale,n\nrain,calm,y\n")
    user.settle()
    user.click((0.3, 0.8))
    assert user.state.data.points[-1].tolist() == [0, 1] and user.settle().marks


def test_the_preview_takes_an_encoding_and_a_header_and_suggests_the_best_pair(start, tmp_path):
    rows = "".join(
        f"{row % 5}.5;{row % 7}.5;{row % 3}.5;{row % 2 * 9}.{row % 4};{'ab'[row % 2]}\n" for row in range(40)
    )
    (file := tmp_path / "t.csv").write_bytes(f"wiek;Łuk;c;d;typ\ne;f;g;h;i\n{rows}".encode("cp1250"))
    user = start(opened=Source(file).open())

    def mend(dialog):
        fill(dialog.encoding, "cp1250", Qt.Key.Key_Return)
        fill(dialog.header, "1", Qt.Key.Key_Return)
        assert dialog.cells.item(0, 1).text() == "Łuk" == dialog.lists["y"].value
        wait_until(lambda: not dialog.slices.busy)
        click(dialog.pairs.viewport(), dialog.pairs.visualItemRect(dialog.pairs.item(0)).center())
        click(dialog.open_button)

    user.answering(lambda: user.press("Table…"), mend)
    assert user.state.data.axes[1] == "d" and len(user.state.data) == 40


def test_a_slow_file_leaves_the_window_alive_and_can_be_cancelled(start, tmp_path, monkeypatch):
    (file := tmp_path / "t.csv").write_text("1.5,2\n3.5,4\n")
    user, stopped = start(), threading.Event()

    def endless(source, progress):
        try:
            while not stopped.wait(0.01):
                progress(0.4)
        finally:
            stopped.set()

    def cancel():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.windowTitle() == "Working" and dialog.value() == 40:
            press_button(dialog, "Cancel")

    monkeypatch.setattr(Source, "open", endless)
    (watch := QTimer(interval=10)).timeout.connect(cancel)
    watch.start()
    user.answering(lambda: user.keys("Ctrl+O"), giving_path(file))
    watch.stop()
    assert stopped.wait(30) and user.state.data == BLACKBOARD
