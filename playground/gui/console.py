"""With two screens, the window goes to the projector, and this one stays with the presenter."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QCloseEvent, QColor, QGuiApplication, QKeyEvent, QMouseEvent, QPixmap, QScreen, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QLabel, QWidget

from playground.engine.scene import Scene
from playground.export.lesson_pages import asked
from playground.gui import teaching
from playground.gui.canvas import Canvas
from playground.gui.dialogs.slices import Slices
from playground.gui.panels.notice import Notice
from playground.gui.panels.presenter import PresenterBar
from playground.gui.texts import RichLabel
from playground.gui.thumbnails import Thumbnails
from playground.gui.widgets import button, column, label, row, scrolled
from playground.lessons.following import Following

if TYPE_CHECKING:
    from playground.gui.window import Window

SIDE = 300


def screens() -> list[QScreen]:
    """The presenter's own comes first."""
    return sorted(QGuiApplication.screens(), key=lambda screen: screen is not QGuiApplication.primaryScreen())


class Mirror(QGraphicsView):
    """The figure as the hall sees it. The mouse works here as it does there."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.scene())
        self._canvas = canvas
        self.setAccessibleName("What the hall sees")
        self.setMouseTracking(True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fit(self) -> None:
        self.setBackgroundBrush(QColor(self._canvas.figure.style.theme.paper))
        self.setSceneRect(whole := QRectF(0, 0, *self._canvas.figure.size))
        self.fitInView(whole, Qt.AspectRatioMode.KeepAspectRatio)

    def resizeEvent(self, event: object) -> None:
        self.fit()

    def _at(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return self.viewportTransform().inverted()[0].map(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._canvas.mouse.press(self._at(event), event, self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._canvas.mouse.double_click(self._at(event), event, self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._canvas.mouse.hover(self._at(event), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._canvas.mouse.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._canvas.mouse.turn_wheel(self._at(event), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class Console(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setWindowTitle("Presenting – Model Playground")
        self._window, self._state = window, window.state
        state = self._state
        self.addActions(window.menus.actions)
        self.mirror, self.bar = Mirror(window.canvas), PresenterBar(state, window.player)
        self.notes, self.next_words = RichLabel(state, "Speaker's notes", 13), RichLabel(state, "The next stage", 10)
        self.next_heading, self.next_picture, self._blank = label(kind="section"), QLabel(), label(kind="strong")
        self._slices, self._next = Slices(self), tuple[object, ...]()
        settings = scrolled(column(window.new_settings(), None, margins=(12, 10)))
        swap = button("Swap the screens", window.full_screen.swap, "flat")
        ahead = scrolled(column(self.next_heading, self.next_picture, self.next_words, None, swap, margins=(12, 10)))
        for side in (settings, ahead):
            side.setFixedWidth(round(SIDE * state.text_size))
        notes = scrolled(column(self._blank, label("NOTES", "section"), self.notes, None, margins=(14, 6)), "paper")
        middle = column(self.mirror, notes, spacing=0)
        middle.setStretchFactor(self.mirror, 5)
        middle.setStretchFactor(notes, 2)
        self.setLayout(column(row(settings, middle, ahead, spacing=0), row(self.bar, margins=(8, 6)), spacing=0))
        self.notice = Notice(state, self)
        state.mode_changed.connect(self._refresh)
        window.canvas.resized.connect(self.mirror.fit)
        self._refresh()

    def _refresh(self) -> None:
        state, lesson = self._state, self._state.lesson
        self._blank.setText("The projector is blank. Press B." if state.blank else "")
        self._blank.setVisible(state.blank)
        notes, question = (state.stage.notes, state.stage.question) if state.stage else ("", None)
        self.notes.show_text("\n".join(filter(None, (notes, asked(question) if question else ""))))
        ahead = lesson.stages[state.stage_index + 1 : state.stage_index + 2] if lesson else ()
        self.next_heading.setText("NEXT" if ahead else "THIS IS THE LAST STAGE" if lesson else "")
        self.next_words.show_text("\n".join(filter(None, (ahead[0].title, ahead[0].words))) if ahead else "")
        held = state.content.held
        scene = held.scene(state.stage_index + 1) if ahead and isinstance(held, Following) else None
        if self._next != (scene, state.theme):
            self._next = (scene, state.theme)
            self.next_picture.setPixmap(QPixmap())
            self._slices.start(self._picturing(scene) if scene else iter(()))

    def _picturing(self, scene: Scene) -> Iterator[None]:
        thumbnails = Thumbnails(SIDE - 30, 170, self._state.theme)
        self.next_picture.setPixmap((yield from thumbnails.of(replace(scene, hide_model=False))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._window.handle_key(event, self.focusWidget())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._window.full_screen.console is self:
            teaching.present(self._state, False)
