"""The column chooser: a strip above the canvas, which stays usable."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from playground.gui.document.opener import Opener
from playground.gui.widgets.basic import Dropdown, button, label, row
from playground.gui.widgets.listening import listen
from playground.interaction.state import State


class ColumnChooser(QFrame):
    def __init__(self, state: State, opener: Opener) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state, self._opener = state, opener
        self._origin: object = None
        lists = self.x_column, self.y_column, self.label_column = [
            Dropdown(f"{name} column") for name in ("x", "y", "Label")
        ]
        layout = row(
            label("x"), lists[0], label("y"), lists[1], label("Label"), lists[2],
            button("Table…", partial(state.messages.attempt, opener.review_table), tip="Its rows, and the best pairs"),
            button("Done", self.hide, "flat", "Data ▸ The file's table and its columns brings them back"),
            margins=(12, 5),
        )  # fmt: skip
        for each in lists:
            layout.setStretchFactor(each, 1)
            each.chosen.connect(self._apply)
        self.setLayout(layout)
        listen(self._on_change, state.changed)
        self._on_change()

    def _on_change(self) -> None:
        if self._state.origin is not self._origin:
            self._origin = self._state.origin
            self._refresh()

    def _refresh(self) -> None:
        table, columns = self._state.origin.opened.table, self._state.origin.opened.columns
        self.setVisible(table is not None)
        if table and columns:
            for each, value in ((self.x_column, columns.x), (self.y_column, columns.y)):
                each.offer({name: name for name in (*table.possible_axes, value)})
                each.show_value(value)
            self.label_column.offer({"": "(none)"} | {name: name for name in table.names})
            self.label_column.show_value(columns.label)

    def _apply(self) -> None:
        if source := self._state.origin.opened.source:
            x, y, classes = (str(each.value) for each in (self.x_column, self.y_column, self.label_column))
            self._state.messages.attempt(partial(self._opener.open, replace(source, x=x, y=y, label=classes)))
            self._refresh()
