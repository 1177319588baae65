"""Every command, with its place in the menus and its keys."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from playground.engine.ink import PENS
from playground.gui.code.drafts import Drafts
from playground.gui.dialogs.gallery import Galleries
from playground.gui.dialogs.shortcuts import Shortcuts
from playground.gui.dialogs.typed import TypedEntries
from playground.gui.document.autosave import Autosave
from playground.gui.document.exporter import Exporter
from playground.gui.document.opener import Opener
from playground.gui.document.recent import recent_files
from playground.gui.lesson.courses import Courses
from playground.gui.lesson.homework import Homework
from playground.gui.styling import THEMES, Appearance
from playground.gui.widgets.basic import literal
from playground.gui.widgets.prompts import answer
from playground.gui.workspace import TABS
from playground.interaction.commands import builder, model, points, stages, view
from playground.interaction.hand import TOOLS
from playground.interaction.session import Session
from playground.library.sources import Source

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
TURNS = {
    "Turn left": ("J", -15, 0),
    "Turn right": ("K", 15, 0),
    "Look from above": ("I", 0, 10),
    "Look from the side": ("U", 0, -10),
}
SWITCHES = {
    "show_names": "N&ames beside the points",
    "hide_headline": "&Headline",
    "hide_equation": "E&quation",
    "fractions": "F&ractions in tables",
}
ON_MAC = sys.platform == "darwin"


def _either(usual: str, on_mac: str) -> tuple[str, str]:
    """Both keys work everywhere. The menu shows the first, so that must be one which the keyboard has."""
    return (on_mac, usual) if ON_MAC else (usual, on_mac)


@dataclass(eq=False)
class Menus:
    window: QMainWindow
    session: Session
    opener: Opener
    exporter: Exporter
    autosave: Autosave
    galleries: Galleries
    typed: TypedEntries
    drafts: Drafts
    homework: Homework
    courses: Courses
    appearance: Appearance
    type_point: Callable[[], None]

    def __post_init__(self) -> None:
        self._state = self.session.state
        self.actions: list[QAction] = []
        self.by_id: dict[str, QAction] = {}
        """Those that also have a button."""
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        for title, fill in {
            "&File": self._file, "&Edit": self._edit, "&Data": self._data, "&Model": self._model,
            "&View": self._view, "&Teach": self._teach, "&Help": self._help,
        }.items():  # fmt: skip
            menu = self.window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self._refresh)
            menu.aboutToHide.connect(self._enable_all)
            fill(menu)

    def _add(
        self, menu: QMenu, text: str, command: Callable[[], object], *keys: str, id: str = "",
        ticked: Callable[[], bool] | None = None, when: Callable[[], object] | None = None,
    ) -> None:  # fmt: skip
        self.actions.append(action := menu.addAction(text))
        if id:
            self.by_id[id] = action
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: self._state.messages.attempt(command) if when is None or when() else None)
        # The presenter mode hides the menus, and the keys must go on working.
        self.window.addAction(action)
        if ticked:
            action.setCheckable(True)
            self._ticks[action] = ticked
        if when:
            self._conditions[action] = when

    def _refresh(self) -> None:
        """Ticks and greying are worked out only as a menu opens, so they cost nothing during a drag."""
        for action, ticked in self._ticks.items():
            action.setChecked(ticked())
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _enable_all(self) -> None:
        for action in self._conditions:
            action.setEnabled(True)

    def _file(self, menu: QMenu) -> None:
        documents, exporter, add = self.session.documents, self.exporter, partial(self._add, menu)
        add("&New", documents.new, "Ctrl+N")
        add("&Open…", self.opener.ask_to_open, "Ctrl+O")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("Recover &unsaved work", self.autosave.recover)
        menu.addSeparator()
        add("&Save", documents.save, "Ctrl+S")
        add("Save &as…", partial(documents.save, ask=True), "Ctrl+Shift+S")
        add("Save &points as CSV…", lambda: exporter.save_points(documents.stem))
        add("Save points with pre&dictions…", lambda: exporter.save_points(documents.stem, with_predictions=True))
        menu.addSeparator()
        add("&Export…", self._export, "Ctrl+E", id="export")
        add("Save the &worked solution…", lambda: self.exporter.save_solution(documents.stem, False))
        add("Save the ne&xt picture", exporter.save_next, "Ctrl+Shift+E")
        menu.addSeparator()
        add("&Quit", self.window.close, "Ctrl+Q", "Ctrl+W")

    def _export(self) -> None:
        # The file writers take a twentieth of the start-up time to load.
        from playground.gui.document.export_dialog import ExportDialog

        self.session.player.pause()
        answer(ExportDialog(self.window, self._state, self.exporter, self.session.documents.stem))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(
                literal(str(path)), partial(self._state.messages.attempt, partial(self.opener.open, Source(path)))
            )
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        state, hand, add = self._state, self._state.hand, partial(self._add, menu)
        add("&Undo", state.undo, "Ctrl+Z", when=lambda: state.can_undo)
        add("&Redo", state.redo, "Ctrl+Shift+Z", "Ctrl+Y", when=lambda: state.can_redo)
        menu.addSeparator()
        # A Mac's file dialogs get their editing keys only from items with exactly these names.
        add("Cut" if ON_MAC else "C&ut the selection", self._cut, "Ctrl+X", when=lambda: len(state.selected))
        add("Copy" if ON_MAC else "&Copy the figure", self.exporter.copy, "Ctrl+C")
        add("Copy the p&oints", self.exporter.copy_points, "Ctrl+Shift+C")
        add("Copy as P&ython", self.exporter.copy_script)
        add(
            "Paste" if ON_MAC else "&Paste cells",
            lambda: self.opener.take(QApplication.clipboard().mimeData()),
            "Ctrl+V",
            id="paste",
        )
        menu.addSeparator()
        add("&Type a point", self.type_point, "T")
        add("Select All" if ON_MAC else "Select &all", lambda: state.select(state.data.ids), "Ctrl+A")
        add("Select the &next point", partial(points.select_next, state, 1), ".")
        add("Select the pre&vious point", partial(points.select_next, state, -1), ",")
        delete = partial(points.delete_selection, state)
        add("&Delete the selection", delete, *_either("Del", "Backspace"), when=lambda: len(state.selected))
        add_move = partial(self._add, menu.addMenu("&Move the selection"))
        for name, direction in ARROWS.items():
            add_move(f"Move {name.lower()}", partial(points.nudge, state, *direction), f"Shift+{name}")
        add_move("Earlier in the order", partial(points.reorder, state, -1), "Alt+Left")
        add_move("Later in the order", partial(points.reorder, state, 1), "Alt+Right")
        clear = partial(points.clear_points, state)
        add("Clear the points and the ink", clear, *_either("Ctrl+Del", "Ctrl+Backspace"), id="clear")
        add("Clear the in&k", partial(points.clear_ink, state), "Shift+D", when=lambda: state.scene.ink)
        menu.addSeparator()
        add_tool, add_class = (partial(self._add, menu.addMenu(title)) for title in ("Too&l", "Cla&ss"))
        for name, tool in TOOLS.items():
            add_tool(tool.name, partial(hand.take_tool, name), tool.key, ticked=_has(hand, "tool", name))
        for index in range(10):
            choose = partial(points.choose_class, state, index)
            add_class(f"Class {index + 1}", choose, str((index + 1) % 10), ticked=_has(hand, "label", index))
        add_class("Previous class", partial(points.next_class, state, -1), "[")
        add_class("Next class", partial(points.next_class, state, 1), "]")
        add("Next pen colou&r", lambda: hand.take_pen((hand.pen + 1) % PENS), "C")
        add("Snap to the &grid", hand.toggle_snapping, "G", ticked=lambda: hand.snaps)

    def _cut(self) -> None:
        self.exporter.copy_points()
        points.delete_selection(self._state)

    def _data(self, menu: QMenu) -> None:
        state, add = self._state, partial(self._add, menu)
        add("&Datasets…", self.galleries.datasets, "Ctrl+D", id="datasets")
        add("Table of p&oints", self._toggle_points, "Shift+T", id="points", ticked=lambda: state.display.shows_points)
        add("The file's &table and its columns…", self.opener.review_table, "Ctrl+T")
        add("Type a se&quence…", self.typed.sequence)
        menu.addSeparator()
        add("&Jitter", partial(points.jitter, state))
        add("&Flip a tenth of the labels", partial(points.flip_labels, state))
        add("&Hide the labels", partial(points.hide_labels, state))
        add("&Standardise the axes", partial(points.standardise_axes, state))
        menu.addSeparator()
        add("&Rename classes and axes…", self.typed.names, *_either("F2", "Ctrl+Shift+R"), id="rename")
        remove = partial(points.remove_class, state)
        add("Remove the class and its &points", remove, id="remove-class", when=lambda: state.data.classes)

    def _toggle_points(self) -> None:
        (partial(self._state.display.show_points, False) if self._state.display.shows_points else self.type_point)()

    def _model(self, menu: QMenu) -> None:
        state, player, add = self._state, self.session.player, partial(self._add, menu)
        add("&Algorithms…", self.galleries.algorithms, "Ctrl+G")
        add("Next algorithm", partial(model.step_algorithm, state, 1), "Ctrl+]")
        add("Previous algorithm", partial(model.step_algorithm, state, -1), "Ctrl+[")
        add("Load its &example", self.session.documents.open_example)
        add("R&un a plug-in…", self.drafts.ask_for_plugin)
        menu.addSeparator()
        # Space and the arrows are not shortcuts, because a focused button or list must get them first.
        for text, key, command in (
            ("&Play or pause", "Space", player.toggle),
            ("Step &forward", "Right", partial(player.nudge, 1)),
            ("Step &back", "Left", partial(player.nudge, -1)),
            ("F&irst step", "Home", partial(player.go, 0)),
            ("&Last step", "End", lambda: player.go(player.steps)),
        ):
            # A Mac makes a real shortcut of what follows a tab.
            add(f"{text} ({key})" if ON_MAC else f"{text}\t{key}", command)
        menu.addSeparator()
        add("Pr&obe at…", self.typed.probe, "Shift+P")
        add("New &seed", partial(model.new_seed, state), "R")
        add("&Hide the model", partial(model.toggle_hidden, state), "M", ticked=lambda: state.scene.hide_model)
        compare = partial(model.toggle_compare, state)
        add("&Compare", compare, "Ctrl+K", id="compare", ticked=lambda: len(state.scene.panes) > 1)

    def _view(self, menu: QMenu) -> None:
        state, display, look, add = self._state, self._state.display, self.appearance, partial(self._add, menu)
        add("&Fit to the data", partial(view.fit_view, state), "F")
        add("Zoom &in", partial(view.zoom, state, 0.8), "+", "=")
        add("Zoom &out", partial(view.zoom, state, 1.25), "-")
        pans = menu.addMenu("&Pan")
        for name, direction in ARROWS.items():
            self._add(pans, f"Pan {name.lower()}", partial(view.pan, state, *direction), f"Ctrl+{name}")
        add("&Equal scales", partial(view.toggle_equal_scales, state), ticked=lambda: state.viewport.equal)
        add("A&xis limits…", self.typed.limits)
        add("S&wap a chart with the plot", partial(view.swap_chart, state), "X")
        turn = partial(self._add, menu.addMenu("Turn the s&urface"))
        for name, (key, *angles) in TURNS.items():
            turn(name, partial(view.turn_surface, state, *angles), key)
        menu.addSeparator()
        for switch, words in SWITCHES.items():
            add(words, partial(view.toggle, state, switch), ticked=partial(self._is_on, switch))
        menu.addSeparator()
        keys = _either("F9", "Ctrl+Shift+L")
        add("Side pane&l", display.toggle_side_panel, *keys, ticked=lambda: display.wants_side_panel)
        for place, (page, name) in enumerate(TABS.items(), start=1):
            add(name, partial(display.open_page, page), f"Ctrl+{place}", ticked=_has(display, "page", page))
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        for name, words in THEMES.items():
            self._add(themes, words, partial(look.set_theme, name), ticked=_has(look, "theme_name", name))
        add("House st&yle…", self._house_style)
        add("&Larger text", lambda: look.set_text_size(display.text_size + 0.1), "Ctrl++", "Ctrl+=")
        add("&Smaller text", lambda: look.set_text_size(display.text_size - 0.1), "Ctrl+-")
        add("&Normal text", partial(look.set_text_size, 1.0), "Ctrl+0")

    def _house_style(self) -> None:
        from playground.gui.dialogs.house_style import HouseStyleDialog

        answer(HouseStyleDialog(self.window, self._state))

    def _is_on(self, switch: str) -> bool:
        return bool(getattr(self._state.scene, switch)) != switch.startswith("hide")

    def _teach(self, menu: QMenu) -> None:
        state, display, homework, add = self._state, self._state.display, self.homework, partial(self._add, menu)
        in_lesson = partial(add, when=lambda: state.lesson)
        add("&Lessons…", self.galleries.lessons, "Ctrl+L", id="lessons")
        toggle = self.session.documents.toggle_building
        add("&Build or edit a lesson", toggle, "Ctrl+B", id="build", ticked=lambda: state.content.building)
        self._stage(menu.addMenu("&Stage"))
        course = menu.addMenu("&Course")
        self._add(course, "New course…", self.courses.new)
        in_course = partial(self._add, course, when=lambda: state.content.course)
        in_course("Chapters and lessons…", self.courses.edit)
        in_course("Save the course for students…", self.courses.save_for_students)
        in_course("Export the course…", self.courses.export)
        in_course("Export the course as a live site…", self.courses.export_site)
        add_work = partial(self._add, menu.addMenu("&Homework"), when=lambda: state.lesson)
        add_work("Aim and recap…", homework.edit_summary, id="summary")
        add_work("Check the lesson", homework.check, id="check")
        add_work("Save an assignment…", partial(homework.save_for_students, False), id="assignment")
        add_work("Save a practice copy…", partial(homework.save_for_students, True), id="practice")
        add_work("Mark answers…", homework.mark)
        in_lesson("Recap and hand &in…", homework.recap, id="recap")
        add("&Reset stage", partial(stages.reset_stage, state), "Ctrl+R", when=lambda: stages.is_changed(state))
        in_lesson("&Next stage", partial(stages.turn, state, 1), "Ctrl+PgDown")
        in_lesson("Pre&vious stage", partial(stages.turn, state, -1), "Ctrl+PgUp")
        in_lesson("Lea&ve the lesson", self.session.documents.leave_lesson)
        menu.addSeparator()
        keys = (*_either("F5", "Ctrl+Shift+F"), "Shift+F5")
        add("&Present", lambda: stages.present(state, not display.presenting), *keys, id="present")
        add("Blan&k the screen", lambda: display.set_blank(not display.blank), "B", when=lambda: display.presenting)
        add("Next step or stage", self.session.click_on, "PgDown")
        add("Previous step or stage", self.session.click_back, "PgUp")

    def _stage(self, menu: QMenu) -> None:
        state = self._state
        add = partial(self._add, menu, when=lambda: state.content.building)

        def shift(places: int) -> None:
            builder.move_stage(state, state.stage_index, state.stage_index + places)

        add("Add a stage", partial(builder.add_stage, state), "Ctrl+M")
        add("Duplicate the stage", partial(builder.add_stage, state, True), "Ctrl+Shift+M")
        add("Move the stage earlier", partial(shift, -1), "Ctrl+Shift+PgUp")
        add("Move the stage later", partial(shift, 1), "Ctrl+Shift+PgDown")
        add("Remove the stage", partial(builder.remove_stage, state), f"Ctrl+Shift+{'Backspace' if ON_MAC else 'Del'}")
        self._add(menu, "Copy the stage", self.courses.copy_stage, when=lambda: state.lesson)
        add("Paste the stage", self.courses.paste_stage)
        self._add(menu, "Take stages from a lesson…", self.courses.take_stages, id="take-stages")
        self._add(menu, "Derivation…", self.homework.edit_derivation, "Ctrl+Shift+U", id="derivation")
        self._add(menu, "Question…", self.homework.edit_question, "Ctrl+U", id="question")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Shortcuts", lambda: answer(Shortcuts(self.window, self.actions)), "?", "F1")
        self._add(menu, "&About", self._about)

    def _about(self) -> None:
        from playground.gui.dialogs.about import About

        answer(About(self.window))


def _has(holder: object, name: str, value: object) -> Callable[[], bool]:
    return lambda: bool(getattr(holder, name) == value)
