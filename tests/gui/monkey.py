"""Drives the real window with random actions. For a long run: python -m tests.gui.monkey 20000 [SEED]"""

import os
import random
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QTableView,
)

from playground.core import registry
from playground.export.options import ExportOptions
from playground.gui.dialogs.gallery import Gallery
from playground.gui.document.export_dialog import ExportDialog
from playground.gui.document.exporter import remember_options
from playground.gui.lesson.builder import StageStrip
from playground.gui.preferences import remember
from playground.gui.widgets.texts import TextArea
from playground.interaction.commands.model import choose_algorithm
from tests.gui import driver
from tests.gui.driver import LEFT, PLAIN, RIGHT, Driver, pause
from tests.gui.ledger import Ledger

TEXTS = ["0", "1", "2", "3", "7", "20", "0.5", "-1", "1e-9", "1e8", "1e300", "", "nan", "<b>&", "HHTHT", "=1+1"]

REMOVING = (
    "Undo", "Redo", "Delete the selection", "Cut the selection",
    "Clear", "Clear the points and the ink", "Clear the ink", "Jitter",
    "Remove", "Standardise the axes", "Remove the class and its points", "Remove the stage", "Reset stage",
    "Delete the selected points (Del)", "Keep as the solution", "Move left", "Move right", "Move up", "Move down",
    "Start over", "Try again", "Replace them", "Discard", "Replace", "Overwrite",
)  # fmt: skip
"""Commands and answers whose very purpose is to change or remove what was made."""


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.window, self.folder, self.random = user, user.window, Path(folder), random.Random(seed)
        self.log, self.saved, self.answered = [], [], []
        self.moves = {
            self.click_canvas: 14, self.drag_canvas: 12, self.turn_wheel: 2, self.press_key: 20, self.use_menu: 8,
            self.press_button: 16, self.move_slider: 10, self.type_value: 6, self.use_dropdown: 2,
            self.pick_algorithm: 7, self.resize: 0.5, self.wait: 4, self.write: 3, self.drag_stage: 1,
        }  # fmt: skip
        self.ledger, self.removes = Ledger(user, self.folder), False
        for kind in ("png", "pdf", "gif"):
            remember_options(ExportOptions((320, 240)), kind)

    def run(self, actions):
        watch = QTimer(interval=5)
        watch.timeout.connect(self.notice_dialog)
        watch.start()
        try:
            for _ in range(actions):
                (move,) = self.random.choices(list(self.moves), self.moves.values())
                self.log = [*self.log[-30:], (move.__name__, self.user.state.pane.algorithm)]
                makes = self.removes = move in (self.click_canvas, self.drag_canvas, self.write)
                move()
                pause(self.random.choice([0, 0, 0.002, 0.01]))
                if popup := QApplication.activePopupWidget():
                    QTest.keyClick(popup, Qt.Key.Key_Escape)
                assert not self.user.faults, self.log
                assert not (lost := self.ledger.lost(makes, self.removes)), (lost, self.log)
        finally:
            watch.stop()

    def note(self, name):
        self.log.append(name)
        self.removes |= name in REMOVING

    def notice_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.windowTitle() in ("Exporting", "Working"):
            if self.random.random() < 0.03:
                driver.press_button(dialog, "Cancel")
        elif dialog and dialog not in self.answered:
            self.answered.append(dialog)
            QTimer.singleShot(0, dialog, lambda: self.answer(dialog))

    def answer(self, dialog):
        pick = self.random.choice
        try:
            if isinstance(dialog, QMessageBox):
                self.note((button := pick(dialog.buttons())).text())
                driver.click(button)
            elif isinstance(dialog, QFileDialog):
                self.answer_file(dialog)
            elif isinstance(dialog, Gallery):
                dialog.list.setCurrentRow(self.random.randrange(dialog.list.count()))
                QTest.keyClick(dialog.list, Qt.Key.Key_Return)
            elif isinstance(dialog, ExportDialog):
                driver.click(pick(list(dialog.boxes.values())))
                pause(0.02)
                if dialog.content.value == "step":
                    driver.click(dialog.save)
            else:
                for box in dialog.findChildren(QLineEdit):
                    if not box.text() or self.random.random() < 0.3:
                        driver.fill(box, pick(TEXTS))
                QTest.keyClick(dialog, Qt.Key.Key_Return)
        finally:
            if dialog.isVisible():
                dialog.reject()
            self.answered.remove(dialog)

    def answer_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.saved.append(self.folder / f"файл-{len(self.saved)}.{dialog.defaultSuffix()}")
            driver.giving_path(self.saved[-1])(dialog)
        elif existing := [path for path in self.saved if path.exists()]:
            driver.giving_path(self.random.choice(existing))(dialog)

    def spot(self):
        points = self.user.state.data.points
        if len(points) and self.random.random() < 0.4:
            position = self.user.at(self.random.choice(points))
            if self.user.canvas.rect().contains(position.toPoint()):
                return position
        return QPointF(
            self.random.randrange(self.user.canvas.width()), self.random.randrange(self.user.canvas.height())
        )

    def visible(self, kind):
        found = [each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(found) if found else None

    def click_canvas(self):
        act = QTest.mouseDClick if self.random.random() < 0.05 else QTest.mouseClick
        driver.mouse(act, self.user.canvas, self.spot(), self.random.choice([LEFT, LEFT, LEFT, RIGHT]))

    def drag_canvas(self):
        button, end = self.random.choice([LEFT] * 6 + [RIGHT]), self.spot()
        driver.drag(self.user.canvas, self.spot(), end, button, moves=3, release=False)
        if self.random.random() < 0.2:
            self.user.keys(self.random.choice(["Ctrl+Z", "Esc", "2", "Del", "Ctrl+K", "Space", "M", "Ctrl+Del", "F"]))
            driver.mouse(QTest.mouseMove, self.user.canvas, end := self.spot())
        driver.mouse(QTest.mouseRelease, self.user.canvas, end, button)

    def turn_wheel(self):
        at, turn = self.spot(), QPoint(0, self.random.choice([-1200, -120, 120, 1200]))
        event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.user.canvas.viewport(), event)

    def press_key(self):
        commands = self.user.commands
        keys = {
            key: name for name, action in commands.items() if name != "Quit" and (key := action.shortcut().toString())
        }
        key = self.random.choice([*keys, *["Space", "Left", "Right", "Esc", "Ctrl+Z", "Ctrl+B", "F", "A"] * 3])
        self.note(keys.get(key, key))
        self.removes |= isinstance(self.window.focusWidget(), TextArea | QTableView)
        self.user.keys(key)

    def write(self):
        if (area := self.visible(TextArea)) and not area.isReadOnly():
            driver.fill(area, f"{self.random.choice(TEXTS)} $x^{self.random.randrange(99)}$")

    def drag_stage(self):
        if strip := self.visible(StageStrip):
            driver.drag(strip.viewport(), *(QPointF(self.random.randrange(strip.width()), 30) for _ in range(2)))

    def use_menu(self):
        self.user.menu(name := self.random.choice([name for name in self.user.commands if name != "Quit"]))
        self.note(name)

    def press_button(self):
        if (button := self.visible(QAbstractButton)) and not getattr(button, "menu", lambda: None)():
            self.note(button.accessibleName())
            # An offer may mend the points.
            self.removes |= self.window.workspace.details.isAncestorOf(button) or button is self.window.mend.button
            driver.click(button)

    def move_slider(self):
        if slider := self.visible(QSlider):
            self.log.append(slider.accessibleName())
            driver.into_sight(slider)
            ends = [
                QPointF(self.random.choice([1, slider.width() - 1, self.random.randrange(slider.width())]), 10)
                for _ in range(2)
            ]
            driver.drag(slider, *ends, moves=2)

    def type_value(self):
        if box := self.visible(QLineEdit):
            self.log.append((box.accessibleName(), text := self.random.choice(TEXTS)))
            driver.fill(box, text, Qt.Key.Key_Return)

    def use_dropdown(self):
        if (dropdown := self.visible(QComboBox)) and dropdown.count():
            driver.choose(dropdown, dropdown.itemText(self.random.randrange(dropdown.count())))

    def pick_algorithm(self):
        if self.user.state.display.presenting:
            self.user.keys("Esc")
        algorithm = self.random.choice(registry.algorithms())
        choose_algorithm(self.user.state, algorithm.id)

    def resize(self):
        self.window.resize(self.random.randrange(900, 1500), self.random.randrange(600, 950))

    def wait(self):
        pause(0.08)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(actions, seed=0):
    from playground.gui.launch import open_window, shared_with_a_thread
    from playground.library.sources import Source
    from playground.qt.application import application

    application(window=True)
    with tempfile.TemporaryDirectory() as folder, shared_with_a_thread():
        os.environ["PLAYGROUND_HOME"] = folder
        remember("folder", folder)
        user = Driver(open_window(Source().open()))
        sys.excepthook = lambda _, error, __: user.faults.append(error)
        monkey = Monkey(user, folder, seed)
        try:
            for done in range(500, actions + 1, 500):
                monkey.run(500)
                print(
                    f"{done:,} actions, {resident_megabytes():.0f} MB, {len(QApplication.allWidgets())} widgets",
                    flush=True,
                )
        finally:
            sys.excepthook = sys.__excepthook__
            for fault in user.faults[:2]:
                sys.excepthook(type(fault), fault, fault.__traceback__)
            user.window.shut_down()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
