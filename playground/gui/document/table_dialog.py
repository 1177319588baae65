"""Shows a file's table as it was read, lets the user say how to read it, and suggests pairs of columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QFormLayout,
    QListView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from playground.core import PlaygroundError, percent
from playground.draw.theme import Theme
from playground.engine.arithmetic import typed_number
from playground.engine.scene import Viewport
from playground.files.tables.columns import choose
from playground.files.tables.pairs import best_pairs
from playground.files.tables.reading import DATE_ORDERS
from playground.files.tables.table import Table
from playground.gui.widgets import prompts
from playground.gui.widgets.background import in_background
from playground.gui.widgets.basic import Dropdown, button, column, framed, label, row, with_properties
from playground.gui.widgets.fields import Entry
from playground.gui.widgets.slices import Slices
from playground.gui.widgets.thumbnails import Thumbnails
from playground.interaction.front import Cancelled
from playground.library.sources import Source, scene_for

THUMBNAIL, PAIRS, SHOWN_COLUMNS = QSize(150, 100), 6, 60
AUTOMATIC: dict[Any, str] = {None: "Work it out"}
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "decimal": ("Decimal mark", AUTOMATIC | {".": "Point", ",": "Comma"}),
    "dates": ("Dates", AUTOMATIC | DATE_ORDERS),
    "row_names": ("Unheaded row names", AUTOMATIC | {True: "Yes, as R writes them", False: "No"}),
}


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("The table")
        self.source, self._theme, self.slices = source, theme, Slices(self)
        self.cells = with_properties(QTableWidget(), accessibleName="The file's first rows")
        self.cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.cells.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        self.cells.verticalHeader().sectionClicked.connect(
            lambda place: self._change(header=place + 1, **self._unchosen)
        )
        self.pairs = with_properties(
            QListWidget(), accessibleName="Pairs of columns", viewMode=QListView.ViewMode.IconMode
        )
        with_properties(
            self.pairs, movement=QListView.Movement.Static, wrapping=False, iconSize=THUMBNAIL, wordWrap=True
        )
        self.pairs.setFixedHeight(THUMBNAIL.height() + 3 * self.fontMetrics().lineSpacing() + 28)
        self.pairs.itemClicked.connect(self._take_pair)
        self._axes: list[tuple[str, str]] = []
        self._ranked_for: tuple[object, ...] = ()
        self.pairs_heading, self.reason = label(kind="section"), label(kind="muted", wrap=True)

        form = QFormLayout()
        self.lists = {
            key: Dropdown(name) for key, name in (("x", "x"), ("y", "y"), ("label", "Label"), ("names", "Names"))
        }
        self.lists |= {key: Dropdown(name, options) for key, (name, options) in OPTIONS.items()}
        for key, each in self.lists.items():
            each.chosen.connect(lambda value, key=key: self._change(**{key: value}))
        self.header = Entry("Header row", self._type_header)
        self.encoding = Entry("Encoding", lambda text: self._change(encoding=text.strip() or None, **self._unchosen))
        self.header.setToolTip("Its number, or 0 for none. A click on a row's number chooses it too.")
        self.encoding.setToolTip("Such as cp1250, cp1251, shift_jis, gbk or utf-16")
        for control in (*list(self.lists.values())[:4], self.header, self.encoding, *list(self.lists.values())[4:]):
            form.addRow(label(control.accessibleName()), control)
        self.header.refused.connect(self.reason.setText)
        self.open_button = button("Open", self.accept, "primary")
        second = button("Labels from another file…", self._ask_for_labels)
        controls = framed(
            column(
                form, second, self.reason, None, row(None, button("Cancel", self.reject), self.open_button), spacing=10
            )
        )
        controls.setFixedWidth(320)
        self.setLayout(row(column(self.cells, self.pairs_heading, self.pairs), controls, margins=(14, 12), spacing=14))
        self.resize(min(1180, parent.width() - 40), min(620, parent.height() - 60))
        self._change()

    @property
    def _unchosen(self) -> dict[str, Any]:
        """Another header has other names."""
        return {"x": None, "y": None, "label": None, "names": None}

    def _type_header(self, text: str) -> None:
        self._change(header=round(typed_number(text)) if text.strip() else None, **self._unchosen)

    def _ask_for_labels(self) -> None:
        if path := prompts.file_to_open(self):
            self._change(labels=path, label=None)

    def _take_pair(self, item: QListWidgetItem) -> None:
        x, y = self._axes[self.pairs.row(item)]
        self._change(x=x, y=y, label=self.lists["label"].value)

    def _change(self, **changes: Any) -> None:
        self.open_button.setEnabled(False)
        try:
            self.source = source = replace(self.source, **changes)
            for key in OPTIONS:
                self.lists[key].show_value(getattr(source, key))
            self.header.show_text("" if source.header is None else str(source.header))
            self.encoding.show_text(source.encoding or "")
            self._show(table := in_background(self, "Reading", lambda _: source.table()))
            columns = choose(table, source)
        except Cancelled:
            return
        except PlaygroundError as problem:
            self.reason.setText(str(problem))
            return
        for key in ("x", "y", "label", "names"):
            self.lists[key].show_value(getattr(columns, key))
        self.reason.setText(" ".join(table.notes))
        self.open_button.setEnabled(True)
        if self._ranked_for != (wanted := (replace(source, x=None, y=None, label=None, names=None), columns.label)):
            self._ranked_for = wanted
            self.slices.start(self._suggesting(table, columns.label))

    def _show(self, table: Table) -> None:
        self.header.setPlaceholderText(str(table.header or "none"))
        self.encoding.setPlaceholderText(table.encoding)
        self.encoding.setEnabled(bool(table.encoding))
        for key in ("x", "y"):
            self.lists[key].offer({name: name for name in table.possible_axes})
        for key in ("label", "names"):
            self.lists[key].offer({"": "(none)"} | {name: name for name in table.names})
        self.cells.clear()
        self.cells.setRowCount(len(table.top))
        self.cells.setColumnCount(min(max(map(len, table.top)), SHOWN_COLUMNS))
        for place, cells in enumerate(table.top):
            for across, text in enumerate(cells[:SHOWN_COLUMNS]):
                self.cells.setItem(place, across, item := QTableWidgetItem(text[:200]))
                if place + 1 == table.header:
                    item.setBackground(QColor(self._theme.wash))
                if place < table.header:
                    item.setForeground(QColor(self._theme.accent if place + 1 == table.header else self._theme.muted))

    def _suggesting(self, table: Table, label_column: str) -> Iterator[None]:
        self.pairs.clear()
        self._axes = []
        self.pairs_heading.setText("THE PAIRS THAT SEPARATE THE CLASSES BEST" if label_column else "PAIRS OF COLUMNS")
        yield None
        thumbnails = Thumbnails(THUMBNAIL.width(), THUMBNAIL.height(), self._theme)
        for data, agreement in best_pairs(table, label_column, self.source, PAIRS):
            scene = scene_for(data)
            scene = replace(scene, hide_model=True, viewport=Viewport(scene.shown_viewport.bounds, equal=False))
            icon = yield from thumbnails.icon_of(scene)
            item = QListWidgetItem(icon, "\n".join(name[:24] for name in data.axes), self.pairs)
            item.setSizeHint(THUMBNAIL + QSize(14, 2 * self.fontMetrics().lineSpacing() + 14))
            if agreement is not None:
                item.setToolTip(f"{percent(agreement)} of a point's nearest neighbours are of its own class.")
            self._axes.append(data.axes)
            yield None

    def done(self, result: int) -> None:
        self.slices.stop()
        super().done(result)
