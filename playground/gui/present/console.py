"""With two screens, the window goes to the projector, and this one stays with the presenter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QColor,
    QGuiApplication,
    QKeyEvent,
    QPixmap,
    QScreen,
)
from PySide6.QtWidgets import QGraphicsView, QLabel, QWidget

from playground.engine.scene import Scene
from playground.export.lesson_pages import asked
from playground.gui.canvas.view import Canvas
from playground.gui.panels.notice import Notice
from playground.gui.present.controls import PresenterBar
from playground.gui.styling import style_sheet
from playground.gui.widgets.basic import button, column, label, row, scrolled
from playground.gui.widgets.listening import listen
from playground.gui.widgets.slices import Slices
from playground.gui.widgets.texts import RichLabel
from playground.gui.widgets.thumbnails import Thumbnails
from playground.interaction.session import Session
from playground.lessons.following import Following

SIDE = 300


def screens() -> list[QScreen]:
    """The presenter's own comes first."""
    return sorted(QGuiApplication.screens(), key=lambda screen: screen is not QGuiApplication.primaryScreen())


class Mirror(QGraphicsView):
    """The figure as the hall sees it. The mouse works here as it does there."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        super().__init__(canvas.scene())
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

    def viewportEvent(self, event: QEvent) -> bool:
        return self._canvas.pointer.takes(self, event) or super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class Console(QWidget):
    closed = Signal()
    swap_asked = Signal()
    key_pressed = Signal(object, object)
    """One that the control with the focus did not want, and that control."""

    def __init__(self, session: Session, canvas: Canvas, controls: QWidget, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setWindowTitle("Presenting – Model Playground")
        state = self._state = session.state
        self.addActions(list(actions))
        self.mirror, self.bar = Mirror(canvas), PresenterBar(session)
        self.notes, self.next_words = RichLabel(state, "Speaker's notes", 13), RichLabel(state, "The next stage", 10)
        self.next_heading, self.next_picture, self._blank = label(kind="section"), QLabel(), label(kind="strong")
        self._slices, self._next = Slices(self), tuple[object, ...]()
        settings = scrolled(column(controls, None, margins=(12, 10)))
        swap = button("Swap the screens", self.swap_asked.emit, "flat")
        ahead = scrolled(column(self.next_heading, self.next_picture, self.next_words, None, swap, margins=(12, 10)))
        for side in (settings, ahead):
            side.setFixedWidth(round(SIDE * state.display.text_size))
        notes = scrolled(column(self._blank, label("NOTES", "section"), self.notes, None, margins=(14, 6)), "paper")
        middle = column(self.mirror, notes, spacing=0)
        middle.setStretchFactor(self.mirror, 5)
        middle.setStretchFactor(notes, 2)
        self.setLayout(column(row(settings, middle, ahead, spacing=0), row(self.bar, margins=(8, 6)), spacing=0))
        self.notice = Notice(state, self)
        listen(self._refresh, state.display.changed, state.document_changed)
        canvas.resized.connect(self.mirror.fit)
        self._refresh()

    def _refresh(self) -> None:
        state, lesson = self._state, self._state.lesson
        if (sheet := style_sheet(state.display.theme, state.display.text_size)) != self.styleSheet():
            self.setStyleSheet(sheet)
        self._blank.setText("The projector is blank. Press B." if state.display.blank else "")
        self._blank.setVisible(state.display.blank)
        notes, question = (state.stage.notes, state.stage.question) if state.stage else ("", None)
        self.notes.show_text("\n".join(filter(None, (notes, asked(question) if question else ""))))
        ahead = lesson.stages[state.stage_index + 1 : state.stage_index + 2] if lesson else ()
        self.next_heading.setText("NEXT" if ahead else "THIS IS THE LAST STAGE" if lesson else "")
        self.next_words.show_text("\n".join(filter(None, (ahead[0].title, ahead[0].words))) if ahead else "")
        held = state.content.held
        scene = held.scene(state.stage_index + 1) if ahead and isinstance(held, Following) else None
        if self._next != (scene, state.display.theme):
            self._next = (scene, state.display.theme)
            self.next_picture.setPixmap(QPixmap())
            self._slices.start(self._picturing(scene) if scene else iter(()))

    def _picturing(self, scene: Scene) -> Iterator[None]:
        thumbnails = Thumbnails(SIDE - 30, 170, self._state.display.theme)
        self.next_picture.setPixmap((yield from thumbnails.of(replace(scene, hide_model=False))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event, self.focusWidget())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
