"""The list of keys, read from the menus themselves."""

from collections.abc import Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from playground.gui.widgets.basic import button, column, label, row, scrolled, with_properties

COLUMNS = 3


def listed_keys(actions: Sequence[QAction]) -> dict[str, str]:
    keys = {"Pick a class": "1, 2, 3…", "Cancel, deselect or stop presenting": "Esc", "Go to the next control": "Tab"}
    for action in actions:
        name, _, key = action.text().replace("&", "").rstrip("…)").replace(" (", "\t").partition("\t")
        key = key or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if key and not key.isdigit():
            keys[name] = key
    return keys


class Shortcuts(QDialog):
    def __init__(self, parent: QWidget, actions: Sequence[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shortcuts")
        grid, keys = with_properties(QGridLayout(), horizontalSpacing=18, verticalSpacing=7), listed_keys(actions)
        grid.setContentsMargins(16, 12, 16, 12)
        for place, (name, key) in enumerate(keys.items()):
            across, down = divmod(place, -(-len(keys) // COLUMNS))
            grid.addWidget(label(key, "strong"), down, 2 * across)
            grid.addWidget(label(name), down, 2 * across + 1)
        self.setLayout(column(scrolled(grid), row(None, button("Close", self.accept), margins=(12, 6)), spacing=0))
        self.resize(min(1060, parent.width() - 40), min(600, parent.height() - 60))
