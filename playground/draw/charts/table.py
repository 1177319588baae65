"""Lays out and paints a table: in the figure, on paper and in the window."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from playground.core import Table, count
from playground.core.table import Blank, cell_text
from playground.draw.mark_painter import stamp
from playground.draw.rect import Rect
from playground.draw.surface import Paint, Pen, Ruler, Surface
from playground.draw.symbols import symbol
from playground.draw.text import write
from playground.draw.theme import Theme

PAD, MARKER, WIDEST_CELL, BLANK_CELL = 6.0, 16.0, 220.0, 44.0
MEASURED_ROWS = 60


@dataclass(frozen=True)
class TableLook:
    theme: Theme
    size: int = 13
    fractions: bool = False
    marker: str = "data"
    lit: Collection[str] = ()
    """The headings of the columns to tint."""

    @property
    def row(self) -> float:
        return round(1.7 * self.size)


def texts_of(table: Table, index: int, look: TableLook) -> list[str]:
    return [cell_text(cell, look.fractions) for cell in table.row(index)]


def column_widths(ruler: Ruler, table: Table, look: TableLook, room: float = 0) -> list[float]:
    """What its first and last rows need, spread over any more `room`."""
    rows = {*range(min(table.height, MEASURED_ROWS)), *range(max(table.height - 5, 0), table.height)}
    widths = [ruler.width(heading, look.size) for heading in table.columns]
    for index in rows:
        for place, text in enumerate(texts_of(table, index, look)[: len(widths)]):
            widths[place] = max(widths[place], ruler.width(text, look.size, is_strong(table, index)))
    widths = [min(max(width, BLANK_CELL * isinstance(table, Blank)), WIDEST_CELL) + 2 * PAD for width in widths]
    if widths and table.groups is not None:
        widths[0] += MARKER
    spare = min(max(room - sum(widths), 0) / max(len(widths), 1), 50)
    return [width + spare for width in widths]


def is_strong(table: Table, index: int) -> bool:
    return index in table.active or index >= len(table.rows)


def paint_row(
    surface: Surface, table: Table, index: int | None, at: tuple[float, float], widths: Sequence[float], look: TableLook
) -> None:
    """None is the row of headings."""
    (left, top), theme, x = at, look.theme, at[0]
    texts = list(table.columns) if index is None else texts_of(table, index, look)
    bold, middle = index is not None and is_strong(table, index), top + look.row / 2
    for place, width in enumerate(widths):
        if table.columns[place] in look.lit:
            surface.box(Rect(x, top, width, look.row), paint=Paint(theme.wash))
        indent = MARKER * (place == 0 and table.groups is not None)
        if place < len(texts):
            text = surface.elided(texts[place], width - 2 * PAD - indent + 1, look.size, bold)
            edge, colour = x + width - PAD if place else x + PAD + indent, theme.muted if index is None else theme.ink
            write(surface, edge, middle, text, colour, look.size, bold, align=bool(place))
        x += width
        if isinstance(table, Blank) and place < len(widths) - 1:
            surface.segments([(x, top, x, top + look.row)], Pen(theme.rule))
    if index is not None and (group := table.group(index)) is not None:
        stamp(surface, symbol(theme, look.marker, group), left + PAD + 5, middle)
    is_edge = index is None or index == len(table.rows) - 1
    surface.segments([(left, top + look.row, x, top + look.row)], Pen(theme.muted if is_edge else theme.rule, 0.8))


def rows_to_show(table: Table, most: int) -> list[int]:
    """All of them, or else a stretch that holds the first active one, and the total."""
    if table.height <= most:
        return list(range(table.height))
    shown = max(most - 1 - bool(table.total), 1)
    first = min(max(next(iter(table.active), 0) - shown + 1, 0), len(table.rows) - shown)
    return [*range(first, first + shown), *([len(table.rows)] if table.total else [])]


def paint_fitted(surface: Surface, table: Table, rect: Rect, look: TableLook) -> None:
    """As large as it can be, within reason. It says how many rows had no room."""
    natural = column_widths(surface, table, look)
    across, down = rect.width / max(sum(natural), 1), rect.height / ((table.height + 1) * look.row)
    scale = min(across, max(down, 0.85), 1.5)
    widths = column_widths(surface, table, look, rect.width / scale)
    rows = rows_to_show(table, int(rect.height / scale / look.row + 1e-6) - 1)
    with surface.moved(rect.left, rect.top, scale=scale):
        for place, index in enumerate([None, *rows]):
            paint_row(surface, table, index, (0, place * look.row), widths, look)
        if hidden := table.height - len(rows):
            more = f"and {count(hidden, 'more row')}"
            write(surface, PAD, (len(rows) + 1.5) * look.row, more, look.theme.muted, look.size)
