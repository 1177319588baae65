"""The main window. It only lays out and connects."""

from contextlib import suppress
from importlib.metadata import version

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QSplitter, QTabWidget

from playground.core import PlaygroundError, number
from playground.draw.theme import font
from playground.engine.script import as_python
from playground.gui import styling
from playground.gui.autosave import Autosave
from playground.gui.canvas import Canvas
from playground.gui.compute import Compute
from playground.gui.dialogs.gallery import Gallery, dataset_cards, lesson_cards
from playground.gui.dialogs.lesson_editor import LessonEditor
from playground.gui.dialogs.shortcuts import Shortcuts
from playground.gui.documents import Documents
from playground.gui.editing import Editor
from playground.gui.exporting import Exporter
from playground.gui.icons import application_icon
from playground.gui.menus import Menus
from playground.gui.panels.charts import Charts
from playground.gui.panels.chooser import Chooser
from playground.gui.panels.code import Code
from playground.gui.panels.columns import ColumnChooser
from playground.gui.panels.dataset_bar import DatasetBar
from playground.gui.panels.explain import Explain
from playground.gui.panels.lesson_bar import LessonBar, PresenterBar
from playground.gui.panels.notice import Mend, Notice
from playground.gui.panels.timeline import Timeline
from playground.gui.panels.toolbar import Toolbar
from playground.gui.player import Player
from playground.gui.preferences import recall, remember
from playground.gui.prompts import answer
from playground.gui.state import State
from playground.gui.tools import TOOLS
from playground.gui.widgets import BY_TAB, Throttle, column, framed, label, with_properties
from playground.library.lessons import lesson
from playground.library.sources import Opened

LEFT, RIGHT = 272, 310
"""The side panels' widths."""
SMALLEST_TEXT, LARGEST_TEXT = 0.8, 1.6


