"""The table that a question asks a learner to fill in."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from playground.core.table import cell_text
from playground.gui.widgets.basic import clear, label, with_properties
from playground.lessons.cells import Cells, Place


class CellGrid(QWidget):
    edited = Signal(str)
    finished = Signal()
    """Enter was pressed in the last cell."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Table to fill in")
        self._grid = with_properties(QGridLayout(self), horizontalSpacing=4, verticalSpacing=2)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.cells: Cells | None = None
        self.entries: dict[Place, QLineEdit] = {}

    def show_cells(self, cells: Cells | None, text: str) -> None:
        clear(self._grid)
        self.cells, self.entries = cells, {}
        typed = cells.typed_in(text) if cells else {}
        for row, shown in enumerate([cells.blank.columns, *cells.blank.rows] if cells else (), start=-1):
            for column, cell in enumerate(shown):
                part: QLineEdit | QWidget = label(cell_text(cell), "muted" * (row < 0))
                if cells and (row, column) in typed:
                    part = self.entries[row, column] = self._entry(cells.name_of((row, column)), typed[row, column])
                part.setMinimumWidth(40 if isinstance(part, QLineEdit) else part.sizeHint().width() + 12)
                part.setProperty("alignment", Qt.AlignmentFlag.AlignCenter)
                self._grid.addWidget(part, row + 1, column)
                part.show()

    def _entry(self, name: str, text: str) -> QLineEdit:
        entry = with_properties(QLineEdit(text, maxLength=100), accessibleName=name)
        entry.textEdited.connect(lambda: self.edited.emit(self.text))
        entry.returnPressed.connect(self._go_on)
        return entry

    def _go_on(self) -> None:
        entries = list(self.entries.values())
        later = entries[next((place for place, entry in enumerate(entries) if entry.hasFocus()), len(entries)) + 1 :]
        if empty := next((entry for entry in later if not entry.text()), None):
            empty.setFocus()
        else:
            self.finished.emit()

    @property
    def text(self) -> str:
        return self.cells.as_text({at: entry.text() for at, entry in self.entries.items()}) if self.cells else ""

    def mark_wrong(self, places: Collection[Place]) -> None:
        for at, entry in self.entries.items():
            if entry.property("wrong") != (at in places):
                entry.setProperty("wrong", at in places)
                entry.style().polish(entry)
