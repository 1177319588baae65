import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import playground
from playground import Dataset
from playground.core import Bounds, Points
from playground.engine.compute.run_cache import RunCache
from playground.engine.scene import Viewport
from tests.gui.conftest import BLACKBOARD
from tests.gui.driver import LEFT, PLAIN, RIGHT, choose, drag, mouse, pause, type_cells, wait_until


def near(point):
    return pytest.approx(np.array(point), abs=0.04)


def pixels(widget):
    image = widget.grab().toImage()
    return np.frombuffer(bytes(image.constBits()), np.uint8).astype(int)


def test_a_click_adds_a_drag_moves_and_a_right_click_removes_each_in_one_undo_entry(start):
    user = start()
    user.keys("2")
    user.click((4, -4))
    assert (user.state.data.points[-1], user.state.data.labels[-1]) == (near((4, -4)), 1)
    user.drag((4, -4), (2, -2))
    assert user.state.data.points[-1] == near((2, -2))
    user.click((-2, 1), RIGHT)
    assert user.state.data.ids.tolist() == [0, 2, 3, 4, 5, 6]
    finished = user.state.data
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.state.data.points[-1] == near((4, -4))
    user.keys("Ctrl+Z")
    assert user.state.data == BLACKBOARD
    user.keys("Ctrl+Shift+Z", "Ctrl+Y", "Ctrl+Y")
    assert user.state.data == finished


def test_frames_arrive_during_a_drag_and_the_settled_one_equals_a_direct_fit(start):
    user = start(data=playground.dataset("moons", size=60))
    held, view = user.state.data.points[0], user.canvas.figure.panes[0].plot
    mouse(QTest.mousePress, user.canvas, user.at(held))
    for move in range(1, 5):
        mouse(QTest.mouseMove, user.canvas, user.at(held) + QPointF(12 * move, 9 * move))
        wait_until(lambda: user.state.frame.scene.data is user.state.data)
        assert user.state.in_gesture
    mouse(QTest.mouseRelease, user.canvas, user.at(held) + QPointF(48, 36))
    settled = user.settle()

    run = playground.fit("svm", user.state.data, **user.state.pane.params)
    cache = RunCache([run])
    cache.open(run.scene)
    (direct,) = cache.frame(user.state.grids).panes
    assert (settled.caption, settled.facts) == (direct.caption, direct.facts)
    for ours, theirs in zip(settled.marks, direct.marks, strict=True):
        np.testing.assert_array_equal(getattr(ours, "xy", 0), getattr(theirs, "xy", 0))
    assert user.canvas.figure.panes[0].plot == view


def test_repainting_only_what_moved_leaves_no_trace(start):
    user = start("logistic", playground.dataset("moons", size=60))
    user.drag(user.state.data.points[0], (3, 2))
    user.settle()
    patched = pixels(user.canvas)
    for item in user.canvas.scene().items():
        item.update()
    assert np.abs(pixels(user.canvas) - patched).max() <= 2


def test_spray_erase_and_escape(start):
    user = start()
    user.keys("S")
    user.drag((-4, 4), (0, 4))
    assert len(user.state.data) > 15 and set(user.state.data.labels[6:]) == {0}
    user.keys("Ctrl+Z")
    assert user.state.data == BLACKBOARD
    user.press("Erase")
    user.drag((2, 3), (3, 0), moves=1)
    assert user.state.data.ids.tolist() == [0, 1, 2, 5]
    user.drag((-3, -2), (-2, 1), release=False)
    user.keys("Esc")
    mouse(QTest.mouseRelease, user.canvas, user.at((-2, 1)))
    assert user.state.data.ids.tolist() == [0, 1, 2, 5]


def test_thousands_of_points_are_sprayed_in_one_undo_entry(start):
    user = start("kmeans")
    user.keys("S")
    mouse(QTest.mousePress, user.canvas, user.at((0, 0)))
    for move in range(700):
        mouse(QTest.mouseMove, user.canvas, user.at((4 * np.cos(move), 4 * np.sin(2 * move))))
    mouse(QTest.mouseRelease, user.canvas, user.at((0, 0)))
    assert len(user.settle().styled_ids) == len(user.state.data) > 2000
    user.keys("Ctrl+Z")
    assert user.state.data == BLACKBOARD


def test_a_crowd_is_drawn_in_its_place_and_what_is_out_of_sight_leaves_no_mark(start):
    rng = np.random.default_rng(0)
    user = start(
        "knn", Dataset(np.r_[rng.uniform(1, 2, (25_000, 2)), rng.uniform(-50, 50, (900, 2)) + np.array([99, 0])])
    )
    user.state.set_view(Viewport(Bounds(-5, 5, -5, 5)))
    user.settle()
    image, paper = user.canvas.grab().toImage(), user.state.display.theme.paper
    assert image.pixelColor(user.at((1.5, 1.5)).toPoint()).name() == user.state.display.theme.neutral
    rect = QRectF(*user.canvas.figure.panes[0].plot.rect).toRect()
    assert {image.pixelColor(rect.right(), y).name() for y in range(rect.center().y(), rect.bottom() + 1)} == {paper}


