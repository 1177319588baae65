"""Where the parts of a figure go, in logical pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from playground.draw import axes
from playground.draw.theme import LIGHT, Theme

GAP = 14.0
COLUMN = 0.38
"""The share of the width that the charts take, in a figure that arranges itself."""
TALLEST = {"beside": 1.6, "below": 0.85, "strip": 0.85}
"""A chart's height in a column, at most, as a multiple of its width. They also share a short column in this ratio."""
LEAST_CHART = 120
"""The height below which a chart cannot be read."""
NARROW = 560
"""On paper, a figure no wider than this has room for one diagram at most."""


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
    on_paper: bool = False
    """Its size and its type are fixed, so its parts take no more room than they need."""
    only_chart: str = ""


@dataclass(frozen=True)
class Room:
    """The places that the window keeps for the figure."""

    banner: QRectF
    panes: QRectF
    column: QRectF | None = None
    """For the charts; an empty one hides them. With none, they share the panes' place."""
    main_chart_only: bool = False
    first_chart: int = 0
    """A column that cannot hold all the charts starts at this one, in its own order."""


@dataclass(frozen=True)
class PaneLayout:
    cell: QRectF
    title: QRectF
    settings: QRectF
    caption: QRectF
    plot: QRectF
    charts: tuple[QRectF, ...]
    """Empty for a chart that has no room."""


