"""The points as a table, beside the plot."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QFrame, QHeaderView, QTableView, QWidget

from playground.gui.widgets.basic import Throttle, button, column, label, row, with_properties
from playground.gui.widgets.icons import group_icon, icon
from playground.gui.widgets.listening import listen
from playground.gui.widgets.texts import is_typing
from playground.interaction.commands.point_table import CLASS, COLUMNS, NAME, X, Y, cell_of, pasted_cells, set_cells
from playground.interaction.commands.points import delete_selection, reorder
from playground.interaction.state import State

Role, Select = Qt.ItemDataRole, QItemSelectionModel.SelectionFlag
MOST_RANGES = 500
"""Qt takes seconds over a selection of many more stretches, so the model tints those rows instead."""


class PointModel(QAbstractTableModel):
    """Its last row is empty. That becomes a point once it has both coordinates."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self._state, self.shown, self.begun = state, state.data, [""] * len(COLUMNS)
        self.tinted = np.zeros(0, dtype=bool)

    def catch_up(self) -> None:
        before, after = len(self.shown), len(self._state.data)
        if after != before:
            root, rows = self.index(-1, -1), (min(before, after) + 1, max(before, after))
            (self.beginInsertRows if after > before else self.beginRemoveRows)(root, *rows)
            self.shown, self.begun = self._state.data, [""] * len(COLUMNS)
            (self.endInsertRows if after > before else self.endRemoveRows)()
        self.shown = self._state.data
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, X, Y)

    def rowCount(self, parent: Any = None) -> int:
        return len(self.shown) + 1

    def columnCount(self, parent: Any = None) -> int:
        return len(COLUMNS)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return (*self.shown.axes, "Class", "Name")[section]
        return str(section + 1) if section < len(self.shown) else "+"

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        data, at, part = self.shown, index.row(), index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return cell_of(data, at, part, 15 if role == Role.EditRole else 5) if at < len(data) else self.begun[part]
        if role == Role.DecorationRole and part == CLASS and at < len(data) and data.labels[at] >= 0:
            return group_icon(self._state.display.theme, int(data.labels[at]))
        if role == Role.BackgroundRole and at < len(self.tinted) and self.tinted[at]:
            return QColor(self._state.display.theme.wash)
        return None

    def setData(self, index: Any, value: Any, role: int = Role.EditRole) -> bool:
        state, at, part = self._state, index.row(), index.column()
        if at < len(self.shown):
            if value != self.data(index, Role.EditRole):
                state.messages.attempt(partial(set_cells, state, at, part, [[value]]))
        else:
            self.begun[part] = value
            if all(self.begun[:CLASS]):
                cells = self.begun if any(self.begun[CLASS:]) else self.begun[:CLASS]
                state.messages.attempt(partial(set_cells, state, at, X, [cells]))
        self.catch_up()
        return True


