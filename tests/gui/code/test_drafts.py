import threading

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import playground
from playground.core import registry
from playground.library.sources import Opened
from playground.plugins.process import connection
from playground.qt.places import home
from tests.gui.driver import fill, press_button, wait_until
from tests.plugins.test_process import OLD_COPY

MEAN = "X[c == j].mean(axis=0)"


@pytest.fixture
def coder(start):
    user = start("kmeans", k=1)
    user.keys("Ctrl+5")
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
    coder.press("Fresh copy")
    assert coder.code.source.toPlainText() == fresh.replace("-exercise", "-exercise-2").replace(
        "_exercise", "_exercise_2"
    )
    assert (home() / "code" / "my_kmeans_exercise.py").read_text() == "oops" == coder.code.earlier.toPlainText()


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
    other.keys("Ctrl+5")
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


def lit_line(user):
    (lit,) = user.code.source.extraSelections()
    return lit.cursor.block().text().strip()


@pytest.mark.parametrize(
    "hang", ["while True: pass", "import time; time.sleep(30)", "10**10**10", "while True: exec(STUBBORN)"]
)
def test_code_that_hangs_can_be_stopped_at_its_line_and_holds_up_no_other_algorithm(coder, hang):
    coder.press("Edit a copy")
    hang = hang.replace("STUBBORN", repr("try:\n while 1: pass\nexcept: pass"))
    retype(coder, "mu = mu.copy()", f"print('here'); exec('')\n{hang}")
    wait_until(lambda: coder.window.busy.isVisible() and connection.running_child()._line())
    child = psutil.Process(connection.running_child()._process.pid)
    coder.press("Stop")
    assert "You stopped" in coder.settle().problem and not coder.window.busy.isVisible()
    assert lit_line(coder) == hang and coder.code.output.toPlainText() == "here\n"
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    coder.keys("Ctrl+Return", "Ctrl+1")
    wait_until(coder.window.busy.isVisible)
    coder.pick("classify", "Support vector machine")
    assert coder.settle().marks
    wait_until(lambda: sum(thread.name == "compute" for thread in threading.enumerate()) == 1)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import os; os._exit(3)", "exit code 3"),
        ("[b'x' * 10**7 * (1 + each % 2) for each in range(10**6)]", "0.3 GB of memory"),
    ],
)
def test_code_that_ends_its_process_is_named_and_runs_again_once_it_is_mended(coder, monkeypatch, code, words):
    connection.halt()
    monkeypatch.setattr(connection, "MEMORY", 300_000_000)
    coder.press("Edit a copy")
    retype(coder, "mu = mu.copy()", code)
    assert words in coder.settle().problem and words in coder.code.outcome.text()
    retype(coder, code, "mu = mu.copy()", run=False)
    assert not coder.code.outcome.isVisible()
    coder.keys("Ctrl+Return")
    assert centroid(coder) == pytest.approx(coder.state.data.points.mean(axis=0))
    connection.halt()


def test_a_file_that_hangs_as_it_loads_can_be_cancelled(coder):
    coder.press("Edit a copy")
    retype(coder, "import numpy as np", "import numpy as np; 10**10**10", run=False)
    watch = QTimer(interval=20)
    watch.timeout.connect(
        lambda: connection.running_child()._line() and press_button(QApplication.activeModalWidget(), "Cancel")
    )
    watch.start()
    coder.keys("Ctrl+Return")
    watch.stop()
    assert "You stopped" in coder.code.outcome.text() and "10**10" in lit_line(coder) and coder.settle().marks


def test_a_wrong_shape_is_named_at_the_learners_own_function(coder):
    coder.press("Write it yourself")
    assert "# it returns [[1, 0], [5, 5], [9, 9]]" in coder.code.source.toPlainText()
    retype(coder, 'raise NotImplementedError("Write move.")', "return X.mean(axis=0)")
    assert "move returned shape (2,), but needs (k, 2)" in coder.code.outcome.text()
    assert lit_line(coder).startswith("def move(")


def test_the_arrows_pass_over_a_copy(coder):
    coder.press("Edit a copy")
    coder.keys("Ctrl+Return", "Ctrl+1", "Ctrl+]", "Ctrl+[")
    assert registry.lookup("my-kmeans") and coder.state.pane.algorithm == "kmeans"


def test_an_old_copy_opens_whole_and_a_fresh_one_is_made_beside_it(coder):
    (old := home() / "code" / "my_kmeans.py").parent.mkdir(parents=True)
    old.write_text(OLD_COPY, "utf-8")
    coder.press("Edit a copy")
    coder.keys("Ctrl+Return")
    assert coder.code.source.toPlainText() == OLD_COPY and "earlier release" in coder.code.outcome.text()
    coder.press("Fresh copy")
    assert coder.code.earlier.isVisible() and coder.code.earlier.toPlainText() == OLD_COPY
    retype(coder, MEAN, "np.median(X[c == j], axis=0)")
    assert centroid(coder) == pytest.approx(np.median(coder.state.data.points, axis=0))
    assert old.read_text("utf-8") == OLD_COPY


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


def test_an_answer_must_pass_its_own_worked_example(coder):
    coder.press("Write it yourself")
    retype(
        coder,
        'raise NotImplementedError("Write move.")',
        "return np.array([X[c == j].mean(axis=0) for j in range(len(mu))])",
    )
    assert "small example" in coder.code.outcome.text() and "is nan" in coder.code.outcome.text()


def test_after_an_endless_answer_is_cancelled_the_mended_one_runs(coder):
    def cancel():
        dialog = QApplication.activeModalWidget()
        if dialog and "Comparing…" in [each.text() for each in dialog.findChildren(QLabel)]:
            press_button(dialog, "Cancel")

    coder.press("Write it yourself")
    (watch := QTimer(interval=700)).timeout.connect(cancel)
    watch.start()
    retype(coder, 'raise NotImplementedError("Write move.")', "while True: pass")
    watch.stop()
    assert "You stopped" in coder.code.outcome.text()
    retype(coder, "while True: pass", "return np.array([X[c == j].mean(0) if j in c else m for j, m in enumerate(mu)])")
    assert coder.code.outcome.text().startswith("✓")