class Window(QMainWindow):
    def __init__(self, opened: Opened, returns_points: bool = False) -> None:
        """With `returns_points`, a script is waiting for the points, so closing loses nothing and asks nothing."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._returns_points, self._presenting, self.side_panel_wanted = returns_points, False, True
        state = self.state = State(opened)
        state.setParent(self)
        self.theme_name = recall("theme", "system")
        with suppress(ValueError):
            state.text_size = min(max(SMALLEST_TEXT, float(recall("text size", "1"))), LARGEST_TEXT)
        self._restyle()
        self.compute, self.player = Compute(state), Player(state)
        self.canvas = Canvas(state, self.player, self.compute.worker.may_run)
        self.documents, self.exporter = Documents(self, state), Exporter(self, state)
        self.editor = Editor(self, state, self.canvas)
        self.autosave = Autosave(state, self.documents)
        self.menus = Menus(self)
        self._galleries: dict[str, Gallery] = {}
        self.lesson_editor: LessonEditor | None = None
        self._lay_out()

        self.canvas.hovered.connect(self._show_position)
        self.canvas.point_opened.connect(self.editor.type_point, Qt.ConnectionType.QueuedConnection)
        self.tabs.currentChanged.connect(self._size_panels)
        self._titling = Throttle(state, self._retitle, 300)
        state.changed.connect(self._titling.ask)
        state.mode_changed.connect(self._on_mode)
        state.loaded.connect(self._on_load)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        state.loaded.emit(opened)
        state.mode_changed.emit()
        self.compute.listen()
        self.canvas.first_fit_painted.connect(self.chooser.list_algorithms, Qt.ConnectionType.QueuedConnection)
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        state = self.state
        self.toolbar, self.chooser = Toolbar(state, self.menus.by_id), Chooser(state)
        self.columns, self.dataset_bar = ColumnChooser(state, self.documents), DatasetBar(state)
        self.lesson_bar, self.timeline = (
            LessonBar(state, lambda: state.attempt(self.documents.leave_lesson)),
            Timeline(state, self.player),
        )
        self.explain, self.charts, self.code = Explain(state), Charts(state), Code(state, self.copy_script)
        self.tabs = with_properties(QTabWidget(), accessibleName="Side panel", focusPolicy=BY_TAB)
        for name, page in {"Explain": self.explain, "Charts": self.charts, "Code": self.code}.items():
            self.tabs.addTab(page, name)
        right = self._side_panel = framed(column(self.tabs), "panel")
        strips = framed(column(self.lesson_bar, self.columns, self.dataset_bar, spacing=0))
        middle = framed(column(strips, self.canvas, self.timeline, spacing=0), "paper")
        strips.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.chooser, middle, right):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCentralWidget(framed(column(self.toolbar, self._splitter, spacing=0)))
        self.mend, self.notice = Mend(state, self.canvas), Notice(state, self.canvas)
        self.presenter_bar = PresenterBar(state, self.player, self.canvas)
        self.hint, self._position = label(kind="muted"), label(kind="muted")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hint.setIndent(8)
        self._position.setFixedWidth(230)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self._position)
        self._chrome = (self.menuBar(), self.statusBar(), self.toolbar, self.chooser, right, strips, self.timeline)
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))
        if room.width() <= 1440:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._size_panels()

    def _size_panels(self) -> None:
        scale = self.state.text_size
        left = round(LEFT * scale)
        right = self.code.wanted_width if self.tabs.currentWidget() is self.code else round(RIGHT * scale)
        self._splitter.setSizes([left, self.width() - left - right - 2, right])

    def _restyle(self) -> None:
        theme = styling.theme_named(self.theme_name)
        QApplication.setFont(font(round(13 * self.state.text_size)))
        QApplication.setPalette(styling.palette(theme))
        self.setStyleSheet(styling.style_sheet(theme, self.state.text_size))
        self.state.set_mode(theme=theme)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        remember("theme", name)
        self._restyle()

    def set_text_size(self, size: float) -> None:
        self.state.text_size = round(min(max(size, SMALLEST_TEXT), LARGEST_TEXT), 1)
        remember("text size", str(self.state.text_size))
        self._restyle()
        self._size_panels()

    def _on_mode(self) -> None:
        self.hint.setText(TOOLS[self.state.tool].hint)
        self._retitle()
        if self.state.presenting != self._presenting:
            self._presenting = self.state.presenting
            for part in self._chrome:
                part.setVisible(not self._presenting and (part is not self._side_panel or self.side_panel_wanted))
            full = Qt.WindowState.WindowFullScreen
            self.setWindowState(self.windowState() | full if self._presenting else self.windowState() & ~full)
            self.canvas.setFocus()

    def _on_load(self, opened: Opened) -> None:
        if opened.notes:
            self.state.noticed.emit(" ".join(opened.notes), {})

    def _retitle(self) -> None:
        name = self.state.history.origin.name
        self.setWindowTitle(f"{'• ' * self.state.unsaved}{name}{' – ' * bool(name)}Model Playground")

    def _show_position(self, at: tuple[float, float] | None) -> None:
        self._position.setText(f"x {number(at[0], 4)}    y {number(at[1], 4)}" if at else "")

    def show_tab(self, place: int) -> None:
        self.tabs.setCurrentIndex(place)
        if not self.side_panel_wanted:
            self.toggle_side_panel()

    def toggle_side_panel(self) -> None:
        self.side_panel_wanted = not self.side_panel_wanted
        self._side_panel.setVisible(self.side_panel_wanted and not self._presenting)

    def show_datasets(self) -> None:
        if "datasets" not in self._galleries:
            self._galleries["datasets"] = Gallery(self, "Datasets", dataset_cards())
        if name := self._galleries["datasets"].pick(self.state.theme):
            self.documents.open_dataset(name)

    def show_lessons(self) -> None:
        if "lessons" not in self._galleries:
            self._galleries["lessons"] = Gallery(self, "Lessons", lesson_cards())
        if name := self._galleries["lessons"].pick(self.state.theme):
            self.documents.open_lesson(lesson(name))

    def build_lesson(self) -> None:
        self.lesson_editor = self.lesson_editor or LessonEditor(
            self, self.state, self.documents, lambda: self.ask_to_export("lesson")
        )
        self.lesson_editor.begin()

    def ask_to_export(self, content: str | None = None) -> None:
        # The file writers take a twentieth of the start-up time to load.
        from playground.gui.dialogs.export import ExportDialog

        self.player.pause()
        answer(ExportDialog(self, self.state, self.exporter, self.documents.stem, content))

    def copy_script(self) -> None:
        QApplication.clipboard().setText(as_python(self.state.on_screen()))
        self.state.noticed.emit("Copied a script that reproduces this scene.", {})

    def recover(self) -> None:
        if not self.autosave.offer():
            raise PlaygroundError("No window was closed with unsaved work.")

    def show_shortcuts(self) -> None:
        answer(Shortcuts(self, self.menus.actions))

    def show_about(self) -> None:
        about = "Built on Qt for Python, pyqtgraph and NumPy, and set in Inter."
        self.state.noticed.emit(f"Model Playground {version('model-playground')}. {about}", {})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        player, key = self.player, Qt.Key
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
        if self.canvas.cancel_gesture():
            return
        if state.presenting:
            state.set_mode(presenting=False)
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
        may_close = self.documents.may_leave_lesson if self._returns_points else self.documents.may_close
        if not self.state.attempt(may_close):
            event.ignore()
            return
        self.shut_down()

    def shut_down(self) -> None:
        self.player.pause()
        self.compute.worker.stop()
        self.autosave.close()
        if self.lesson_editor:
            self.lesson_editor.close()