class PointView(QTableView):
    def __init__(self, state: State, copy: Callable[[], object], paste_whole: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._copy, self._paste_whole = state, copy, paste_whole
        self.points, self._is_following = PointModel(state, self), True
        self.setModel(self.points)
        with_properties(self, accessibleName="Points", wordWrap=False, mouseTracking=True, cornerButtonEnabled=False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultSectionSize(round(50 * state.display.scale))
        self.setColumnWidth(CLASS, round(68 * state.display.scale))
        self.setIconSize(QSize(12, 12))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.entered.connect(self._point_at)

    def _point_at(self, index: Any) -> None:
        ids = self.points.shown.ids
        self._state.spotlight.point_at(int(ids[index.row()]) if index.row() < len(ids) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._state.spotlight.point_at(None)

    def _ids_selected(self) -> Any:
        ids, spans = self.points.shown.ids, self.selectionModel().selection().toList()
        return np.unique(np.concatenate([ids[:0], *(ids[span.top() : span.bottom() + 1] for span in spans)]))

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following and not np.array_equal(ids := self._ids_selected(), np.sort(self._state.selected)):
            self._state.select(ids)

    def follow(self) -> None:
        """The points, and those that are selected on the plot."""
        self._is_following, model, rows = True, self.points, self._state.selected_rows
        model.catch_up()
        self.verticalHeader().setDefaultSectionSize(round(23 * self._state.display.scale))
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(str(10 * len(model.shown) + 10)) + 16)
        self.setColumnHidden(CLASS, not self._state.uses_classes)
        model.tinted = np.isin(np.arange(len(model.shown)), rows)
        if not np.array_equal(self._ids_selected(), np.sort(model.shown.ids[rows])):
            spans = QItemSelection()
            for part in np.split(rows, np.flatnonzero(np.diff(rows) > 1)[:MOST_RANGES] + 1)[:MOST_RANGES]:
                if len(part):
                    spans.select(model.index(int(part[0]), X), model.index(int(part[-1]), NAME))
            self.selectionModel().select(spans, Select.ClearAndSelect)
            if len(rows):
                self.selectionModel().setCurrentIndex(model.index(int(rows[0]), X), Select.NoUpdate)
        self._is_following = False
        self.viewport().update()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next cell that a new point needs, so that points can be typed one after another."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self._go_on()

    def _go_on(self) -> None:
        at, part = self.currentIndex().row(), self.currentIndex().column()
        has_classes = any(task.fits_classes for task in self._state.tasks)
        if part == NAME or at < len(self.points.shown) - 1:
            at += 1
        else:
            at, part = (at, part + 1) if part < (CLASS if has_classes else Y) else (at + 1, X)
        self.setCurrentIndex(self.points.index(min(at, len(self.points.shown)), part))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_move = event.modifiers() & Qt.KeyboardModifier.AltModifier and event.key() in _MOVES
            if is_typing(event) or is_move:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state, key = self._state, event.key()
        if event.matches(QKeySequence.StandardKey.Paste):
            state.messages.attempt(self._paste)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            state.messages.attempt(partial(delete_selection, state))
        elif key in _MOVES and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            state.messages.attempt(partial(reorder, state, _MOVES[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != self.State.EditingState:
                self._go_on()
        else:
            super().keyPressEvent(event)

    def _paste(self) -> None:
        """A table with headings is read as a file would be."""
        block, at = pasted_cells(QApplication.clipboard().text()), self.currentIndex()
        is_headed = len(block) > 1 and block[0][0][:1].isalpha() and not block[1][0][:1].isalpha()
        if not len(self._state.data) and (is_headed or max(map(len, block), default=0) > len(COLUMNS)):
            self._paste_whole()
        elif block:
            top, left = (at.row(), at.column()) if at.isValid() else (len(self._state.data), X)
            set_cells(self._state, top, left, block[is_headed and left == X :])


_MOVES: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class PointTable(QFrame):
    def __init__(self, state: State, copy: Callable[[], object], paste_whole: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._state, self.view = state, PointView(state, copy, paste_whole)
        self._buttons = {
            name: button("", partial(state.messages.attempt, action), "small", tip)
            for name, action, tip in (
                ("up", partial(reorder, state, -1), "Earlier in the order (Alt+Up)"),
                ("down", partial(reorder, state, 1), "Later in the order (Alt+Down)"),
                ("clear", partial(delete_selection, state), "Delete the selected points (Del)"),
                ("close", partial(state.display.show_points, False), "Close the table"),
            )
        }
        heading = row(label("Points", "strong"), None, *self._buttons.values(), spacing=0)
        self.setLayout(column(heading, self.view, margins=(6, 8)))
        self._later = Throttle(state, self._refresh)
        listen(self._later.ask, state.moved)
        listen(self._on_change, state.changed, state.display.changed)

    def _on_change(self) -> None:
        (self._later.ask if self._state.draft else self._refresh)()

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.setFixedWidth(round(270 * self._state.display.scale))
            for name, each in self._buttons.items():
                each.setIcon(icon(name, self._state.display.theme.muted))
            self.view.follow()

    def start_typing(self, at: int | None) -> None:
        """In that row, or in the empty one."""
        self.view.follow()
        self.view.setCurrentIndex(self.view.points.index(len(self._state.data) if at is None else at, X))
        self.view.setFocus()
