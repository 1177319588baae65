"""The main window. It only lays out and connects."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QPlainTextEdit, QSizePolicy, QWidget

from playground.core import PlaygroundError
from playground.core.scales import worded
from playground.draw.theme import font
from playground.engine.script import as_python
from playground.gui import styling, teaching
from playground.gui.autosave import Autosave
from playground.gui.canvas import Canvas
from playground.gui.coding import Coding
from playground.gui.compute import Compute
from playground.gui.dialogs.gallery import Galleries
from playground.gui.dialogs.shortcuts import Shortcuts
from playground.gui.documents import Documents
from playground.gui.editing import Editor
from playground.gui.exporting import Exporter
from playground.gui.full_screen import FullScreen
from playground.gui.icons import application_icon
from playground.gui.learning import Learning
from playground.gui.menus import Menus
from playground.gui.panels.builder import Builder
from playground.gui.panels.code import Code
from playground.gui.panels.columns import ColumnChooser
from playground.gui.panels.dataset_bar import DatasetBar
from playground.gui.panels.evaluate import Evaluate
from playground.gui.panels.explain import Explain
from playground.gui.panels.lesson_card import LessonCard
from playground.gui.panels.mechanism import Scores
from playground.gui.panels.notice import Busy, Mend, Notice
from playground.gui.panels.settings import Settings
from playground.gui.panels.toolbar import Toolbar
from playground.gui.player import Player
from playground.gui.preferences import recall, remember
from playground.gui.prompts import answer
from playground.gui.state import MECHANISM, State
from playground.gui.tools import TOOLS
from playground.gui.widgets import Throttle, column, framed, label, row, scrolled
from playground.gui.workspace import Workspace
from playground.library.sources import Opened, Source

SIDE_PANEL = 264
REMARK_TIME = 6000
"""Milliseconds."""
SMALLEST_TEXT, LARGEST_TEXT = 0.8, 1.6


class Window(QMainWindow):
    def __init__(self, opened: Opened, returns_points: bool = False) -> None:
        """With `returns_points`, a script is waiting for the points, so closing loses nothing and asks nothing."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._returns_points, self.side_panel_wanted = returns_points, True
        state = self.state = State(opened)
        state.setParent(self)
        self.theme_name = recall("theme", "system")
        with suppress(ValueError):
            state.text_size = min(max(SMALLEST_TEXT, float(recall("text size", "1"))), LARGEST_TEXT)
        self.full_screen = FullScreen(self)
        self.restyle()
        self.compute, self.player = Compute(state), Player(state)
        self.canvas = Canvas(state, self.player, self.compute.worker.may_run)
        self.documents, self.exporter = Documents(self, state), Exporter(self, state, self.compute.worker)
        self.coding, self.learning = Coding(self, state), Learning(self, state, self.player, self.compute.worker)
        self.canvas.mouse.guessing = self.learning.gesture
        self.editor, self.galleries = Editor(self, state, self.canvas), Galleries(self, state, self.documents)
        self.autosave = Autosave(state, self.documents)
        self.menus = Menus(self)
        self.builder: Builder | None = None
        self._lay_out()

        self.canvas.mouse.hovered.connect(self._show_position)
        self.canvas.mouse.point_opened.connect(self.editor.type_point, Qt.ConnectionType.QueuedConnection)
        self._titling = Throttle(state, self._retitle, 300)
        state.changed.connect(self._titling.ask)
        state.mode_changed.connect(self._on_mode)
        state.loaded.connect(self._on_load)
        self._remark_over = QTimer(self, singleShot=True, interval=REMARK_TIME)
        self._remark_over.timeout.connect(self._show_hint)
        state.remarked.connect(self._show_hint)
        state.finished.connect(self.menus.by_id["recap"].trigger)
        QGuiApplication.styleHints().colorSchemeChanged.connect(lambda: self.restyle())
        state.loaded.emit(opened)
        state.mode_changed.emit()
        self.compute.listen()
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        state = self.state
        self.toolbar, self.settings = Toolbar(state, self.menus.by_id), self.new_settings()
        self.columns, self.dataset_bar = ColumnChooser(state, self.documents), DatasetBar(state)
        self.lesson_card = LessonCard(
            state,
            lambda: state.attempt(self.documents.start_building),
            lambda: state.attempt(self.documents.leave_lesson),
        )
        self.hint, self._position = label(kind="caption", wrap=True), label(kind="caption")
        self.side_panel = framed(
            column(
                scrolled(column(self.settings, None, self.hint, margins=(12, 10))),
                column(self.lesson_card, self._position, margins=(12, 4), spacing=3),
                spacing=0,
            ),
            "panel",
        )
        pages = {
            "explain": lambda: Explain(state),
            "evaluate": lambda: Evaluate(state),
            "code": lambda: Code(state, self.coding, self.copy_script, self.documents.replace),
            "controls": lambda: scrolled(
                column(self.new_settings(), Scores(state, in_rows=True), None, margins=(14, 6)), "paper"
            ),
        }
        self.workspace = Workspace(state, self.player, self.learning, self.canvas, pages)
        self.workspace.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        strips = framed(column(self.columns, self.dataset_bar, spacing=0))
        strips.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        body = row(self.side_panel, column(strips, self.workspace, spacing=0), spacing=0)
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
        return Settings(self.state, self.galleries.algorithms, self.documents.open_example)

    def restyle(self, enlargement: float | None = None) -> None:
        state, theme = self.state, styling.theme_named(self.theme_name)
        state.enlargement = enlargement or state.enlargement
        QApplication.setFont(font(round(13 * state.text_size)))
        QApplication.setPalette(styling.palette(theme))
        self.setStyleSheet(styling.style_sheet(theme, state.scale))
        if self.full_screen.console:
            self.full_screen.console.setStyleSheet(styling.style_sheet(theme, state.text_size))
        state.set_mode(theme=theme)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        remember("theme", name)
        self.restyle()

    def set_text_size(self, size: float) -> None:
        self.state.text_size = round(min(max(size, SMALLEST_TEXT), LARGEST_TEXT), 1)
        remember("text size", str(self.state.text_size))
        self.restyle()

    def _show_hint(self, remark: str = "") -> None:
        """A remark takes the tool's hint's place for a while, so that no control moves under the mouse."""
        self.hint.setText(remark or ("" if self.state.lesson else TOOLS[self.state.tool].hint))
        self.hint.setStyleSheet(f"color: {self.state.theme.accent}" if remark else "")
        if remark:
            self._remark_over.start()

    def _on_mode(self) -> None:
        state = self.state
        self._show_hint()
        self._retitle()
        for part in self._chrome:
            part.setVisible(not state.presenting)
        if state.content.building and self.builder is None:
            self.builder = Builder(state, self.menus.by_id)
            self._rows.addWidget(self.builder)
            self.builder.refresh()
        # Code needs the room.
        self.side_panel.setVisible(self.side_panel_wanted and not state.presenting and state.page != "code")
        self.side_panel.setFixedWidth(round(SIDE_PANEL * state.text_size))
        self.notice.is_muted = self.full_screen.console is not None
        self.blank.setGeometry(0, 0, 16_000, 16_000)
        self.blank.setVisible(state.blank)
        self.blank.raise_()

    def _on_load(self, opened: Opened) -> None:
        if opened.notes:
            others = (
                self.documents.offers(opened.source, opened.table.choices) if opened.source and opened.table else {}
            )
            self.state.noticed.emit(" ".join(opened.notes), others)

    def _retitle(self) -> None:
        name = self.state.document.name
        self.setWindowTitle(f"{'• ' * self.state.document.unsaved}{name}{' – ' * bool(name)}Model Playground")

    def _show_position(self, at: tuple[float, float] | None) -> None:
        self._position.setText("x {}    y {}".format(*map(worded, at, self.state.data.scales)) if at else "")

    def toggle_builder(self) -> None:
        """Whoever opens an empty stage starts by typing, and those keys must not act as shortcuts."""
        if (state := self.state).content.building:
            teaching.stop_building(state)
        else:
            teaching.present(state, False)
            self.documents.start_building()
        if self.builder and state.content.building and state.stage and not state.stage.words:
            self.builder.fields["words"].setFocus()

    def toggle_side_panel(self) -> None:
        self.side_panel_wanted = not self.side_panel.isVisible()
        self.state.set_mode(page=MECHANISM if self.state.page == "code" else self.state.page)

    def ask_to_export(self) -> None:
        # The file writers take a twentieth of the start-up time to load.
        from playground.gui.dialogs.export import ExportDialog

        self.player.pause()
        answer(ExportDialog(self, self.state, self.exporter, self.documents.stem))

    def copy_script(self) -> None:
        QApplication.clipboard().setText(as_python(self.state.on_screen()))
        self.state.noticed.emit("Copied a script that reproduces this scene.", {})

    def open(self, source: Source) -> None:
        self.state.attempt(lambda: self.documents.open(source))

    def open_named(self, name: str) -> None:
        # The Finder does not wait for a dialog to close.
        if QApplication.activeModalWidget():
            QTimer.singleShot(300, self, lambda: self.open_named(name))
        else:
            self.open(Source(Path(name)))

    def recover(self) -> None:
        if not self.autosave.offer():
            raise PlaygroundError("No window was closed with unsaved work.")

    def show_shortcuts(self) -> None:
        answer(Shortcuts(self, self.menus.actions))

    def show_about(self) -> None:
        from playground.gui.dialogs.about import About

        answer(About(self))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.handle_key(event, self.focusWidget())

    def handle_key(self, event: QKeyEvent, focus: QWidget | None) -> None:
        """A key that the control with the focus did not want."""
        player, key = self.player, Qt.Key
        if isinstance(focus, QLineEdit | QPlainTextEdit):
            if event.key() == key.Key_Escape:
                self.canvas.setFocus()
            return
        commands = {
            key.Key_Space: player.toggle,
            key.Key_Right: lambda: player.nudge(1),
            key.Key_Left: lambda: player.nudge(-1),
            key.Key_Home: lambda: player.go(0),
            key.Key_End: lambda: player.go(player.steps),
            key.Key_Escape: self._escape,
        }
        if command := commands.get(event.key()):  # type: ignore[call-overload]
            command()

    def _escape(self) -> None:
        state = self.state
        if self.canvas.mouse.cancel_gesture():
            return
        if state.blank:
            state.set_mode(blank=False)
        elif self.busy.isVisible():
            self.compute.worker.stop_fit()
        elif state.presenting and state.page != MECHANISM:
            state.set_mode(page=MECHANISM)
        elif state.presenting:
            teaching.present(state, False)
        else:
            state.look(selected=state.selected[:0], probe=state.probe if len(state.selected) else None)
        self.canvas.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        # The other program waits until this returns, so a question must come later.
        content = QMimeData()
        content.setUrls(event.mimeData().urls())
        content.setText(event.mimeData().text())
        QTimer.singleShot(0, self, lambda: self.state.attempt(lambda: self.documents.take(content)))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.state.commit()
        is_returned = self._returns_points and not (self.state.lesson or self.state.scene.ink)
        if not (is_returned or self.state.attempt(self.documents.may_give_up)):
            event.ignore()
            return
        self.shut_down()

    def shut_down(self) -> None:
        self.player.pause()
        self.state.attempt(self.coding.close)
        self.compute.worker.stop()
        self.autosave.close()
        self.full_screen.close_console()
