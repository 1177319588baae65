"""The legend, drawn from the same marks and markers as the picture."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from playground.core import Areas, Lines, Mark, Points
from playground.draw.mark_painter import fill, line_pen
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import elided, text_width, write
from playground.draw.theme import Theme, tint

SIZE, ROW, SWATCH, WIDEST = 12, 18.0, 26.0, 230.0
ROOM_FOR_MARKS = 420.0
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


def paint_row(painter: QPainter, entries: Entries, right: float, y: float, theme: Theme) -> None:
    left = right - row_width(entries) + 8
    for name, sample in entries:
        _paint_entry(painter, name, sample, left, y, WIDEST, theme)
        left += _entry_width(name)


def row_width(entries: Entries) -> float:
    return names_width(name for name, _ in entries)


def names_width(names: Iterable[str]) -> float:
    return sum(map(_entry_width, names))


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
    return 12 + ROW * min(math.ceil((names_width(classes) + ROOM_FOR_MARKS) / max(width, 100)), 4)


def in_rows(entries: Entries, width: float) -> list[Entries]:
    rows: list[Entries] = []
    for entry in entries:
        if not rows or row_width([*rows[-1], entry]) > width:
            rows.append([])
        rows[-1].append(entry)
    return rows


def paint_strip(painter: QPainter, entries: Entries, room: QRectF, theme: Theme) -> None:
    """Centred rows, drawn smaller if that is what it takes to fit them."""
    if not entries:
        return
    for scale in [each for each in (1, 0.92, 0.83, 0.75, 0.66, 0.5) if each >= theme.least_scale]:
        if len(rows := in_rows(entries, room.width() / scale)) * ROW * scale <= room.height():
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
        shape = "cross" if sample.role == "mistake" else look.shape
        sample = look._replace(shape=shape, diameter=min(look.diameter, 13), edge_width=min(look.edge_width, 2))
    if isinstance(sample, Symbol):
        sample.paint(painter, x, y)
    elif isinstance(sample, Lines):
        painter.setPen(line_pen(theme, replace(sample, weight=min(sample.weight, 1.2))))
        painter.drawLine(QLineF(x - 9, y, x + 9, y))
    elif isinstance(sample, Areas):
        plain = theme.accent if sample.role == "accent" else theme.muted
        colour = plain if sample.group is None else theme.group(sample.group)
        (patch := QPainterPath()).addRect(box := QRectF(x - 9, y - 5, 18, 10))
        fill(painter, patch, box, colour, replace(sample, opacity=max(sample.opacity, 0.2)), theme)
        if sample.role == "hatched":
            painter.setPen(QPen(tint(colour), 1))
            painter.drawLines([QLineF(x + start, y + 5, x + start + 8, y - 5) for start in (-9, -4, 1)])
            for start in (-9, -4, 1) * theme.is_print:
                painter.drawLine(QLineF(x + start, y - 5, x + start + 8, y + 5))
