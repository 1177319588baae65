"""The column chooser: a strip above the canvas, which stays usable."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from playground.core import PlaygroundError
from playground.files.columns import Columns
from playground.gui.documents import Documents
from playground.gui.state import State
from playground.gui.widgets import Dropdown, button, label, row
from playground.library.sources import Opened


class ColumnChooser(QFrame):
    def __init__(self, state: State, documents: Documents) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state, self._documents = state, documents
        self.opened: Opened | None = None
        self.x_column, self.y_column, self.label_column = (
            Dropdown("x column"),
            Dropdown("y column"),
            Dropdown("Label column"),
        )
        self.decimal = Dropdown("Decimal mark", {".": "Decimal point", ",": "Decimal comma"})
        lists = (self.x_column, self.y_column, self.label_column)
        layout = row(
            label("x"),
            lists[0],
            label("y"),
            lists[1],
            label("Label"),
            lists[2],
            self.decimal,
            button("Done", self.hide, "flat", "Data ▸ Choose columns brings this back"),
            margins=(12, 5),
        )
        for each in (*lists, self.decimal):
            layout.setStretchFactor(each, 1)
            each.chosen.connect(self._apply)
        self.setLayout(layout)
        self.hide()
        self._origin = state.origin
        state.loaded.connect(self.show_for)
        state.changed.connect(self._on_change)

    def _on_change(self) -> None:
        if self._state.origin is not self._origin:
            self.show_for(self._state.origin.opened)

    def show_for(self, opened: Opened) -> None:
        self.opened, self._origin = opened if opened.table else None, self._state.origin
        self.setVisible(opened.table is not None and len(opened.table.names) > 2)
        if opened.table and opened.columns:
            for each, value in ((self.x_column, opened.columns.x), (self.y_column, opened.columns.y)):
                each.offer({name: name for name in opened.table.numeric})
                each.show_value(value)
            self.label_column.offer({"": "(none)"} | {name: name for name in opened.table.names})
            self.label_column.show_value(opened.columns.label)
            self.decimal.show_value(opened.table.decimal)
            cells = (cell for name in (opened.columns.x, opened.columns.y) for cell in opened.table.cells(name)[:500])
            self.decimal.setVisible(any("," in cell for cell in cells))

    def reveal(self) -> None:
        if self.opened is None or self._state.origin is not self._origin:
            raise PlaygroundError("These points did not come from a table. Open one with File ▸ Open.")
        self.show()
        self.x_column.setFocus()

    def _apply(self) -> None:
        opened = self.opened
        if not (opened and opened.table):
            return
        table = (
            opened.table
            if self.decimal.value == opened.table.decimal
            else replace(opened.table, decimal=str(self.decimal.value))
        )
        columns = Columns(str(self.x_column.value), str(self.y_column.value), str(self.label_column.value))
        self._state.attempt(lambda: self._documents.show_table(table, columns, opened.sample))
        self.show_for(self.opened or opened)
        self.show()
