"""Where the parts of a figure go, in logical pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF

from playground.draw import axes
from playground.draw.theme import LIGHT, Theme

GAP = 14.0
COLUMN = 0.42
"""The share of the width that the charts beside a plot take."""


@dataclass(frozen=True)
class Style:
    """The theme, and which parts of the figure are shown."""

    theme: Theme = LIGHT
    transparent: bool = False
    title: bool = False
    caption: bool = True
    hyperparameters: bool = False
    legend: bool = True
    axes: bool = True
    charts: bool = True


@dataclass(frozen=True)
class PaneLayout:
    cell: QRectF
    title: QRectF
    settings: QRectF
    caption: QRectF
    plot: QRectF
    charts: tuple[QRectF, ...]


@lru_cache(maxsize=16)
def lay_out(
    width: float, height: float, places: tuple[tuple[str, ...], ...], style: Style, top: float, shape: float | None
) -> list[PaneLayout]:
    """`places` holds, for each pane, where each of its charts asks to go. A "strip" is the last to leave the foot.

    `shape` is the view's width over its height, if the plot must keep that.
    """
    area = QRectF(6, 6 + top, max(width - 20, 60), max(height - 10 - top, 60))
    columns = 2 if len(places) == 4 or (len(places) == 3 and width < 1.6 * height) else len(places)
    rows = _cut(area, -(-len(places) // columns), across=False)
    cells = [cell for row in rows for cell in _cut(row, columns, across=True)]
    if len(places) == 1:
        return [_pane(cells[0], places[0] if style.charts else (), style, titled=style.title, shape=shape)]
    # Linked views must be the same size, so each pane gives its charts the same strip.
    strip = style.charts and len(rows) == 1 and any(places)
    return [
        _pane(cell, ["below"] * min(len(own), 2) if strip else (), style, titled=True, keep_strip=strip)
        for cell, own in zip(cells, places, strict=False)
    ]


def _cut(rect: QRectF, parts: int, across: bool) -> list[QRectF]:
    gap = GAP if across else 4
    size = ((rect.width() if across else rect.height()) - gap * (parts - 1)) // max(parts, 1)
    first = QRectF(rect.left(), rect.top(), *((size, rect.height()) if across else (rect.width(), size)))
    shifts = [index * (size + gap) for index in range(parts)]
    return [first.translated(*((shift, 0) if across else (0, shift))) for shift in shifts]


def _gain_from_a_column(body: QRectF, shape: float) -> float:
    """How many times larger the points' plane is drawn with a chart beside it than with one below it."""
    width, height = body.width() - axes.LEFT, body.height() - axes.BOTTOM
    beside = min((width - COLUMN * body.width() - GAP) / shape, height)
    return beside / max(min(width / shape, height - _strip_height(body)), 1)


def _strip_height(body: QRectF) -> int:
    return round(min(max(0.31 * body.height(), 150), 0.45 * body.height()))


def _pane(
    cell: QRectF,
    places: Sequence[str],
    style: Style,
    titled: bool,
    keep_strip: bool = False,
    shape: float | None = None,
) -> PaneLayout:
    body, bands = QRectF(cell), []
    for height in (26 * titled, 18 * style.hyperparameters, (42 if cell.height() > 420 else 32) * style.caption):
        bands.append(QRectF(body.left() + 14, body.top(), body.width() - 14, height))
        body.setTop(body.top() + height)

    beside = [index for index, place in enumerate(places) if place == "beside"]
    below = [index for index, place in enumerate(places) if place != "beside"]
    # On a slide there is width to spare and no height; a column that exists anyway takes a second chart.
    cramped = shape is not None and _gain_from_a_column(body, shape) > (1.3 if "strip" in places else 1.15)
    wide = (body.width() > 1.75 * body.height() or cramped) and not keep_strip
    movable = [index for index in below if places[index] != "strip" or cramped]
    while movable and (len(below) > 2 or (len(beside) < 2 and (beside or wide))):
        beside.append(movable.pop(0))
        below.remove(beside[-1])
    rects: dict[int, QRectF] = {}
    if beside:
        column = QRectF(body)
        column.setLeft(body.right() - round(COLUMN * body.width()))
        body.setRight(column.left() - GAP)
        if len(beside) == 1 and places[beside[0]] != "beside" and column.height() > column.width():
            spare = (column.height() - column.width()) // 2
            column.adjust(0, spare, 0, -spare)
        cells = _cut(column, len(beside), across=False)
        if [places[index] == "beside" for index in beside] == [True, False]:
            cells[0].setHeight(round(0.62 * column.height()))
            cells[1].setTop(cells[0].bottom() + 4)
        rects |= dict(zip(beside, cells, strict=True))
    if below or keep_strip:
        strip = QRectF(body)
        strip.setTop(body.bottom() - _strip_height(body))
        body.setBottom(strip.top())
        rects |= dict(zip(below, _cut(strip, len(below), across=True), strict=True))

    plot = body.adjusted(axes.LEFT, 2, 0, -axes.BOTTOM) if style.axes else body.adjusted(8, 2, 0, -8)
    plot = QRectF(round(plot.left()), round(plot.top()), max(round(plot.width()), 20), max(round(plot.height()), 20))
    return PaneLayout(cell, bands[0], bands[1], bands[2], plot, tuple(rects[index] for index in range(len(places))))
