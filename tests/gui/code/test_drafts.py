import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import playground
from playground.core import registry
from playground.library.sources import Opened
from tests.gui.driver import fill, wait_until

MEAN = "X[c == j].mean(axis=0)"


@pytest.fixture
def coder(start):
    user = start("kmeans", k=1)
    user.keys("Ctrl+4")
    user.code = user.page("code")
    return user


def retype(user, old, new, run=True):
    source = user.code.source
    source.moveCursor(source.textCursor().MoveOperation.Start)
    assert source.find(old)
    for place, line in enumerate(new.split("\n")):
        if place:
            QTest.keyClick(source, Qt.Key.Key_Return)
        QTest.keyClicks(source, line)
    if run:
        user.keys("Ctrl+Return")


def centroid(user):
    return next(mark.xy for mark in user.settle().marks if getattr(mark, "role", "") == "centre")[0]


def test_an_error_in_the_users_code_points_to_the_code_tab_and_is_no_fault_of_ours(coder):
    coder.press("Write it yourself")
    coder.keys("Ctrl+Return", "Ctrl+1")
    coder.click((0, 0))
    assert coder.settle() and coder.notice == "Your code raised NotImplementedError."
    coder.press("Show the line")
    wait_until(lambda: "Line" in coder.code.outcome.text())


def test_a_copy_that_is_typed_over_stays_open_and_can_start_again(coder):
    coder.press("Write it yourself")
    fresh = coder.code.source.toPlainText()
    fill(coder.code.source, "oops")
    coder.click((0, 0))
    assert coder.settle() and coder.code.source.toPlainText() == "oops"
    coder.press("Start again")
    assert coder.code.source.toPlainText() == fresh


def test_the_mean_becomes_a_median_and_an_error_keeps_the_last_picture(coder):
    points = coder.state.data.points
    coder.press("Edit a copy")
    retype(coder, MEAN, "np.median(X[c == j], axis=0)\nprint('moved', j)")
    assert centroid(coder) == pytest.approx(np.median(points, axis=0)) != points.mean(axis=0)
    assert set(coder.code.output.toPlainText().splitlines()) == {"moved 0"} and coder.code.lit

    retype(coder, "np.median", "np.medium")
    assert centroid(coder) == pytest.approx(np.median(points, axis=0)) and "last picture" in coder.settle().caption
    (lit,) = coder.code.source.extraSelections()
    assert "np.medium" in lit.cursor.block().text()
    assert coder.code.outcome.text().startswith(f"Line {lit.cursor.blockNumber() + 1}: AttributeError")
    retype(coder, "np.medium(", "np.median((")
    assert "SyntaxError" in coder.code.outcome.text()
    coder.press("Start again")
    assert MEAN in coder.code.source.toPlainText()
    coder.keys("Ctrl+Z")
    retype(coder, "np.median((", "np.median(")
    coder.press("Beside the original")
    coder.settle()
    assert [pane.title for pane in coder.state.frame.panes] == ["k-means (your copy)", "k-means"]


def test_a_copy_is_autosaved_follows_another_editor_and_never_runs_because_a_scene_names_it(coder, start):
    coder.press("Edit a copy")
    retype(coder, MEAN, "X[c == j].max(axis=0)", run=False)
    file = coder.window.drafts.draft.path
    wait_until(lambda: ".max(" in file.read_text("utf-8"))
    other = start(opened=Opened(coder.state.scene.with_pane(0, algorithm="my-kmeans")))
    other.keys("Ctrl+4")
    assert "not installed" in other.settle().problem and registry.lookup("my-kmeans") is None
    other.press("Run")
    assert centroid(other).tolist() == [3, 3]
    file.write_text(file.read_text("utf-8").replace(".max(", ".min("), "utf-8")
    wait_until(lambda: centroid(other).tolist() == [-3, -3])
    assert ".min(" in other.page("code").source.toPlainText()


def test_an_exercise_shows_where_it_parts_from_the_built_in(coder):
    coder.press("Write it yourself")
    assert coder.code.source.textCursor().selectedText().startswith("raise NotImplementedError")
    retype(coder, 'raise NotImplementedError("Write move.")', "return mu + 1")
    assert "yours first differs at step 2: mu[0, 0] is" in coder.code.outcome.text()
    coder.press("Show me")
    assert (len(coder.state.scene.panes), coder.state.step) == (2, 2)
    retype(coder, "mu + 1", "np.array([X[c == j].mean(axis=0) if (c == j).any() else m for j, m in enumerate(mu)])")
    assert "agrees with the built-in" in coder.code.outcome.text()


@pytest.mark.parametrize("hang", ["while True: pass", "import time; time.sleep(30)"])
def test_code_that_hangs_can_be_stopped_and_holds_up_no_other_algorithm(coder, hang):
    coder.press("Edit a copy")
    retype(coder, "mu = mu.copy()", hang)
    wait_until(coder.window.busy.isVisible)
    hurried = sys.getswitchinterval()
    coder.press("Stop")
    assert "You stopped" in coder.settle().problem and not coder.window.busy.isVisible()
    assert hurried < sys.getswitchinterval() / 10
    coder.keys("Ctrl+Return", "Ctrl+1")
    wait_until(coder.window.busy.isVisible)
    coder.pick("classify", "Support vector machine")
    assert coder.settle().marks
    if "True" in hang:
        wait_until(lambda: sum(thread.name == "compute" for thread in threading.enumerate()) == 1)


class Counted:
    threads = ()

    def fit(self, X, y):
        Counted.threads += (threading.current_thread().name,)

    def predict(self, X):
        return (X[:, 0] > 0).astype(int)


def test_copying_the_figure_reuses_the_fit_on_screen(start):
    Counted.threads = ()
    registry.register(adapted := playground.adapt(Counted(), task="classify"))
    user = start(adapted.id)
    user.keys("Ctrl+C")
    assert Counted.threads == ("compute",) and not QApplication.clipboard().image().isNull()
