import sys
from importlib.metadata import EntryPoint

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

import playground
from playground.cli import main
from playground.core import registry
from playground.gui.window import Window
from playground.library.sources import Source
from playground.plugins import loading
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import Driver
from tests.test_docs import blocks

(PLUGIN,) = blocks("architecture.md", "python")


@pytest.fixture
def plugin(tmp_path):
    (file := tmp_path / "mine.py").write_text(PLUGIN, "utf-8")
    return file


def test_a_plug_in_gets_the_form_and_the_timeline_and_its_scene_outlives_it(start, plugin, tmp_path):
    playground.load_plugin(plugin)
    user = start()
    user.pick("classify", "Nearest mean")
    user.type("Pull", "0.5")
    user.settle()
    user.keys("Home")
    assert user.settle().caption == "Find each class's mean."
    playground.save(user.state.on_screen(), file := tmp_path / "mine.playground")

    user.window.shut_down()
    registry._added.clear()
    later = start(opened=Source(file).open())
    assert "“nearest-mean” is not installed" in later.settle().problem
    assert (later.state.data, later.state.pane.params) == (BLACKBOARD, {"pull": 0.5})
    later.pick("classify", "Decision tree")
    assert later.settle().marks


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\n1 / 0", "ZeroDivisionError on line 2"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("x = 1", "must define ALGORITHM"),
        (PLUGIN.replace('"nearest-mean"', '"svm"'), "belongs to a built-in"),
    ],
    ids=range(5),
)
def test_a_broken_plug_in_is_reported_and_skipped(plugin, capsys, code, cause):
    plugin.write_text(code, "utf-8")
    assert main(["fit", "--plugin", str(plugin), "--dataset", "iris", "-a", "lda"]) == 0
    assert cause in capsys.readouterr().err


def test_check_fails_a_plug_in_that_ignores_its_seed(plugin, capsys):
    plugin.write_text(PLUGIN.replace("Model(pulled)", "Model(pulled + np.random.default_rng().random())"), "utf-8")
    assert main(["check", str(plugin)]) == 1
    assert "FAILED  check_replay" in capsys.readouterr().out


def test_an_entry_point_is_loaded(plugin, monkeypatch):
    monkeypatch.syspath_prepend(plugin.parent)
    entries = [EntryPoint(name, name, loading.ENTRY_POINTS) for name in ("absent", "mine")]
    monkeypatch.setattr(loading, "entry_points", lambda group: entries)
    (problem,) = loading.load_installed.__wrapped__()
    assert "“absent” was skipped" in problem and playground.fit("nearest-mean", BLACKBOARD).steps
    del sys.modules["mine"]


def test_show_compares_an_estimator_survives_a_fault_and_returns_the_edited_points(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path))
    seen, hook = [], sys.excepthook

    def act():
        (window,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.isVisible()]
        try:
            user = Driver(window)
            QTimer.singleShot(0, lambda: 1 / 0)
            user.settle()
            seen.append(user.notice)
            user.click((0, 0), pane=1)
            user.settle()
            seen.extend(pane.title for pane in user.state.frame.panes if pane.marks)
        finally:
            window.close()

    QTimer.singleShot(0, act)
    edited = playground.show(BLACKBOARD, SVC(), "svm")
    assert "points are safe" in seen[0] and seen[1:] == ["SVC", "Support vector machine"]
    assert len(edited) == 7 and sys.excepthook is hook
