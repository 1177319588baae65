"""Turning a surface, and the house style."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLineEdit

from playground.engine.house_style import HouseStyle
from playground.files.scenes import from_json, to_json
from playground.gui.preferences import remember_house
from playground.library.datasets import dataset
from playground.library.sources import of_lesson
from tests.gui.driver import choose, drag, fill, named, press_button


def test_a_surface_is_turned_by_mouse_and_keys_without_a_new_frame(start):
    user = start("qda")
    user.press(next(layer.name for layer in user.state.algorithm.layers if layer.id == "surface"))
    before = user.settle()
    (chart,) = (each for each in user.canvas.figure.panes[0].charts if each.chart.key == "surface")
    middle = QPointF(*chart.cell.centre) * user.canvas.zoom
    drag(user.canvas, middle, middle + QPointF(60, 20))
    assert user.state.scene.camera == (65, 35) and user.settle() is before and len(user.state.data) == 6
    user.keys("J", "U")
    assert from_json("a", to_json(user.state.on_screen()), dataset).camera == (50, 25)
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.state.scene.camera == (35, 25)


def test_the_house_style_is_kept_and_is_carried_by_a_lesson(start):
    user = start("perceptron")

    def restyle(dialog):
        choose(dialog.letter, "β")
        for name, text in zip(("x from", "x to", "y from", "y to"), ("0", "10", "0", "5"), strict=True):
            fill(named(dialog, name, QLineEdit), text)
        press_button(dialog, "OK")

    user.answering(lambda: user.menu("House style"), restyle)
    user.keys("Ctrl+2")
    headings = [heading for table in user.settle().tables for heading in table.columns]
    assert "β₁" in headings and "θ" not in "".join(headings) + user.state.pane_frame.equation
    later = start("perceptron")
    later.keys("Ctrl+N")
    assert later.state.viewport.bounds == (0, 10, 0, 5)
    user.keys("Ctrl+B")
    lesson = from_json("a", to_json(user.state.to_save()), dataset)
    remember_house(HouseStyle(colours=("#aa00aa",)))
    student = start(opened=of_lesson(lesson))
    assert student.state.display.house.letter == "β" and student.state.display.theme.groups[0] != "#aa00aa"
    student.press("Leave")
    assert student.state.display.theme.groups[0] == "#aa00aa"
