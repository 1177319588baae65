import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from playground import Dataset
from playground.core import Bounds
from playground.engine.scene import Pane, Scene, Viewport
from playground.gui.launch import open_window, shared_with_a_thread
from playground.gui.preferences import remember
from playground.library.sources import Opened
from tests.gui.driver import Driver

BLACKBOARD = Dataset([[-3, -2], [-2, 1], [-1, -3], [2, 3], [3, 0], [1, 1]], list("AAABBB"))


@pytest.fixture
def start(qapp, tmp_path, monkeypatch):
    """Opens windows. A fault in any of them fails the test, unless the test has cleared it."""
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    remember("folder", str(tmp_path))
    users = []

    def opening(algorithm="svm", data=BLACKBOARD, opened=None, **params):
        view = Viewport(Bounds(-5, 5, -5, 5)) if data is BLACKBOARD else None
        window = open_window(opened or Opened(Scene(data, (Pane(algorithm, params),), viewport=view)))
        window.showNormal()
        window.resize(1280, 720)
        users.append(Driver(window))
        users[-1].activate()
        users[-1].settle()
        return users[-1]

    with shared_with_a_thread():
        yield opening
        for user in users:
            user.window.shut_down()
            user.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [fault for user in users for fault in user.faults] == []
