"""The legend, drawn from the same marks and markers as the picture."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPen

from playground.core import Areas, Array, Lines, Mark, Points
from playground.draw.mark_painter import line_pen
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import elided, text_width, write
from playground.draw.theme import Theme, tint

SIZE, ROW, SWATCH, PAD, WIDEST = 12, 18.0, 28.0, 5.0, 190.0
ROOM_FOR_MARKS = 560.0
Entries = list[tuple[str, Symbol | Mark]]


@lru_cache(maxsize=4)
def mark_entries(marks: tuple[Mark, ...], exported: bool) -> Entries:
    found: dict[str, list[Mark]] = {}
    for mark in marks:
        if mark.legend and isinstance(mark, Points | Lines | Areas) and np.size(mark.xy):
            found.setdefault(f"{mark.legend} ({mark.hint})" if mark.hint and not exported else mark.legend, []).append(
                mark
            )
    return [(name, _sample(alike)) for name, alike in found.items()]


def _sample(marks: list[Any]) -> Mark:
    """An entry that stands for several groups takes no group's colour."""
    groups = {group for mark in marks for group in np.array(mark.group).ravel().tolist()}
    first = marks[0]
    look = {name: getattr(first, name) for name in ("weight", "opacity") if hasattr(first, name)}
    return _blank(first.__class__, first.role, groups.pop() if len(groups) == 1 else None, **look)


@lru_cache(maxsize=512)
def _blank(kind: Any, role: str, group: int | None, **look: float) -> Mark:
    """The same look gives the same object, so that an unchanged legend is not painted again."""
    return kind(np.empty((0, 2)), role, group, **look)


def _grid(entries: Entries, room: QRectF) -> tuple[int, int, float]:
    """Rows, columns and a column's width."""
    columns = math.ceil(len(entries) / max(min(int((room.height() - 22) / ROW), 12), 1))
    widest = min(max(text_width(name, SIZE) for name, _ in entries), WIDEST, room.width() * 0.8 / columns - SWATCH)
    return math.ceil(len(entries) / columns), columns, SWATCH + max(widest, 8) + 4


def corner_box(entries: Entries, room: QRectF, corner: int) -> QRectF:
    rows, columns, width = _grid(entries, room)
    size = QSizeF(columns * width + PAD, rows * ROW + 2 * PAD)
    left = room.left() + 6 if corner % 2 else room.right() - 6 - size.width()
    return QRectF(
        left, room.bottom() - 6 - size.height() if corner > 1 else room.top() + 6, size.width(), size.height()
    )


def emptiest_corner(entries: Entries, room: QRectF, pixels: Array) -> int:
    """0 is top right, then top left, bottom right and bottom left."""
    x, y = pixels.T
    boxes = [corner_box(entries, room, corner).adjusted(-8, -8, 8, 8) for corner in range(4)]
    return int(
        np.argmin(
            [((box.left() < x) & (x < box.right()) & (box.top() < y) & (y < box.bottom())).sum() for box in boxes]
        )
    )


def paint_row(painter: QPainter, entries: Entries, right: float, y: float, theme: Theme) -> None:
    left = right - row_width(entries) + 8
    for name, sample in entries:
        _paint_entry(painter, name, sample, left, y, WIDEST, theme)
        left += _entry_width(name)


def row_width(entries: Entries) -> float:
    return sum(_entry_width(name) for name, _ in entries)


def paint_legend(painter: QPainter, entries: Entries, room: QRectF, corner: int, theme: Theme) -> None:
    box, (rows, _, width) = corner_box(entries, room, corner), _grid(entries, room)
    painter.setPen(QPen(tint(theme.rule), 1))
    painter.setBrush(tint(theme.paper, 0.88))
    painter.drawRoundedRect(box, 4, 4)
    for index, (name, sample) in enumerate(entries):
        left, y = box.left() + 2 + index // rows * width, box.top() + PAD + (index % rows + 0.5) * ROW
        _paint_entry(painter, name, sample, left, y, width - SWATCH - 3, theme)


def merged(legends: Iterable[Entries]) -> Entries:
    """Several panes' entries, each name once."""
    found: dict[tuple[str, bool], Symbol | Mark] = {}
    for entries in legends:
        for name, sample in entries:
            found.setdefault((name, isinstance(sample, Symbol)), sample)
    return [(name, sample) for (name, _), sample in found.items()]


def _entry_width(name: str) -> float:
    return SWATCH + min(text_width(name, SIZE), WIDEST) + 8


def strip_height(classes: Iterable[str], width: float) -> float:
    """It depends on nothing that a fit changes, so that the plots stay put."""
    return ROW * min(math.ceil((sum(map(_entry_width, classes)) + ROOM_FOR_MARKS) / max(width, 100)), 4)


def paint_strip(painter: QPainter, entries: Entries, room: QRectF, theme: Theme) -> None:
    """Centred rows, drawn smaller if that is what it takes to fit them."""
    if not entries:
        return
    for scale in (1, 0.9, 0.8, 0.66, 0.5):
        rows: list[Entries] = [[]]
        for entry in entries:
            if rows[-1] and row_width([*rows[-1], entry]) * scale > room.width():
                rows.append([])
            rows[-1].append(entry)
        if len(rows) * ROW * scale <= room.height():
            break
    painter.translate(room.center())
    painter.scale(scale, scale)
    for place, row in enumerate(rows):
        paint_row(painter, row, row_width(row) / 2, (place - (len(rows) - 1) / 2) * ROW, theme)


def _paint_entry(
    painter: QPainter, name: str, sample: Symbol | Mark, left: float, y: float, widest: float, theme: Theme
) -> None:
    _swatch(painter, sample, left + SWATCH / 2, y, theme)
    write(painter, left + SWATCH, y, elided(name, widest, SIZE), theme.ink, SIZE)


def _swatch(painter: QPainter, sample: Symbol | Mark, x: float, y: float, theme: Theme) -> None:
    if isinstance(sample, Points):
        look = symbol(theme, sample.role, sample.group if isinstance(sample.group, int) else -1)
        sample = look._replace(diameter=min(look.diameter, 13), edge_width=min(look.edge_width, 2))
    if isinstance(sample, Symbol):
        sample.paint(painter, x, y)
    elif isinstance(sample, Lines):
        painter.setPen(line_pen(theme, replace(sample, weight=min(sample.weight, 1.2))))
        painter.drawLine(QLineF(x - 9, y, x + 9, y))
    elif isinstance(sample, Areas):
        plain = theme.accent if sample.role == "accent" else theme.muted
        colour = plain if sample.group is None else theme.group(sample.group)
        painter.fillRect(QRectF(x - 9, y - 5, 18, 10), tint(colour, max(sample.opacity, 0.2)))
        if sample.role == "hatched":
            painter.setPen(QPen(tint(colour), 1))
            painter.drawLines([QLineF(x + start, y + 5, x + start + 8, y - 5) for start in (-9, -4, 1)])
