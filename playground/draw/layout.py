"""Where the parts of a figure go, in logical pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.draw import axes
from playground.draw.rect import NOWHERE, Rect
from playground.draw.theme import LIGHT, Theme

GAP = 14.0
COLUMN = 0.38
"""The share of the width that the charts take, in a figure that arranges itself."""
TALLEST = {"beside": 1.6, "below": 0.85, "strip": 0.85}
"""A chart's height in a column, at most, as a multiple of its width. They also share a short column in this ratio."""
LEAST_CHART = 120
"""The height below which a chart cannot be read."""
SWAPPED_LEGEND = 38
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
    equation: bool = True
    score_line: bool = False
    """The scores have a line of their own, under the title."""
    title_size: int = 19
    title_lines: int = 1
    caption_lines: int = 2
    """On paper."""
    shape: float | None = None
    """The data's width over its height, where a plot is to keep near that."""

    def shaped(self, width: float, height: float, slack: float) -> tuple[float, float]:
        if self.shape is None:
            return width, height
        return min(width, slack * self.shape * height), min(height, slack * width / self.shape)


def title_height(style: Style) -> float:
    return round(style.title_lines * 1.28 * style.title_size) + 3


@dataclass(frozen=True)
class Room:
    """The places that the window keeps for the figure."""

    banner: Rect
    panes: Rect
    column: Rect | None = None
    """For the charts; an empty one hides them. With none, they share the panes' place."""
    main_chart_only: bool = False
    first_chart: int = 0
    """A column that cannot hold all the charts starts at this one, in its own order."""


@dataclass(frozen=True)
class PaneLayout:
    cell: Rect
    title: Rect
    score: Rect
    settings: Rect
    caption: Rect
    equation: Rect
    plot: Rect
    charts: tuple[Rect, ...]
    """Empty for a chart that has no room."""
    labelled: tuple[bool, bool] = (True, True)
    """Whether its x and its y axis are, since a grid's panels share them."""


def area_and_foot(room: Room, legend: float) -> tuple[Rect, Rect]:
    area = room.panes.adjusted(6, 2, -14, -2)
    area = Rect(area.left, area.top, max(area.width, 60), max(area.height - legend, 60))
    return area, Rect(area.left + 8, area.bottom, area.width - 8, legend)


