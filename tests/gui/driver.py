"""Works a window as a user does: with mouse and key events that pass through Qt's own delivery."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QScrollArea, QWidget

from playground.library.sources import Source

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pause(seconds):
    """Unlike QTest.qWait, an event loop lets the compute thread run at full speed."""
    loop = QEventLoop()
    # A kept traceback can keep it alive. Repeating, it would interrupt every later loop, and starve Windows's timers.
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, patience=60):
    end = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < end, "it never happened"
        pause(0.002)


def into_sight(widget):
    parent = widget.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(widget)
        parent = parent.parentWidget()


def mouse(act, widget, position, button=LEFT, modifier=PLAIN):
    top = widget.window()
    point = widget.mapTo(top, QPointF(position).toPoint())
    if act is QTest.mouseMove:
        act(top.windowHandle(), point)
    else:
        act(top.windowHandle(), button, modifier, point)


def click(widget, position=None, button=LEFT):
    into_sight(widget)
    mouse(QTest.mouseClick, widget, position or QPoint(min(widget.width() // 2, 12), widget.height() // 2), button)


def drag(widget, start, end, button=LEFT, moves=6, release=True):
    start, end = QPointF(start), QPointF(end)
    mouse(QTest.mousePress, widget, start, button)
    for move in range(1, moves + 1):
        mouse(QTest.mouseMove, widget, start + (end - start) * move / moves)
    if release:
        mouse(QTest.mouseRelease, widget, end, button)


def named(parent, name, kind=QWidget):
    """A control in sight, by the name that a screen reader would give."""
    pause(0)
    found = [each for each in parent.findChildren(kind) if each.isVisible() and each.accessibleName() == name]
    assert found, f"nothing is called {name}"
    return found[0]


def fill(box, text, then=None):
    click(box)
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Delete)
    if text.isascii():
        QTest.keyClicks(box, text)
    else:
        box.insert(text)
    if then:
        QTest.keyClick(box, then)


def type_cells(*texts):
    """Each followed by Enter, wherever the focus is."""
    for text in texts:
        for sign in text:
            QTest.keyClick(QApplication.focusWidget(), sign)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        pause(0)


def press_button(dialog, text):
    click(
        next(
            each
            for each in dialog.findChildren(QAbstractButton)
            if text in each.text().replace("&", "") and each.isVisible()
        )
    )


def choose(dropdown, text):
    """By the keyboard, as the list's pop-up needs a pointer grab."""
    wanted = dropdown.findText(text, Qt.MatchFlag.MatchContains)
    assert wanted >= 0, f"{text} is not offered"
    dropdown.showPopup()
    QTest.keyClick(dropdown.view(), Qt.Key.Key_Home)
    for _ in range(wanted):
        QTest.keyClick(dropdown.view(), Qt.Key.Key_Down)
    QTest.keyClick(dropdown.view(), Qt.Key.Key_Return)


def giving_path(path):
    def reply(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply


def pressing(text):
    return lambda dialog: press_button(dialog, text)


class Driver:
    def __init__(self, window):
        self.window, self.state, self.canvas = window, window.state, window.canvas
        self.faults = []
        self.state.messages.failed.connect(self.faults.append)

    def settle(self):
        pause(0)
        wait_until(lambda: self.window.compute.settled)
        return self.state.pane_frame

    def activate(self):
        def ask():
            # A window manager may pass over a request, so it is made again.
            if not (active := self.window.isActiveWindow()):
                # An open list blocks it, and with no display a menu that has closed can keep the focus.
                for other in (QApplication.activePopupWidget(), QApplication.activeWindow()):
                    if other and other.windowType() == Qt.WindowType.Popup:
                        other.hide()
                self.window.activateWindow()
            return active

        wait_until(ask)

    def at(self, xy, pane=0):
        return self.canvas.to_widget(tuple(xy), pane)

    def click(self, xy, button=LEFT, pane=0):
        mouse(QTest.mouseClick, self.canvas, self.at(xy, pane), button)

    def drag(self, start, end, **options):
        drag(self.canvas, self.at(start), self.at(end), **options)

    def keys(self, *keys):
        for text in keys:
            self.activate()
            combination = QKeySequence(text)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())

    def press(self, name):
        click(self._control(name, QAbstractButton))

    def type(self, name, text):
        fill(self._control(name, QLineEdit), text, Qt.Key.Key_Return)

    @property
    def commands(self):
        return {action.text().replace("&", "").rstrip("…"): action for action in self.window.menus.actions}

    def menu(self, text):
        """Opens the action's menu and clicks it."""
        action = self.commands[text]
        menu = next(each for each in action.associatedObjects() if isinstance(each, QMenu))
        menu.popup(self.window.mapToGlobal(QPoint(20, 20)))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        menu.hide()
        pause(0)

    def pick(self, task, name):
        """From the gallery of algorithms."""
        self.answering(lambda: self.keys("Ctrl+G"), lambda gallery: fill(gallery.search, name, Qt.Key.Key_Return))
        assert (self.state.algorithm.task, self.state.algorithm.name) == (task, name)

    def exported_scene(self, path):
        """As it comes back from a PNG that was asked to keep it."""

        def keep_the_scene(dialog):
            click(dialog.boxes["embed_scene"])
            click(dialog.save)

        self.answering(lambda: self.keys("Ctrl+E"), keep_the_scene, giving_path(path))
        return Source(path).open().scene

    def page(self, name):
        return self.window.workspace.page(name)

    def _control(self, name, kind):
        """It may be among the folded settings."""
        pause(0)
        fold = self.window.settings.more
        in_sight = any(each.isVisible() and each.accessibleName() == name for each in self.window.findChildren(kind))
        if not in_sight and fold.isVisible() and not fold.isChecked():
            click(fold)
        return named(self.window, name, kind)

    def answering(self, act, *replies):
        """Do something that opens dialogs, and give each to the next reply. One may be open while the next opens."""
        waiting, seen, errors = list(replies), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen or dialog.windowTitle() in ("Exporting", "Working"):
                return
            seen.append(dialog)
            # A timer does not fire again until its slot returns, and a reply may wait for the next dialog.
            QTimer.singleShot(0, lambda: give(dialog))

        def give(dialog):
            try:
                assert waiting, f"“{dialog.windowTitle()}” was not expected"
                waiting.pop(0)(dialog)
            except BaseException as error:
                errors.append(error)
                dialog.reject()

        watch = QTimer(interval=3)
        watch.timeout.connect(look)
        watch.start()
        try:
            act()
            pause(0.004)
        finally:
            watch.stop()
        if errors:
            raise errors[0]
        assert not waiting, "a dialog did not open"

    @property
    def notice(self):
        return self.window.notice.text.text() if self.window.notice.isVisible() else ""