def lay_out(
    room: Room, places: Sequence[Sequence[str]], style: Style, legend: float, enlarged: int | None
) -> tuple[list[PaneLayout], QRectF]:
    """The panes and the legend. `places` holds, for each pane, where each of its charts asks to go."""
    area = QRectF(room.panes)
    area.adjust(6, 2, -14, -2)
    area.setSize(area.size().expandedTo(QRectF(0, 0, 60, 60 + legend).size()))
    foot = QRectF(area.left() + 8, area.bottom() - legend, area.width() - 8, legend)
    area.setBottom(foot.top())
    if len(places) == 1:
        return [_single_pane(area, room, places[0] if style.charts else (), style, enlarged)], foot
    columns = 2 if len(places) == 4 or (len(places) == 3 and area.width() < 1.6 * area.height()) else len(places)
    rows = _cut(area, -(-len(places) // columns), across=False)
    cells = [cell for row in rows for cell in _cut(row, columns, across=True)]
    # Linked views must be the same size, so each pane gives its charts the same strip.
    strip = (
        style.charts
        and not (style.on_paper and area.height() < 400)
        and len(rows) == 1
        and (all(places) or any("below" in own or "strip" in own for own in places))
    )
    return [_compared_pane(cell, len(own), style, strip) for cell, own in zip(cells, places, strict=False)], foot


def _cut(rect: QRectF, parts: int, across: bool) -> list[QRectF]:
    gap = GAP if across else 4
    size = ((rect.width() if across else rect.height()) - gap * (parts - 1)) // max(parts, 1)
    first = QRectF(rect.left(), rect.top(), *((size, rect.height()) if across else (rect.width(), size)))
    shifts = [index * (size + gap) for index in range(parts)]
    return [first.translated(*((shift, 0) if across else (0, shift))) for shift in shifts]


def _headings(body: QRectF, style: Style, titled: bool) -> list[QRectF]:
    """The title, the settings and the caption, which are taken off the top of the body."""
    bands, tall = [], 42 if body.height() > 420 else 28 if style.on_paper else 34
    for height in ((20 if style.on_paper else 26) * titled, 18 * style.hyperparameters, tall * style.caption):
        bands.append(QRectF(body.left() + 14, body.top(), body.width() - 14, height))
        body.setTop(body.top() + height)
    return bands


def _strip(body: QRectF, share: float = 0.3) -> QRectF:
    """It is taken off the foot of the body."""
    strip = QRectF(body)
    strip.setTop(body.bottom() - round(min(max(share * body.height(), 140), 0.45 * body.height())))
    body.setBottom(strip.top())
    return strip


def _inside_axes(cell: QRectF, style: Style) -> QRectF:
    plot = cell.adjusted(axes.LEFT, 2, 0, -axes.BOTTOM) if style.axes else cell.adjusted(8, 2, 0, -8)
    return QRectF(round(plot.left()), round(plot.top()), max(round(plot.width()), 20), max(round(plot.height()), 20))


def _compared_pane(cell: QRectF, charts: int, style: Style, strip: bool) -> PaneLayout:
    body = QRectF(cell)
    title, settings, caption = _headings(body, style, titled=True)
    cells = _cut(_strip(body), min(charts, 1 + (body.width() > 480)), across=True) if strip else []
    return PaneLayout(cell, title, settings, caption, _inside_axes(body, style), tuple(cells))


def how_many_fit(column: QRectF, places: Sequence[str]) -> int:
    """From the first on, each tall enough to read. A wide column has two abreast."""
    rows = max(int(column.height() // (LEAST_CHART + 30)), 1)
    return min(len(places), rows * (2 if column.width() > 480 and len(places) > 2 else 1))


def _stacked(column: QRectF, places: Sequence[str]) -> list[QRectF]:
    shapes = [TALLEST[place] for place in places]
    unit = min(column.width(), column.height() / max(sum(shapes), 1e-9))
    if places and unit * min(shapes) < LEAST_CHART:
        # A diagram gives up its larger share before a chart becomes too flat to read.
        shapes, unit = [1.0] * len(places), min(column.width(), column.height() / len(places))
    if len(places) > 2 and unit * min(shapes) < LEAST_CHART and column.width() > 480:
        cells = [cell for row in _cut(column, -(-len(places) // 2), False) for cell in _cut(row, 2, True)]
        return cells[: len(places)]
    tops = [column.top() + unit * sum(shapes[:place]) for place in range(len(places))]
    return [
        QRectF(column.left(), round(top), column.width(), round(unit * shape) - 4)
        for top, shape in zip(tops, shapes, strict=True)
    ]


def _single_pane(cell: QRectF, room: Room, places: Sequence[str], style: Style, enlarged: int | None) -> PaneLayout:
    body = QRectF(cell)
    title, settings, caption = _headings(body, style, style.title)
    strips = [index for index, place in enumerate(places) if place == "strip" and enlarged is None][:1]
    others = sorted(set(range(len(places))) - set(strips), key=lambda index: (places[index] != "beside", index))
    if style.on_paper:
        # Those that would be too small to read are left out, and can be exported alone.
        strips = strips if body.height() > 2.2 * LEAST_CHART else []
        if body.width() > NARROW:
            others = others[: int(body.height() // (1.2 * LEAST_CHART))]
        else:
            has_room = body.width() > 0.75 * NARROW and "strip" not in places
            others = [index for index in others[:1] if has_room and places[index] == "beside"]
    if room.main_chart_only:
        others = [enlarged] if enlarged is not None and others else others[:1]
    if room.column is not None and (fitting := how_many_fit(room.column, places=[places[at] for at in others])) < len(
        others
    ):
        first = others.index(enlarged) if enlarged in others else room.first_chart % len(others)
        others = [*others[first:], *others[:first]][:fitting]
    wanted, cells = [places[index] for index in others], list[QRectF]()
    if room.column is not None:
        cells = [] if room.column.isEmpty() else _stacked(room.column, wanted)
    elif others and cell.width() < 1.05 * cell.height():
        cells = _cut(_strip(body, 0.4 if "beside" in wanted else 0.3), len(others), across=True)
    elif others:
        column = QRectF(body)
        share = 0.48 if style.on_paper and body.width() <= NARROW else 0.42 if room.main_chart_only else COLUMN
        column.setLeft(body.right() - round(share * body.width()))
        body.setRight(column.left() - GAP)
        cells = _stacked(column, wanted)
    rects = dict(zip(others, cells, strict=False)) | {index: _strip(body) for index in strips}
    if enlarged in rects:
        rects[enlarged], body = body, rects[enlarged]
    charts = tuple(rects.get(index, QRectF()) for index in range(len(places)))
    return PaneLayout(cell, title, settings, caption, _inside_axes(body, style), charts)
