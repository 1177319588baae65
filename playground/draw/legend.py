"""The legend, drawn from the same marks and markers as the picture."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from playground.core import Areas, Lines, Mark, Points
from playground.draw.mark_painter import area_colour, fill, line_pen, stamp
from playground.draw.rect import Rect
from playground.draw.surface import Pen, Ruler, Surface
from playground.draw.symbols import Symbol, symbol
from playground.draw.text import write
from playground.draw.theme import Theme

SIZE, ROW, SWATCH, WIDEST = 12, 18.0, 26.0, 420.0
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


def paint_row(surface: Surface, entries: Entries, right: float, y: float, theme: Theme) -> None:
    left = right - row_width(surface, entries) + 8
    for name, sample in entries:
        _swatch(surface, sample, left + SWATCH / 2, y, theme)
        write(surface, left + SWATCH, y, surface.elided(name, WIDEST, SIZE), theme.ink, SIZE)
        left += names_width(surface, [name])


def row_width(ruler: Ruler, entries: Entries) -> float:
    return names_width(ruler, (name for name, _ in entries))


def names_width(ruler: Ruler, names: Iterable[str]) -> float:
    return sum(SWATCH + min(ruler.width(name, SIZE), WIDEST) + 8 for name in names)


def merged(legends: Iterable[Entries]) -> Entries:
    """Several panes' entries, each name once."""
    found: dict[tuple[str, bool], Symbol | Mark] = {}
    for entries in legends:
        for name, sample in entries:
            found.setdefault((name, isinstance(sample, Symbol)), sample)
    return [(name, sample) for (name, _), sample in found.items()]


def strip_height(ruler: Ruler, classes: Iterable[str], width: float) -> float:
    """It depends on nothing that a fit changes, so that the plots stay put."""
    return 12 + ROW * min(math.ceil((names_width(ruler, classes) + ROOM_FOR_MARKS) / max(width, 100)), 4)


def in_rows(ruler: Ruler, entries: Entries, width: float) -> list[Entries]:
    rows: list[Entries] = []
    for entry in entries:
        if not rows or row_width(ruler, [*rows[-1], entry]) > width:
            rows.append([])
        rows[-1].append(entry)
    return rows


def paint_strip(surface: Surface, entries: Entries, room: Rect, theme: Theme) -> None:
    """Centred rows, drawn smaller if that is what it takes to fit them."""
    if not entries:
        return
    for scale in [each for each in (1, 0.92, 0.83, 0.75, 0.66, 0.5) if each >= theme.least_scale]:
        if len(rows := in_rows(surface, entries, room.width / scale)) * ROW * scale <= room.height:
            break
    if is_column := room.height > room.width:
        rows = [[entry] for entry in entries]
    with surface.moved(*room.centre, scale=scale):
        for place, row in enumerate(rows):
            right = row_width(surface, row) - room.width / scale / 2 if is_column else row_width(surface, row) / 2
            paint_row(surface, row, right, (place - (len(rows) - 1) / 2) * ROW, theme)


def _swatch(surface: Surface, sample: Symbol | Mark, x: float, y: float, theme: Theme) -> None:
    if isinstance(sample, Points):
        look = symbol(theme, sample.role, sample.group if isinstance(sample.group, int) else -1)
        shape = "cross" if sample.role == "mistake" else look.shape
        sample = look._replace(shape=shape, diameter=min(look.diameter, 13), edge_width=min(look.edge_width, 2))
    if isinstance(sample, Symbol):
        stamp(surface, sample, x, y)
    elif isinstance(sample, Lines):
        surface.segments([(x - 9, y, x + 9, y)], line_pen(theme, replace(sample, weight=min(sample.weight, 1.2))))
    elif isinstance(sample, Areas):
        patch = np.array([(-9, -5), (9, -5), (9, 5), (-9, 5)]) + np.array((x, y))
        fill(surface, [patch], Rect(x - 9, y - 5, 18, 10), replace(sample, opacity=max(sample.opacity, 0.2)), theme)
        if sample.role == "hatched":
            rises = (5, -5) if theme.is_print else (5,)
            slants = [(x + start, y + rise, x + start + 8, y - rise) for rise in rises for start in (-9, -4, 1)]
            surface.segments(slants, Pen(area_colour(sample, theme)))
