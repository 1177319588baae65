"""The top bar: galleries, tools, classes and the main actions."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QScrollArea, QSizePolicy, QWidget

from playground.core.dataset import MAX_CLASSES
from playground.gui.widgets import icons
from playground.gui.widgets.basic import button, clear, framed, literal, row
from playground.gui.widgets.listening import listen
from playground.interaction.commands.points import choose_class
from playground.interaction.display import CONTROLS, MECHANISM
from playground.interaction.hand import INK_TOOLS, TOOLS
from playground.interaction.state import State

LABELLED = ("add", "spray", "select", "erase", "probe", "pen")
LABELLED_FROM = 1240
"""In a narrower window the tools show only their icons."""


class ClassChips(QScrollArea):
    def __init__(self, state: State, menu_actions: tuple[QAction, ...] = ()) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._state, self._menu_actions = state, menu_actions
        self._row = row(spacing=4)
        self._built_for: tuple[object, ...] = ()
        self.chips: list[QPushButton] = []
        self.setWidget(framed(self._row, "paper"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(40)
        listen(self._refresh, state.changed, state.hand.changed, state.display.changed)
        self._refresh()

    def _refresh(self) -> None:
        state, classes = self._state, self._state.data.classes
        needed = sum(self.fontMetrics().horizontalAdvance(name[:12]) + 46 for name in classes) + 36
        if self._built_for != (wanted := (classes, state.display.theme, state.uses_classes, needed > self.width())):
            self._built_for = wanted
            clear(self._row)
            self.chips = [self._chip(index, name, short=wanted[-1]) for index, name in enumerate(classes)]
            more = button("+", lambda: choose_class(state, len(state.data.classes)), "chip", "Add a class")
            more.setAccessibleName("Add a class")
            more.setEnabled(len(classes) < MAX_CLASSES)
            for chip in (*self.chips, more):
                self._row.addWidget(chip)
                chip.setVisible(state.uses_classes)
            self._row.addStretch(1)
        for index, chip in enumerate(self.chips):
            if chip.isChecked() != (index == state.hand.label):
                chip.setChecked(index == state.hand.label)
                if index == state.hand.label:
                    self.ensureWidgetVisible(chip)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def _chip(self, index: int, name: str, short: bool) -> QPushButton:
        key = f" Key {(index + 1) % 10}." if index < 10 else ""
        text = "" if short else name if len(name) <= 12 else f"{name[:10]}…"
        chip = button(
            "",
            partial(choose_class, self._state, index),
            "chip",
            f"<p>{escape(name)}.{key} Right-click to rename.</p>",
        )
        chip.setText(literal(text))
        chip.setAccessibleName(f"Class {name}")
        chip.setCheckable(True)
        chip.setIcon(icons.group_icon(self._state.display.theme, index))
        chip.setIconSize(QSize(18, 18))
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.customContextMenuRequested.connect(partial(self._open_menu, index))
        return chip

    def _open_menu(self, index: int, position: QPoint) -> None:
        self._state.hand.take_class(index)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(list(self._menu_actions))
        menu.popup(self.chips[index].mapToGlobal(position))


class ToolButtons(QWidget):
    def __init__(self, state: State, names: Sequence[str], labelled: Sequence[str]) -> None:
        super().__init__()
        self._state = state
        self.buttons = {
            name: button(
                tool.name, partial(state.hand.take_tool, name), "tool", f"{tool.name} ({tool.key}). {tool.hint}"
            )
            for name, tool in ((name, TOOLS[name]) for name in names)
        }
        self.setLayout(row(*self.buttons.values(), spacing=1))
        self.set_labelled(labelled)
        listen(self._refresh, state.hand.changed, state.display.changed)
        self._refresh()

    def set_labelled(self, labelled: Sequence[str]) -> None:
        for name, each in self.buttons.items():
            each.setText(TOOLS[name].name if name in labelled else "")

    def _refresh(self) -> None:
        for name, each in self.buttons.items():
            each.setCheckable(True)
            each.setChecked(name == self._state.hand.tool)
            theme, is_ink = self._state.display.theme, name in INK_TOOLS
            held = theme.pens[self._state.hand.pen] if is_ink else theme.accent
            each.setIcon(icons.icon(name, held if each.isChecked() else theme.ink))


class Toolbar(QFrame):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._state = state
        self.buttons = {}
        texts = {
            "datasets": "Datasets…",
            "lessons": "Lessons…",
            "compare": "Compare",
            "export": "Export…",
            "present": "Present",
        }
        for key, text in texts.items():
            keys = actions[key].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self.buttons[key] = button(text, actions[key].trigger, "primary" * (key == "present"), keys)
        self.buttons["compare"].setCheckable(True)
        self.tools, self.classes = (
            ToolButtons(state, (*LABELLED, "arrow", "note", "pointer"), LABELLED),
            ClassChips(state, (actions["rename"], actions["remove-class"])),
        )
        self.all_settings = button(
            "All settings", self._toggle_settings, tip="The algorithm, its settings and its layers"
        )
        self.all_settings.setCheckable(True)
        first, second, *last = self.buttons.values()
        self.clear = button(
            "Clear", actions["clear"].trigger, "tool", "Remove the points and the ink. Undo brings them back."
        )
        self.table = button("", actions["points"].trigger, "tool", "Table of points")
        self.table.setCheckable(True)
        layout = row(
            first,
            second,
            self.tools,
            self.table,
            self.clear,
            self.classes,
            self.all_settings,
            *last,
            margins=(10, 1),
            spacing=4,
        )
        layout.insertSpacing(2, 10)
        layout.setStretchFactor(self.classes, 1)
        self.setLayout(layout)
        self.setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        listen(self._refresh, state.changed)
        listen(self._restyle, state.display.changed, state.document_changed)
        self._restyle()
        self._refresh()

    def _refresh(self) -> None:
        self.buttons["compare"].setChecked(len(self._state.scene.panes) > 1)

    def _toggle_settings(self) -> None:
        self._state.display.open_page(MECHANISM if self._state.display.page == CONTROLS else CONTROLS)

    def _restyle(self) -> None:
        is_following = bool(self._state.lesson) and not self._state.content.building
        self.all_settings.setVisible(is_following)
        self.all_settings.setChecked(self._state.display.page == CONTROLS)
        for name in ("datasets", "compare"):
            self.buttons[name].setVisible(not is_following)
        self.table.setChecked(self._state.display.shows_points)
        self.table.setIcon(icons.icon("table", self._state.display.theme.ink))
        self.clear.setIcon(icons.icon("clear", self._state.display.theme.ink))

    def resizeEvent(self, event: object) -> None:
        self.tools.set_labelled(LABELLED if self.width() >= LABELLED_FROM * self._state.display.text_size else ())
