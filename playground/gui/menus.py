"""Every command, with its place in the menus and its keys."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from playground.engine.scene import Viewport
from playground.gui import choosing, homework, teaching
from playground.gui.documents import recent_files
from playground.gui.styling import THEMES
from playground.gui.tools import TOOLS
from playground.gui.widgets import literal
from playground.gui.workspace import TABS
from playground.library.sources import Source

if TYPE_CHECKING:
    from playground.gui.window import Window

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
ON_MAC = sys.platform == "darwin"


def _either(usual: str, on_mac: str) -> tuple[str, str]:
    """Both keys work everywhere. The menu shows the first, so that must be one which the keyboard has."""
    return (on_mac, usual) if ON_MAC else (usual, on_mac)


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window, self._state = window, window.state
        self.actions: list[QAction] = []
        self.by_id: dict[str, QAction] = {}
        """Those that also have a button."""
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        for title, fill in {
            "&File": self._file, "&Edit": self._edit, "&Data": self._data, "&Model": self._model,
            "&View": self._view, "&Teach": self._teach, "&Help": self._help,
        }.items():  # fmt: skip
            menu = window.menuBar().addMenu(title)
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
        action.triggered.connect(lambda: self._state.attempt(command) if when is None or when() else None)
        # The presenter mode hides the menus, and the keys must go on working.
        self._window.addAction(action)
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
        window, documents, add = self._window, self._window.documents, partial(self._add, menu)
        add("&New", documents.new, "Ctrl+N")
        add("&Open…", documents.ask_to_open, "Ctrl+O")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("Recover &unsaved work", window.recover)
        menu.addSeparator()
        add("&Save", documents.save, "Ctrl+S")
        add("Save &as…", partial(documents.save, ask=True), "Ctrl+Shift+S")
        add("Save &points as CSV…", documents.save_points)
        add("Save points with pre&dictions…", self._save_predictions)
        menu.addSeparator()
        add("&Export…", window.ask_to_export, "Ctrl+E", id="export")
        add("Save the ne&xt picture", window.exporter.save_next, "Ctrl+Shift+E")
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q", "Ctrl+W")

    def _save_predictions(self) -> None:
        if run := self._window.exporter.finished_run():
            self._window.documents.save_points(run)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(
                literal(str(path)), partial(self._state.attempt, partial(self._window.documents.open, Source(path)))
            )
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        window, state, editor, add = self._window, self._state, self._window.editor, partial(self._add, menu)
        add("&Undo", state.undo, "Ctrl+Z", when=lambda: state.can_undo)
        add("&Redo", state.redo, "Ctrl+Shift+Z", "Ctrl+Y", when=lambda: state.can_redo)
        menu.addSeparator()
        # A Mac's file dialogs get their editing keys only from items with exactly these names.
        add("Cut" if ON_MAC else "C&ut the selection", editor.cut, "Ctrl+X", when=lambda: len(state.selected))
        add("Copy" if ON_MAC else "&Copy the figure", window.exporter.copy, "Ctrl+C")
        add("Copy the p&oints", editor.copy_points, "Ctrl+Shift+C")
        add("Copy as P&ython", window.copy_script)
        add(
            "Paste" if ON_MAC else "&Paste cells",
            lambda: window.documents.take(QApplication.clipboard().mimeData()),
            "Ctrl+V",
        )
        menu.addSeparator()
        add("&Type a point…", editor.type_selected, "T")
        add("Select All" if ON_MAC else "Select &all", editor.select_all, "Ctrl+A")
        add("Select the &next point", partial(editor.select_next, 1), ".")
        add("Select the pre&vious point", partial(editor.select_next, -1), ",")
        add("&Delete the selection", editor.delete, *_either("Del", "Backspace"), when=lambda: len(state.selected))
        moves = menu.addMenu("&Move the selection")
        for name, direction in ARROWS.items():
            self._add(moves, f"Move {name.lower()}", partial(editor.nudge, *direction), f"Shift+{name}")
        self._add(moves, "Earlier in the order", partial(editor.reorder, -1), "Alt+Left")
        self._add(moves, "Later in the order", partial(editor.reorder, 1), "Alt+Right")
        add("Clear the points and the ink", editor.clear, *_either("Ctrl+Del", "Ctrl+Backspace"), id="clear")
        add("Clear the in&k", editor.clear_ink, "Shift+D", when=lambda: state.scene.ink)
        menu.addSeparator()
        tools = menu.addMenu("Too&l")
        for name, tool in TOOLS.items():
            self._add(
                tools, tool.name, partial(state.set_mode, tool=name), tool.key, ticked=partial(self._is, "tool", name)
            )
        classes = menu.addMenu("Cla&ss")
        for index in range(10):
            self._add(
                classes,
                f"Class {index + 1}",
                partial(choosing.choose_class, state, index),
                str((index + 1) % 10),
                ticked=partial(self._is, "label", index),
            )
        self._add(classes, "Previous class", partial(editor.next_class, -1), "[")
        self._add(classes, "Next class", partial(editor.next_class, 1), "]")
        add("Snap to the &grid", lambda: state.set_mode(snap=not state.snap), "G", ticked=lambda: state.snap)

    def _is(self, name: str, value: object) -> bool:
        return bool(getattr(self._state, name) == value)

    def _data(self, menu: QMenu) -> None:
        window, editor, add = self._window, self._window.editor, partial(self._add, menu)
        add("&Datasets…", window.galleries.datasets, "Ctrl+D", id="datasets")
        add("The &table and its columns…", window.documents.review_table, "Ctrl+T")
        add("Type a se&quence…", partial(editor.type_sequence, window.documents.replace))
        menu.addSeparator()
        add("&Jitter", editor.jitter)
        add("&Flip a tenth of the labels", editor.flip)
        add("&Hide the labels", editor.hide_labels)
        add("&Standardise the axes", editor.standardise)
        menu.addSeparator()
        add("&Rename classes and axes…", editor.rename, *_either("F2", "Ctrl+Shift+R"), id="rename")
        add(
            "Remove the class and its &points",
            editor.remove_class,
            id="remove-class",
            when=lambda: self._state.data.classes,
        )

    def _model(self, menu: QMenu) -> None:
        state, player, add = self._state, self._window.player, partial(self._add, menu)
        add("&Algorithms…", self._window.galleries.algorithms, "Ctrl+G")
        add("Next algorithm", partial(choosing.step_algorithm, state, 1), "Ctrl+]")
        add("Previous algorithm", partial(choosing.step_algorithm, state, -1), "Ctrl+[")
        add("Load its &example", self._window.documents.open_example)
        add("R&un a plug-in…", self._window.coding.ask_for_plugin)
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
        add("Pr&obe at…", self._window.editor.type_probe, "Shift+P")
        add("New &seed", partial(choosing.new_seed, state), "R")
        add(
            "&Hide the model",
            lambda: state.edit(replace(state.scene, hide_model=not state.scene.hide_model)),
            "M",
            ticked=lambda: state.scene.hide_model,
        )
        add(
            "&Compare",
            partial(choosing.toggle_compare, state),
            "Ctrl+K",
            id="compare",
            ticked=lambda: len(state.scene.panes) > 1,
        )

    def _view(self, menu: QMenu) -> None:
        window, state, editor, add = self._window, self._state, self._window.editor, partial(self._add, menu)
        add("&Fit to the data", state.fit_view, "F")
        add("Zoom &in", partial(editor.zoom, 0.8), "+", "=")
        add("Zoom &out", partial(editor.zoom, 1.25), "-")
        pans = menu.addMenu("&Pan")
        for name, direction in ARROWS.items():
            self._add(pans, f"Pan {name.lower()}", partial(editor.pan, *direction), f"Ctrl+{name}")
        add(
            "&Equal scales",
            lambda: state.look(viewport=Viewport(state.viewport.bounds, not state.viewport.equal)),
            ticked=lambda: state.viewport.equal,
        )
        menu.addSeparator()
        add(
            "Side pane&l",
            window.toggle_side_panel,
            *_either("F9", "Ctrl+Shift+L"),
            ticked=lambda: window.side_panel_wanted,
        )
        for place, (page, name) in enumerate(TABS.items(), start=1):
            add(name, partial(state.set_mode, page=page), f"Ctrl+{place}", ticked=partial(self._is, "page", page))
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        for name, words in THEMES.items():
            self._add(
                themes,
                words,
                partial(window.set_theme, name),
                ticked=partial(lambda name: window.theme_name == name, name),
            )
        add("&Larger text", lambda: window.set_text_size(state.text_size + 0.1), "Ctrl++", "Ctrl+=")
        add("&Smaller text", lambda: window.set_text_size(state.text_size - 0.1), "Ctrl+-")
        add("&Normal text", partial(window.set_text_size, 1.0), "Ctrl+0")

    def _teach(self, menu: QMenu) -> None:
        window, state, add = self._window, self._state, partial(self._add, menu)
        add("&Lessons…", window.galleries.lessons, "Ctrl+L", id="lessons")
        add(
            "&Build or edit a lesson",
            window.toggle_builder,
            "Ctrl+B",
            ticked=lambda: state.content.building,
        )
        stages = menu.addMenu("&Stage")
        for text, command, key in (
            ("Add a stage", partial(teaching.add_stage, state), "Ctrl+M"),
            ("Duplicate the stage", partial(teaching.add_stage, state, True), "Ctrl+Shift+M"),
            (
                "Move the stage earlier",
                lambda: teaching.move_stage(state, state.stage_index, state.stage_index - 1),
                "Ctrl+Shift+PgUp",
            ),
            (
                "Move the stage later",
                lambda: teaching.move_stage(state, state.stage_index, state.stage_index + 1),
                "Ctrl+Shift+PgDown",
            ),
            (
                "Remove the stage",
                partial(teaching.remove_stage, state),
                "Ctrl+Shift+Backspace" if ON_MAC else "Ctrl+Shift+Del",
            ),
        ):
            self._add(stages, text, command, key, when=lambda: state.content.building)
        self._add(stages, "Question…", partial(homework.edit_question, window), "Ctrl+U", id="question")
        work = menu.addMenu("&Homework")
        for text, command, name in (
            ("Aim and recap…", partial(homework.edit_summary, window), "summary"),
            ("Check the lesson", partial(homework.check, window), "check"),
            ("Save for students…", partial(homework.save_for_students, window), "for-students"),
            ("Mark answers…", partial(homework.mark, window), ""),
        ):
            self._add(work, text, command, id=name, when=lambda: state.lesson)
        add("Recap and hand &in…", partial(homework.recap, window), id="recap", when=lambda: state.lesson)
        add("&Reset stage", partial(teaching.reset_stage, state), "Ctrl+R", when=lambda: teaching.is_changed(state))
        add("&Next stage", partial(teaching.turn, state, 1), "Ctrl+PgDown", when=lambda: state.lesson)
        add("Pre&vious stage", partial(teaching.turn, state, -1), "Ctrl+PgUp", when=lambda: state.lesson)
        add("Lea&ve the lesson", window.documents.leave_lesson, when=lambda: state.lesson)
        menu.addSeparator()
        add(
            "&Present",
            lambda: teaching.present(state, not state.presenting),
            *_either("F5", "Ctrl+Shift+F"),
            "Shift+F5",
            id="present",
        )
        add("Blan&k the screen", lambda: state.set_mode(blank=not state.blank), "B", when=lambda: state.presenting)
        add("Next step or stage", window.learning.click_on, "PgDown")
        add("Previous step or stage", partial(teaching.click_back, state, window.player), "PgUp")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Shortcuts", self._window.show_shortcuts, "?", "F1")
        self._add(menu, "&About", self._window.show_about)