def lay_out(
    room: Room, places: Sequence[Sequence[str]], style: Style, legend: tuple[float, float], enlarged: int | None
) -> tuple[list[PaneLayout], Rect]:
    """The panes and the legend. `places` holds, for each pane, where each of its charts asks to go.

    The `legend` has a width only if it is to stand beside the plot, where there is room.
    """
    area, foot = area_and_foot(room, legend[1])
    if len(places) == 1:
        own, whole = places[0] if style.charts else (), area_and_foot(room, 0)[0]
        if enlarged is not None and enlarged < len(own):
            return _swapped(_single_pane(whole, room, own, style, enlarged), style, foot)
        pane = _single_pane(area, room, own, style, None)
        if legend[0] and all(chart.is_empty for chart in pane.charts):
            pane = _single_pane(whole, room, (), style, None, beside=legend[0])
            return [pane], Rect(pane.plot.right + 6, pane.plot.top, legend[0], pane.plot.height)
        return [pane], foot
    columns = 2 if len(places) == 4 or (len(places) == 3 and area.width < 1.6 * area.height) else len(places)
    rows = _cut(area, -(-len(places) // columns), across=False)
    cells = [cell for row in rows for cell in _cut(row, columns, across=True)]
    # Linked views must be the same size, so each pane gives its charts the same strip.
    strip = (
        style.charts
        and not (style.on_paper and area.height < 400)
        and len(rows) == 1
        and (all(places) or any("below" in own or "strip" in own for own in places))
    )
    return [_compared_pane(cell, len(own), style, strip) for cell, own in zip(cells, places, strict=False)], foot


def _swapped(pane: PaneLayout, style: Style, foot: Rect) -> tuple[list[PaneLayout], Rect]:
    """The plot takes its legend with it."""
    plot, height = pane.plot, SWAPPED_LEGEND * bool(foot.height)
    plot = Rect(*plot[:3], max(plot.height - height, 20))
    left, below = (axes.LEFT - 8, axes.BOTTOM) if style.axes else (0, 8)
    return [replace(pane, plot=plot)], Rect(plot.left - left, plot.bottom + below, plot.width + left, height)


def _cut(rect: Rect, parts: int, across: bool) -> list[Rect]:
    gap = GAP if across else 4
    size = ((rect.width if across else rect.height) - gap * (parts - 1)) // max(parts, 1)
    first = Rect(rect.left, rect.top, *((size, rect.height) if across else (rect.width, size)))
    shifts = [index * (size + gap) for index in range(parts)]
    return [first.moved(*((shift, 0) if across else (0, shift))) for shift in shifts]


def _headings(body: Rect, style: Style, titled: bool) -> tuple[Rect, Rect, Rect, Rect, Rect, Rect]:
    """The title, the scores, the settings, the caption, the equation, and what is left of the body under them."""
    bands, line = [], 17 if style.on_paper else 24
    caption = 15.5 * style.caption_lines + 1 if style.on_paper else 42 if body.height > 420 else 34
    title = title_height(style) * titled
    for height in (
        title,
        line * style.score_line,
        18 * style.hyperparameters,
        caption * style.caption,
        (line + 3) * style.equation,
    ):
        band, body = body.split_down(round(height))
        bands.append(band.adjusted(14, 0, 0, 0))
    return bands[0], bands[1], bands[2], bands[3], bands[4], body


def _with_strip(body: Rect, share: float = 0.3) -> tuple[Rect, Rect]:
    """What is left of the body, and the strip that is taken off its foot."""
    return body.split_down(body.height - round(min(max(share * body.height, 140), 0.45 * body.height)))


def _inside_axes(cell: Rect, style: Style) -> Rect:
    plot = cell.adjusted(axes.LEFT, 2, 0, -axes.BOTTOM) if style.axes else cell.adjusted(8, 2, 0, -8)
    width, height = style.shaped(max(plot.width, 20), max(plot.height, 20), 1.4 if style.on_paper else 2)
    return Rect(
        round(plot.left + (plot.width - width) / 2), round(plot.top), max(round(width), 20), max(round(height), 20)
    )


def _compared_pane(cell: Rect, charts: int, style: Style, strip: bool) -> PaneLayout:
    title, score, settings, caption, equation, body = _headings(cell, style, titled=True)
    body, foot = _with_strip(body) if strip else (body, NOWHERE)
    cells = _cut(foot, min(charts, 1 + (body.width > 480)), across=True) if strip else []
    return PaneLayout(cell, title, score, settings, caption, equation, _inside_axes(body, style), tuple(cells))


def how_many_fit(column: Rect, places: Sequence[str]) -> int:
    """From the first on, each tall enough to read. A wide column has two abreast."""
    rows = max(int(column.height // (LEAST_CHART + 30)), 1)
    return min(len(places), rows * (2 if column.width > 480 and len(places) > 2 else 1))


def _stacked(column: Rect, places: Sequence[str]) -> list[Rect]:
    shapes = [TALLEST[place] for place in places]
    unit = min(column.width, column.height / max(sum(shapes), 1e-9))
    if places and unit * min(shapes) < LEAST_CHART:
        # A diagram gives up its larger share before a chart becomes too flat to read.
        shapes, unit = [1.0] * len(places), min(column.width, column.height / len(places))
    if len(places) > 2 and unit * min(shapes) < LEAST_CHART and column.width > 480:
        cells = [cell for row in _cut(column, -(-len(places) // 2), False) for cell in _cut(row, 2, True)]
        return cells[: len(places)]
    tops = [column.top + unit * sum(shapes[:place]) for place in range(len(places))]
    return [
        Rect(column.left, round(top), column.width, round(unit * shape) - 4)
        for top, shape in zip(tops, shapes, strict=True)
    ]


def _single_pane(
    cell: Rect, room: Room, places: Sequence[str], style: Style, enlarged: int | None, beside: float = 0
) -> PaneLayout:
    title, score, settings, caption, equation, body = _headings(cell, style, style.title)
    body = body.adjusted(0, 0, -beside, 0)
    strips = [index for index, place in enumerate(places) if place == "strip" and enlarged is None][:1]
    others = sorted(set(range(len(places))) - set(strips), key=lambda index: (places[index] != "beside", index))
    if style.on_paper:
        # Those that would be too small to read are left out, and can be exported alone.
        strips = strips if body.height > 2.2 * LEAST_CHART else []
        if body.width > NARROW:
            others = others[: int(body.height // (1.2 * LEAST_CHART))]
        else:
            has_room = body.width > 0.75 * NARROW and "strip" not in places
            others = [index for index in others[:1] if has_room and places[index] == "beside"]
        others = [enlarged] if enlarged is not None and enlarged not in others else others
    if room.main_chart_only:
        others = [enlarged] if enlarged is not None and others else others[:1]
    if room.column is not None and (fitting := how_many_fit(room.column, places=[places[at] for at in others])) < len(
        others
    ):
        first = others.index(enlarged) if enlarged in others else room.first_chart % len(others)
        others = [*others[first:], *others[:first]][:fitting]
    wanted, cells = [places[index] for index in others], list[Rect]()
    if room.column is not None:
        cells = [] if room.column.is_empty else _stacked(room.column, wanted)
    elif others and cell.width < 1.05 * cell.height:
        body, foot = _with_strip(body, 0.4 if "beside" in wanted else 0.3)
        cells = _cut(foot, len(others), across=True)
    elif others:
        share = 0.48 if style.on_paper and body.width <= NARROW else 0.42 if room.main_chart_only else COLUMN
        column = body.adjusted(body.width - round(share * body.width), 0, 0, 0)
        body, cells = body.adjusted(0, 0, -column.width - GAP, 0), _stacked(column, wanted)
    rects = dict(zip(others, cells, strict=False))
    for index in strips:
        body, rects[index] = _with_strip(body)
    if enlarged in rects:
        rects[enlarged], body = body, rects[enlarged]
    charts = tuple(rects.get(index, NOWHERE) for index in range(len(places)))
    return PaneLayout(cell, title, score, settings, caption, equation, _inside_axes(body, style), charts)