def test_a_selection_is_moved_relabelled_and_deleted(start):
    user = start()
    user.keys("V")
    user.drag((-4, -1), (0, -4))
    user.drag((-3, -2), (-3, -1))
    assert user.state.data.points[:3] == near([[-3, -1], [-2, 1], [-1, -2]])
    user.keys("3")
    assert (user.state.data.classes, user.state.data.labels.tolist()) == (("A", "B", "C"), [2, 0, 2, 1, 1, 1])
    user.keys("Del")
    assert user.state.data.ids.tolist() == [1, 3, 4, 5]


def test_points_snap_to_the_grid_and_can_be_typed(start):
    user = start()
    user.keys("G")
    user.click((3.9, -2.6))
    assert user.state.data.points[-1].tolist() == [4, -2.5]

    user.keys("T")
    type_cells("1/4", "-1,5", "B")
    assert (user.state.data.points[-1].tolist(), user.state.data.labels[-1]) == ([0.25, -1.5], 1)
    user.settle()
    mouse(QTest.mouseDClick, user.canvas, user.at((3, 0)))
    type_cells("3.125")
    assert user.state.data.points[4].tolist() == [3.125, 0]


def test_the_wheel_zooms_about_the_pointer_the_right_button_pans_and_f_fits(start):
    user = start()
    at = user.at((2, 3))
    event = QWheelEvent(
        at,
        user.canvas.mapToGlobal(at),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), event)
    assert user.state.viewport.bounds.width == pytest.approx(10 * 0.85**2)
    assert (user.at((2, 3)) - at).manhattanLength() < 1
    drag(user.canvas, at, at + QPointF(-90, 40), RIGHT)
    assert (user.at((2, 3)) - at - QPointF(-90, 40)).manhattanLength() < 2
    user.keys("F")
    assert user.state.viewport.bounds.contains(BLACKBOARD.points).all()
    assert user.state.data == BLACKBOARD and not user.state.can_undo


def test_the_probe_works_out_a_vote_by_mouse_and_by_keyboard(start):
    user = start("knn", k=3)
    user.keys("P")
    user.click((2, 1))
    assert user.settle().workings and user.state.probe == near((2, 1))
    user.keys("Shift+Left")
    assert user.state.probe[0] < 1.9
    user.keys("Esc")
    assert user.state.probe is None and user.state.data == BLACKBOARD


def test_dragging_a_handle_sets_its_parameter(start):
    user = start("kmeans", k=2, init="manual", centres=((-4, 4), (4, -4)))
    user.keys("Home")
    handle = next(mark for mark in user.settle().marks if isinstance(mark, Points) and mark.handle)
    user.drag(handle.xy[0], (0, 4), button=LEFT)
    assert np.array(user.state.pane.params["centres"]) == near([[0, 4], [4, -4]])
    assert user.state.data == BLACKBOARD


def test_the_points_can_be_edited_with_no_mouse(start):
    user = start()
    user.keys(".", ".", "Shift+Up", "]", "Alt+Right")
    data = user.state.data
    assert (data.ids[:3].tolist(), data.labels[2], data.points[2]) == ([0, 2, 1], 1, near((-2, 1 + 1 / 6)))
    user.keys("Ctrl+A", "Backspace")
    assert "no points" in user.settle().problem


def test_the_timeline_steps_plays_and_scrubs_and_an_edit_keeps_a_scrubbed_place(start):
    user = start("kmeans", playground.dataset("blobs", size=40), restarts=1)
    last = user.state.frame.steps - 1
    user.keys("Home", "Right", "Right", "Left")
    second = user.settle().caption
    assert user.state.frame.step == 1
    user.click((0, 0))
    assert user.settle() and user.state.frame.step == 1
    user.keys("Ctrl+Z")
    assert user.settle().caption == second
    choose(user.window.workspace.timeline.speed, "8×")
    user.keys("Space")
    wait_until(lambda: not user.window.session.player.playing)
    assert "onverged" in user.settle().caption and user.state.frame.step == last
    slider = user.window.workspace.timeline.slider
    drag(slider, (QPointF(slider.width() - 9, 10)), QPointF(0, 10))
    pause(0)
    assert user.settle() and user.state.frame.step == 0


@pytest.mark.parametrize(("observe", "place"), [("both", 6), ("y", 3)])
def test_a_track_may_turn_back_but_a_time_series_takes_a_click_at_its_time(start, observe, place):
    user = start("kalman", playground.Dataset([[x, x % 2] for x in range(6)]), observe=observe)
    user.click((2.5, 0.2))
    assert user.state.data.x[place] == pytest.approx(2.5, abs=0.05)
    user.drag((1, 1), (4.5, 1))
    assert (np.diff(user.state.data.x) >= 0).all() == (observe == "y")
