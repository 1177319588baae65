"""The main window. It only lays out and connects."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QTableView,
    QWidget,
)

from playground.core.scales import worded
from playground.gui.canvas.compute import Compute
from playground.gui.canvas.view import Canvas
from playground.gui.code.drafts import Drafts
from playground.gui.code.panel import Code
from playground.gui.dialogs.gallery import Galleries
from playground.gui.dialogs.typed import TypedEntries
from playground.gui.document.autosave import Autosave
from playground.gui.document.exporter import Exporter
from playground.gui.document.opener import Opener
from playground.gui.front import QtFront
from playground.gui.lesson.builder import Builder
from playground.gui.lesson.card import LessonCard
from playground.gui.lesson.courses import Courses
from playground.gui.lesson.homework import Homework
from playground.gui.menus import Menus
from playground.gui.panels.columns import ColumnChooser
from playground.gui.panels.dataset_bar import DatasetBar
from playground.gui.panels.evaluate import Evaluate
from playground.gui.panels.explain import Explain
from playground.gui.panels.mechanism import Scores
from playground.gui.panels.notice import Busy, Mend, Notice
from playground.gui.panels.point_table import PointTable
from playground.gui.panels.settings import Settings
from playground.gui.panels.toolbar import Toolbar
from playground.gui.panels.working import WorkingPage
from playground.gui.present.console import Console
from playground.gui.present.full_screen import FullScreen
from playground.gui.styling import Appearance
from playground.gui.widgets.basic import Throttle, column, framed, label, row, scrolled
from playground.gui.widgets.icons import application_icon
from playground.gui.widgets.listening import listen
from playground.gui.workspace import Workspace
from playground.interaction.display import CODE, WORKING
from playground.interaction.hand import TOOLS
from playground.interaction.session import Session
from playground.library.sources import Opened, Source

SIDE_PANEL, LESSON_COLUMN = 264, 400
REMARK_TIME = 6000
"""Milliseconds."""


class Window(QMainWindow):
    def __init__(self, opened: Opened, returns_points: bool = False) -> None:
        """With `returns_points`, a script is waiting for the points, so closing loses nothing and asks nothing."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._returns_points, self.compute = returns_points, Compute(self)
        self.canvas, worker = Canvas(self.compute.worker.may_run), self.compute.worker
        session = self.session = Session(opened, QtFront(self, worker), self.canvas.new_layer)
        state = self.state = session.state
        self.appearance = Appearance(self, state.display)
        self.canvas.attach(session)
        self.opener, self.exporter = Opener(self, state, session.documents), Exporter(self, state, worker)
        self.drafts, self.autosave = Drafts(self, state, worker), Autosave(self, state, session.documents)
        self.galleries, self.typed = Galleries(self, session, self.opener), TypedEntries(self, session)
        self.menus = Menus(
            self, session, self.opener, self.exporter, self.autosave, self.galleries, self.typed, self.drafts,
            Homework(self, session, worker), Courses(self, session, self.galleries, self.exporter),
            self.appearance, self.type_point,
        )  # fmt: skip
        self.builder: Builder | None = None
        self.point_table: PointTable | None = None
        self._lay_out()
        self.full_screen = FullScreen(state, self.workspace, self.appearance, self._new_console)

        self._titling = Throttle(state, self._retitle, 300)
        self._remark_over = QTimer(self, singleShot=True, interval=REMARK_TIME)
        self._remark_over.timeout.connect(self._show_hint)
        self.menus.by_id["build"].triggered.connect(self._focus_empty_stage)
        listen(self._show_position, session.mouse.hovered)
        listen(self._open_point, session.mouse.point_opened)
        listen(self._titling.ask, state.changed)
        listen(self._arrange, state.display.changed, state.document_changed)
        listen(self._show_hint, state.hand.changed, state.messages.remarked)
        listen(self.menus.by_id["recap"].trigger, state.finished)
        self._place = state.place
        listen(self._follow_stage, state.document_changed)
        listen(self._open_course, state.loaded)
        state.announce_opening(opened)
        self.compute.serve(state)
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        state = self.state
        self.toolbar, self.settings = Toolbar(state, self.menus.by_id), self.new_settings()
        self.columns, self.dataset_bar = ColumnChooser(state, self.opener), DatasetBar(state)
        pages = {
            WORKING: lambda: WorkingPage(self.session, self._save_solution),
            "explain": lambda: Explain(self.session),
            "evaluate": lambda: Evaluate(state),
            "code": lambda: Code(state, self.drafts, self.exporter.copy_script, self.session.documents.replace),
            "controls": lambda: scrolled(
                column(self.new_settings(), Scores(state, in_rows=True), None, margins=(14, 6)), "paper"
            ),
        }
        self.workspace = Workspace(self.session, self.canvas, pages)
        self.lesson_card = LessonCard(self.session, self.workspace.work)
        self.hint, self._position = label(kind="caption", wrap=True), label(kind="caption")
        self._settings_area = scrolled(column(self.settings, None, self.hint, margins=(12, 10)))
        parts = column(self._settings_area, self.lesson_card, column(self._position, margins=(12, 2)), spacing=0)
        for part in (self._settings_area, self.lesson_card):
            parts.setStretchFactor(part, 1)
        self.side_panel = framed(parts, "panel")
        self.workspace.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        strips = framed(column(self.columns, self.dataset_bar, spacing=0))
        strips.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        body = self._body = row(self.side_panel, column(strips, self.workspace, spacing=0), spacing=0)
        self._rows = column(self.toolbar, body, spacing=0)
        self.setCentralWidget(framed(self._rows))
        self.mend, self.notice = Mend(state, self.workspace), Notice(state, self.workspace)
        self.busy = Busy(self.workspace, self.compute.worker.stop_fit)
        self.compute.busy_changed.connect(self.busy.show_if)
        self.blank = framed(column(), "blank")
        self.blank.setParent(self)
        self._chrome = (self.menuBar(), self.toolbar, strips)
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))
        if room.width() <= 1440:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def new_settings(self) -> Settings:
        return Settings(self.state, self.galleries.algorithms, self.session.documents.open_example)

    def _new_console(self) -> Console:
        console = Console(self.session, self.canvas, self.new_settings(), self.menus.actions)
        console.key_pressed.connect(self.handle_key)
        return console

    def _show_hint(self, remark: str = "") -> None:
        """A remark takes the tool's hint's place for a while, so that no control moves under the mouse."""
        self.hint.setText(remark or ("" if self.state.lesson else TOOLS[self.state.hand.tool].hint))
        self.hint.setStyleSheet(f"color: {self.state.display.theme.accent}" if remark else "")
        if remark:
            self._remark_over.start()

    def _arrange(self) -> None:
        state = self.state
        self._show_hint()
        self._retitle()
        for part in self._chrome:
            part.setVisible(not state.display.presenting)
        if state.content.building and self.builder is None:
            self.builder = Builder(state, self.menus.by_id)
            self._rows.addWidget(self.builder)
            self.builder.refresh()
        if state.display.shows_points and self.point_table is None:
            self.point_table = PointTable(state, self.exporter.copy_points, self.menus.by_id["paste"].trigger)
            self._body.insertWidget(1, self.point_table)
        if self.point_table:
            self.point_table.setVisible(state.display.shows_points)
        self._size_side_panel()
        self.notice.is_muted = self.full_screen.console is not None
        self.blank.setGeometry(0, 0, 16_000, 16_000)
        self.blank.setVisible(state.display.blank)
        self.blank.raise_()

    def _size_side_panel(self) -> None:
        """While a lesson is followed it is the lesson's alone, and stays beside the code."""
        display, is_following = self.state.display, self.state.lesson and not self.state.content.building
        width = SIDE_PANEL * display.text_size * (1.15 if self.state.lesson else 1)
        if is_following:
            width = min(LESSON_COLUMN * display.text_size, (0.26 if display.page == CODE else 0.34) * self.width())
        self._settings_area.setVisible(not is_following)
        self.side_panel.setVisible(not display.presenting if is_following else display.shows_side_panel)
        self.side_panel.setFixedWidth(round(width))

    def resizeEvent(self, event: object) -> None:
        self._size_side_panel()

    def focusNextPrevChild(self, onward: bool) -> bool:
        """From the plot, one Tab reaches the question."""
        if onward and self.canvas.hasFocus() and self.lesson_card.controls.isVisible():
            self.lesson_card.focus_first()
            return True
        return super().focusNextPrevChild(onward)

    def _follow_stage(self) -> None:
        """Each stage starts with the keys on the plot, whichever control led to it."""
        if self._place != (place := self.state.place) and self.state.lesson and not self.state.content.building:
            self.canvas.setFocus()
        self._place = place

    def _open_course(self, opened: Opened) -> None:
        if opened.course and not opened.is_unsaved:
            QTimer.singleShot(0, self, self.menus.by_id["lessons"].trigger)

    def _retitle(self) -> None:
        name = self.state.document.name
        self.setWindowTitle(f"{'• ' * self.state.document.unsaved}{name}{' – ' * bool(name)}Model Playground")

    def _show_position(self, at: tuple[float, float] | None) -> None:
        self._position.setText("x {}    y {}".format(*map(worded, at, self.state.data.scales)) if at else "")

    def _open_point(self, row: int) -> None:
        self.state.select(self.state.data.ids[[row]])
        self.type_point()

    def type_point(self) -> None:
        """In the table: the selected one, or a new one."""
        rows = self.state.selected_rows
        self.state.display.show_points(True)
        assert self.point_table
        self.point_table.start_typing(int(rows[0]) if len(rows) == 1 else None)

    def _save_solution(self, blank: bool) -> None:
        self.state.messages.attempt(lambda: self.exporter.save_solution(self.session.documents.stem, blank))

    def _focus_empty_stage(self) -> None:
        """Whoever opens an empty stage starts by typing, and those keys must not act as shortcuts."""
        if self.builder and self.state.content.building and self.state.stage and not self.state.stage.words:
            self.builder.fields["words"].setFocus()

    def open(self, source: Source) -> None:
        self.state.messages.attempt(lambda: self.opener.open(source))

    def open_named(self, name: str) -> None:
        # The Finder does not wait for a dialog to close.
        if QApplication.activeModalWidget():
            QTimer.singleShot(300, self, lambda: self.open_named(name))
        else:
            self.open(Source(Path(name)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.handle_key(event, self.focusWidget())

    def handle_key(self, event: QKeyEvent, focus: QWidget | None) -> None:
        """A key that the control with the focus did not want."""
        player, key = self.session.player, Qt.Key
        if isinstance(focus, QLineEdit | QPlainTextEdit | QTableView | QSpinBox):
            if event.key() == key.Key_Escape:
                self.canvas.setFocus()
            return
        commands: dict[Qt.Key, Callable[[], object]] = {
            key.Key_Space: player.toggle,
            key.Key_Right: lambda: player.nudge(1),
            key.Key_Left: lambda: player.nudge(-1),
            key.Key_Home: lambda: player.go(0),
            key.Key_End: lambda: player.go(player.steps),
            key.Key_Escape: self._escape,
        }
        if self.state.lesson and not self.state.content.building:
            go_on = focus.click if isinstance(focus, QPushButton) else self.session.go_on
            commands |= dict.fromkeys((key.Key_Return, key.Key_Enter), go_on)
        if command := commands.get(event.key()):  # type: ignore[call-overload]
            command()

    def _escape(self) -> None:
        if self.busy.isVisible() and not (self.session.mouse.is_dragging or self.state.display.blank):
            self.compute.worker.stop_fit()
        else:
            self.session.escape()
        self.canvas.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.answering.catch_up()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        # The other program waits until this returns, so a question must come later.
        content = QMimeData()
        content.setUrls(event.mimeData().urls())
        content.setText(event.mimeData().text())
        QTimer.singleShot(0, self, lambda: self.state.messages.attempt(lambda: self.opener.take(content)))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.state.commit()
        is_returned = self._returns_points and not (self.state.lesson or self.state.scene.ink)
        attempt = self.state.messages.attempt
        if not (attempt(self.drafts.may_close) and (is_returned or attempt(self.session.documents.may_give_up))):
            event.ignore()
            return
        self.shut_down()

    def shut_down(self) -> None:
        self.session.player.pause()
        self.state.messages.attempt(self.drafts.close)
        self.compute.worker.stop()
        self.autosave.close()
        self.full_screen.close_console()
