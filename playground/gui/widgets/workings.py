"""Calculations in the window: sentences, and tables that scroll, light their points and can be copied."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLabel, QMenu, QWidget

from playground.core import Table, Working
from playground.core.table import Blank, cell_text
from playground.draw.charts.table import TableLook, column_widths, paint_row
from playground.draw.rect import Rect
from playground.draw.surface import Paint
from playground.files.table_text import for_latex, for_markdown, for_spreadsheet
from playground.gui.widgets.basic import BY_TAB, button, clear, column, label, row, with_properties
from playground.gui.widgets.listening import listen
from playground.interaction.commands.view import toggle
from playground.interaction.display import MECHANISM
from playground.interaction.state import State
from playground.qt.surface import RULER, painting

MOST_ROWS = 10


def table_look(state: State, size: int) -> TableLook:
    # A labelled point keeps its class's shape, so a model's own groups are then told by colour alone.
    by_colour = state.algorithm and not state.algorithm.task.fits_classes and state.data.class_counts.any()
    style = state.pane_frame and state.pane_frame.style
    marker = "swatch" if by_colour and style and (style.groups is not None or style.blend is not None) else "data"
    return TableLook(
        state.display.theme, size, state.scene.fractions, marker, set(map(state.lettering.text, state.spotlight.names))
    )


class TableView(QAbstractScrollArea):
    """It paints only the rows in sight. The headings and the total stay while the rest scroll."""

    def __init__(self, state: State) -> None:
        super().__init__()
        with_properties(self, focusPolicy=BY_TAB, frameShape=self.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self._state, self.table, self._widths = state, Table((), ()), list[float]()
        self._look = table_look(state, 13)
        listen(self._relight, state.spotlight.changed, state.changed)

    def _relight(self) -> None:
        if self.isVisible() and not self._state.draft:
            self._look = table_look(self._state, self._look.size)
            self.viewport().update()

    def show_table(self, table: Table) -> None:
        has_moved, self.table = list(table.active[:1]) != list(self.table.active[:1]), table
        self.setAccessibleName(table.title)
        rows = (table.columns, *map(table.row, range(min(table.height, 12))))
        self.setAccessibleDescription(". ".join(", ".join(map(cell_text, cells)) for cells in rows))
        self._arrange()
        bar = self.verticalScrollBar()
        if has_moved and len(table.active) and not 0 <= table.active[0] - bar.value() < MOST_ROWS:
            bar.setValue(table.active[0] - MOST_ROWS + 1)

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _arrange(self) -> None:
        table, scale, scrolls = self.table, self._state.display.scale, len(self.table.rows) > MOST_ROWS
        room = (self.width() - 10 * scrolls) / scale
        for size in (13, 12, 11):
            self._look = table_look(self._state, size)
            self._widths = column_widths(RULER, table, self._look, room)
            if sum(self._widths) <= room + 1:
                break
        beyond = max(round((sum(self._widths) - room - 1) * scale), 0)
        self.verticalScrollBar().setRange(0, max(len(table.rows) - MOST_ROWS, 0))
        self.verticalScrollBar().setPageStep(MOST_ROWS)
        with_properties(self.horizontalScrollBar(), maximum=beyond, pageStep=self.width(), singleStep=20)
        self.setFixedHeight(round((len(self._rows()) + 1) * self._look.row * scale) + 2 + 10 * bool(beyond))
        self.viewport().update()

    def _rows(self) -> list[int]:
        first, rows = self.verticalScrollBar().value(), len(self.table.rows)
        return [*range(first, min(first + MOST_ROWS, rows)), *[rows] * bool(self.table.total)]

    def _point_of(self, index: int | None) -> int | None:
        points = self.table.points
        has_one = points is not None and index is not None and index < len(points) and points[index] >= 0
        return int(points[index]) if has_one else None  # type: ignore[index]

    def _point_at(self, event: QMouseEvent) -> int | None:
        place, rows = int(event.position().y() / self._state.display.scale // self._look.row) - 1, self._rows()
        return self._point_of(rows[place]) if 0 <= place < len(rows) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._state.spotlight.point_at(self._point_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (point := self._point_at(event)) is not None:
            self._state.select([] if list(self._state.selected) == [point] else [point])

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self._state.spotlight.point_at(None)
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        state, look = self._state, self._look
        left = -self.horizontalScrollBar().value() / state.display.scale
        with painting(self.viewport(), state.display.scale) as surface:
            for place, index in enumerate([None, *self._rows()]):
                point = self._point_of(index)
                if point is not None and (point == state.spotlight.point or point in state.selected):
                    band = Rect(left, place * look.row, sum(self._widths), look.row)
                    surface.box(band, paint=Paint(look.theme.wash))
                paint_row(surface, self.table, index, (left, place * look.row), self._widths, look)


class Workings(QWidget):
    def __init__(self, state: State, name: str) -> None:
        super().__init__(accessibleName=name)
        self._state, self._layout = state, column(spacing=4)
        self.setLayout(self._layout)
        self.workings: Sequence[Working] = ()
        self._shape: list[list[bool]] = []
        self._parts: list[QLabel | TableView] = []

    @property
    def views(self) -> list[TableView]:
        return [part for part in self._parts if isinstance(part, TableView)]

    def show_workings(self, workings: Sequence[Working]) -> None:
        self.workings = workings
        if (shape := [[isinstance(line, Table) for line in each.lines] for each in workings]) != self._shape:
            self._shape = shape
            self._build()
        lines = [line for working in workings for line in (working.title, *working.lines)]
        for part, line in zip(self._parts, lines, strict=True):
            if isinstance(part, TableView) and isinstance(line, Table):
                part.show_table(line)
            elif isinstance(part, QLabel):
                part.setText(str(line))

    def _build(self) -> None:
        clear(self._layout)
        self._parts = []
        for place, kinds in enumerate(self._shape):
            title = label(kind="strong", wrap=True)
            lines = [TableView(self._state) if is_table else label(kind="muted", wrap=True) for is_table in kinds]
            heading = row(title)
            heading.setStretchFactor(title, 1)
            heading.setContentsMargins(0, 8 * bool(place), 0, 0)
            if views := [line for line in lines if isinstance(line, TableView)]:
                copy = button("Copy", bool, "flat", "Copy this table, or put it in the figure")
                copy.setMenu(menu := QMenu(copy))
                menu.aboutToShow.connect(partial(self._fill, menu, views))
                heading.addWidget(copy, alignment=Qt.AlignmentFlag.AlignTop)
            self._layout.addLayout(heading)
            for line in lines:
                self._layout.addWidget(line)
            self._parts += [title, *lines]
        for child in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if self._layout.indexOf(child) >= 0:
                child.show()

    def _fill(self, menu: QMenu, views: Sequence[TableView]) -> None:
        menu.clear()
        state, tables = self._state, [view.table for view in views]
        for words, write in {
            "For a spreadsheet": partial(for_spreadsheet, delimiter="\t"),
            "As LaTeX": partial(for_latex, fractions=state.scene.fractions),
            "As Markdown": partial(for_markdown, fractions=state.scene.fractions),
        }.items():
            menu.addAction(words, partial(self._copy, write, tables))
        menu.addSeparator()
        fractions = menu.addAction("Show fractions", partial(toggle, state, "fractions"))
        with_properties(fractions, checkable=True, checked=state.scene.fractions)
        if tables[0].id and not isinstance(tables[0], Blank):
            is_in = state.scene.table == tables[0].id
            put = menu.addAction("Show in the figure", partial(self._put_in_figure, "" if is_in else tables[0].id))
            with_properties(put, checkable=True, checked=is_in)

    def _put_in_figure(self, table: str) -> None:
        self._state.edit(replace(self._state.scene, table=table))
        self._state.display.open_page(MECHANISM if table else self._state.display.page)

    def _copy(self, write: Callable[[Table], str], tables: Sequence[Table]) -> None:
        QApplication.clipboard().setText("\n".join(map(write, tables)))
        self._state.messages.say("Copied the table.")
